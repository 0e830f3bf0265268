/* Beta's h = d(logit x)/da in f64 arithmetic. Three series and the continued fractions of the two
 * tails cover the domain; for an f32 result, fixed_gradient.h takes most of it. */
#if SG_IMPL_FORMAT_BITS == 64 && !defined(SG_IMPL_BETA_F64_GRADIENT_H)
#define SG_IMPL_BETA_F64_GRADIENT_H
#include "../math/all.h"
#include "../math/fraction.h"
#include "../special/digamma.h"
#include "../special/ranges.h"
#include "fixed_gradient.h"

#define SG_IMPL_BETA_LOWER_TAIL 0
#define SG_IMPL_BETA_UPPER_TAIL 1
#define SG_IMPL_BETA_ABOUT_ONE 2
#define SG_IMPL_BETA_CENTRAL 3    /* f32: the polynomial; f64: the series about the mean */
#define SG_IMPL_BETA_QUICK 4      /* f32: the short fraction; f64: that series, cut short */
#define SG_IMPL_BETA_ABOUT_ZERO 5 /* f64 alone */
#define SG_IMPL_BETA_METHODS 6

/* The series about the mean is asymptotic in a. This many terms reach the tolerance from this a
 * on, with x within this fraction of the mean. Elsewhere the continued fraction is quick. */
#define SG_IMPL_BETA_MEAN_TERMS 48
#define SG_IMPL_BETA_MEAN_FROM 150
#define SG_IMPL_BETA_MEAN_WINDOW 0.33

/* Nearly all draws at larger shapes need half as many. */
#define SG_IMPL_BETA_NEAR_TERMS 24
#define SG_IMPL_BETA_NEAR_FROM 400
#define SG_IMPL_BETA_NEAR_WINDOW 0.125

/* The series about x = 1 serves up to these values of a y and of y. Its rounding errors grow
 * like (1 - y)^-a, and it converges like y^k; nearer to 1 the continued fraction is slow. */
#define SG_IMPL_BETA_ONE_REACH BY_RESULT(3, 1.5)
#define SG_IMPL_BETA_ONE_WINDOW 0.35

/* A tail's continued fraction serves this far past the mean, in units of a y - b x. It cancels
 * there, but the other tail's is slow if its shape is small. */
#define SG_IMPL_BETA_FRACTION_REACH BY_RESULT(3, 1)

/* In f64 the upper tail's gets this share of that reach, since its slope cancels for b near 1. At
 * b = 1 it then ends where the series about x = 1 does. */
#define SG_IMPL_BETA_UPPER_SHARE 0.5

/* Towards the end of that reach, the lower tail's fraction loses over 64 ULP at a small a. The
 * series about 0 loses half as much, and serves up to these values of a and x. It converges like
 * x^k. */
#define SG_IMPL_BETA_ZERO_UP_TO 4
#define SG_IMPL_BETA_ZERO_WINDOW 0.25

/* Of the methods that loop until they converge. */
SG_IMPL_FN real FN(beta_open_method)(real x, real y, real a, real b)
{
    real gap = FN(beta_gap)(x, y, a, b);

    /* For b <= 1 the upper tail's slope cancels, while the lower tail's terms share one sign. */
    mask small_b = b <= K(1);
    real reach = mul(y, a + K(SG_IMPL_BETA_ONE_REACH / SG_IMPL_BETA_ONE_WINDOW));
    mask about_one = small_b & (reach <= K(SG_IMPL_BETA_ONE_REACH));
    real side = BY_RESULT(y - x, fma(K(-SG_IMPL_BETA_UPPER_SHARE), x, y));
    mask lower = small_b | (fma(K(SG_IMPL_BETA_FRACTION_REACH), side, gap) > K(0));

    real method = select(lower, K(SG_IMPL_BETA_LOWER_TAIL), K(SG_IMPL_BETA_UPPER_TAIL));
#if SG_IMPL_RESULT_BITS == 64
    mask about_zero = lower & invert(small_b) & (a <= K(SG_IMPL_BETA_ZERO_UP_TO)) &
                      (x <= K(SG_IMPL_BETA_ZERO_WINDOW));
    method = select(about_zero, K(SG_IMPL_BETA_ABOUT_ZERO), method);
#endif
    return select(about_one, K(SG_IMPL_BETA_ABOUT_ONE), method);
}

/* Where the two methods of fixed cost serve. No lane has both. */
typedef struct {
    mask central, quick;
} FN(beta_fixed_lanes);

SG_IMPL_FN FN(beta_fixed_lanes) FN(beta_fixed_lanes_of)(real x, real y, real a, real b)
{
    FN(beta_fixed_lanes) lanes;
#if SG_IMPL_RESULT_BITS == 32
    lanes.central = FN(beta_is_uniform)(x, a, b);
    lanes.quick =
        invert(lanes.central) & FN(beta_is_short)(a, b, FN(beta_short_is_lower)(x, y, a, b));
#else
    real distance = abs(FN(beta_gap)(x, y, a, b));
    lanes.quick =
        (a >= K(SG_IMPL_BETA_NEAR_FROM)) & (distance <= mul(K(SG_IMPL_BETA_NEAR_WINDOW), a));
    lanes.central = invert(lanes.quick) & (a >= K(SG_IMPL_BETA_MEAN_FROM)) &
                    (distance <= mul(K(SG_IMPL_BETA_MEAN_WINDOW), a));
#endif
    return lanes;
}

SG_IMPL_FN real FN(beta_method)(real x, real y, real a, real b)
{
    FN(beta_fixed_lanes) lanes = FN(beta_fixed_lanes_of)(x, y, a, b);
    real method = select(lanes.central, K(SG_IMPL_BETA_CENTRAL), K(SG_IMPL_BETA_QUICK));
    mask open = invert(lanes.central | lanes.quick);
    return any(open) ? select(open, FN(beta_open_method)(x, y, a, b), method) : method;
}

/* The terms of the even part of DLMF 8.17.22, in the form of DiDonato and Morris (1992). For the
 * tail below s of a Beta(p, q), with r = 1 - s:
 *
 *   n_m = w_m k_(m-1) (n + m - 1) s          w_m = m (q - m) s / (p + 2m - 1)
 *   d_m = m + w_m + k_m (d_0 + m (1 + r))    k_m = (p + m) / (p + 2m + 1), but k_0 = 1
 *   d_0 = p r - q s + 1
 *
 * Slopes are in a, which is p for the lower tail and q for the upper. */
typedef struct {
    real p, q, s, r;
    real dp, dq;
    FN(dual) d0;
    real m;
    real over; /* 1 / (p + 2m + 1) */
    FN(dual) k;
    FN(dual) numerator, denominator;
} FN(beta_terms);

SG_IMPL_FN void FN(beta_next_terms)(FN(beta_terms) *t)
{
    FN(dual) growth = FN(dual_of)(mul(t->p + t->q + t->m, t->s), t->s);
    FN(dual) carried = FN(dual_mul)(t->k, growth);

    real m = t->m + K(1);
    real ms = mul(m, t->s);
    FN(dual) w;
    w.value = mul(mul(ms, t->q - m), t->over);
    w.slope = mul(fma(t->dq, ms, -mul(t->dp, w.value)), t->over);

    t->m = m;
    t->over = K(1) / (t->p + fma(K(2), m, K(1)));
    t->k.value = mul(t->p + m, t->over);
    t->k.slope = mul(mul(fma(t->dp, m, t->dp), t->over), t->over);

    FN(dual) span = FN(dual_of)(fma(m, K(1) + t->r, t->d0.value), t->d0.slope);
    t->numerator = FN(dual_mul)(w, carried);
    t->denominator = FN(dual_fma)(t->k, span, FN(dual_of)(m + w.value, w.slope));
}

/* The tail is x y (p + 1) / (p H) times the density, and h is the size of its slope over x y times
 * the density. For the lower tail, the slope of 1 / p turns psi(a) into psi(a + 1), and that of
 * p + 1 goes into H's first two terms; otherwise both would enter only to cancel. */
SG_IMPL_FN real FN(beta_by_fraction)(real x, real y, real a, real b, mask lower, mask live)
{
    real gap = FN(beta_gap)(x, y, a, b);
    FN(beta_terms) t;
    t.p = select(lower, a, b);
    t.q = select(lower, b, a);
    t.s = select(lower, x, y);
    t.s = select(mul(t.s, a + b + K(1)) > K(SG_IMPL_VANISHING_ARGUMENT), t.s, K(0));
    t.r = select(lower, y, x);
    t.dp = select(lower, K(1), K(0));
    t.dq = K(1) - t.dp;
    t.d0 = FN(dual_of)(select(lower, gap, -gap) + K(1), select(lower, y, -y));
    t.m = K(0);
    t.over = K(1) / (t.p + K(1));
    t.k = FN(dual_of)(K(1), -mul(t.dp, t.over));
    FN(dual) head = FN(dual_of)(t.d0.value, select(lower, mul(mul(b - K(1), t.s), t.over), -y));

    real offset = FN(beta_tail_offset)(x, y, a, b, lower);

    FN(beta_next_terms)(&t);
    FN(fraction) f = FN(fraction_start)(head, t.numerator, t.denominator, offset, live);
    for (int step = 2; step <= SG_IMPL_STEP_LIMIT; step += 2) {
        FN(beta_next_terms)(&t);
        FN(fraction_even_step)(&f, t.numerator, t.denominator);
        if (!any(f.live))
            break;
        FN(beta_next_terms)(&t);
        FN(fraction_step)(&f, t.numerator, t.denominator);
    }
    real scale = (t.p + K(1)) / t.p;
    return mul(FN(fraction_result)(&f), select(lower, scale, -scale));
}

/* h = sum of h_k v^k, with v = 1 - x / mean. Writing p and q for the mean and its complement, the
 * differential equation gives, downward from zeros,
 *
 *   (a + p (k - 1)) h_(k-1) = q (k + 1) h_(k+1) + (p - q) k h_k + 1 / k. */
SG_IMPL_FN real FN(beta_about_mean)(real x, real y, real a, real b, int terms)
{
    real p = a / (a + b);
    real q = K(1) - p;
    real v = FN(beta_gap)(x, y, a, b) / a;
    real above = K(0); /* (k + 1) h_(k+1) */
    real here = K(0);  /* k h_k */
    real sum = K(0);
    SG_IMPL_UNROLL
    for (int k = terms; k >= 1; k--) {
        real right = fma(p - q, here, fma(q, above, K(1.0 / k)));
        real over = K(1) / fma(p, K(k - 1), a);
        sum = fma(sum, v, mul(right, over));
        above = here;
        here = mul(right, mul(K(k - 1), over));
    }
    return sum;
}

/* h = sum of h_k y^k, for b <= 1. The differential equation gives
 *
 *   h_0 = (psi(n) - psi(a)) / b,    (b + k) h_k = (n + k - 1) h_(k-1) - 1 / k. */
SG_IMPL_FN real FN(beta_about_one)(real y, real a, real b, mask live)
{
    real n = a + b;
    real poles = min(K(SG_IMPL_GREATEST_SHAPE), K(1) / mul(a, n));
    real term = FN(digamma_slope)(a, b) + poles;
    real sum = term;
    real power = K(1);
    real k = K(0);
    for (int step = 0; step < SG_IMPL_STEP_LIMIT && any(live); step++) {
        real growth = mul(n + k, y);
        k = k + K(1);
        power = mul(power, y);
        real over = K(1) / mul(k, b + k);
        term = mul(fma(mul(k, growth), term, -power), over);
        sum = select(live, sum + term, sum);
        /* A term can vanish by chance, but then what drives the next one does not. */
        live &= fma(power, over, abs(term)) > mul(K(SG_IMPL_TOLERANCE), sum);
    }
    return sum;
}

/* From DLMF 8.17.8, for b > 1: a h = sum of t_k c_k, with t_k = x^k (n)_k / (a + 1)_k and
 * c_k = psi(a + 1 + k) - psi(n + k) - log x. Only c_0 can be far below 0, and it is not taken out
 * of the sum, whose roundings would then be those of two larger sums. */
SG_IMPL_FN real FN(beta_about_zero)(real x, real y, real a, real b, mask live)
{
    real n = a + b;
    real weight = FN(beta_tail_offset)(x, y, a, b, live);
    x = select(mul(x, n) > K(SG_IMPL_VANISHING_ARGUMENT), x, K(0));
    real term = select(live, K(1), K(0));
    real sum = weight;
    real k = K(0);
    for (int step = 0; step < SG_IMPL_STEP_LIMIT && any(live); step++) {
        real upper = n + k;
        k = k + K(1);
        real lower = a + k;
        term = mul(term, mul(upper, x) / lower);
        weight = weight + (b - K(1)) / mul(upper, lower);
        sum = select(live, fma(term, weight, sum), sum);
        /* The sum is above c_k / 8, so the tolerance can be absolute. */
        live &= term > K(SG_IMPL_TOLERANCE / 8);
        term = select(live, term, K(0));
    }
    return sum / a;
}

SG_IMPL_SHARED_FN real FN(beta_by_open_method)(real x, real y, real a, real b, mask live)
{
    real method = FN(beta_open_method)(x, y, a, b);
    mask about_one = live & (method == K(SG_IMPL_BETA_ABOUT_ONE));
    mask about_zero = live & (method == K(SG_IMPL_BETA_ABOUT_ZERO));
    mask fraction = live & invert(about_one | about_zero);

    real h = K(0);
    if (any(fraction))
        h = FN(beta_by_fraction)(x, y, a, b, method == K(SG_IMPL_BETA_LOWER_TAIL), fraction);
    if (any(about_one))
        h = select(about_one, FN(beta_about_one)(y, a, b, about_one), h);
    if (BY_RESULT(false, any(about_zero)))
        h = select(about_zero, FN(beta_about_zero)(x, y, a, b, about_zero), h);
    return h;
}

/* h, in the lanes that are `live`, where x > 0, y >= 0, a > 0, b >= 0 and all are finite. Passing
 * both x and y lets the smaller be exact. */
SG_IMPL_FN real FN(beta_logit_slope)(real x, real y, real a, real b, mask live)
{
    a = FN(bounded_shape)(a);
    b = FN(bounded_shape)(b);
    FN(beta_fixed_lanes) lanes = FN(beta_fixed_lanes_of)(x, y, a, b);
    mask open = live & invert(lanes.central | lanes.quick);

    real h = K(0);
    if (any(live & lanes.quick))
        h = BY_RESULT(FN(beta_by_short_fraction)(x, y, a, b, FN(beta_short_is_lower)(x, y, a, b)),
                      FN(beta_about_mean)(x, y, a, b, SG_IMPL_BETA_NEAR_TERMS));
    if (any(live & lanes.central))
        h = select(lanes.central,
                   BY_RESULT(FN(beta_by_uniform_expansion)(x, a, b),
                             FN(beta_about_mean)(x, y, a, b, SG_IMPL_BETA_MEAN_TERMS)),
                   h);
    if (any(open))
        h = select(open, FN(beta_by_open_method)(x, y, a, b, open), h);
    return h;
}
#endif
