#!/bin/sh
# A formula's header needs nothing before it but a lane vocabulary.
. "$srcdir/tests/support/tap.sh"

impl=$srcdir/include/specgrad/impl

# instantiates HEADER FIRST: as a body of its own, in a file that has included FIRST.
instantiates() {
    printf '#include <specgrad/impl/%s>\n' lanes/one_lane.h "$1" "$1" >"$scratch/body.h"
    printf '%s\n' "#include <$2>" '#define SG_IMPL_BODY "body.h"' \
        '#include <specgrad/impl/lanes/instantiate.h>' >"$scratch/user.c"
    $CC -I"$srcdir/include" -I"$scratch" -std=c11 -Wall -Wundef -Werror -fsyntax-only "$scratch/user.c"
}

for header in $(cd "$impl" && grep -l 'FN(' */*.h | grep -v '^lanes/'); do
    tap_check "$header compiles alone" instantiates "$header" stddef.h
done
tap_check "a second body shares the formulas of the first" \
    instantiates scalar_formulas.h specgrad/scalar.h
tap_finish
