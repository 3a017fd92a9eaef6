#!/usr/bin/env python3
"""The login of login.toml, with one hidden fault. It reads an input a line and prints an output a line."""

import sys


class Login:
    def __init__(self):
        self.signed_in = False
        self.mistakes = 0

    def locked(self):
        return self.mistakes == 2

    def right(self):
        if self.locked():
            return "locked"
        self.signed_in = True
        self.mistakes = 0
        return "welcome"

    def wrong(self):
        if not self.signed_in and not self.locked():
            self.mistakes += 1
        return "locked" if self.locked() else "retry"

    def read(self):
        return "secret" if self.signed_in else "denied"

    def logout(self):
        if self.mistakes != 1:
            self.__init__()
        return "bye"


login = Login()
for line in sys.stdin:
    if line.strip() == "reset":
        login = Login()
    else:
        print(getattr(login, line.strip())(), flush=True)
