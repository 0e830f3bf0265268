/* Beta's h = d(logit x)/da in f32 arithmetic, at a fixed cost. No bits are spare, so each tail's
 * method ends soon after the mean, beyond which its terms cancel. */
#if SG_IMPL_FORMAT_BITS == 32 && !defined(SG_IMPL_BETA_F32_GRADIENT_H)
#define SG_IMPL_BETA_F32_GRADIENT_H
#include "../math/all.h"
#include "../math/fraction.h"
#include "../special/ranges.h"
#include "fixed_gradient.h"

#define SG_IMPL_BETA_F32_LOWER_TAIL 0
#define SG_IMPL_BETA_F32_UPPER_TAIL 1
#define SG_IMPL_BETA_F32_CENTRAL 2
#define SG_IMPL_BETA_F32_METHODS 3

/* The lower tail's terms cancel by about the reciprocal of the upper tail. The upper tail's cancel
 * by 1 / b, and converge slowly where b x is small. These constants even out the three errors. */
SG_IMPL_FN mask FN(beta_is_upper)(real x, real y, real a, real b)
{
    return mul(b - K(0.6), x) > mul(a + K(0.75), y);
}

SG_IMPL_FN real FN(beta_method)(real x, real y, real a, real b)
{
    real tail = select(FN(beta_is_upper)(x, y, a, b), K(SG_IMPL_BETA_F32_UPPER_TAIL),
                       K(SG_IMPL_BETA_F32_LOWER_TAIL));
    return select(FN(beta_is_uniform)(x, a, b), K(SG_IMPL_BETA_F32_CENTRAL), tail);
}

/* DLMF 8.17.20, differentiated, raises a into the polynomial's range:
 *
 *   a h(a) = c(a) + n x h(a + 1),    c(a) = psi(a + 1) - psi(n) - log x.
 *
 * Where x is then below that range, the weight of raised_h falls faster than its error grows. */
SG_IMPL_FN real FN(beta_by_raising)(real x, real a, real b, real offset, real raised_h)
{
    const int steps = SG_IMPL_BETA_UNIFORM_FROM;
    real n = a + b;
    real c[SG_IMPL_BETA_UNIFORM_FROM] = {offset};
    real ratio[SG_IMPL_BETA_UNIFORM_FROM];
    SG_IMPL_UNROLL
    for (int k = 1; k < steps; k++) {
        real total = n + K(k - 1);
        real over_both = K(1) / mul(total, a + K(k));
        c[k] = fma(b - K(1), over_both, c[k - 1]);
        ratio[k] = mul(mul(total, x), mul(total, over_both));
    }

    /* From the far end, since the products of the ratios are often subnormal, and slow. */
    real sum = fma(mul(n + K(steps - 1), x), raised_h, c[steps - 1]);
    SG_IMPL_UNROLL
    for (int k = steps - 1; k >= 1; k--)
        sum = fma(ratio[k], sum, c[k - 1]);
    return sum / a;
}

/* The upper tail's fraction is that of beta_terms in f64_gradient.h, with p = b, q = a and s = y.
 * After this many terms it is taken to repeat, with the numerator that m has this much further on.
 * A search found the value that errs least. */
#define SG_IMPL_BETA_UPPER_TERMS 9
#define SG_IMPL_BETA_UPPER_LEAD 0.569

typedef struct {
    real k; /* k_(m-1) */
    FN(dual) w, numerator;
} FN(beta_upper_term);

SG_IMPL_FN FN(beta_upper_term) FN(beta_upper_term_at)(number m, real y, real a, real b)
{
    real over = K(1) / (b + K(m + m - 1));
    FN(beta_upper_term) t;
    t.k = m > 1 ? mul(b + K(m - 1), over) : K(1);
    t.w.slope = mul(mul(K(m), y), over);
    t.w.value = mul(t.w.slope, a - K(m));
    real ky = mul(t.k, y);
    t.numerator = FN(dual_mul)(t.w, FN(dual_of)(mul(a + b + K(m - 1), ky), ky));
    return t;
}

/* From the far end, U_(m-1) = d_(m-1) U_m + n_m U_(m+1). Each d is measured in `unit`s, and each n
 * in their square, so that U stays in range. */
SG_IMPL_FN real FN(beta_by_upper_fraction)(real x, real y, real a, real b, real offset)
{
    const int terms = SG_IMPL_BETA_UPPER_TERMS;
    real d0 = K(1) - FN(beta_gap)(x, y, a, b);
    real unit = K(1) / (d0 + K(terms));
    real span = fma(unit, x, unit);
    d0 = mul(unit, d0);
    y = mul(unit, y);

    real k = (b + K(terms)) / (b + K(2 * terms + 1));
    FN(dual) here = FN(dual_of)(K(1), K(0));
    FN(dual) carried =
        FN(beta_upper_term_at)((number)(terms + SG_IMPL_BETA_UPPER_LEAD), y, a, b).numerator;
    SG_IMPL_UNROLL
    for (int m = terms; m >= 1; m--) {
        FN(beta_upper_term) t = FN(beta_upper_term_at)((number)m, y, a, b);
        FN(dual) d = {fma(k, fma(K(m), span, d0), fma(K(m), unit, t.w.value)),
                      fma(-k, y, t.w.slope)};
        FN(dual) next =
            m == terms ? FN(periodic_fraction)(d, carried) : FN(dual_fma)(d, here, carried);
        carried = m == terms ? t.numerator : FN(dual_mul)(t.numerator, here);
        here = next;
        k = t.k;
    }
    FN(dual) first = FN(dual_fma)(FN(dual_of)(d0, -y), here, carried);
    return mul(FN(convergent_result)(first, here, offset, -b), mul(unit, b + K(1)));
}

SG_IMPL_FN real FN(beta_logit_slope)(real x, real y, real a, real b, mask live)
{
    a = FN(bounded_shape)(a);
    b = FN(bounded_shape)(b);
    mask tail = live & invert(FN(beta_is_uniform)(x, a, b));
    if (!any(tail))
        return FN(beta_by_uniform_expansion)(x, a, b);

    mask upper = tail & FN(beta_is_upper)(x, y, a, b);
    mask lower = tail & invert(upper);
    real offset = FN(beta_tail_offset)(x, y, a, b, lower);
    real h = K(0);
    if (any(live & invert(upper)))
        h = FN(beta_by_uniform_expansion)(x, select(lower, a + K(SG_IMPL_BETA_UNIFORM_FROM), a), b);
    if (any(lower))
        h = select(lower, FN(beta_by_raising)(x, a, b, offset, h), h);
    /* In the other lanes y can be so small that its square is subnormal. */
    if (any(upper))
        h = select(upper, FN(beta_by_upper_fraction)(x, select(upper, y, K(0)), a, b, offset), h);
    return h;
}
#endif
