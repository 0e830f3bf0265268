/* Sorting by group with AVX-512's masks, which is several times as fast as by a list of places. */
#ifndef SG_IMPL_LIB_CPU_KERNELS_PACKERS_H
#define SG_IMPL_LIB_CPU_KERNELS_PACKERS_H

#include "lib/cpu/grouping.h"
#include "lib/cpu/kernels/isa.h"

#if X86_BITS == 512

/* Compressing goes through a register, since straight to memory it is very slow on Zen 4. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define PACKERS(suffix, type, mask_type)                                                           \
    static void *pack_##suffix(const uint64_t *members, int count, const void *from, void *to)     \
    {                                                                                              \
        enum { WIDTH = VECTOR_BYTES / sizeof(type) };                                              \
        const type *source = from;                                                                 \
        type *packed = to;                                                                         \
        for (int start = 0; start < count; start += 64) {                                          \
            uint64_t bits = members[start / 64];                                                   \
            SG_IMPL_UNROLL                                                                         \
            for (int i = 0; i < 64; i += WIDTH) {                                                  \
                mask_type chosen = (mask_type)(bits >> i);                                         \
                X86(storeu_##suffix)                                                               \
                (packed, X86(maskz_compress_##suffix)(                                             \
                             chosen, X86(maskz_loadu_##suffix)(chosen, source + start + i)));      \
                packed += __builtin_popcount(chosen);                                              \
            }                                                                                      \
        }                                                                                          \
        return packed;                                                                             \
    }                                                                                              \
    static const void *unpack_##suffix(const uint64_t *members, int count, const void *from,       \
                                       void *to)                                                   \
    {                                                                                              \
        enum { WIDTH = VECTOR_BYTES / sizeof(type) };                                              \
        const type *packed = from;                                                                 \
        type *target = to;                                                                         \
        for (int start = 0; start < count; start += 64) {                                          \
            uint64_t bits = members[start / 64];                                                   \
            SG_IMPL_UNROLL                                                                         \
            for (int i = 0; i < 64; i += WIDTH) {                                                  \
                mask_type chosen = (mask_type)(bits >> i);                                         \
                X86(mask_storeu_##suffix)                                                          \
                (target + start + i, chosen,                                                       \
                 X86(maskz_expand_##suffix)(chosen, X86(loadu_##suffix)(packed)));                 \
                packed += __builtin_popcount(chosen);                                              \
            }                                                                                      \
        }                                                                                          \
        return packed;                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
PACKERS(ps, float, __mmask16)
PACKERS(pd, double, __mmask8)

static const group_packer packers[] = {{pack_ps, unpack_ps}, {pack_pd, unpack_pd}};
#define PACKER_FOR(size) (&packers[(size) == sizeof(double)])

#else
#define PACKER_FOR(size) NULL
#endif
#endif
