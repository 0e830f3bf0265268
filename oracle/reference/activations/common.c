#include "oracle/reference/activations/common.h"

big sigmoid(big t)
{
    return big_inverse(big_plus(1, big_fn(mpfr_exp, big_neg(t))));
}

big sigmoid_slope(big t)
{
    return big_times(0.25, tanh_slope(big_times(0.5, t)));
}

big sigmoid_curvature(big t)
{
    return big_times(0.125, tanh_curvature(big_times(0.5, t)));
}

big tanh_slope(big t)
{
    return big_inverse(big_square(big_fn(mpfr_cosh, t)));
}

big tanh_curvature(big t)
{
    return big_times(-2, big_mul(big_fn(mpfr_tanh, t), tanh_slope(t)));
}

big log1pexp(big t)
{
    return big_above(t, HUGE_EXPONENT) ? t : big_fn(mpfr_log1p, big_fn(mpfr_exp, t));
}

big sign_of(big x)
{
    return big_of(big_above(x, 0) - big_below(x, 0));
}

big clamp(big x, double low, double high)
{
    if (is_between(x, low, high)) {
        return x;
    }
    return big_of(big_above(x, low) ? high : low);
}

bool is_between(big x, double low, double high)
{
    return big_above(x, low) && big_below(x, high);
}

big always_zero(MAYBE_UNUSED big x, MAYBE_UNUSED const double *param)
{
    return big_of(0);
}

bool first_is_finite(const double *param)
{
    return isfinite(param[0]);
}

bool first_is_nonzero(const double *param)
{
    return isfinite(param[0]) && param[0] != 0;
}

bool first_is_nonnegative(const double *param)
{
    return param[0] >= 0;
}

activation_map symmetric_kinks_map(const double *param)
{
    return (activation_map){.landmarks = {-param[0], param[0]}};
}

activation_map unit_domain_map(MAYBE_UNUSED const double *param)
{
    return (activation_map){.domain = {-1, 1}};
}
