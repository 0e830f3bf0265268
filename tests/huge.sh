#!/bin/sh
# Automake runs a test outside TESTS only if it has an extension.
exec $EMULATOR tests/huge
