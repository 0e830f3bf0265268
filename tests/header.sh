#!/bin/sh
# The public headers behave in a user's own build, where none of the project's flags apply.
. "$srcdir/tests/support/tap.sh"

includes="-I$srcdir/include -I$srcdir"
warnings="-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wdouble-promotion -Wundef -Werror"
functions=$srcdir/tests/support/header_functions.c
printf '#include <specgrad/%s.h>\n' specgrad scalar >"$scratch/headers.c"

accepts() {
    compiler=$1
    shift
    $compiler $includes -fsyntax-only "$@"
}

# gives_library_bits COMPILER FLAG...
gives_library_bits() {
    compiler=$1
    shift
    $compiler $includes -Wall -Wextra -Werror "$@" -c "$functions" -o "$scratch/functions.o" &&
        ./libtool --quiet --tag=CC --mode=link $CC $CFLAGS $LDFLAGS -no-install -o "$scratch/compare" \
            "$scratch/functions.o" tests/header/libcompare.la || return
    $EMULATOR "$scratch/compare" >"$scratch/results" && return
    grep -v '^ok' "$scratch/results"
    return 1
}

# draws_library_bits FLAG...
draws_library_bits() {
    ./libtool --quiet --tag=CC --mode=link $CC $CFLAGS $LDFLAGS $includes "$@" -no-install -o "$scratch/draws" \
        "$srcdir/tests/draws/bits.c" tests/support/libsupport.la libspecgrad.la &&
        $EMULATOR "$scratch/draws"
}

# With this, compilers may contract a product and a sum. AArch64 has the instruction anyway.
native=
if [ -z "$EMULATOR" ] && accepts "$CC" -march=native "$scratch/headers.c" 2>/dev/null; then
    native=-march=native
fi

defined_macros() {
    $CC $includes -std=c11 -dM -E "$1" | sort
}

# Whatever system headers the public ones include may define what they like.
leaks_no_macro() {
    find "$srcdir/include" -name '*.h' -exec grep -h '^#include <[a-z]*\.h>' {} + >"$scratch/system.c"
    defined_macros "$scratch/system.c" >"$scratch/before"
    defined_macros "$scratch/headers.c" >"$scratch/after"
    grep -q SG_IMPL_ "$scratch/after" &&
        ! comm -3 "$scratch/before" "$scratch/after" | grep -v '#define SG_IMPL_'
}

needs_only_libm() {
    $CC $includes -std=c11 -Wall -Wextra -Werror -o "$scratch/user" "$srcdir/tests/header/user_macros.c" -lm &&
        $EMULATOR "$scratch/user"
}

refuses_fast_math() {
    ! accepts "$CC" -ffast-math "$scratch/headers.c" 2>"$scratch/errors" &&
        grep SG_ALLOW_FAST_MATH "$scratch/errors"
}

no_cxx=$(reason_if_missing "$CXX" "C++ compiler")

tap_check "the headers compile as C11 without a warning" \
    accepts "$CC" -std=c11 $warnings "$functions"
tap_check_if "$no_cxx" "the headers compile as C++17 without a warning" \
    accepts "$CXX" -x c++ -std=c++17 $warnings "$functions"
tap_check_if "$(reason_if_missing "$NVCC" nvcc)" "every scalar function compiles inside a CUDA kernel" \
    $NVCC $includes -std=c++17 -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror \
    -c "$srcdir/tests/header/kernel.cu" -o "$scratch/kernel.o"

tap_check "C with -O3 $native and contraction everywhere gives the library's bits" \
    gives_library_bits "$CC" -O3 $native -ffp-contract=fast
tap_check_if "$no_cxx" "C++ with -O2 $native gives the library's bits" \
    gives_library_bits "$CXX" -x c++ -fno-exceptions -O2 $native
tap_check "C with -O3 $native and contraction everywhere gives the library's draws" \
    draws_library_bits -O3 $native -ffp-contract=fast

tap_check "the headers define no macro but SG_IMPL_*" leaks_no_macro
tap_check "a program with its own macros and <tgmath.h> works, linked with libm alone" needs_only_libm
tap_check "-ffast-math is refused, with the way out" refuses_fast_math
tap_check "-ffast-math is accepted under SG_ALLOW_FAST_MATH" \
    accepts "$CC" -ffast-math -DSG_ALLOW_FAST_MATH "$scratch/headers.c"
tap_finish
