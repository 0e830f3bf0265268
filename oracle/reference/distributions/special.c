/* lgamma and its relatives. */
#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/distributions/common.h"

#include <math.h>

static bool is_pole(double x)
{
    return x <= 0 && x == rint(x);
}

/* At a negative x the value is a difference of f(1 - x) and a periodic term. */
static big reflection_window(big mirrored)
{
    return mpfr_cmpabs(mirrored, big_of(1)) > 0 ? big_abs(mirrored) : big_of(1);
}

static big mirror(double x)
{
    return big_plus(1, big_of(-x));
}

/* pi x, less a multiple of pi. */
static big angle(double x)
{
    return big_times(x - rint(x), big_pi());
}

/* Nothing cancels in MPFR's own functions, so fewer bits will do. */
static void begin_correctly_rounded(void)
{
    big_begin(96);
}

static int log_size_of_gamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    int sign = 0;
    return mpfr_lgamma(result, &sign, x, rounding);
}

void answer_lgamma(const question *q)
{
    begin_correctly_rounded();
    double x = q->arg[0][0];
    big window = x < 0 && !is_pole(x) ? reflection_window(big_lgamma(mirror(x))) : NULL;
    give(q, 0, 0, big_fn(log_size_of_gamma, big_of(x)), window);
}

void answer_digamma(const question *q)
{
    begin_correctly_rounded();
    double x = q->arg[0][0];
    big window = x < 0 && !is_pole(x) ? reflection_window(big_digamma(mirror(x))) : NULL;
    give(q, 0, 0, big_digamma(big_of(x)), window);
}

/* DLMF 5.15.6 */
void answer_trigamma(const question *q)
{
    double x = q->arg[0][0];
    big value = NULL;
    if (!isfinite(x)) {
        value = big_of(x > 0 ? 0 : NAN);
    } else if (is_pole(x)) {
        value = big_of(INFINITY);
    } else if (x > 0) {
        value = big_trigamma(big_of(x));
    } else {
        big periodic = big_square(big_div(big_pi(), big_fn(mpfr_sin, angle(x))));
        value = big_sub(periodic, big_trigamma(mirror(x)));
    }
    give(q, 0, 0, value, NULL);
}

void answer_tetragamma(const question *q)
{
    double x = q->arg[0][0];
    big value = NULL;
    big window = NULL;
    if (!isfinite(x)) {
        value = big_of(x > 0 ? 0 : NAN);
    } else if (is_pole(x)) {
        value = big_of(x == 0 ? -copysign(INFINITY, x) : NAN);
    } else if (x > 0) {
        value = big_tetragamma(big_of(x));
    } else {
        big cube = big_pow(big_div(big_pi(), big_fn(mpfr_sin, angle(x))), big_of(3));
        big mirrored = big_tetragamma(mirror(x));
        value = big_sub(mirrored, big_times(2, big_mul(cube, big_fn(mpfr_cos, angle(x)))));
        window = reflection_window(mirrored);
    }
    give(q, 0, 0, value, window);
}

/* The sizes of what reflecting lgamma at z adds to log B. */
static big reflection_terms(big z)
{
    if (!big_below(z, 0) || mpfr_integer_p(z)) {
        return big_of(0);
    }
    big sine = big_fn(mpfr_sin, big_mul(big_pi(), big_fn(mpfr_frac, z)));
    return big_add(big_abs(big_log(big_abs(sine))), big_abs(big_log(big_neg(z))));
}

static big mirrored_digamma(big z)
{
    return big_digamma(big_below(z, 0) ? big_plus(1, big_neg(z)) : z);
}

static void give_lbeta_slope(const question *q, int output, big a, big n)
{
    big window = NULL;
    if (big_below(a, 0) || big_below(n, 0)) {
        window = big_plus(1, big_abs(big_sub(mirrored_digamma(a), mirrored_digamma(n))));
    }
    give(q, output, 0, big_sub(big_digamma(a), big_digamma(n)), window);
}

/* Neither argument may be a pole. */
void answer_lbeta(const question *q)
{
    big a = argument(q, 0);
    big b = argument(q, 1);
    big n = big_add(a, b);
    big value = big_sub(big_add(big_fn(log_size_of_gamma, a), big_fn(log_size_of_gamma, b)),
                        big_fn(log_size_of_gamma, n));
    big terms = big_add(big_add(reflection_terms(a), reflection_terms(b)), reflection_terms(n));
    give(q, 0, 0, value, big_plus(2, terms));
    give_lbeta_slope(q, 1, a, n);
    give_lbeta_slope(q, 2, b, n);
}

void answer_digamma_difference(const question *q)
{
    big a = argument(q, 0);
    big n = big_add(a, argument(q, 1));
    big trigamma_n = big_trigamma(n);
    give(q, 0, 0, big_sub(big_digamma(n), big_digamma(a)), NULL);
    give(q, 1, 0, big_sub(trigamma_n, big_trigamma(a)), NULL);
    give(q, 2, 0, trigamma_n, NULL);
}
