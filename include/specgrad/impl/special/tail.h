/* The probability of one tail, for Beta and Gamma alike.
 *
 * The tail is that below s of a Beta(p, q), with r = 1 - s and n = p + q. A Gamma's lower tail is
 * the limit of infinite q, and its upper tail that of infinite p, so the methods read only
 * quantities that stay finite in both. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_SPECIAL_TAIL_H)
#define SG_IMPL_SPECIAL_TAIL_H
#include "../math/exp.h"
#include "../math/fraction.h"
#include "../math/graded.h"
#include "polygamma.h"
#include "remainders.h"

typedef struct {
    real p;
    real s, r;
    real qs;           /* q s */
    real lead;         /* p r - q s = n (mean - s) */
    real ns, nr;       /* n s and n r */
    real q_share;      /* q / n */
    real over_n;       /* 1 / n */
    real lesser_shape; /* of p and q */
} FN(tail);

/* The caller picks the tail that ends at most this far past the mean, in units of the lead. It is
 * then below 0.8, so its complement keeps its digits. */
#define SG_IMPL_TAIL_REACH 0.5

/* For p <= 1 the series serves up to this q s, and up to s = 1/2. Its terms cancel like e^(q s),
 * and nearer to 0 the other tail's fraction is slow. */
#define SG_IMPL_TAIL_SERIES_REACH 1.5

/* Within this many standard deviations of the mean, the fraction slows as the shapes grow. From
 * this shape on, it is evaluated that far out, and the density is integrated from there. */
#define SG_IMPL_BRIDGE_LENGTH 3
#define SG_IMPL_BRIDGE_FROM 64

SG_IMPL_FN real FN(tail_tolerance)(sg_impl_request request)
{
    return request.coarse ? K(0x1p-32) : K(0x1p-54);
}

/* By DLMF 8.17.7, the tail is s^p (1 + p S) / (p B(p, q)), where S is the sum over k >= 1 of
 * (1 - q)_k s^k / (k! (p + k)). This gives p S. */
SG_IMPL_FN real FN(tail_series)(const FN(tail) *t, real tolerance, mask live)
{
    real term = select(live, K(1), K(0));
    real sum = K(0);
    real k = K(0);
    for (int step = 0; step < SG_IMPL_STEP_LIMIT && any(live); step++) {
        k = k + K(1);
        term = mul(term, fma(k, t->s, -t->qs) / k);
        sum = select(live, sum + term / (t->p + k), sum);
        live &= abs(term) > tolerance;
    }
    return mul(t->p, sum);
}

/* The hazard, s r times the density over the tail, for p > 1. This is the continued fraction of
 * beta/gradient.h with its terms divided through by p, summed as in math/fraction.h. */
SG_IMPL_FN real FN(hazard_by_fraction)(const FN(tail) *t, real tolerance, mask live)
{
    real over_p = K(1) / t->p;
    real d0 = t->lead + K(1);
    real first_over = K(1) / (K(1) + over_p);
    real over = first_over; /* p / (p + 2m - 1) */
    real k = K(1);
    real m = K(0);
    real sum = d0;
    real term = K(-1);
    real ratio = K(1);
    for (int step = 0; step < SG_IMPL_STEP_LIMIT && any(live); step++) {
        real growth = mul(k, fma(fma(m, t->s, t->qs), over_p, t->s));
        m = m + K(1);
        real left = mul(fma(-m, t->s, t->qs), over);
        over = K(1) / fma(fma(K(2), m, K(1)), over_p, K(1));
        k = mul(fma(m, over_p, K(1)), over);
        real denominator = fma(k, fma(m, K(1) + t->r, d0), fma(mul(left, over_p), m, m));

        real carried = mul(mul(ratio, left), mul(growth, m));
        ratio = K(1) / (step == 0 ? denominator : denominator + carried);
        term = mul(mul(ratio, -carried), term);
        sum = select(live, sum + term, sum);
        live &= abs(term) > mul(tolerance, abs(sum));
    }
    return mul(sum, first_over);
}

/* The same tail, ending `distance` further from the mean. */
SG_IMPL_FN FN(tail) FN(tail_shortened)(const FN(tail) *t, real distance)
{
    FN(tail) shorter = *t;
    shorter.s = fma(-distance, t->over_n, t->s);
    shorter.r = fma(distance, t->over_n, t->r);
    shorter.qs = fma(-distance, t->q_share, t->qs);
    shorter.lead = t->lead + distance;
    return shorter;
}

/* The hazard of t, from that of the tail `distance` shorter. Relative to its value midway between
 * their ends, which lie at u = -1 and 1, the density is f = (1 + A u)^(p-1) (1 - B u)^(q-1). Its
 * differential equation gives the Taylor series, with g = (p - 1) A - (q - 1) B:
 *
 *   (k + 1) f_(k+1) = (g - (A - B) k) f_k - A B (n - 1 - k) f_(k-1). */
SG_IMPL_FN real FN(hazard_by_bridge)(const FN(tail) *t, real distance, real far_hazard,
                                     real tolerance, mask live)
{
    real half = mul(K(0.5), distance);
    real a = half / (t->ns - half);
    real b = half / (t->nr + half);
    real ab = mul(a, b);
    real skew = a - b;
    real slope = fma(t->lead + half, a + b, -skew); /* g - (A - B) k */
    real bend = fma(half, a + b, -ab);              /* A B (n - 1 - k) */

    real even = select(live, K(1), K(0));
    real odd = select(live, slope, K(0));
    real evens = even, odds = odd, mean = even;
    for (int k = 2; k < SG_IMPL_STEP_LIMIT && any(live); k += 2) {
        slope = slope - skew;
        bend = bend - ab;
        even = mul(fma(slope, odd, -mul(bend, even)), K(1.0 / k));
        slope = slope - skew;
        bend = bend - ab;
        odd = mul(fma(slope, even, -mul(bend, odd)), K(1.0 / (k + 1)));
        evens = select(live, evens + even, evens);
        odds = select(live, odds + odd, odds);
        mean = select(live, fma(even, K(1.0 / (k + 1)), mean), mean);
        live &= abs(even) + abs(odd) > tolerance;
    }
    real far_tail = mul(evens - odds, (K(1) - ab) - skew) / far_hazard;
    return mul(evens + odds, (K(1) - ab) + skew) / fma(mean + mean, a + b, far_tail);
}

SG_IMPL_FN real FN(hazard)(const FN(tail) *t, real tolerance, mask live)
{
    /* The lead's variance is p q / n. */
    real variance = mul(t->lesser_shape, fma(-t->lesser_shape, t->over_n, K(1)));
    real distance = fma(K(SG_IMPL_BRIDGE_LENGTH), FN(lane_sqrt)(variance), -t->lead);
    mask bridged = live & (t->lesser_shape >= K(SG_IMPL_BRIDGE_FROM)) & (distance > K(0));

    FN(tail) far = FN(tail_shortened)(t, select(bridged, distance, K(0)));
    real hazard = FN(hazard_by_fraction)(&far, tolerance, live);
    if (any(bridged))
        hazard =
            select(bridged, FN(hazard_by_bridge)(t, distance, hazard, tolerance, bridged), hazard);
    return hazard;
}

/* A tail's probability. Its logarithm has relative accuracy near 0 too. */
typedef struct {
    real log;
    real hazard;
} FN(tail_mass);

/* `log_density` is that of the logit. Where p <= 1, `log_head` is the logarithm of
 * s^p Gamma(n) / Gamma(q), and `log_decay` that of r^q. */
SG_IMPL_SHARED_FN FN(tail_mass) FN(tail_mass_of)(const FN(tail) *t, real log_density, real log_head,
                                                 real log_decay, real tolerance, mask live)
{
    mask by_series = live & (t->p <= K(1));
    mask by_fraction = live & (t->p > K(1));
    FN(tail_mass) mass = {K(0), K(0)};
    if (any(by_fraction)) {
        mass.hazard = FN(hazard)(t, tolerance, by_fraction);
        mass.log = log_density - FN(shared_log)(mass.hazard);
    }
    if (any(by_series)) {
        real excess = FN(tail_series)(t, tolerance, by_series);
        real log_mass = log_head - FN(lgamma_1p_plus)(t->p, -FN(log1p_of_quotient)(excess, K(1)));
        real hazard = mul(t->p, FN(exponential)(log_decay)) / (K(1) + excess);
        mass.log = select(by_series, log_mass, mass.log);
        mass.hazard = select(by_series, hazard, mass.hazard);
    }
    return mass;
}
#endif
