/* A row of the catalogue has a kernel for each arithmetic that its precision allows. */
#ifndef SG_IMPL_LIB_CUDA_KERNELS_PRECISIONS_H
#define SG_IMPL_LIB_CUDA_KERNELS_PRECISIONS_H

#include "lib/cuda/call_kernels.h"

/* X(pass, formulas, ...) for each. The first names the kernel and what moves its operands, and the
 * second the pass of instantiate.h that it takes its formulas from. */
#define KERNELS_OF_wide(X, ...)                                                                    \
    X(f32, f32, __VA_ARGS__) X(wide, wide, __VA_ARGS__) X(f64, f64, __VA_ARGS__)
#define KERNELS_OF_f64(X, ...) X(wide, f64, __VA_ARGS__) X(f64, f64, __VA_ARGS__)

/* The handle of `stem`_pass that serves an arithmetic. */
#define KERNEL_FOR(in, precision, stem)                                                            \
    by_arithmetic(in, (kernel)&KERNEL_IN_F32_##precision(stem), (kernel)&stem##_wide,              \
                  (kernel)&stem##_f64)
#define KERNEL_IN_F32_wide(stem) stem##_f32
#define KERNEL_IN_F32_checked(stem) stem##_f32
#define KERNEL_IN_F32_f64(stem) stem##_wide

static inline kernel by_arithmetic(arithmetic in, kernel in_f32, kernel in_wide, kernel in_f64)
{
    if (in == IN_F32)
        return in_f32;
    return in == IN_WIDE ? in_wide : in_f64;
}

#endif
