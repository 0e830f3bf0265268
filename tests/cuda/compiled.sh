#!/bin/sh
# What nvcc made of the kernels, and it and NVRTC of the header: only exactly specified arithmetic,
# wide accesses and no spills. With the simulator's results, this is the evidence for the
# GPU's bits.
. "$srcdir/tests/support/tap.sh"

kernels=lib/cuda/kernels
[ ! -f $kernels/.libs/general.ptx ] || kernels=$kernels/.libs
shared=.libs/libspecgrad-cuda.so

approximate='\.approx|div\.full'
flushing='\.ftz'
# The assembler may fuse a product with a sum only if neither names its rounding.
contractable='(mul|mad)(\.ftz)?\.f(32|64)'
# nvcc turns x < 0 ? x : 0 into min, though at x = -0 one gives +0 and the other -0; and likewise
# x > -0 ? x : -0 into max. A formula must spell these with the other zero.
wrong_zero='min\.f.*0[fd]0+[;,]|max\.f.*0[fd]80+[;,]'

# lacks PATTERN PTX...: prints each function that has it. The PTX must hold some arithmetic.
lacks() {
    pattern=$1
    shift
    pattern=$pattern $AWK '
        /\.entry|\.func/ { name = $0 }
        /fma\.rn\.f/ { has_arithmetic = 1 }
        $0 ~ ENVIRON["pattern"] && !found[name]++ { print name "\n" $0; failed = 1 }
        END { exit failed || !has_arithmetic }' "$@"
}

is_exact() {
    lacks "$approximate|$flushing|$contractable|$wrong_zero" "$@"
}

# to_ptx SOURCE NAME FLAG...: as a user would compile it.
to_ptx() {
    source=$1 name=$2
    shift 2
    $NVCC $NVCCFLAGS -I"$srcdir/include" -I"$srcdir" -std=c++17 -ptx "$@" "$source" -o "$scratch/$name.ptx"
}

patterns_find_faults() {
    cat >"$scratch/faulty.cu" <<'KERNEL'
__global__ void faulty(float *p) { p[0] = p[1] * p[2]; p[3] = p[4] / p[5]; p[6] = fmaf(p[7], p[8], p[9]); }
KERNEL
    to_ptx "$scratch/faulty.cu" faulty --use_fast_math && lacks 'no such text' "$scratch/faulty.ptx" || return
    echo 'min.f32 %f2, %f1, 0f00000000;' >>"$scratch/faulty.ptx"
    for fault in "$approximate" "$flushing" "$contractable" "$wrong_zero"; do
        ! lacks "$fault" "$scratch/faulty.ptx" || return
    done
}

header_is_exact() {
    to_ptx "$srcdir/tests/header/kernel.cu" header && is_exact "$scratch/header.ptx"
}

# nvcc's front end fuses too, and what it has fused looks like any other fma.
header_gains_no_fma() {
    to_ptx "$srcdir/tests/header/kernel.cu" unfused -fmad=false &&
        [ "$(grep -c 'fma\.rn' "$scratch/header.ptx")" = "$(grep -c 'fma\.rn' "$scratch/unfused.ptx")" ]
}

# The old kind of run path also serves the library that NVRTC loads itself.
build_nvrtc() {
    folders=$(printf '%s\n' $CUDA_LIBS | sed -n 's/^-L\(.*\)/& -Wl,--disable-new-dtags,-rpath,\1/p')
    $CC $CUDA_CPPFLAGS "$srcdir/tests/cuda/nvrtc.c" $folders -lnvrtc -o "$scratch/nvrtc"
}

# by_nvrtc SOURCE OPTION...: with no system header on the path.
by_nvrtc() {
    source=$1
    shift
    "$scratch/nvrtc" "$source" -I"$srcdir/include" -I"$srcdir" "$@" >"$scratch/nvrtc.ptx"
}

header_is_exact_under_nvrtc() {
    build_nvrtc && by_nvrtc tests/header/kernel.cu && is_exact "$scratch/nvrtc.ptx" &&
        [ "$(grep -c '\.entry' "$scratch/nvrtc.ptx")" = "$(grep -c '\.entry' "$scratch/header.ptx")" ]
}

header_suits_numba() {
    by_nvrtc tests/header/beside_cuda_headers.cu $toolkit_headers -rdc=true && is_exact "$scratch/nvrtc.ptx"
}

# The flush must reach no f64 arithmetic, as doc/cuda.md says.
header_suits_cupy() {
    by_nvrtc tests/header/beside_cuda_headers.cu $toolkit_headers -std=c++17 -default-device -ftz=true &&
        lacks "$approximate|$contractable" "$scratch/nvrtc.ptx" && ! lacks "$flushing" "$scratch/nvrtc.ptx" &&
        ! grep "$flushing" "$scratch/nvrtc.ptx" | grep -v f32
}

nvrtc_refuses_to_lose_a_macro() {
    ! by_nvrtc specgrad/scalar.h -DK=64 2>"$scratch/errors" && grep 'before defining' "$scratch/errors"
}

dense_kernels_move_128_bits() {
    $AWK '
        /^\.target/ { target = $2 }
        /\.entry|\.func/ { name = $0 " for " target }
        /\.entry/ { kernels[name] = 1; count++ }
        /ld\.global.*\.(v4\.[buf]32|v2\.[buf]64)/ { loads[name]++ }
        /st\.global.*\.(v4\.[buf]32|v2\.[buf]64)/ { stores[name]++ }
        END {
            for (name in kernels)
                if (loads[name] != (name ~ /_forward_/ ? 1 : 2) || stores[name] != 1) {
                    print name, loads[name] + 0, "loads,", stores[name] + 0, "stores"
                    failed = 1
                }
            exit failed || !count
        }' $kernels/dense_*.ptx
}

# Each loads and stores whole packets, or for a plain sum only loads them.
run_kernels_move_128_bits() {
    $AWK '
        /\.entry|\.func/ { name = $0 }
        /\.entry.*(_runs|look_up)/ { kernels[name] = 1; count++ }
        /ld\.global.*\.(v4\.[buf]32|v2\.[buf]64)/ { loads[name]++ }
        /st\.global.*\.(v4\.[buf]32|v2\.[buf]64)/ { stores[name]++ }
        END {
            for (name in kernels)
                if (!loads[name] || !stores[name] && (name !~ /sum_runs/ || name ~ /with_pass/)) {
                    print name, loads[name] + 0, "loads,", stores[name] + 0, "stores"
                    failed = 1
                }
            exit failed || !count
        }' $kernels/composite_runs.ptx $kernels/lookup.ptx $kernels/plain.ptx $kernels/sum_runs.ptx
}

# Whatever older card the build also serves.
newer_cards_round_bf16_in_hardware() {
    $AWK '
        /^\.target/ { target = $2; if (substr(target, 4) + 0 >= 80) lacking[target] = 1 }
        /cvt\.rn\.bf16x2/ { delete lacking[target] }
        END { for (target in lacking) { print target; exit 1 } }' $kernels/dense_16_bit.ptx
}

activations_spill_nothing() {
    $AWK '
        /Function properties/ { name = $NF }
        /spill stores/ { count++; if ($5 != 0 || $9 != 0) { print name, $0; failed = 1 } }
        END { exit failed || !count }' $kernels/dense_*.ptxas $kernels/general.ptxas \
        $kernels/composites.ptxas $kernels/lookup.ptxas $kernels/plain.ptxas
}

# computes_in_f32 PASS PTX...: prints each kernel of that pass which holds an f64 instruction, or
# calls a function that does.
computes_in_f32() {
    pass=$1
    shift
    $AWK -v pass="$pass" '
        function has_f64(name,    callees, i) {
            split(calls[name], callees)
            for (i in callees)
                if (has_f64(callees[i]))
                    return 1
            return name in in_f64
        }
        /\.entry|\.func/ {
            name = $NF
            sub(/\($/, "", name)
            if (/\.entry/ && name ~ "_" pass "$")
                kernels[name] = ++count
        }
        /^[ \t]*[@a-z].*\.f64/ { in_f64[name] = 1 }
        /^[ \t]*call/ { is_in_call = 1 }
        is_in_call && match($0, /_Z[A-Za-z0-9_]+/) { calls[name] = calls[name] " " substr($0, RSTART, RLENGTH) }
        /;/ { is_in_call = 0 }
        END {
            for (name in kernels)
                if (has_f64(name)) { print name; failed = 1 }
            exit failed || !count
        }' "$@"
}

f32_kernels_hold_no_f64() {
    for file in calls draws rows; do
        computes_in_f32 f32 $kernels/$file.ptx && ! computes_in_f32 wide $kernels/$file.ptx >/dev/null || return
    done
}

exports_one_function() {
    [ "$($NM --dynamic --defined-only $shared | $AWK '$3 !~ /^_/ { print $3 }')" = sg_cuda_context_create ]
}

needs_no_cuda_or_cxx_library() {
    $OBJDUMP -p $shared | grep NEEDED >"$scratch/needed" && ! grep -E 'cuda|c\+\+' "$scratch/needed"
}

# CUDA 13 keeps libcu++ in a folder of its own.
toolkit_headers=$(echo $CUDA_CPPFLAGS | sed 's|-isystem \([^ ]*\)|-I\1 -I\1/cccl|g')
no_nvrtc=$(echo '#include <nvrtc.h>' | $CC $CUDA_CPPFLAGS -E - >/dev/null 2>&1 || echo "no NVRTC")
no_shared=$([ -f $shared ] || echo "no ELF shared library")

tap_check "the patterns below find faulty code" patterns_find_faults
tap_check "the kernels approximate nothing" lacks "$approximate" $kernels/*.ptx
tap_check "the kernels flush no subnormal" lacks "$flushing" $kernels/*.ptx
tap_check "the kernels have no product that could be fused" lacks "$contractable" $kernels/*.ptx
tap_check "the kernels keep the sign of zero" lacks "$wrong_zero" $kernels/*.ptx
tap_check "the header is as exact in a user's kernel, under nvcc's defaults" header_is_exact
tap_check "the header gains no fma from -fmad=true" header_gains_no_fma
tap_check_if "$no_nvrtc" "NVRTC compiles every scalar function, as exactly" header_is_exact_under_nvrtc
tap_check_if "$no_nvrtc" "the header suits Numba's options, beside CUDA's headers" header_suits_numba
tap_check_if "$no_nvrtc" "the header suits CuPy's options, which flush only f32" header_suits_cupy
tap_check_if "$no_nvrtc" "NVRTC refuses a macro that the header would lose" nvrtc_refuses_to_lose_a_macro
tap_check "every dense kernel loads and stores 128 bits at a time" dense_kernels_move_128_bits
tap_check "so do the kernels on runs" run_kernels_move_128_bits
tap_check "PTX for sm_80 and later rounds to bf16 in hardware" newer_cards_round_bf16_in_hardware
tap_check "no activation's kernel spills a register" activations_spill_nothing
tap_check "the kernels for f32 accumulation hold no f64 instruction" f32_kernels_hold_no_f64
tap_check_if "$no_shared" "the library exports only sg_cuda_context_create" exports_one_function
tap_check_if "$no_shared" "the library needs no CUDA or C++ library" needs_no_cuda_or_cxx_library
tap_finish
