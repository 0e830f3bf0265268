#!/bin/sh
# The libraries export what specgrad.h declares, and depend on little.
. "$srcdir/tests/support/tap.sh"

shared=.libs/libspecgrad.so
static=.libs/libspecgrad.a

# Sanitizers and start-up files add names that are reserved to the implementation.
defined_names() {
    $NM --defined-only "$@" | $AWK 'NF == 3 && $3 !~ /^_/ { print $3 }' | LC_ALL=C sort -u
}

public_names() {
    grep -v '^sg_impl_'
}

declared_names() {
    $CC -E -P "$srcdir/include/specgrad/specgrad.h" | grep -o 'sg_[a-z0-9_]*(' | tr -d '(' | LC_ALL=C sort
}

# These are for the bindings and for the other back ends' libraries.
private_names() {
    printf 'sg_impl_%s\n' chained describe explain
    printf 'sg_impl_%s\n' gamma_sample_at_rate gamma_pull_back beta_pull_back dirichlet_pull_back
}

shared_exports_what_is_declared() {
    defined_names --dynamic $shared >"$scratch/exported" &&
        private_names | LC_ALL=C sort - "$scratch/public" | diff "$scratch/exported" -
}

static_adds_only_internal_names() {
    defined_names --extern-only $static | public_names | diff "$scratch/public" -
}

has_versioned_soname() {
    $OBJDUMP -p $shared | grep 'SONAME *libspecgrad\.so\.[0-9][0-9]*$'
}

needs_only_system_libraries() {
    $OBJDUMP -p $shared | grep NEEDED >"$scratch/needed" &&
        ! grep -Ev ' (lib(c|m|dl|pthread|gomp|omp|asan|ubsan|tsan)\.so|ld-)' "$scratch/needed"
}

# Libraries differ in these, so one call would end "the same bits everywhere".
calls_no_inexact_libm_function() {
    $NM --dynamic --undefined-only $shared >"$scratch/undefined" &&
        ! grep -E ' (exp(2|m1)?|log(2|10|1p)?|pow|a?(sin|cos|tan)h?|erfc?|[lt]gamma)f?(@|$)' "$scratch/undefined"
}

declared_names >"$scratch/public"
no_shared=$([ -f $shared ] || echo "no ELF shared library")
no_static=$([ -f $static ] || echo "no static library")

tap_check_if "$no_shared" "the shared library exports exactly what specgrad.h declares" shared_exports_what_is_declared
tap_check_if "$no_static" "the static library adds only sg_impl_ names" static_adds_only_internal_names
tap_check_if "$no_shared" "the soname has a version" has_versioned_soname
tap_check_if "$no_shared" "the shared library needs only libc, libm and OpenMP" needs_only_system_libraries
tap_check_if "$no_shared" "the library calls no inexact function of libm" calls_no_inexact_libm_function
tap_finish
