#!/bin/sh
. "$srcdir/tests/support/tap.sh"

tap_check "the demo's means agree with the closed form" $EMULATOR examples/beta_mean
tap_check "the demo's fit reaches the known posterior" $EMULATOR examples/sparse_dirichlet
tap_finish
