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
