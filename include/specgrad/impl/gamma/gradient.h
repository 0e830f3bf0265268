/* The pathwise gradient of a Gamma(a, 1) draw.
 *
 * The core is h = d(log x)/da = -(dP/da) / (x p(x)). Only ratios of a tail to the density appear,
 * so there is no lgamma and no exponential. A polynomial serves within a factor 3 of the mean, a
 * series below that, and a continued fraction above. */
#ifndef SG_IMPL_GAMMA_GRADIENT_H
#define SG_IMPL_GAMMA_GRADIENT_H
#include "../coefficients/gamma.h"
#include "../coefficients/gamma_small.h"
#include "../math/all.h"
#include "../math/fraction.h"
#include "../math/surface.h"
#include "../special/digamma.h"
#include "../special/polygamma.h"
#include "../special/ranges.h"

#define SG_IMPL_GAMMA_SERIES 0
#define SG_IMPL_GAMMA_FRACTION 1
#define SG_IMPL_GAMMA_UNIFORM 2
#define SG_IMPL_GAMMA_SMALL 3
#define SG_IMPL_GAMMA_METHODS 4

typedef struct {
    mask large; /* a */
    mask below; /* the range of the polynomials */
    mask above;
} FN(gamma_region);

SG_IMPL_FN FN(gamma_region) FN(gamma_region_of)(real x, real a)
{
    mask large = a >= K(SG_IMPL_GAMMA_UNIFORM_FROM);
    real centre = a + select(large, K(0), K(1));
    FN(gamma_region) region = {large, mul(K(3), x) < centre, x > mul(K(3), centre)};
    return region;
}

SG_IMPL_FN real FN(gamma_grad_method)(real x, real a)
{
    FN(gamma_region) region = FN(gamma_region_of)(x, a);
    real method = select(region.large, K(SG_IMPL_GAMMA_UNIFORM), K(SG_IMPL_GAMMA_SMALL));
    return select(region.below, K(SG_IMPL_GAMMA_SERIES),
                  select(region.above, K(SG_IMPL_GAMMA_FRACTION), method));
}

/* Leaving the series sooner would save less than the mispredicted branch costs. */
#define SG_IMPL_GAMMA_LEAST_TERMS 8

/* From DLMF 8.7.1: a h = sum of t_k (psi(a + k + 1) - log x), t_k = x^k / ((a + 1)...(a + k)).
 * The sum is above 1/2 wherever it is used, so the tolerance can be absolute. */
SG_IMPL_FN real FN(gamma_by_series)(real x, real a, mask live)
{
    /* x stays below a shape that was bounded. */
    x = SG_IMPL_IS_WIDENED ? x : min(K(SG_IMPL_GREATEST_SHAPE / 4), x);
    real head = FN(digamma_less_log)(a, x); /* joins last, so that the loop need not wait for it */
    x = SG_IMPL_IS_WIDENED ? x : select(x > K(SG_IMPL_VANISHING_ARGUMENT), x, K(0));
    real over_a = K(1) / a;
    real rise = K(0); /* psi(a + k + 1) - psi(a + 1) */
    real plain = K(1);
    real weighted = K(0);
    real term = select(live, K(1), K(0));
    real shape = a + K(1);
    for (int k = 0; k < SG_IMPL_STEP_LIMIT; k += 2) {
        /* Two terms share a division. */
        real next = shape + K(1);
        real over_both = K(1) / mul(shape, next);
        real first = mul(over_both, next);
        real second = mul(over_both, shape);
        term = mul(term, mul(x, first));
        rise = rise + first;
        plain = plain + term;
        weighted = fma(term, rise, weighted);
        term = mul(term, mul(x, second));
        rise = rise + second;
        plain = plain + term;
        weighted = fma(term, rise, weighted);

        mask unfinished = term > K(SG_IMPL_TOLERANCE);
        if (k >= SG_IMPL_GAMMA_LEAST_TERMS - 2 && !any(unfinished))
            break;
        term = select(unfinished, term, K(0));
        shape = next + K(1);
    }
    return mul(fma(head, plain, weighted), over_a);
}

SG_IMPL_FN FN(dual) FN(legendre_numerator)(real k, real a)
{
    return FN(dual_of)(mul(k, a - k), k);
}

SG_IMPL_FN FN(dual) FN(legendre_denominator)(real k, real gap)
{
    return FN(dual_of)(gap + fma(K(2), k, K(1)), K(-1));
}

/* Legendre's fraction (the even part of DLMF 8.9.2): the upper tail is x p(x) / H, with
 * n_k = k (a - k) and d_k = x - a + 2k + 1. So h = (log x - psi(a) - H' / H) / H. */
SG_IMPL_FN real FN(gamma_by_fraction)(real x, real a, mask live)
{
    real offset = FN(digamma_less_log)(a, x) - K(1) / a;
    real gap = x - a;
    FN(fraction)
    f = FN(fraction_start)(FN(dual_of)(gap + K(1), K(-1)), FN(legendre_numerator)(K(1), a),
                           FN(legendre_denominator)(K(1), gap), offset, live);
    for (int step = 2; step <= SG_IMPL_STEP_LIMIT; step += 2) {
        real k = K(step);
        FN(fraction_even_step)(&f, FN(legendre_numerator)(k, a), FN(legendre_denominator)(k, gap));
        if (!any(f.live))
            break;
        k = k + K(1);
        FN(fraction_step)(&f, FN(legendre_numerator)(k, a), FN(legendre_denominator)(k, gap));
    }
    return -FN(fraction_result)(&f);
}

/* (x + a) h / 2 is a polynomial in 1 / a and z = (x - a) / (x + a).
 * oracle/coefficients/gamma.sollya derives it. */
SG_IMPL_FN real FN(gamma_by_uniform_expansion)(real x, real a)
{
    static const number leading[] = {TABLE(GAMMA_UNIFORM_0)};
    static const number second[] = {TABLE(GAMMA_UNIFORM_1)};
    static const number rest[] = {TABLE(GAMMA_UNIFORM_REST)};
    static const int lengths[] = {TABLE(GAMMA_UNIFORM_REST_LENGTHS)};
    const number *next = rest;
    FN(offset) at = FN(offset_from)(a, x);
    real square = mul(at.z, at.z);
    real w = K(1) / a;
    real f = FN(surface)(at.z, w, &next, lengths, SG_IMPL_COUNT(lengths));
    f = fma(f, w, FN(horner)(square, second, SG_IMPL_COUNT(second)));
    f = fma(f, w, FN(horner)(square, leading, SG_IMPL_COUNT(leading)));
    return mul(f, at.over_middle);
}

/* The like for small shapes, about a + 1 and with the pole at a = 0 taken out; see
 * oracle/coefficients/gamma_small.sollya. */
SG_IMPL_FN real FN(gamma_by_small_surface)(real x, real a)
{
    static const number coefficients[] = {TABLE(GAMMA_SMALL)};
    static const int lengths[] = {TABLE(GAMMA_SMALL_LENGTHS)};
    const number *next = coefficients;
    real centre = a + K(1);
    FN(offset) at = FN(offset_from)(centre, x);
    real f = FN(surface)(at.z, (a - K(1)) / centre, &next, lengths, SG_IMPL_COUNT(lengths));
    return mul(f, mul(at.over_middle, centre / a));
}

/* h, in the lanes that are `live`, where x and a are positive and finite. */
SG_IMPL_FN real FN(gamma_log_slope)(real x, real a, mask live)
{
    FN(gamma_region) region = FN(gamma_region_of)(x, a);
    mask central = live & invert(region.below | region.above);
    mask series = live & region.below;
    mask fraction = live & region.above;
    real bounded = FN(bounded_shape)(a);

    real h = K(0);
    if (any(series))
        h = FN(gamma_by_series)(x, bounded, series);
    if (any(central & invert(region.large)))
        h = select(central, FN(gamma_by_small_surface)(x, bounded), h);
    if (any(central & region.large))
        h = select(central & region.large, FN(gamma_by_uniform_expansion)(x, a), h);
    if (any(fraction))
        h = select(fraction, FN(gamma_by_fraction)(x, bounded, fraction), h);
    return h;
}

SG_IMPL_FN real FN(gamma_grad)(real x, real a)
{
    mask valid = (x >= K(0)) & FN(is_positive_finite)(a);
    mask inside = valid & FN(is_positive_finite)(x);
    real grad = mul(x, FN(gamma_log_slope)(x, a, inside));
    return select(inside, grad, select(valid, abs(x), K(NAN)));
}

SG_IMPL_FN real FN(gamma_log_slope_from_log)(real x, real log_x, real a, mask live)
{
    mask overflowed = live & (x == K(INFINITY));
    real h = FN(gamma_log_slope)(FN(held_above_underflow)(x), a, live & invert(overflowed));
    if (any(overflowed)) {
        /* The continued fraction's first term is exact here: h = (log x - psi(a)) / x. */
        real held = min(K(SG_IMPL_EXP_SATURATES), log_x);
        FN(scaled) excess = FN(split)(held - FN(digamma_of_positive)(FN(bounded_shape)(a)));
        h = select(overflowed, FN(join)(FN(times)(excess, FN(exp_scaled)(-held))), h);
    }
    return FN(continued_below)(h, x, log_x, a);
}

SG_IMPL_FN real FN(gamma_log_grad)(real log_x, real a)
{
    mask valid = invert(FN(is_nan)(log_x)) & FN(is_positive_finite)(a);
    real h = FN(gamma_log_slope_from_log)(FN(draw_of_log)(log_x), log_x, a, valid);
    return select(valid, h, K(NAN));
}

/* For a CPU's kernels. A quick form gives where it holds, which errs on the side of nowhere. */

SG_IMPL_FN real FN(gamma_log_grad_method)(real log_x, real a)
{
    return FN(gamma_grad_method)(FN(draw_of_log)(log_x), a);
}

SG_IMPL_FN mask FN(gamma_grad_is_slow)(SG_IMPL_UNUSED real x, real a)
{
    return a < K(SG_IMPL_GAMMA_UNIFORM_FROM);
}

SG_IMPL_FN mask FN(gamma_log_grad_is_slow)(real log_x, real a)
{
    return FN(gamma_grad_is_slow)(log_x, a);
}

SG_IMPL_FN mask FN(quick_gamma_log_slope)(real x, real a, real *h)
{
    *h = FN(gamma_by_uniform_expansion)(x, a);
    return (a >= K(SG_IMPL_GAMMA_UNIFORM_FROM)) & (abs(FN(offset_from)(a, x).z) < K(0.499));
}

SG_IMPL_FN mask FN(gamma_grad_quick)(real x, real a, real *grad)
{
    mask holds = FN(quick_gamma_log_slope)(x, a, grad);
    *grad = mul(x, *grad);
    return holds;
}

SG_IMPL_FN mask FN(gamma_log_grad_quick)(real log_x, real a, real *grad)
{
    return FN(quick_gamma_log_slope)(FN(draw_of_log)(log_x), a, grad);
}
#endif
