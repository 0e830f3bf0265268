/* What the formulas need from the compiler. */
#ifndef SG_IMPL_BASE_H
#define SG_IMPL_BASE_H

#ifdef __CUDACC_RTC__
#include "nvrtc.h"
#else
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#endif

#if (defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) ||    \
     (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)) &&                                   \
    !defined(SG_ALLOW_FAST_MATH)
#error "-ffast-math voids libspecgrad's error bounds; define SG_ALLOW_FAST_MATH to accept that"
#endif
#if FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "libspecgrad needs each operation rounded to its type; on x86, use -msse2 -mfpmath=sse"
#endif

#define SG_IMPL_UNUSED __attribute__((unused))

#ifdef __CUDACC__
#define SG_IMPL_PUBLIC static inline __host__ __device__ SG_IMPL_UNUSED
#else
#define SG_IMPL_PUBLIC static inline SG_IMPL_UNUSED
#endif

/* Formulas are inlined so that constant arguments fold and vectors stay in registers. */
#ifdef __OPTIMIZE__
#define SG_IMPL_FN SG_IMPL_PUBLIC __attribute__((always_inline))
#else
#define SG_IMPL_FN SG_IMPL_PUBLIC
#endif

/* A long formula with several callers is compiled once. */
#ifdef __CUDACC__
#define SG_IMPL_SHARED_FN static __host__ __device__ __noinline__ SG_IMPL_UNUSED
#elif defined(__OPTIMIZE__)
#define SG_IMPL_SHARED_FN static __attribute__((noinline)) SG_IMPL_UNUSED
#else
#define SG_IMPL_SHARED_FN SG_IMPL_PUBLIC
#endif

/* Clang unrolls a loop of known length unasked, and GCC's pragma would stop it. */
#if defined(__CUDA_ARCH__)
#define SG_IMPL_UNROLL _Pragma("unroll")
#elif defined(__clang__) || defined(__CUDACC__)
#define SG_IMPL_UNROLL
#else
#define SG_IMPL_UNROLL _Pragma("GCC unroll 64")
#endif

#define SG_IMPL_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

#endif
