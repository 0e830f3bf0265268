#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/distributions/terms.h"

big power_of(const question *q, big shape)
{
    return q->variate == SG_LOG_X ? shape : big_plus(-1, shape);
}

big log_of_power(big power, big log_x)
{
    return mpfr_zero_p(power) ? power : big_mul(power, log_x);
}

big gamma_log_density(const question *q, draw d, big a, big lgamma_a, big rate, big log_rate)
{
    big kernel = big_sub(log_of_power(power_of(q, a), d.log_x), big_mul(rate, d.x));
    return big_add(kernel, big_sub(big_mul(a, log_rate), lgamma_a));
}

big score_window(big variance)
{
    return big_scaled(big_fn(mpfr_sqrt, variance), -4);
}

big slope_window(big first, big second)
{
    big size = big_add(big_abs(first), big_abs(second));
    return big_scaled(big_min(size, big_fn(mpfr_sqrt, size)), -4);
}

total_shape total_shape_of(big n)
{
    return (total_shape){big_digamma(n), big_trigamma(n)};
}

void give_score(const question *q, int output, size_t component, big log_x, big shape,
                total_shape n)
{
    give(q, output, component, big_add(log_x, big_sub(n.digamma, big_digamma(shape))),
         score_window(big_sub(big_trigamma(shape), n.trigamma)));
}

shape_terms shape_of(big z)
{
    return (shape_terms){z, big_lgamma(z), big_digamma(z)};
}

big unit_rate_kl(shape_terms p, shape_terms q)
{
    return big_add(big_sub(q.lgamma, p.lgamma), big_mul(big_sub(p.z, q.z), p.digamma));
}

big remainder_gap(shape_terms p, shape_terms q)
{
    return big_sub(big_sub(q.digamma, p.digamma), big_log(big_div(q.z, p.z)));
}
