#!/bin/sh
# What has been released still holds, for programs that are compiled again and for those that are not.
. "$srcdir/tests/support/tap.sh"

released=$srcdir/tests/released

# to_c FORM SED-SCRIPT: the script lets a control change the list.
to_c() {
    sed "$2" "$released/declarations.txt" | $AWK -v as="$1" -f "$released/to_c.awk"
}

headers_agree() {
    to_c assertions "$1" >"$scratch/assertions.c" &&
        $CC -std=c11 -I"$srcdir/include" -fsyntax-only "$scratch/assertions.c"
}

# program_runs FLAG...
program_runs() {
    ./libtool --quiet --tag=CC --mode=link $CC $CFLAGS $LDFLAGS "$@" -no-install -o "$scratch/program" \
        "$released/program.c" libspecgrad.la -lm && $EMULATOR "$scratch/program"
}

old_program_runs() {
    mkdir -p "$scratch/specgrad" && to_c header "$1" >"$scratch/specgrad/specgrad.h" &&
        program_runs -I"$scratch" -DARRAYS_ONLY
}

# notices CHECK SED-SCRIPT NAME: on the changed list, the check fails and gives the name.
notices() {
    ! $1 "$2" >"$scratch/errors" 2>&1 && grep "$3" "$scratch/errors"
}

tap_check "the headers keep every released function, enumerator and member" headers_agree ''
tap_check "a program runs with the released declarations" old_program_runs ''
tap_check "the same program runs with today's headers" program_runs -I"$srcdir/include"

tap_check "control: a changed enumerator is noticed" \
    notices headers_agree 's/SG_SF = 2/SG_SF = 5/' 'SG_SF is not'
tap_check "control: a moved member is noticed" \
    notices headers_agree 's/sg_dtype dtype; int ndim/int ndim; sg_dtype dtype/' 'sg_tensor.ndim is not'
tap_check "control: a struct of another size is noticed" \
    notices headers_agree 's/reserved\[2\]/reserved[1]/' 'sg_generator is not'
tap_check "control: a changed signature is noticed" \
    notices headers_agree 's/sg_tail, sg_variate)/sg_variate, sg_tail)/' 'sg_beta_cdf_f64 is not'
tap_check "control: a function that the library lacks is noticed" \
    notices old_program_runs 's/sg_lgamma/& sg_withdrawn/' sg_withdrawn
tap_check "control: a wrong answer is noticed" \
    notices old_program_runs 's/SG_SF = 2/SG_SF = 1/' 'value is 0.12'

echo "# Public, but not yet on the list:"
to_c assertions '' >"$scratch/assertions.c"
grep -io 'sg_[a-z0-9_]*' "$scratch/assertions.c" >"$scratch/listed"
$CC -E -P -I"$srcdir/include" "$scratch/assertions.c" | tr -cs 'A-Za-z0-9_' '\n' | grep -i '^sg_' |
    grep -iv '^sg_impl_' | sort -u | grep -vxFf "$scratch/listed" | sed 's/^/#   /'
tap_finish
