/* By quadrature, except so far out that a tail is the first term of its series. There a log may be
 * as large as 1e308, and no quadrature would find the density's shoulder. */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/distributions/outer_tail.h"

#include "oracle/reference/gradients.h"
#include "oracle/reference/logit_gradient.h"

/* True if the series' next term, which is at most z (1 + shape) times the first, is below e^-100.
 */
static bool is_far(big log_z, big shape)
{
    return big_below(big_add(log_z, big_fn(mpfr_log1p, shape)), -100);
}

static outer_tail kept(bool is_upper, mpfr_srcptr ratio, mpfr_srcptr gradient)
{
    return (outer_tail){is_upper, big_fn(mpfr_set, ratio), big_fn(mpfr_set, gradient)};
}

outer_tail gamma_outer_tail(draw d, big a)
{
    if (is_far(d.log_x, big_of(0))) {
        /* The lower tail is x^a / Gamma(a + 1). */
        big score = big_sub(big_digamma(big_plus(1, a)), d.log_x);
        return (outer_tail){false, big_div(big_exp(d.x), a), big_div(score, a)};
    }
    if (is_far(big_neg(d.log_x), a)) {
        /* The upper tail is x^(a - 1) e^-x / Gamma(a). */
        big score = big_sub(d.log_x, big_digamma(a));
        return (outer_tail){true, big_inverse(d.x), big_div(score, d.x)};
    }
    MPFR_DECL_INIT(gradient, REFERENCE_BITS);
    MPFR_DECL_INIT(ratio, REFERENCE_BITS);
    bool is_upper = gamma_log_gradient(gradient, ratio, d.x, a);
    return kept(is_upper, ratio, gradient);
}

/* The lower tail is x^a / (a B(a, b)). */
static big far_beta_ratio(draw d, big a, big b)
{
    return big_div(big_exp(big_neg(big_mul(b, d.log_y))), a);
}

outer_tail beta_outer_tail(draw d, big a, big b)
{
    if (is_far(d.log_x, b)) {
        big mean = big_sub(big_digamma(big_plus(1, a)), big_digamma(big_add(a, b)));
        return (outer_tail){false, far_beta_ratio(d, a, b), big_div(big_sub(mean, d.log_x), a)};
    }
    if (is_far(d.log_y, a)) {
        big score = big_sub(big_digamma(big_add(a, b)), big_digamma(a));
        return (outer_tail){true, far_beta_ratio(reflected(d), b, a), big_div(score, b)};
    }
    MPFR_DECL_INIT(gradient, REFERENCE_BITS);
    MPFR_DECL_INIT(ratio, REFERENCE_BITS);
    bool is_upper = beta_logit_gradient(gradient, ratio, d.x, d.y, a, b);
    return kept(is_upper, ratio, gradient);
}

static tail_forms complement(tail_forms t, big density)
{
    big plain = big_neg(big_fn(mpfr_expm1, t.log));
    big log = big_below(t.plain, 0.5) ? big_fn(mpfr_log1p, big_neg(t.plain)) : big_log(plain);
    return (tail_forms){plain, log, big_div(density, plain)};
}

tail_forms tail_on_side(big log_density, outer_tail outer, bool is_upper)
{
    big log_outer = big_add(log_density, big_log(outer.ratio));
    tail_forms t = {big_exp(log_outer), log_outer, big_inverse(outer.ratio)};
    return is_upper == outer.is_upper ? t : complement(t, big_exp(log_density));
}

static void give_tail(const question *q, sg_tail tail, big value, big factor, const tail_slopes *s,
                      big value_log_tail, big log_tail)
{
    answer a = {.tail = tail, .value = value, .log_tail = value_log_tail};
    q->hear(q->listener, &a);
    for (int k = 0; k < s->count; k++) {
        a = (answer){tail, 1 + k, .value = big_mul(factor, s->at[k]), .log_tail = log_tail};
        q->hear(q->listener, &a);
    }
}

void give_tails(const question *q, big log_density, outer_tail outer, const tail_slopes *s)
{
    big density = big_exp(log_density);
    tail_forms both[2] = {tail_on_side(log_density, outer, outer.is_upper)};
    both[1] = complement(both[0], density);
    big log_smaller = big_min(both[0].log, both[1].log);
    for (int k = 0; k < 2; k++) {
        const tail_forms *t = &both[k];
        bool is_upper = outer.is_upper == (k == 0);
        bool is_smaller = t->log == log_smaller;
        double sign = is_upper ? -1 : 1;
        give_tail(q, is_upper ? SG_SF : SG_CDF, t->plain, big_times(sign, density), s,
                  is_smaller ? log_smaller : NULL, log_smaller);
        give_tail(q, is_upper ? SG_LOG_SF : SG_LOG_CDF, t->log, big_times(sign, t->hazard), s,
                  is_smaller ? NULL : log_smaller, log_smaller);
    }
}
