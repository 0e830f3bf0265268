/* The circular functions and their inverses. */
#include "oracle/reference/activations/common.h"

FORMULA(sin_value)
{
    return big_fn(mpfr_sin, x);
}

FORMULA(cos_value)
{
    return big_fn(mpfr_cos, x);
}

FORMULA(minus_sin)
{
    return big_neg(big_fn(mpfr_sin, x));
}

FORMULA(minus_cos)
{
    return big_neg(big_fn(mpfr_cos, x));
}

FORMULA(tan_value)
{
    return big_fn(mpfr_tan, x);
}

FORMULA(tan_grad)
{
    return big_plus(1, big_square(big_fn(mpfr_tan, x)));
}

FORMULA(tan_grad2)
{
    return big_times(2, big_mul(big_fn(mpfr_tan, x), tan_grad(x, param)));
}

MAP(periodic_map)
{
    double quarter_turn = acos(0);
    return (activation_map){
        .landmarks = {quarter_turn / 2, quarter_turn, -2 * quarter_turn, 1e4, -1e6, 1e9}};
}

/* The m below `limit` for which m ratio is nearest to an integer: the last such denominator of the
 * continued fraction's convergents. Consumes `ratio`. */
static double best_denominator(mpfr_ptr ratio, double limit)
{
    double previous = 0;
    double current = 1;
    for (;;) {
        mpfr_frac(ratio, ratio, MPFR_RNDN);
        mpfr_ui_div(ratio, 1, ratio, MPFR_RNDN);
        double next = floor(mpfr_get_d(ratio, MPFR_RNDZ)) * current + previous;
        if (next >= limit) {
            return current;
        }
        previous = current;
        current = next;
    }
}

/* For each spacing of the format, the number that comes nearest to a multiple of pi / 2. */
static size_t nearest_to_quarter_turns(const float_format *f, double *x)
{
    MPFR_DECL_INIT(ratio, BIG_MAX_BITS / 2);
    size_t count = 0;
    for (int binade = 0; binade <= f->max_exponent; binade++) {
        int spacing = binade + 1 - f->digits;
        mpfr_const_pi(ratio, MPFR_RNDN);
        mpfr_ui_div(ratio, 2, ratio, MPFR_RNDN);
        mpfr_mul_2si(ratio, ratio, spacing, MPFR_RNDN);
        x[count++] = ldexp(best_denominator(ratio, ldexp(1, f->digits)), spacing);
    }
    return count;
}

FORMULA(asin_value)
{
    return big_fn(mpfr_asin, x);
}

FORMULA(asin_grad)
{
    return big_fn(mpfr_rec_sqrt, big_sub(big_of(1), big_square(x)));
}

FORMULA(asin_grad2)
{
    return big_mul(x, big_pow(asin_grad(x, param), big_of(3)));
}

FORMULA(acos_value)
{
    return big_fn(mpfr_acos, x);
}

FORMULA(acos_grad)
{
    return big_neg(asin_grad(x, param));
}

FORMULA(acos_grad2)
{
    return big_neg(asin_grad2(x, param));
}

FORMULA(atan_value)
{
    return big_fn(mpfr_atan, x);
}

FORMULA(atan_grad)
{
    return big_inverse(big_plus(1, big_square(x)));
}

FORMULA(atan_grad2)
{
    return big_mul(big_times(-2, x), big_square(atan_grad(x, param)));
}

#define PERIODIC                                                                                   \
    .map = periodic_map, .takes_infinity = true, .hard_inputs = nearest_to_quarter_turns

const activation_reference trigonometric_family[] = {
    {.name = "sin", .formulas = {sin_value, cos_value, minus_sin}, PERIODIC},
    {.name = "cos", .formulas = {cos_value, minus_sin, minus_cos}, PERIODIC},
    {.name = "tan", .formulas = {tan_value, tan_grad, tan_grad2}, PERIODIC},
    {.name = "asin", .formulas = {asin_value, asin_grad, asin_grad2}, .map = unit_domain_map},
    {.name = "acos", .formulas = {acos_value, acos_grad, acos_grad2}, .map = unit_domain_map},
    {.name = "atan", .formulas = {atan_value, atan_grad, atan_grad2}},
    {.name = NULL},
};
