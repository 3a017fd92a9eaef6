//! Testing a real program against a machine.
