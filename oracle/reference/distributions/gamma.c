/* The references of the Gamma distribution. */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/distributions/outer_tail.h"
#include "oracle/reference/distributions/quantile.h"
#include "oracle/reference/distributions/terms.h"
#include "oracle/reference/gradients.h"

void answer_gamma_grad(const question *q)
{
    MPFR_DECL_INIT(gradient, REFERENCE_BITS);
    reference_gamma_grad(gradient, q->arg[0][0], q->arg[1][0]);
    give(q, 0, 0, gradient, NULL);
}

void answer_gamma_log_grad(const question *q)
{
    draw d = gamma_draw(q->arg[0][0], SG_LOG_X);
    give(q, 0, 0, gamma_outer_tail(d, argument(q, 1)).gradient, NULL);
}

/* log x has a log-concave density, so the outer tail is at most 1 - 1/e, and its complement does
 * not cancel. */
void answer_gamma_cdf(const question *q)
{
    draw d = gamma_draw(q->arg[0][0], q->variate);
    big a = argument(q, 1);
    outer_tail outer = gamma_outer_tail(d, a);
    big log_density = big_sub(big_sub(big_mul(a, d.log_x), d.x), big_lgamma(a));
    tail_slopes s = {2,
                     {q->variate == SG_X ? big_inverse(d.x) : big_of(1), big_neg(outer.gradient)}};
    give_tails(q, log_density, outer, &s);
}

static big gamma_log_kernel(const distribution *of, draw d)
{
    return big_sub(big_mul(of->a, d.log_x), d.x);
}

static outer_tail gamma_outer(const distribution *of, draw d)
{
    return gamma_outer_tail(d, of->a);
}

static big gamma_pathwise(const distribution *of, draw d, int shape)
{
    (void)shape;
    return gamma_outer_tail(d, of->a).gradient;
}

distribution gamma_distribution(big a)
{
    return (distribution){.quantile = SG_IMPL_CALL_gamma_quantile,
                          .a = a,
                          .mode = big_log(a),
                          .log_normal = big_lgamma(a),
                          .draw_at = draw_at_log,
                          .log_kernel = gamma_log_kernel,
                          .outer = gamma_outer,
                          .pathwise = gamma_pathwise};
}

void answer_gamma_quantile(const question *q)
{
    distribution gamma = gamma_distribution(argument(q, 1));
    give_quantiles(q, &gamma);
}

void answer_gamma_log_prob(const question *q)
{
    bool is_plain = q->variate == SG_X;
    draw d = gamma_draw(q->arg[0][0], q->variate);
    big a = argument(q, 1);
    big rate = argument(q, 2);
    big log_rate = big_log(rate);
    give(q, 0, 0, gamma_log_density(q, d, a, big_lgamma(a), rate, log_rate),
         big_plus(1, big_scaled(big_abs(log_rate), -4)));

    big power = power_of(q, a);
    big scaled_x = big_mul(rate, d.x);
    big slope = big_sub(power, scaled_x);
    give(q, 1, 0, is_plain ? big_div(slope, d.x) : slope,
         is_plain ? NULL : slope_window(power, scaled_x));
    give(q, 2, 0, big_sub(big_add(d.log_x, log_rate), big_digamma(a)),
         score_window(big_trigamma(a)));
    give(q, 3, 0, big_div(big_sub(a, scaled_x), rate),
         is_plain ? NULL : big_div(score_window(a), rate));
}

void answer_gamma_entropy(const question *q)
{
    shape_terms a = shape_of(argument(q, 0));
    big rate = argument(q, 1);
    big log_rate = big_log(rate);
    big one_minus_a = big_plus(1, big_neg(a.z));
    big at_unit_rate = big_add(big_add(a.z, a.lgamma), big_mul(one_minus_a, a.digamma));
    give(q, 0, 0, big_sub(at_unit_rate, log_rate), window_of_terms(big_of(1), log_rate));
    give(q, 1, 0, big_plus(1, big_mul(one_minus_a, big_trigamma(a.z))), NULL);
    give(q, 2, 0, big_neg(big_inverse(rate)), NULL);
}

void answer_gamma_kl(const question *q)
{
    shape_terms p_a = shape_of(argument(q, 0));
    big p_rate = argument(q, 1);
    shape_terms q_a = shape_of(argument(q, 2));
    big q_rate = argument(q, 3);
    big log_ratio = big_log(big_div(p_rate, q_rate));
    big rate_excess = big_div(big_sub(q_rate, p_rate), p_rate);
    big of_rates = big_add(big_mul(q_a.z, log_ratio), big_mul(p_a.z, rate_excess));
    give(q, 0, 0, big_add(unit_rate_kl(p_a, q_a), of_rates), NULL);

    big gap = big_sub(p_a.z, q_a.z);
    big trigamma = big_trigamma(p_a.z);
    /* The difference of the means, times both rates. */
    big cross = big_sub(big_mul(p_a.z, q_rate), big_mul(q_a.z, p_rate));
    give(q, 1, 0, big_add(big_mul(gap, trigamma), rate_excess),
         window_of_terms(big_div(cross, big_mul(p_a.z, p_rate)),
                         big_mul(gap, big_sub(trigamma, big_inverse(p_a.z)))));
    give(q, 2, 0, big_neg(big_div(cross, big_square(p_rate))), NULL);
    give(q, 3, 0, big_add(big_sub(q_a.digamma, p_a.digamma), log_ratio),
         window_of_terms(big_add(big_log(big_div(q_a.z, p_a.z)), log_ratio),
                         remainder_gap(p_a, q_a)));
    give(q, 4, 0, big_div(cross, big_mul(p_rate, q_rate)), NULL);
}
