/* Gamma's log density, entropy and divergence as the textbooks have them. An output is NaN where it
 * cannot be trusted as an f32 result. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_GAMMA_TEXTBOOK_H)
#define SG_IMPL_GAMMA_TEXTBOOK_H
#include "../special/textbook.h"

typedef struct {
    FN(rough) log_normaliser; /* lgamma a - a log rate */
    FN(rough) mean_log;       /* psi(a) - log rate */
} FN(gamma_constants);

SG_IMPL_FN FN(gamma_constants)
    FN(gamma_constants_of)(real a, real rate, bool wants_normaliser, bool wants_mean)
{
    FN(gamma_constants) of = {{K(0), K(0)}, {K(0), K(0)}};
    if (!wants_normaliser && !wants_mean)
        return of;
    FN(rough) log_rate = FN(rough_of)(FN(logarithm)(rate));
    if (wants_normaliser)
        of.log_normaliser = FN(rough_fma)(-a, log_rate, FN(rough_lgamma)(a));
    if (wants_mean)
        of.mean_log = FN(rough_difference)(FN(rough_digamma)(a), log_rate);
    return of;
}

/* (a - 1) log x - rate x - log_normaliser */

typedef FN(gamma_constants) FN(gamma_log_prob_constants);

SG_IMPL_FN FN(gamma_constants)
    FN(gamma_log_prob_constants_of)(const real *parameters, sg_impl_request request)
{
    return FN(gamma_constants_of)(parameters[0], parameters[1], SG_IMPL_WANTS_VALUE(request),
                                  SG_IMPL_WANTS_SLOPE(request, 1));
}

SG_IMPL_FN FN(graded) FN(gamma_log_prob_textbook)(real held, real a, real rate, mask is_log,
                                                  FN(gamma_constants) of, sg_impl_request request)
{
    real power = FN(textbook_power)(a, request);
    FN(rough) log_x = FN(rough_of)(FN(textbook_log)(held, is_log));
    FN(rough) x = FN(rough_with_size)(held, held);
    if (any(is_log)) {
        FN(rough) from_log = FN(rough_exp)(held);
        x = FN(rough_with_size)(select(is_log, from_log.value, held),
                                select(is_log, from_log.size, held));
    }

    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request)) {
        FN(rough) negated = FN(rough_fma)(-power, log_x, FN(rough_fma)(rate, x, of.log_normaliser));
        f.value = -FN(vouched)(negated, K(1));
    }
    if (SG_IMPL_WANTS_SLOPE(request, 0)) {
        FN(rough) in_log = FN(rough_fma)(-rate, x, FN(rough_of)(power));
        f.slope[0] = FN(vouched)(in_log, K(0));
        if (any(invert(is_log))) {
            real in_x = FN(vouched)(FN(rough_gap)(mul(power, K(1) / x.value), rate), K(0));
            f.slope[0] = select(is_log, f.slope[0], in_x);
        }
    }
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = FN(vouched)(FN(rough_difference)(log_x, of.mean_log), K(0));
    if (SG_IMPL_WANTS_SLOPE(request, 2))
        f.slope[2] = FN(vouched)(FN(rough_difference)(FN(rough_of)(a / rate), x), K(0));
    return FN(graded_if)(
        FN(is_textbook_draw)(held, is_log, INFINITY) & FN(both_positive_finite)(a, rate), f);
}

/* a + log_normaliser - (a - 1) mean_log. It depends on the parameters alone. */

typedef FN(graded) FN(gamma_entropy_constants);

SG_IMPL_FN FN(graded)
    FN(gamma_entropy_constants_of)(const real *parameters, sg_impl_request request)
{
    real a = parameters[0], rate = parameters[1];
    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request)) {
        FN(rough) rest = FN(rough_sum)(FN(rough_lgamma)(a), FN(rough_gap)(a, FN(logarithm)(rate)));
        f.value = FN(vouched)(FN(rough_fma)(K(1) - a, FN(rough_digamma)(a), rest), K(1.0 / 16));
    }
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] =
            FN(vouched)(FN(rough_gap)(K(1), mul(a - K(1), FN(trigamma_of_positive)(a))), K(0));
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = K(-1) / rate;
    return FN(graded_if)(FN(both_positive_finite)(a, rate), f);
}

SG_IMPL_FN FN(graded)
    FN(gamma_entropy_textbook)(SG_IMPL_UNUSED real a, SG_IMPL_UNUSED real rate, FN(graded) f,
                               SG_IMPL_UNUSED sg_impl_request request)
{
    return f;
}

/* q's log_normaliser - p's + (p_a - q_a) p's mean_log + (q_rate - p_rate) p_a / p_rate */

typedef FN(gamma_constants) FN(gamma_kl_constants);

SG_IMPL_FN FN(gamma_constants) FN(gamma_kl_constants_of)(const real *q, sg_impl_request request)
{
    return FN(gamma_constants_of)(q[0], q[1], SG_IMPL_WANTS_VALUE(request),
                                  SG_IMPL_WANTS_SLOPE(request, 2));
}

SG_IMPL_FN FN(graded) FN(gamma_kl_textbook)(real p_a, real p_rate, real q_a, real q_rate,
                                            FN(gamma_constants) q, sg_impl_request request)
{
    bool wants_value = SG_IMPL_WANTS_VALUE(request);
    FN(gamma_constants) p = FN(gamma_constants_of)(p_a, p_rate, wants_value,
                                                   wants_value || SG_IMPL_WANTS_SLOPE(request, 2));
    real step = p_a - q_a;
    real ratio = q_rate / p_rate;
    FN(rough) rise = FN(rough_gap)(ratio, K(1));

    FN(graded) f = FN(graded_zero)();
    if (wants_value) {
        FN(rough) rest =
            FN(rough_fma)(p_a, rise, FN(rough_difference)(q.log_normaliser, p.log_normaliser));
        f.value = FN(vouched)(FN(rough_fma)(step, p.mean_log, rest), K(0));
    }
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = FN(vouched)(
            FN(rough_fma)(step, FN(rough_of)(FN(trigamma_of_positive)(p_a)), rise), K(0));
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = FN(vouched)(FN(rough_over)(FN(rough_gap)(q_a, mul(p_a, ratio)), p_rate), K(0));
    if (SG_IMPL_WANTS_SLOPE(request, 2))
        f.slope[2] = FN(vouched)(FN(rough_difference)(q.mean_log, p.mean_log), K(0));
    if (SG_IMPL_WANTS_SLOPE(request, 3))
        f.slope[3] = FN(vouched)(FN(rough_over)(FN(rough_gap)(mul(p_a, ratio), q_a), q_rate), K(0));
    return FN(graded_if)(
        FN(both_positive_finite)(p_a, p_rate) & FN(both_positive_finite)(q_a, q_rate), f);
}
#endif
