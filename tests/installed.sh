#!/bin/sh
# After `make install`, pkg-config's flags alone build a program, and so does a target of the CMake
# package. `make installcheck` runs this.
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

# move_install PATTERN: copies what was installed to another root, less the libraries that match.
move_install() {
    moved=$scratch/moved
    rm -rf "$moved" && mkdir -p "$moved$libdir/cmake" "$moved$includedir" &&
        cp -R "$includedir/specgrad" "$moved$includedir" &&
        cp -R "$libdir/cmake/specgrad" "$moved$libdir/cmake" &&
        cp -P "$libdir"/libspecgrad* "$moved$libdir" &&
        rm -f "$moved$libdir"/$1
}

# cmake_finds REQUEST OPTION...
cmake_finds() {
    request=$1
    shift
    rm -rf "$scratch/build"
    cmake -S "$srcdir/tests/cmake" -B "$scratch/build" -DPACKAGE="$moved$libdir/cmake" \
        -DLANGUAGE=NONE -DREQUEST="$request" "$@"
}

# cmake_builds PATTERN COMPONENT SOURCE [LIBRARY]: from the moved copy, with no path into the original.
cmake_builds() {
    move_install "$1" &&
        cmake_finds "COMPONENTS;$2" -DLANGUAGE=C -DSOURCE="$3" -DLINK="specgrad::$2;$4" &&
        MAKEFLAGS= cmake --build "$scratch/build" --verbose >"$scratch/commands" &&
        grep -F "$moved$includedir" "$scratch/commands" &&
        ! grep -F -e " $includedir" -e " $libdir/libspecgrad" "$scratch/commands" &&
        $EMULATOR "$scratch/build/program"
}

cmake_checks_the_version() {
    move_install '*.a' &&
        cmake_finds "$VERSION;EXACT" && cmake_finds 0.0.1 && cmake_finds "0...$VERSION" &&
        ! cmake_finds "$VERSION.1" && ! cmake_finds '0.0.1;EXACT' && ! cmake_finds "0...<$VERSION"
}

cmake_checks_components() {
    move_install 'libspecgrad-cuda*' && cmake_finds 'OPTIONAL_COMPONENTS;cuda' &&
        ! cmake_finds 'COMPONENTS;cuda' 2>"$scratch/errors" && grep -e --with-cuda "$scratch/errors" &&
        ! cmake_finds 'COMPONENTS;opencl' 2>"$scratch/errors" && grep 'named opencl' "$scratch/errors"
}

# reason_if_absent LIBRARY [TOOL]
reason_if_absent() {
    [ -f ".libs/$1" ] || { echo "$1 was not built"; return; }
    reason_if_missing "${2:-pkg-config}" "${2:-pkg-config}"
}

no_pkg_config=$(reason_if_missing pkg-config pkg-config)
tap_check_if "$(reason_if_absent libspecgrad.so)" "a program links with the shared library" links_shared
tap_check_if "$(reason_if_absent libspecgrad.a)" "a program links with the static library" links_static
tap_check_if "$(reason_if_absent libspecgrad-cuda.so)" "a C program links with the shared CUDA library" \
    cuda_links ''
tap_check_if "$(reason_if_absent libspecgrad-cuda.a)" "a C program links with the static CUDA library" \
    cuda_links "s|-l\(specgrad[-a-z]*\)|$libdir/lib\1.a|g" --static
tap_check_if "$no_pkg_config" "the scalar header is installed whole" builds_and_runs tests/header/user_macros.c

no_cmake=$(reason_if_missing cmake cmake)
tap_check_if "$(reason_if_absent libspecgrad.so cmake)" "CMake links the shared library, wherever it is moved" \
    cmake_builds '*.a' specgrad examples/beta_mean.c m
tap_check_if "$(reason_if_absent libspecgrad.a cmake)" "CMake links the static library, if it is alone" \
    cmake_builds '*.so*' specgrad examples/beta_mean.c
tap_check_if "$(reason_if_absent libspecgrad-cuda.so cmake)" "CMake links the shared CUDA library" \
    cmake_builds '*.a' cuda tests/cuda/no_device.c
tap_check_if "$(reason_if_absent libspecgrad-cuda.a cmake)" "CMake links the static CUDA library" \
    cmake_builds '*.so*' cuda tests/cuda/no_device.c
tap_check_if "$no_cmake" "CMake's target for the scalar header needs no library" \
    cmake_builds 'libspecgrad*' scalar tests/header/user_macros.c
tap_check_if "$no_cmake" "CMake takes this version for an earlier one, but not for a later" cmake_checks_the_version
tap_check_if "$no_cmake" "CMake says why a required component is missing" cmake_checks_components
tap_finish
