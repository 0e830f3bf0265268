#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/distributions/normal_interval.h"

#include "oracle/reference/distributions/common.h"

#include <math.h>

big normal_fall(big z, big from)
{
    return big_scaled(big_mul(big_sub(z, from), big_add(z, from)), -1);
}

/* DLMF 7.12.1. It is used only where its least term is negligible. */
static big asymptotic_mills_ratio(big z)
{
    big step = big_inverse(big_square(z));
    int terms = 1;
    for (double bits = 0; bits < (double)big_precision(); terms++) {
        bits -= log2((2 * terms - 1) * mpfr_get_d(step, MPFR_RNDU));
    }
    int mark = big_mark();
    big sum = big_of(1);
    for (; terms > 0; terms--) {
        sum = big_keep(mark, big_plus(1, big_times(1 - 2 * terms, big_mul(step, sum))));
    }
    return big_div(sum, z);
}

/* The mass beyond z >= 0, over the density at z. */
static big mills_ratio(big z)
{
    int mark = big_mark();
    if (big_above(big_square(z), 1.5 * (double)big_precision())) {
        return big_keep(mark, asymptotic_mills_ratio(z));
    }
    big tail = big_fn(mpfr_erfc, big_mul(z, big_fn(mpfr_sqrt, big_of(0.5))));
    big root = big_fn(mpfr_sqrt, big_scaled(big_pi(), -1));
    return big_keep(mark, big_mul(big_mul(root, tail), big_exp(big_scaled(big_square(z), -1))));
}

static big density_over_peak(big z, big peak)
{
    int mark = big_mark();
    return big_keep(mark, big_exp(big_neg(normal_fall(z, peak))));
}

static big mass_of(big a, big b, big at_a, big at_b)
{
    int mark = big_mark();
    big beyond_a = big_mul(at_a, mills_ratio(big_abs(a)));
    big beyond_b = big_mul(at_b, mills_ratio(big_abs(b)));
    if (big_below(a, 0) && big_above(b, 0)) {
        big line = big_fn(mpfr_sqrt, big_scaled(big_pi(), 1));
        return big_keep(mark, big_sub(line, big_add(beyond_a, beyond_b)));
    }
    return big_keep(mark, big_abs(big_sub(beyond_a, beyond_b)));
}

normal_interval normal_interval_of(big a, big b, big width)
{
    big peak = big_above(a, 0) ? a : big_below(b, 0) ? b : big_of(0);
    if (big_below(big_mul(width, big_plus(1, big_abs(peak))), ldexp(1, -SHORT_INTERVAL_BITS))) {
        big density = big_inverse(width);
        big middle = big_scaled(big_add(a, b), -1);
        big square = big_add(big_square(middle), big_div(big_square(width), big_of(12)));
        return (normal_interval){a, b, peak, width, density, density, middle, square};
    }
    big at_a = density_over_peak(a, peak);
    big at_b = density_over_peak(b, peak);
    big mass = mass_of(a, b, at_a, at_b);
    normal_interval v = {a, b, peak, mass, big_div(at_a, mass), big_div(at_b, mass), NULL, NULL};
    v.mean = big_sub(v.at_a, v.at_b);
    v.square = next_normal_moment(&v, 2, big_of(1));
    return v;
}

big next_normal_moment(const normal_interval *v, int k, big before)
{
    int mark = big_mark();
    big of_a = v->at_a;
    big of_b = v->at_b;
    for (int power = 1; power < k; power++) {
        of_a = big_mul(of_a, v->a);
        of_b = big_mul(of_b, v->b);
    }
    return big_keep(mark, big_add(big_times(k - 1, before), big_sub(of_a, of_b)));
}
