/* The pathwise gradient of a Gamma(a, 1) draw.
 *
 * The core is h = d(log x)/da = -(dP/da) / (x p(x)). Only ratios of a tail to the density appear,
 * so there is no lgamma and no exponential. Three methods cover the domain. */

#include "../coefficients/gamma.h"

#define SG_IMPL_GAMMA_SERIES 0
#define SG_IMPL_GAMMA_FRACTION 1
#define SG_IMPL_GAMMA_UNIFORM 2
#define SG_IMPL_GAMMA_METHODS 3

/* The series serves up to this far above a. Its terms cancel like e^x, which an f32 result can
 * afford for longer; below this point the fraction slows like 1 / x. */
#define SG_IMPL_GAMMA_SERIES_REACH BY_RESULT(4, 1.25)

SG_IMPL_FN real FN(gamma_method)(real x, real a)
{
    mask central = (a >= K(SG_IMPL_GAMMA_UNIFORM_FROM)) & (x <= mul(K(3), a)) & (a <= mul(K(3), x));
    mask above = x - a > K(SG_IMPL_GAMMA_SERIES_REACH);
    return select(central, K(SG_IMPL_GAMMA_UNIFORM),
                  select(above, K(SG_IMPL_GAMMA_FRACTION), K(SG_IMPL_GAMMA_SERIES)));
}

/* From DLMF 8.7.1: a h = sum of t_k (psi(a + k + 1) - log x), t_k = x^k / ((a + 1)...(a + k)).
 * The sum is above 1/5 wherever it is used, so the tolerance can be absolute. */
SG_IMPL_FN real FN(gamma_by_series)(real x, real a, mask live)
{
    x = min(K(SG_IMPL_GREATEST_SHAPE / 4), x); /* stays below a shape that was bounded */
    real weight = FN(digamma_less_log)(a, x);
    real sum = weight;
    real term = select(live, K(1), K(0));
    real shape = a + K(1);
    for (int k = 0; k < SG_IMPL_STEP_LIMIT; k += 2) {
        /* Two terms share a division. */
        real next = shape + K(1);
        real over_both = K(1) / mul(shape, next);
        real first = mul(over_both, next);
        real second = mul(over_both, shape);
        term = mul(term, mul(x, first));
        weight = weight + first;
        sum = fma(term, weight, sum);
        term = mul(term, mul(x, second));
        weight = weight + second;
        sum = fma(term, weight, sum);

        mask unfinished = term > K(SG_IMPL_TOLERANCE);
        if (!any(unfinished))
            break;
        term = select(unfinished, term, K(0));
        shape = next + K(1);
    }
    return sum / a;
}

/* Legendre's fraction (the even part of DLMF 8.9.2): the upper tail is x p(x) / H, with
 * n_k = k (a - k) and d_k = x - a + 2k + 1. So h = (log x - psi(a) - H' / H) / H. */
SG_IMPL_FN real FN(gamma_by_fraction)(real x, real a, mask live)
{
    real offset = FN(digamma_less_log)(a, x) - K(1) / a;
    real gap = x - a;
    FN(fraction)
    f = FN(fraction_start)(FN(dual_of)(gap + K(1), K(-1)), FN(dual_of)(a - K(1), K(1)),
                           FN(dual_of)(gap + K(3), K(-1)), offset, live);
    real k = K(1);
    for (int step = 1; step < SG_IMPL_STEP_LIMIT && any(f.live); step++) {
        k = k + K(1);
        FN(fraction_extend)
        (&f, FN(dual_of)(mul(k, a - k), k), FN(dual_of)(gap + fma(K(2), k, K(1)), K(-1)));
    }
    return -FN(fraction_result)(&f);
}

/* A fixed cost where both of the others are slow: (x + a) h / 2 is a polynomial in 1 / a and
 * z = (x - a) / (x + a). oracle/coefficients/gamma.sollya derives it. */
SG_IMPL_FN real FN(gamma_by_uniform_expansion)(real x, real a)
{
    static const number coefficients[] = {TABLE(GAMMA_UNIFORM)};
    static const int lengths[] = {TABLE(GAMMA_UNIFORM_LENGTHS)};
    real half_a = mul(K(0.5), a);
    real over_middle = K(1) / fma(K(0.5), x, half_a);
    real z = mul(fma(K(0.5), x, -half_a), over_middle);
    real w = K(1) / a;

    real sum = FN(horner)(z, coefficients, lengths[0]);
    int start = lengths[0];
    SG_IMPL_UNROLL
    for (int row = 1; row < SG_IMPL_COUNT(lengths); row++) {
        sum = fma(sum, w, FN(horner)(z, coefficients + start, lengths[row]));
        start += lengths[row];
    }
    return mul(sum, over_middle);
}

/* h, in the lanes that are `live`, where x and a are positive and finite. */
SG_IMPL_FN real FN(gamma_log_grad)(real x, real a, mask live)
{
    real method = FN(gamma_method)(x, a);
    mask uniform = live & (method == K(SG_IMPL_GAMMA_UNIFORM));
    mask series = live & (method == K(SG_IMPL_GAMMA_SERIES));
    mask fraction = live & (method == K(SG_IMPL_GAMMA_FRACTION));

    real h = K(0);
    if (any(uniform))
        h = FN(gamma_by_uniform_expansion)(x, a);
    a = FN(bounded_shape)(a);
    if (any(series))
        h = select(series, FN(gamma_by_series)(x, a, series), h);
    if (any(fraction))
        h = select(fraction, FN(gamma_by_fraction)(x, a, fraction), h);
    return h;
}

SG_IMPL_FN real FN(gamma_grad)(real x, real a)
{
    mask valid = (x >= K(0)) & FN(is_positive_finite)(a);
    mask inside = valid & FN(is_positive_finite)(x);
    real grad = mul(x, FN(gamma_log_grad)(x, a, inside));
    return select(inside, grad, select(valid, abs(x), K(NAN)));
}
