/* The log densities, by their definitions. */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/distributions/common.h"

/* The power of x in the density. */
static big power_of(const question *q, big shape)
{
    return q->variate == SG_LOG_X ? shape : big_plus(-1, shape);
}

/* 0 log 0 is 0. */
static big log_of_power(big power, big log_x)
{
    return mpfr_zero_p(power) ? power : big_mul(power, log_x);
}

static big gamma_log_density(const question *q, draw d, big a, big lgamma_a, big rate, big log_rate)
{
    big kernel = big_sub(log_of_power(power_of(q, a), d.log_x), big_mul(rate, d.x));
    return big_add(kernel, big_sub(big_mul(a, log_rate), lgamma_a));
}

/* A sixteenth of the standard deviation. */
static big score_window(big variance)
{
    return big_scaled(big_fn(mpfr_sqrt, variance), -4);
}

/* For the derivative in log x or logit x, which is the difference of these. */
static big slope_window(big first, big second)
{
    big size = big_add(big_abs(first), big_abs(second));
    return big_scaled(big_min(size, big_fn(mpfr_sqrt, size)), -4);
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

typedef struct {
    big digamma, trigamma;
} total_shape;

static total_shape total_shape_of(big n)
{
    return (total_shape){big_digamma(n), big_trigamma(n)};
}

static void give_score(const question *q, int output, size_t component, big log_x, big shape,
                       total_shape n)
{
    give(q, output, component, big_add(log_x, big_sub(n.digamma, big_digamma(shape))),
         score_window(big_sub(big_trigamma(shape), n.trigamma)));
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

void answer_dirichlet_log_prob(const question *q)
{
    big n = sum_of(q->arg[1], q->length);
    big log_n = big_log(n);
    total_shape total = total_shape_of(n);
    MPFR_DECL_INIT(sizes, 53);
    MPFR_DECL_INIT(slopes, 53);
    mpfr_set_zero(sizes, 1);
    mpfr_set_zero(slopes, 1);
    int mark = big_mark();
    big value = big_lgamma(n);
    for (size_t i = 0; i < q->length; i++) {
        draw d = gamma_draw(q->arg[0][i], q->variate);
        big alpha = big_of(q->arg[1][i]);
        big power = power_of(q, alpha);
        big lgamma_alpha = big_lgamma(alpha);
        give(q, 1, i, q->variate == SG_X ? big_div(power, d.x) : power, NULL);
        give_score(q, 2, i, d.log_x, alpha, total);
        big size = big_abs(gamma_log_density(q, d, alpha, lgamma_alpha, n, log_n));
        mpfr_add(sizes, sizes, size, MPFR_RNDN);
        big slope = q->variate == SG_X ? power : log_of_power(power, d.log_x);
        mpfr_add(slopes, slopes, big_abs(slope), MPFR_RNDN);
        value = big_keep(mark, big_add(value, big_sub(log_of_power(power, d.log_x), lgamma_alpha)));
    }
    /* x is not normalised, so at huge shapes its rounding moves the value by more than its size. */
    answer a = {.value = value,
                .window = big_plus(1, big_scaled(sizes, -4)),
                .jitter = big_scaled(slopes, -52)};
    q->hear(q->listener, &a);
}
