#!/bin/sh
# The program is a static file in the archive, so there is nothing to install.
chmod +x /autograder/source/fsmtutor
