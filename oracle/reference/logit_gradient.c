/* Let m be the mean of log t and q the density of logit t (Gamma: of log t). The score of a is
 * log t - m and has mean 0, so the gradient is the integral of (m - log t) q(t) / q(x) below x,
 * and equally of (log t - m) q(t) / q(x) above it. On the side that leads away from m the
 * integrand is positive, so nothing cancels. s is the distance from x, in logits or logs. */

#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/logit_gradient.h"

#include "harness/fail.h"
#include "oracle/reference/quadrature.h"

#include <math.h>

/* For log x and psi, whose sizes reach 2^10 times that of the weight. */
enum { OFFSET_GUARD_BITS = 16 };

typedef struct {
    mpfr_t x, y, a, b; /* Gamma has no y or b */
    mpfr_t offset;     /* log x - m */
    bool upward;
    double even_distance; /* where Beta's log t and log(1 - t) have moved equally far */
} tail;

static mpfr_prec_t excess_bits(mpfr_exp_t exponent)
{
    return exponent > 0 ? exponent : 0;
}

/* Near the mean, the exponent is a difference of terms of size sqrt(shape). */
static mpfr_prec_t precision_for_shape(mpfr_srcptr shape)
{
    return QUADRATURE_BITS + (mpfr_zero_p(shape) ? 0 : excess_bits(mpfr_get_exp(shape)) / 2);
}

static void init_tail(tail *t, mpfr_prec_t precision, mpfr_srcptr x, mpfr_srcptr a)
{
    mpfr_inits2(precision, t->x, t->y, t->a, t->b, t->offset, (mpfr_ptr)NULL);
    mpfr_set(t->x, x, MPFR_RNDN);
    mpfr_set(t->a, a, MPFR_RNDN);
}

static void integrate_and_clear(mpfr_ptr h, mpfr_ptr ratio, const integrand *f, tail *t)
{
    if (!integrate_decaying(h, ratio, f)) {
        harness_fail("the quadrature did not converge at x = %a, 1 - x = %a, a = %a, b = %a",
                     mpfr_get_d(t->x, MPFR_RNDN), mpfr_get_d(t->y, MPFR_RNDN),
                     mpfr_get_d(t->a, MPFR_RNDN), mpfr_get_d(t->b, MPFR_RNDN));
    }
    mpfr_clears(t->x, t->y, t->a, t->b, t->offset, (mpfr_ptr)NULL);
}

/* log q = a log t - t */
static void gamma_integrand(mpfr_ptr weight, mpfr_ptr exponent, mpfr_srcptr s, const void *data)
{
    const tail *t = data;
    mpfr_ptr log_ratio = weight;
    mpfr_setsign(log_ratio, s, !t->upward, MPFR_RNDN);
    mpfr_expm1(exponent, log_ratio, MPFR_RNDN);
    mpfr_mul(exponent, exponent, t->x, MPFR_RNDN);
    mpfr_fms(exponent, t->a, log_ratio, exponent, MPFR_RNDN);
    mpfr_add(weight, log_ratio, t->offset, MPFR_RNDN);
    mpfr_abs(weight, weight, MPFR_RNDN);
}

bool gamma_log_gradient(mpfr_ptr h, mpfr_ptr ratio, mpfr_srcptr x, mpfr_srcptr a)
{
    tail t;
    integrand f = {gamma_integrand, &t, precision_for_shape(a)};
    init_tail(&t, f.precision, x, a);

    mpfr_t log_x;
    mpfr_t mean_log;
    mpfr_inits2(f.precision + OFFSET_GUARD_BITS, log_x, mean_log, (mpfr_ptr)NULL);
    mpfr_log(log_x, x, MPFR_RNDN);
    mpfr_digamma(mean_log, a, MPFR_RNDN);
    mpfr_sub(t.offset, log_x, mean_log, MPFR_RNDN);
    mpfr_clears(log_x, mean_log, (mpfr_ptr)NULL);

    t.upward = mpfr_sgn(t.offset) > 0;
    integrate_and_clear(h, ratio, &f, &t);
    return t.upward;
}

/* log(u + v e^s) for u + v = 1, accurate even where it is near 0 or u is tiny. */
static void log_mixture(mpfr_ptr out, mpfr_srcptr u, mpfr_srcptr v, mpfr_srcptr s)
{
    const double half_way = -0.69;
    if (mpfr_cmp_d(s, half_way) < 0 && mpfr_greater_p(v, u)) {
        mpfr_exp(out, s, MPFR_RNDN);
        mpfr_fma(out, out, v, u, MPFR_RNDN);
        mpfr_log(out, out, MPFR_RNDN);
    } else {
        mpfr_expm1(out, s, MPFR_RNDN);
        mpfr_mul(out, out, v, MPFR_RNDN);
        mpfr_log1p(out, out, MPFR_RNDN);
    }
}

/* log q = a log t + b log(1 - t). Of the two logs one falls and one rises, and together they move
 * by s. The smaller move is computed, and the larger follows without cancellation. */
static void beta_integrand(mpfr_ptr weight, mpfr_ptr exponent, mpfr_srcptr s, const void *data)
{
    const tail *t = data;
    mpfr_srcptr rising = t->upward ? t->x : t->y;
    mpfr_srcptr falling = t->upward ? t->y : t->x;
    mpfr_t rise;
    mpfr_t fall;
    mpfr_inits2(mpfr_get_prec(exponent), rise, fall, (mpfr_ptr)NULL);
    if (mpfr_cmp_d(s, t->even_distance) < 0) {
        log_mixture(fall, falling, rising, s);
        mpfr_sub(rise, s, fall, MPFR_RNDN);
    } else {
        mpfr_neg(fall, s, MPFR_RNDN);
        log_mixture(rise, rising, falling, fall);
        mpfr_neg(rise, rise, MPFR_RNDN);
        mpfr_sub(fall, s, rise, MPFR_RNDN);
    }
    mpfr_fmms(exponent, t->upward ? t->a : t->b, rise, t->upward ? t->b : t->a, fall, MPFR_RNDN);
    mpfr_abs(weight, t->offset, MPFR_RNDN);
    mpfr_add(weight, weight, t->upward ? rise : fall, MPFR_RNDN);
    mpfr_clears(rise, fall, (mpfr_ptr)NULL);
}

/* log x - (psi(a) - psi(a + b)) */
static void beta_offset(mpfr_ptr offset, mpfr_srcptr x, mpfr_srcptr y, mpfr_srcptr a, mpfr_srcptr b)
{
    mpfr_prec_t cancelled = mpfr_zero_p(b) ? 0 : excess_bits(mpfr_get_exp(a) - mpfr_get_exp(b));
    mpfr_t sum;
    mpfr_t term;
    mpfr_inits2(mpfr_get_prec(offset) + OFFSET_GUARD_BITS + cancelled, sum, term, (mpfr_ptr)NULL);
    mpfr_set_zero(sum, 1);
    if (!mpfr_zero_p(b)) {
        mpfr_add(term, a, b, MPFR_RNDN);
        mpfr_digamma(sum, term, MPFR_RNDN);
        mpfr_digamma(term, a, MPFR_RNDN);
        mpfr_sub(sum, sum, term, MPFR_RNDN);
    }
    if (mpfr_less_p(x, y)) {
        mpfr_log(term, x, MPFR_RNDN);
    } else {
        mpfr_neg(term, y, MPFR_RNDN);
        mpfr_log1p(term, term, MPFR_RNDN);
    }
    mpfr_add(offset, sum, term, MPFR_RNDN);
    mpfr_clears(sum, term, (mpfr_ptr)NULL);
}

static double rough_log(mpfr_srcptr value)
{
    long exponent = 0;
    double fraction = mpfr_get_d_2exp(&exponent, value, MPFR_RNDN);
    return log(fraction) + (double)exponent * log(2);
}

bool beta_logit_gradient(mpfr_ptr h, mpfr_ptr ratio, mpfr_srcptr x, mpfr_srcptr y, mpfr_srcptr a,
                         mpfr_srcptr b)
{
    /* At y = b = 0 the integral is 0 times infinity. Its limit is met to within b / a. */
    MPFR_DECL_INIT(negligible, QUADRATURE_BITS);
    if (mpfr_zero_p(y) && mpfr_zero_p(b)) {
        mpfr_div_2si(negligible, a, QUADRATURE_BITS, MPFR_RNDN);
        b = negligible;
    }

    tail t;
    integrand f = {beta_integrand, &t, precision_for_shape(mpfr_less_p(a, b) ? a : b)};
    init_tail(&t, f.precision, x, a);
    mpfr_set(t.y, y, MPFR_RNDN);
    mpfr_set(t.b, b, MPFR_RNDN);
    beta_offset(t.offset, x, y, a, b);
    t.upward = mpfr_sgn(t.offset) > 0;
    t.even_distance = (t.upward ? 2 : -2) * (rough_log(y) - rough_log(x));
    integrate_and_clear(h, ratio, &f, &t);
    return t.upward;
}
