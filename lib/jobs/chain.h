/* Part of a body for instantiate.h: what a binding adds around a graded formula, so that a backward
 * pass is one call.
 *
 * An upstream gradient multiplies the slopes. And an f32 sample may come with the log or logit that
 * its draw kept, which counts where the sample itself has lost digits. */

#include <specgrad/impl/checked.h>
#include <specgrad/impl/random/sample_slope.h>

#include "lib/jobs/packing.h"

/* A draw, or in the lanes of `is_log` its log or logit. */
typedef struct {
    real held;
    mask is_log;
} FN(reading);

SG_IMPL_FN FN(reading) FN(read_as_given)(real x, const kernel_settings *settings)
{
    FN(reading) draw = {x, FN(holds_logs)(settings->request)};
    return draw;
}

/* x has lost digits at a clamp, and near 1 if that bounds it. The kept log must give x back, since
 * the caller may have overwritten x. */
SG_IMPL_FN FN(reading)
    FN(read_draw)(sg_impl_domain support, real x, real kept, const kernel_settings *settings)
{
    FN(reading) draw = FN(read_as_given)(x, settings);
    if (!settings->chain.has_kept_logs)
        return draw;
    const sg_impl_limits limits = SG_IMPL_LIMITS_F32;
    const sg_impl_clamps clamps = sg_impl_clamps_of(support, limits);
    mask is_coarse = (x <= K(clamps.least)) | (x >= K(clamps.greatest < 1 ? 0.5 : clamps.greatest));
    if (!any(is_coarse))
        return draw;

    real back = support == SG_IMPL_DOMAIN_UNIT_DRAW ? K(1) / (K(1) + FN(exponential)(-kept))
                                                    : FN(exponential)(kept);
    back = min(K(clamps.greatest), max(K(clamps.least), back));
    draw.is_log = is_coarse & (abs(back - x) <= mul(x, K(2 * FLT_EPSILON)));
    draw.held = select(draw.is_log, kept, x);
    return draw;
}

SG_IMPL_FN void FN(pull_slopes)(real *slopes, int count, real upstream,
                                const kernel_settings *settings)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < count; i++)
        if (settings->chain.has_upstream)
            slopes[i] = FN(pulled)(upstream, slopes[i]);
}

/* Leaves room for the sum with other densities' gradients. */
#define GREATEST_GRADIENT_IN_X (FLT_MAX / 16)

/* Turns a slope in what is held into one in x, where hooks and checkpoints expect the gradient.
 * Returns the part of it that f32 cannot hold there, as a gradient in the log. */
SG_IMPL_FN real FN(through_sample)(sg_impl_domain support, real x, FN(reading) draw, real upstream,
                                   real *slope, const kernel_settings *settings)
{
    real unpulled = *slope;
    FN(pull_slopes)(slope, 1, upstream, settings);
    if (!settings->chain.has_kept_logs || !SG_IMPL_WANTS_SLOPE(settings->request, 0) ||
        !any(draw.is_log | invert(abs(*slope) <= K(GREATEST_GRADIENT_IN_X))))
        return K(0);

    real dx_dlog = x;
    if (support == SG_IMPL_DOMAIN_UNIT_DRAW)
        dx_dlog = mul(x, select(draw.is_log, K(1) / (K(1) + FN(exponential)(draw.held)), K(1) - x));
    dx_dlog = FN(sample_slope)(dx_dlog, select(draw.is_log, draw.held, K(0)), true);

    real in_log = select(draw.is_log, unpulled, mul(unpulled, dx_dlog));
    FN(pull_slopes)(&in_log, 1, upstream, settings);
    real in_x = select(draw.is_log, FN(pulled)(in_log, K(1) / dx_dlog), *slope);
    *slope = in_x;
    if (!settings->chain.has_residual)
        return K(0);
    *slope = min(K(GREATEST_GRADIENT_IN_X), max(K(-GREATEST_GRADIENT_IN_X), in_x));
    return select(*slope == in_x, K(0), fma(-*slope, dx_dlog, in_log));
}

/* A careful formula takes one variate for all lanes. So this evaluates `formula`, an expression in
 * `request` that fills `own`, for each variate that the draw has, and gathers `count` results. */
#define FOR_EACH_VARIATE(draw, results, count, formula)                                            \
    FN(fill_reals)(results, K(0), count);                                                          \
    for (mask pending = K(0) < K(1); any(pending);) {                                              \
        bool as_log = any(pending & (draw).is_log);                                                \
        mask lanes = as_log ? (draw).is_log : invert((draw).is_log);                               \
        pending = pending & invert(lanes);                                                         \
        sg_impl_request request = settings->request;                                               \
        if (as_log && request.variate == SG_X)                                                     \
            request.variate = SG_X_FROM_LOG;                                                       \
        real own[count];                                                                           \
        formula;                                                                                   \
        SG_IMPL_UNROLL                                                                             \
        for (int i = 0; i < (count); i++)                                                          \
            (results)[i] = select(lanes, own[i], (results)[i]);                                    \
    }

/* By a row's topic. Only a density's draw may have kept a log. */

/* Declares `draw`, and `given`: the inputs with what it holds in the first place. */
#define READ_GIVEN(topic, inputs, in, needs_logs)                                                  \
    enum { INPUTS = SG_IMPL_LENGTH(inputs) };                                                      \
    FN(reading) draw = FN(read_as_given)((in)[0], settings);                                       \
    SG_IMPL_IF_DENSITY(topic, if (needs_logs) draw =                                               \
                                  FN(read_draw)(SUPPORT_OF(inputs), (in)[0],                       \
                                                (in)[INPUTS + CHAIN_KEPT_LOG], settings);)         \
    real given[] = {SG_IMPL_MEMBERS(in, inputs)};                                                  \
    given[0] = draw.held

/* Applies the chain rule to the slopes, and puts the residual after them. */
#define PASS_ON(topic, inputs, in, slopes)                                                         \
    real upstream = (in)[INPUTS + CHAIN_UPSTREAM];                                                 \
    enum { OF_DRAW = 0 SG_IMPL_IF_DENSITY(topic, +1) };                                            \
    (slopes)[INPUTS] = K(0);                                                                       \
    SG_IMPL_IF_DENSITY(topic, (slopes)[INPUTS] = FN(through_sample)(                               \
                                  SUPPORT_OF(inputs), (in)[0], draw, upstream, slopes, settings);) \
    FN(pull_slopes)((slopes) + OF_DRAW, INPUTS - OF_DRAW, upstream, settings)

#define SUPPORT_OF(inputs) SG_IMPL_APPLY(SUPPORT_OF_FIRST, SG_IMPL_OPEN inputs, ~)
#define SUPPORT_OF_FIRST(input, ...) DOMAIN_OF_INPUT input
#define DOMAIN_OF_INPUT(name, domain) SG_IMPL_DOMAIN_##domain
