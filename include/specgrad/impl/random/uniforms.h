/* What samplers share: the uniform numbers of one attempt by rejection, and the clamp. */
#if SG_IMPL_FORMAT_BITS == 64 && !defined(SG_IMPL_RANDOM_UNIFORMS_H)
#define SG_IMPL_RANDOM_UNIFORMS_H
#include "../math/binary.h"
#include "philox.h"
#include "support.h"

#define SG_IMPL_DRAW_ATTEMPTS 32

/* That of a draw's ith variate. f64 takes further digits from the substream that is
 * SG_IMPL_FINE_SUBSTREAMS higher. */
#define SG_IMPL_SUBSTREAM(i) ((uint32_t)((i) % 2 + (i) / 2 * 4))
#define SG_IMPL_FINE_SUBSTREAMS 2U

typedef struct {
    real angle;  /* in (-1/2, 1/2) */
    real radial; /* in (0, 1], as is the next */
    real verdict;
} FN(uniforms);

/* bits 2^-count, for bits below 2^count and a count of at most 52. */
SG_IMPL_FN real FN(binary_fraction)(word bits, int count)
{
    return from_word((bits << (SG_IMPL_FRACTION_BITS - count)) | to_word(K(1))) - K(1);
}

/* One block of 128 bits chooses a cell for each number: 32 bits for the angle, and 48 for the two
 * whose logarithms make the tails. f32 takes the middle of the cell. f64 chooses among 2^32 places
 * in it, so the two formats make the same draw, but for rounding and a rare other verdict. */
SG_IMPL_FN FN(uniforms)
    FN(draw_uniforms)(uint64_t seed, word index, uint32_t substream, uint32_t attempt)
{
    real within[] = {K(0.5), K(0.5), K(0.5)};
    if (SG_IMPL_RESULT_BITS == 64) {
        FN(random_bits) fine =
            FN(philox)(seed, index, substream + SG_IMPL_FINE_SUBSTREAMS, attempt);
        SG_IMPL_UNROLL
        for (int i = 0; i < SG_IMPL_COUNT(within); i++)
            within[i] = FN(binary_fraction)(fine.part[i], 32) + K(0x1p-33);
    }

    FN(random_bits) coarse = FN(philox)(seed, index, substream, attempt);
    word radial = (coarse.part[1] << 16) | (coarse.part[3] >> 16);
    word verdict = (coarse.part[2] << 16) | (coarse.part[3] & 0xffffU);
    FN(uniforms) drawn;
    drawn.angle = fma(within[0], K(0x1p-32), FN(binary_fraction)(coarse.part[0], 32) - K(0.5));
    drawn.radial = fma(within[1], K(0x1p-48), FN(binary_fraction)(radial, 48));
    drawn.verdict = fma(within[2], K(0x1p-48), FN(binary_fraction)(verdict, 48));
    return drawn;
}

/* A variate is NaN until an attempt is accepted. */
SG_IMPL_FN mask FN(needs_attempt)(real shape, real variate)
{
    return FN(is_positive_finite)(shape) & FN(is_nan)(variate);
}

SG_IMPL_FN real FN(clamp_draw)(real x, sg_impl_clamps clamps)
{
    return min(K(clamps.greatest), max(K(clamps.least), x));
}
#endif
