#!/bin/sh
# After `make install`, pkg-config's flags alone build a program. `make installcheck` runs this.
. "$srcdir/tests/support/tap.sh"

export PKG_CONFIG_PATH="$libdir/pkgconfig"

# builds_and_runs SOURCE FLAG...
builds_and_runs() {
    source=$1
    shift
    $CC $CFLAGS $LDFLAGS "$srcdir/$source" $(pkg-config --cflags specgrad) "$@" -lm -o "$scratch/program" &&
        LD_LIBRARY_PATH=$libdir $EMULATOR "$scratch/program"
}

links_shared() {
    builds_and_runs examples/beta_mean.c $(pkg-config --libs specgrad)
}

links_static() {
    builds_and_runs examples/beta_mean.c \
        $(pkg-config --libs --static specgrad | sed "s|-lspecgrad|$libdir/libspecgrad.a|")
}

# cuda_links ARCHIVES PKG-CONFIG-FLAG...: from plain C. ARCHIVES is a sed script for the flags.
cuda_links() {
    archives=$1
    shift
    builds_and_runs tests/cuda/no_device.c -I"$srcdir" \
        $(pkg-config --libs "$@" specgrad-cuda | sed "$archives")
}

# reason_if_absent LIBRARY
reason_if_absent() {
    [ -f ".libs/$1" ] && echo "$no_pkg_config" || echo "$1 was not built"
}

no_pkg_config=$(reason_if_missing pkg-config pkg-config)
tap_check_if "$(reason_if_absent libspecgrad.so)" "a program links with the shared library" links_shared
tap_check_if "$(reason_if_absent libspecgrad.a)" "a program links with the static library" links_static
tap_check_if "$(reason_if_absent libspecgrad-cuda.so)" "a C program links with the shared CUDA library" \
    cuda_links ''
tap_check_if "$(reason_if_absent libspecgrad-cuda.a)" "a C program links with the static CUDA library" \
    cuda_links "s|-l\(specgrad[-a-z]*\)|$libdir/lib\1.a|g" --static
tap_check_if "$no_pkg_config" "the scalar header is installed whole" builds_and_runs tests/header/user_macros.c
tap_finish
