//! Text to machine and back. Nothing here touches a file or the terminal.
