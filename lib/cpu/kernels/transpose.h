/* Between the plan's order of short rows and a batch's. */
#ifndef SG_IMPL_LIB_CPU_KERNELS_TRANSPOSE_H
#define SG_IMPL_LIB_CPU_KERNELS_TRANSPOSE_H

#include "lib/cpu/kernels/isa.h"

#include <specgrad/impl/base.h>

#if X86_BITS
enum { TILE = 4 };

SG_IMPL_FN void transpose_tile(const double *from, int64_t length, double *to, int64_t lines)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < TILE; i += 2) {
        __m256d even = _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(from + i)),
                                            _mm_loadu_pd(from + 2 * length + i), 1);
        __m256d odd = _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(from + length + i)),
                                           _mm_loadu_pd(from + 3 * length + i), 1);
        _mm256_storeu_pd(to + i * lines, _mm256_unpacklo_pd(even, odd));
        _mm256_storeu_pd(to + (i + 1) * lines, _mm256_unpackhi_pd(even, odd));
    }
}

/* The last tile each way overlaps the one before it. */
SG_IMPL_FN void transpose_tiles(const double *from, int lines, int length, double *to)
{
    for (int next = 0; next < lines; next += TILE) {
        int64_t line = next < lines - TILE ? next : lines - TILE;
        for (int64_t i = 0; i < length - TILE; i += TILE)
            transpose_tile(from + line * length + i, length, to + i * lines + line, lines);
        int64_t last = length - TILE;
        transpose_tile(from + line * length + last, length, to + last * lines + line, lines);
    }
}
#endif

/* The longer loop goes inside. */
static void transpose(const double *restrict from, int lines, int length, double *restrict to)
{
#if X86_BITS
    if (lines >= TILE && length >= TILE) {
        transpose_tiles(from, lines, length, to);
        return;
    }
#endif
    if (length >= lines) {
        for (int line = 0; line < lines; line++, from += length, to++)
#pragma GCC unroll 4
            for (int64_t i = 0; i < length; i++)
                to[i * lines] = from[i];
    } else {
        for (int i = 0; i < length; i++, from++, to += lines)
#pragma GCC unroll 4
            for (int64_t line = 0; line < lines; line++)
                to[line] = from[line * length];
    }
}

#endif
