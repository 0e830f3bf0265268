/* The references of the Beta distribution. */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/distributions/outer_tail.h"
#include "oracle/reference/distributions/quantile.h"
#include "oracle/reference/distributions/terms.h"
#include "oracle/reference/gradients.h"

void answer_beta_grad(const question *q)
{
    MPFR_DECL_INIT(gradient, REFERENCE_BITS);
    if (q->wanted_output != 1) {
        reference_beta_grad_a(gradient, q->arg[0][0], q->arg[1][0], q->arg[2][0]);
        give(q, 0, 0, gradient, NULL);
    }
    if (q->wanted_output != 0) {
        reference_beta_grad_b(gradient, q->arg[0][0], q->arg[1][0], q->arg[2][0]);
        give(q, 1, 0, gradient, NULL);
    }
}

void answer_beta_logit_grad(const question *q)
{
    draw d = beta_draw(q->arg[0][0], SG_LOG_X);
    big a = argument(q, 1);
    big b = argument(q, 2);
    give(q, 0, 0, beta_outer_tail(d, a, b).gradient, NULL);
    give(q, 1, 0, big_neg(beta_outer_tail(reflected(d), b, a).gradient), NULL);
}

/* If x and y have the same outer tail, it leads away from the mean of logit x too, and is at most
 * 1 - 1/e. Otherwise both tails are known, and the smaller serves. */
void answer_beta_cdf(const question *q)
{
    draw d = beta_draw(q->arg[0][0], q->variate);
    big a = argument(q, 1);
    big b = argument(q, 2);
    outer_tail of_x = beta_outer_tail(d, a, b);
    outer_tail of_y = beta_outer_tail(reflected(d), b, a);
    of_y.is_upper = !of_y.is_upper;
    big log_density = big_sub(big_add(big_mul(a, d.log_x), big_mul(b, d.log_y)), big_lbeta(a, b));
    big logit_slope = q->variate == SG_X ? big_inverse(big_mul(d.x, d.y)) : big_of(1);
    tail_slopes s = {3, {logit_slope, big_neg(of_x.gradient), of_y.gradient}};
    give_tails(q, log_density, mpfr_less_p(of_x.ratio, of_y.ratio) ? of_x : of_y, &s);
}

static big beta_log_kernel(const distribution *of, draw d)
{
    return big_add(big_mul(of->a, d.log_x), big_mul(of->b, d.log_y));
}

/* The lower tail over the logit's density, by DLMF 8.17.8, for x <= 1/2 and b <= 1. */
static big ratio_by_series(draw d, big a, big b)
{
    big n = big_add(a, b);
    int mark = big_mark();
    big sum = big_of(1);
    for (long k = big_precision(); k > 0; k--) {
        big factor = big_div(big_plus((double)k - 1, n), big_plus((double)k, a));
        sum = big_keep(mark, big_plus(1, big_mul(big_mul(factor, d.x), sum)));
    }
    return big_div(sum, a);
}

/* Between two small shapes the logit moves by 1 / (a + b) times any error in a tail, which is too
 * much for the quadrature. */
static outer_tail beta_outer(const distribution *of, draw d)
{
    bool is_upper = mpfr_greater_p(d.x, d.y);
    if (big_below(of->a, 1) && big_below(of->b, 1)) {
        big ratio = is_upper ? ratio_by_series(reflected(d), of->b, of->a)
                             : ratio_by_series(d, of->a, of->b);
        return (outer_tail){is_upper, ratio, NULL};
    }
    /* The tail that leads away from the mean of log x can be near 1, but only if b < a. */
    if (mpfr_less_p(of->b, of->a)) {
        outer_tail of_y = beta_outer_tail(reflected(d), of->b, of->a);
        return (outer_tail){!of_y.is_upper, of_y.ratio, NULL};
    }
    return beta_outer_tail(d, of->a, of->b);
}

static big beta_pathwise(const distribution *of, draw d, int shape)
{
    return shape == 0 ? beta_outer_tail(d, of->a, of->b).gradient
                      : big_neg(beta_outer_tail(reflected(d), of->b, of->a).gradient);
}

distribution beta_distribution(big a, big b)
{
    return (distribution){.quantile = SG_IMPL_CALL_beta_quantile,
                          .a = a,
                          .b = b,
                          .mode = big_log(big_div(a, b)),
                          .log_normal = big_lbeta(a, b),
                          .draw_at = draw_at_logit,
                          .log_kernel = beta_log_kernel,
                          .outer = beta_outer,
                          .pathwise = beta_pathwise};
}

void answer_beta_quantile(const question *q)
{
    distribution beta = beta_distribution(argument(q, 1), argument(q, 2));
    give_quantiles(q, &beta);
}

void answer_beta_log_prob(const question *q)
{
    draw d = beta_draw(q->arg[0][0], q->variate);
    big a = argument(q, 1);
    big b = argument(q, 2);
    big kernel =
        big_add(log_of_power(power_of(q, a), d.log_x), log_of_power(power_of(q, b), d.log_y));
    give(q, 0, 0, big_sub(kernel, big_lbeta(a, b)), big_of(1));

    big rise = big_mul(power_of(q, a), d.y);
    big fall = big_mul(power_of(q, b), d.x);
    /* What turns a derivative in logit x into one in the argument. */
    big stretch = q->variate == SG_X ? big_mul(d.x, d.y) : big_of(1);
    give(q, 1, 0, big_div(big_sub(rise, fall), stretch),
         big_div(slope_window(rise, fall), stretch));

    total_shape n = total_shape_of(big_add(a, b));
    give_score(q, 2, 0, d.log_x, a, n);
    give_score(q, 3, 0, d.log_y, b, n);
}

void answer_beta_entropy(const question *q)
{
    answer_as_dirichlet(q, answer_dirichlet_entropy);
}

void answer_beta_kl(const question *q)
{
    answer_as_dirichlet(q, answer_dirichlet_kl);
}
