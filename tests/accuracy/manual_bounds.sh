#!/bin/sh
# The manual states the bounds, windows and factors that the tests apply.
. "$srcdir/tests/support/tap.sh"

cat "$srcdir"/doc/*.md >"$scratch/pages"

is_current() {
    $EMULATOR oracle/specgrad-pages <"$1" >"$scratch/fresh" && diff "$1" "$scratch/fresh"
}

has_every_table() {
    $EMULATOR oracle/specgrad-pages --list >"$scratch/marks" && [ -s "$scratch/marks" ] &&
        ! grep -v -x -F -f "$scratch/pages" "$scratch/marks"
}

notices() {
    sed "$1" "$scratch/pages" >"$scratch/altered" && ! is_current "$scratch/altered"
}

tap_check "the pages are what 'make update-bounds' writes" is_current "$scratch/pages"
tap_check "they have every table of bounds" has_every_table
tap_check "control: another bound on the page is noticed" notices 's/| 64 |/| 32 |/'
tap_check "control: so is a window left out" notices '/^|.*gelu.*W = /d'

tap_finish
