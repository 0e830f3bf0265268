#!/bin/sh
# The libraries export what lib/specgrad.sym lists, and depend on little. A listed sg_impl_ name
# is for the other back ends' libraries.
. "$srcdir/tests/support/tap.sh"

list=$srcdir/lib/specgrad.sym
shared=.libs/libspecgrad.so
static=.libs/libspecgrad.a

# Sanitizers and start-up files add names that are reserved to the implementation.
defined_names() {
    $NM --defined-only "$@" | $AWK 'NF == 3 && $3 !~ /^_/ { print $3 }' | LC_ALL=C sort -u
}

public_names() {
    grep -v '^sg_impl_'
}

header_declares_list() {
    $CC -E -P "$srcdir/include/specgrad/specgrad.h" | grep -o 'sg_[a-z0-9_]*(' | tr -d '(' |
        LC_ALL=C sort | diff "$scratch/public" -
}

shared_exports_list() {
    defined_names --dynamic $shared | diff "$list" -
}

static_adds_only_internal_names() {
    defined_names --extern-only $static | public_names | diff "$scratch/public" -
}

has_versioned_soname() {
    $OBJDUMP -p $shared | grep 'SONAME *libspecgrad\.so\.[0-9][0-9]*$'
}

needs_only_system_libraries() {
    $OBJDUMP -p $shared | grep NEEDED >"$scratch/needed" &&
        ! grep -Ev ' (lib(c|m|pthread|gomp|omp|asan|ubsan|tsan)\.so|ld-)' "$scratch/needed"
}

# Libraries differ in these, so one call would end "the same bits everywhere".
calls_no_inexact_libm_function() {
    $NM --dynamic --undefined-only $shared >"$scratch/undefined" &&
        ! grep -E ' (exp(2|m1)?|log(2|10|1p)?|pow|a?(sin|cos|tan)h?|erfc?|[lt]gamma)f?(@|$)' "$scratch/undefined"
}

public_names <"$list" >"$scratch/public"
no_shared=$([ -f $shared ] || echo "no ELF shared library")
no_static=$([ -f $static ] || echo "no static library")

tap_check "specgrad.h declares exactly the listed public functions" header_declares_list
tap_check_if "$no_shared" "the shared library exports exactly the listed functions" shared_exports_list
tap_check_if "$no_static" "the static library adds only sg_impl_ names" static_adds_only_internal_names
tap_check_if "$no_shared" "the soname has a version" has_versioned_soname
tap_check_if "$no_shared" "the shared library needs only libc, libm and OpenMP" needs_only_system_libraries
tap_check_if "$no_shared" "the library calls no inexact function of libm" calls_no_inexact_libm_function
tap_finish
