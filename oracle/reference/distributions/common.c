#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/distributions/common.h"

#include <math.h>

big argument(const question *q, int index)
{
    return big_of(q->arg[index][0]);
}

void give(const question *q, int output, size_t component, big value, big window)
{
    answer a = {.output = output, .component = component, .value = value, .window = window};
    q->hear(q->listener, &a);
}

/* Each derivative of the Dirichlet stands for two of the Beta. */
static void hear_as_beta(void *listener, const answer *a)
{
    int output = a->output == 0 ? 0 : 2 * a->output - 1 + (int)a->component;
    give(listener, output, 0, a->value, a->window);
}

void answer_as_dirichlet(const question *q, reference *dirichlet)
{
    double values[MAX_ARGUMENTS] = {0};
    for (int k = 0; k < MAX_ARGUMENTS && q->arg[k] != NULL; k++) {
        values[k] = q->arg[k][0];
    }
    question beta = *q;
    dirichlet(&(question){q->variate, 2, {&values[0], &values[2]}, hear_as_beta, &beta, -1});
}

big big_abs(big value)
{
    return big_fn(mpfr_abs, value);
}

big big_log(big value)
{
    return big_fn(mpfr_log, value);
}

big big_exp(big value)
{
    return big_fn(mpfr_exp, value);
}

big big_min(big left, big right)
{
    return mpfr_less_p(left, right) ? left : right;
}

big window_of_terms(big first, big second)
{
    return big_scaled(big_add(big_abs(first), big_abs(second)), -4);
}

big sum_of(const double *values, size_t length)
{
    int mark = big_mark();
    big sum = big_of(0);
    for (size_t i = 0; i < length; i++) {
        sum = big_keep(mark, big_plus(values[i], sum));
    }
    return sum;
}

big big_lgamma(big z)
{
    return big_fn(mpfr_lngamma, z);
}

big big_digamma(big z)
{
    return big_fn(mpfr_digamma, z);
}

/* The first or second central difference, over a step whose square is negligible. */
static big digamma_derivative(big z, int order)
{
    const mpfr_prec_t guard_bits = 16;
    const long step_bits = (big_precision() - 112) / 2 + 2;
    mpfr_t step;
    mpfr_t term;
    mpfr_t sum;
    mpfr_inits2((2 + order) * step_bits + guard_bits, step, term, sum, (mpfr_ptr)NULL);
    mpfr_set_si_2exp(step, 1, mpfr_get_exp(z) - step_bits - 1, MPFR_RNDN);
    mpfr_set_zero(sum, 1);
    const double weights[][3] = {{-0.5, 0, 0.5}, {1, -2, 1}};
    for (int k = -1; k <= 1; k += order == 1 ? 2 : 1) {
        mpfr_mul_si(term, step, k, MPFR_RNDN);
        mpfr_add(term, term, z, MPFR_RNDN);
        mpfr_digamma(term, term, MPFR_RNDN);
        mpfr_mul_d(term, term, weights[order - 1][k + 1], MPFR_RNDN);
        mpfr_add(sum, sum, term, MPFR_RNDN);
    }
    mpfr_pow_si(step, step, order, MPFR_RNDN);
    big derivative = big_div(sum, step);
    mpfr_clears(step, term, sum, (mpfr_ptr)NULL);
    return derivative;
}

big big_trigamma(big z)
{
    return digamma_derivative(z, 1);
}

big big_tetragamma(big z)
{
    return digamma_derivative(z, 2);
}

big big_lbeta(big a, big b)
{
    return big_sub(big_add(big_lgamma(a), big_lgamma(b)), big_lgamma(big_add(a, b)));
}

/* Keeps an exponential within MPFR's exponents. */
static big bounded_exp(big power)
{
    const double limit = 1e6;
    bool is_held = mpfr_number_p(power) && big_above(big_abs(power), limit);
    return big_exp(is_held ? big_of(mpfr_sgn(power) * limit) : power);
}

draw draw_at_log(big log_x)
{
    return (draw){.x = bounded_exp(log_x), .log_x = log_x};
}

draw draw_at_logit(big logit)
{
    big log_odds = big_neg(big_abs(logit));
    big odds = bounded_exp(log_odds);
    big larger = big_inverse(big_plus(1, odds));
    big log_larger = big_neg(big_fn(mpfr_log1p, odds));
    draw low = {big_mul(odds, larger), larger, big_add(log_odds, log_larger), log_larger};
    return big_below(logit, 0) ? low : reflected(low);
}

draw gamma_draw(double x, sg_variate variate)
{
    if (variate == SG_X) {
        return (draw){.x = big_of(x), .log_x = big_log(big_of(x))};
    }
    return draw_at_log(big_of(x));
}

draw beta_draw(double x, sg_variate variate)
{
    if (variate == SG_X) {
        big minus_x = big_of(-x);
        return (draw){big_of(x), big_plus(1, minus_x), big_log(big_of(x)),
                      big_fn(mpfr_log1p, minus_x)};
    }
    return draw_at_logit(big_of(x));
}

draw reflected(draw d)
{
    return (draw){d.y, d.x, d.log_y, d.log_x};
}
