/* Part of kernels.c: dense conversions between dtypes, with the bits of half.h. */
#ifndef SG_IMPL_LIB_CPU_CONVERTERS_H
#define SG_IMPL_LIB_CPU_CONVERTERS_H

#include "lib/cpu/isa.h"

#include <specgrad/impl/half.h>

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

static inline void f16_to_f32_strip(const uint16_t *from, float *to)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < STRIP; i += VECTOR_BYTES / (int)sizeof(float)) {
#if X86_BITS == 512
        _mm512_storeu_ps(to + i, _mm512_cvtph_ps(_mm256_loadu_si256((const void *)(from + i))));
#elif X86_BITS == 256
        _mm256_storeu_ps(to + i, _mm256_cvtph_ps(_mm_loadu_si128((const void *)(from + i))));
#else
        vst1q_f32(to + i, vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(from + i))));
#endif
    }
}

static inline void f32_to_f16_strip(const float *from, uint16_t *to)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < STRIP; i += VECTOR_BYTES / (int)sizeof(float)) {
#if X86_BITS == 512
        __m256i narrow = _mm512_cvtps_ph(_mm512_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT);
        _mm256_storeu_si256((void *)(to + i), narrow);
#elif X86_BITS == 256
        __m128i narrow = _mm256_cvtps_ph(_mm256_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT);
        _mm_storeu_si128((void *)(to + i), narrow);
#else
        vst1_u16(to + i, vreinterpret_u16_f16(vcvt_f16_f32(vld1q_f32(from + i))));
#endif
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
