/* Part of kernels.c: dense conversions between dtypes, with the bits of half.h. */
#ifndef SG_IMPL_LIB_CPU_KERNELS_CONVERTERS_H
#define SG_IMPL_LIB_CPU_KERNELS_CONVERTERS_H

#include "lib/cpu/kernels/isa.h"

#include <specgrad/impl/lanes/half.h>

/* An inner loop of fixed length is what compilers vectorise at -O2. */
enum { STRIP = 32 };

/* Defines a converter from a function for strips and an expression in x for the rest. */
#define CONVERTER_BY_STRIPS(name, from_type, to_type, expression)                                  \
    static void name(int count, const void *source, void *target)                                  \
    {                                                                                              \
        int i = 0;                                                                                 \
        for (; i + STRIP <= count; i += STRIP)                                                     \
            name##_strip((const from_type *)source + i, (to_type *)target + i);                    \
        for (; i < count; i++) {                                                                   \
            from_type x = ((const from_type *)source)[i];                                          \
            ((to_type *)target)[i] = (expression);                                                 \
        }                                                                                          \
    }

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define CONVERTER(name, from_type, to_type, expression)                                            \
    static inline void name##_strip(const from_type *restrict from, to_type *restrict to)          \
    {                                                                                              \
        for (int i = 0; i < STRIP; i++) {                                                          \
            from_type x = from[i];                                                                 \
            to[i] = (expression);                                                                  \
        }                                                                                          \
    }                                                                                              \
    CONVERTER_BY_STRIPS(name, from_type, to_type, expression)
/* NOLINTEND(bugprone-macro-parentheses) */

CONVERTER(f32_to_f64, float, double, (double)x)
CONVERTER(f64_to_f32, double, float, (float)x)
CONVERTER(f64_to_odd_f32, double, float, sg_impl_round_to_odd(x))
CONVERTER(bf16_to_f32, uint16_t, float, sg_impl_widen_bf16(x))
CONVERTER(f32_to_bf16, float, uint16_t, sg_impl_narrow_bf16(x))

#if X86_BITS || defined(SG_IMPL_ISA_NEON)

#define HAS_F16_VECTORS
typedef float float_vector __attribute__((vector_size(VECTOR_BYTES)));

SG_IMPL_FN float_vector load_f16_vector(const uint16_t *from)
{
#if X86_BITS == 512
    return _mm512_cvtph_ps(_mm256_loadu_si256((const void *)from));
#elif X86_BITS == 256
    return _mm256_cvtph_ps(_mm_loadu_si128((const void *)from));
#else
    return vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(from)));
#endif
}

SG_IMPL_FN void store_f16_vector(uint16_t *to, float_vector x)
{
#if X86_BITS == 512
    _mm256_storeu_si256((void *)to, _mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
#elif X86_BITS == 256
    _mm_storeu_si128((void *)to, _mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
#else
    vst1_u16(to, vreinterpret_u16_f16(vcvt_f16_f32(x)));
#endif
}

static inline void f16_to_f32_strip(const uint16_t *from, float *to)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < STRIP; i += VECTOR_BYTES / (int)sizeof(float)) {
        float_vector x = load_f16_vector(from + i);
        memcpy(to + i, &x, sizeof x);
    }
}

static inline void f32_to_f16_strip(const float *from, uint16_t *to)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < STRIP; i += VECTOR_BYTES / (int)sizeof(float)) {
        float_vector x;
        memcpy(&x, from + i, sizeof x);
        store_f16_vector(to + i, x);
    }
}

CONVERTER_BY_STRIPS(f16_to_f32, uint16_t, float, sg_impl_widen_f16(x))
CONVERTER_BY_STRIPS(f32_to_f16, float, uint16_t, sg_impl_narrow_f16(x))

#else

CONVERTER(f16_to_f32, uint16_t, float, sg_impl_widen_f16(x))
CONVERTER(f32_to_f16, float, uint16_t, sg_impl_narrow_f16(x))

#endif

#define CONVERTER_THROUGH_F32(name, first, second)                                                 \
    static void name(int count, const void *source, void *target)                                  \
    {                                                                                              \
        float between[BLOCK];                                                                      \
        first(count, source, between);                                                             \
        second(count, between, target);                                                            \
    }

CONVERTER_THROUGH_F32(f16_to_f64, f16_to_f32, f32_to_f64)
CONVERTER_THROUGH_F32(bf16_to_f64, bf16_to_f32, f32_to_f64)
CONVERTER_THROUGH_F32(f64_to_f16, f64_to_odd_f32, f32_to_f16)
CONVERTER_THROUGH_F32(f64_to_bf16, f64_to_odd_f32, f32_to_bf16)

#endif
