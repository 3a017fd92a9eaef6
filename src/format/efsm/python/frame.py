#!/usr/bin/env python3
"""A state machine, written by fsmtutor.

It reads an input a line, such as `close` or `req(1)`, and prints the outputs
of each step on a line. The line `reset` starts afresh and is not answered,
unless the machine has an input of that name.
"""

import sys

BOOLEAN = {"false": False, "true": True}


class Refused(Exception):
    """The input cannot be taken now."""


class Speaker:
    def say(self, name, *arguments):
        values = ",".join(str(value).lower() for value in arguments)
        self.outputs.append(f"{name}({values})" if arguments else name)


# MACHINE


def within(low, high, value):
    if not low <= value <= high:
        raise Refused
    return value


def quotient(left, right):
    """Rounds towards zero, where // rounds down."""
    size = abs(left) // abs(right)
    return size if (left < 0) == (right < 0) else -size


def remainder(left, right):
    return left - right * quotient(left, right)


def argument(values, text):
    return BOOLEAN[text] if values is BOOLEAN else within(*values, int(text))


def answer(machine, line):
    name, texts = line, []
    if line not in INPUTS and line.endswith(")"):
        name, _, inside = line[:-1].rpartition("(")
        texts = [text.strip() for text in inside.split(",")]
    machine.outputs = []
    try:
        method, parameters = INPUTS[name]
        if len(texts) != len(parameters):
            raise Refused
        method(machine, *map(argument, parameters, texts))
    except (Refused, KeyError, ValueError, ZeroDivisionError):
        return "(refused)"
    return ", ".join(machine.outputs)


def main():
    sys.stdin.reconfigure(encoding="utf-8")
    sys.stdout.reconfigure(encoding="utf-8")
    machine = Machine()
    for line in sys.stdin:
        line = line.rstrip("\r\n")
        if line == "reset" and line not in INPUTS:
            machine = Machine()
        else:
            print(answer(machine, line), flush=True)


if __name__ == "__main__":
    main()
