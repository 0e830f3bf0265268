/* Part of a body for instantiate.h: the cheap steps that lib/api/draw_calls.c puts before or after
 * a draw or its gradient. An absent input reads as 0. */

#include <specgrad/impl/random/sample_slope.h>
#include <specgrad/impl/random/uniforms.h>

#define LOG_OF_FLOOR BY_FORMAT(-0x1.1542457337d43p6, -0x1.5a92d6d005c94p9)

/* e^log_x, or the floor if that is greater. */
SG_IMPL_FN real FN(floored_exp)(real log_x)
{
    real above_subnormals = max(K(LOG_OF_FLOOR - 1), log_x);
    return max(K(TABLE(DRAW_FLOOR)), FN(exponential)(above_subnormals));
}

SG_IMPL_FN real FN(through_x)(real grad_x, real slope, real log_x)
{
    return FN(pulled)(grad_x, FN(sample_slope)(slope, log_x, SG_IMPL_RESULT_BITS == 32));
}

/* In these two, x is 0 where the log must stand in for it. */

SG_IMPL_FN real FN(gradient_in_log)(real log_x, real x, real grad_log_x, real grad_x)
{
    mask lacks_x = (x == K(0)) & (grad_x != K(0));
    real slope = any(lacks_x) ? select(lacks_x, FN(floored_exp)(log_x), x) : x;
    return grad_log_x + FN(through_x)(grad_x, slope, log_x);
}

/* The slope is x (1 - x). The lesser of the two is `odds` times the greater. */
SG_IMPL_FN real FN(gradient_in_logit)(real logit_x, real x, real grad_logit_x, real grad_x)
{
    real odds = FN(floored_exp)(FN(minus_abs)(logit_x));
    real greater = K(1) / (K(1) + odds), lesser = mul(odds, greater);
    real from_x = mul(x, select(logit_x > K(0), lesser, greater));
    real slope = select(x == K(0), mul(lesser, greater), from_x);
    return grad_logit_x + FN(through_x)(grad_x, slope, logit_x);
}

/* Where the log is the sample itself, the rate's is rounded once, which takes twice the time. */
SG_IMPL_FN real FN(log_of_rate)(real rate, mask is_sample)
{
    real plain = FN(logarithm)(rate);
    if (!any(is_sample))
        return plain;
    FN(pair) fine = FN(logarithm_pair)(rate);
    return select(is_sample & FN(is_positive_finite)(rate), fine.high + fine.low, plain);
}

APPLY(gamma_at_rate)
{
    real standard_x = in[0], standard_log_x = in[1], rate = in[2];
    real log_x = standard_log_x - FN(log_of_rate)(rate, standard_x == K(0));
    real quotient = select(FN(is_nan)(log_x), log_x, standard_x / rate);

    /* A small rate can lift a clamped draw above the floor, so the clamp is undone from the log. */
    mask was_clamped = standard_x == K(TABLE(DRAW_FLOOR));
    mask may_rise = log_x > K(LOG_OF_FLOOR - 1);
    real x = select(was_clamped, min(standard_x, quotient), quotient);
    if (any(was_clamped & may_rise)) {
        real shortfall = select(may_rise, min(K(-0.0), standard_log_x - K(LOG_OF_FLOOR)), K(0));
        real risen = FN(join)(FN(times)(FN(split)(quotient), FN(exp_scaled)(shortfall)));
        x = select(was_clamped & may_rise, risen, x);
    }
    out[0] = log_x;
    out[1] = out[2] = FN(clamp_draw)(x, settings->draws.clamps);
}

APPLY(gamma_chain)
{
    real dlog_x_da = in[4], rate = in[5];
    real upstream = FN(gradient_in_log)(in[0], in[1], in[2], in[3]);
    out[0] = FN(pulled)(upstream, dlog_x_da);
    out[1] = FN(pulled)(upstream, K(-1) / rate);
}

APPLY(beta_chain)
{
    real dlogit_x_da = in[4], dlogit_x_db = in[5];
    real upstream = FN(gradient_in_logit)(in[0], in[1], in[2], in[3]);
    out[0] = FN(pulled)(upstream, dlogit_x_da);
    out[1] = FN(pulled)(upstream, dlogit_x_db);
}

/* The inputs of dirichlet_log_backward, to which one bad component makes a bad row. The unused ones
 * of a bad draw are replaced, so that a wholly unused row gives 0. At a subnormal shape, even the
 * log overflows. */
APPLY(dirichlet_chain)
{
    real log_x = in[0], alpha = in[4];
    real upstream = FN(gradient_in_log)(log_x, in[1], in[2], in[3]);
    mask is_replaced = (upstream == K(0)) & FN(is_nan)(log_x);
    out[0] = upstream;
    out[1] = select(is_replaced, K(-64), max(K(-SG_IMPL_LARGEST), log_x));
    out[2] = select(is_replaced, K(1), alpha);
}
