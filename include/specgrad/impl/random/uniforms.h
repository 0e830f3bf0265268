/* What samplers share: the uniform numbers of one attempt by rejection, and the clamp. */
#ifndef SG_IMPL_RANDOM_UNIFORMS_H
#define SG_IMPL_RANDOM_UNIFORMS_H
#include "../math/binary.h"
#include "../math/log.h"
#include "philox.h"
#include "support.h"

/* Each method says how unlikely it is that so many fail. */
#define SG_IMPL_DRAW_ATTEMPTS 96

/* That of a draw's ith variate. f64 takes further digits from the substream that is
 * SG_IMPL_FINE_SUBSTREAMS higher. */
#define SG_IMPL_SUBSTREAM(i) ((uint32_t)((i) % 2 + (i) / 2 * 4))
#define SG_IMPL_FINE_SUBSTREAMS 2U

typedef struct {
    real angle;  /* in [-1/2, 1/2] */
    real radial; /* for log_of_uniform, as is the next */
    real verdict;
} FN(uniforms);

/* bits 2^-count, for bits below 2^count and a count that a fraction has room for. */
SG_IMPL_FN real FN(binary_fraction)(word bits, int count)
{
    return from_word((bits << (SG_IMPL_FRACTION_BITS - count)) | to_word(K(1))) - K(1);
}

/* The number at `within` of a cell of (-1/2, 1/2) that 32 bits choose. */
SG_IMPL_FN real FN(centred_uniform)(word bits, real within)
{
#if SG_IMPL_FORMAT_BITS == 64
    return fma(within, K(0x1p-32), FN(binary_fraction)(bits, 32) - K(0.5));
#else
    real rest = fma(within, K(0x1p-9), FN(binary_fraction)(bits & 0x1ffU, 9));
    return fma(rest, K(0x1p-23), FN(binary_fraction)(bits >> 9, 23) - K(0.5));
#endif
}

/* The same in (0, 1), from 32 bits and 16 more.
 *
 * f32 uses 46 of them, and holds a number above 1/2 as its difference from 1. A draw at a tiny
 * shape a is large only if the number is within about a of 1, where f32 has few numbers. */
SG_IMPL_FN real FN(unit_uniform)(word bits, word more, real within)
{
#if SG_IMPL_FORMAT_BITS == 64
    return fma(within, K(0x1p-48), FN(binary_fraction)((bits << 16) | more, 48));
#else
    real start = FN(binary_fraction)(bits >> 9, 23);
    word next = ((bits & 0x1ffU) << 14) | (more >> 2);
    real rest = fma(within, K(0x1p-23), FN(binary_fraction)(next, 23));
    return fma(rest, K(0x1p-23), select(start < K(0.5), start, start - K(1)));
#endif
}

SG_IMPL_FN real FN(log_of_uniform)(real held)
{
#if SG_IMPL_FORMAT_BITS == 64
    return FN(logarithm_normal)(held);
#else
    FN(reduced) parts = FN(log_reduce_normal)(select(held < K(0), held + K(1), held));
    return fma(parts.k, K(SG_IMPL_LN2), FN(log1p_unit)(select(parts.k == K(0), held, parts.r)));
#endif
}

/* One block of 128 bits chooses a cell for each number: 32 bits for the angle, and 48 for the two
 * whose logarithms make the tails. f32 takes the middle of the cell. f64 chooses among 2^32 places
 * in it, so every precision makes the same draw, but for rounding and a rare other verdict. */
SG_IMPL_FN FN(uniforms)
    FN(draw_uniforms)(uint64_t seed, FN(random_index) index, uint32_t substream, uint32_t attempt)
{
    real within[] = {K(0.5), K(0.5), K(0.5)};
#if SG_IMPL_RESULT_BITS == 64
    FN(random_bits) fine = FN(philox)(seed, index, substream + SG_IMPL_FINE_SUBSTREAMS, attempt);
    SG_IMPL_UNROLL
    for (int i = 0; i < SG_IMPL_COUNT(within); i++)
        within[i] = FN(binary_fraction)(fine.part[i], 32) + K(0x1p-33);
#endif

    FN(random_bits) coarse = FN(philox)(seed, index, substream, attempt);
    FN(uniforms) drawn;
    drawn.angle = FN(centred_uniform)(coarse.part[0], within[0]);
    drawn.radial = FN(unit_uniform)(coarse.part[1], coarse.part[3] >> 16, within[1]);
    drawn.verdict = FN(unit_uniform)(coarse.part[2], coarse.part[3] & 0xffffU, within[2]);
    return drawn;
}

/* A variate is NaN until an attempt is accepted. */
SG_IMPL_FN mask FN(needs_attempt)(real shape, real variate)
{
    return FN(is_positive_finite)(shape) & FN(is_nan)(variate);
}

/* From METHOD_proposal and METHOD_verdict, defines METHOD_attempt, and METHOD_variate, which is the
 * first attempt that is accepted. As in the kernels, the first is made at any shape. */
#define SG_IMPL_WHOLE_METHOD(method)                                                               \
    SG_IMPL_FN real FN(method##_attempt)(real shape, uint64_t seed, FN(random_index) index,        \
                                         uint32_t substream, uint32_t attempt)                     \
    {                                                                                              \
        FN(uniforms) u = FN(draw_uniforms)(seed, index, substream, attempt);                       \
        real proposal = FN(method##_proposal)(shape, u.angle, FN(log_of_uniform)(u.radial));       \
        return FN(method##_verdict)(shape, proposal, FN(log_of_uniform)(u.verdict));               \
    }                                                                                              \
    SG_IMPL_FN real FN(method##_variate)(real shape, uint64_t seed, FN(random_index) index,        \
                                         uint32_t substream)                                       \
    {                                                                                              \
        real variate = K(NAN);                                                                     \
        mask pending = K(0) < K(1);                                                                \
        for (uint32_t attempt = 0; attempt < SG_IMPL_DRAW_ATTEMPTS && any(pending); attempt++) {   \
            variate = select(                                                                      \
                pending, FN(method##_attempt)(shape, seed, index, substream, attempt), variate);   \
            pending = FN(needs_attempt)(shape, variate);                                           \
        }                                                                                          \
        return variate;                                                                            \
    }

SG_IMPL_FN real FN(clamp_draw)(real x, sg_impl_clamps clamps)
{
    real raised = max(K(BY_FORMAT(clamps.least_f32, clamps.least)), x);
    return min(K(BY_FORMAT(clamps.greatest_f32, clamps.greatest)), raised);
}
#endif
