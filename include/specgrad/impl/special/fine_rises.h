/* lgamma, digamma and trigamma to about 90 bits, as rises from z to z + d. Every term is formed
 * with the factor d, so a rise keeps its relative accuracy however small d is. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_SPECIAL_FINE_RISES_H)
#define SG_IMPL_SPECIAL_FINE_RISES_H
#include "../math/fine.h"

/* From here on, the first term that the asymptotic series leave out is below 2^-90 of them. */
#define SG_IMPL_FINE_STIRLING_FROM 20

typedef struct {
    FN(pair) start, end;
    FN(pair) length; /* end - start, which may be negative */
} FN(span);

typedef struct {
    FN(fine) lgamma;
    FN(pair) digamma, trigamma;
    FN(pair) digamma_at_end, trigamma_at_end; /* the functions themselves */
} FN(rises);

/* Moves both ends up to the asymptotic range, by DLMF 5.5.1, 5.5.2 and 5.15.5, and gives what that
 * takes from the results. */
SG_IMPL_FN FN(rises) FN(rises_by_recurrence)(FN(span) *z)
{
    FN(pair) zero = {K(0), K(0)};
    FN(rises) r = {FN(fine_pow2)(K(0)), zero, zero, zero, zero};

    /* lgamma needs the product of the quotients end / start, and that less 1 if it is near 1. If
     * they are far from 1, each gives up a power of two. */
    FN(pair) product = {K(1), K(0)}, excess = zero;
    real exponent = K(0);
    real bits = FN(split)((z->end.high + K(SG_IMPL_FINE_STIRLING_FROM)) /
                          (z->start.high + K(SG_IMPL_FINE_STIRLING_FROM)))
                    .exponent;
    bits = select(abs(bits) < K(4), K(0), bits);
    real shrink = FN(pow2)(-bits, 0);
    for (int step = 0; step < SG_IMPL_FINE_STIRLING_FROM; step++) {
        mask low = min(z->start.high, z->end.high) < K(SG_IMPL_FINE_STIRLING_FROM);
        if (!any(low))
            break;
        FN(pair) unit = {select(low, K(1), K(0)), K(0)};
        FN(pair) over_start = FN(pair_quotient)(unit, z->start);
        FN(pair) over_end = FN(pair_quotient)(unit, z->end);
        FN(pair) growth = FN(pair_product)(z->length, over_start);
        FN(pair) fall = FN(pair_product)(growth, over_end);
        FN(pair) ratio = FN(pair_product)(FN(pair_times_power)(z->end, shrink), over_start);

        excess = FN(pair_fma)(product, FN(pair_times_power)(growth, shrink), excess);
        product = FN(pair_select)(low, FN(pair_product)(product, ratio), product);
        exponent = fma(unit.high, bits, exponent);
        r.digamma = FN(pair_add)(r.digamma, fall);
        r.trigamma =
            FN(pair_fma)(FN(pair_negated)(fall), FN(pair_sum)(over_start, over_end), r.trigamma);
        r.digamma_at_end = FN(pair_add)(r.digamma_at_end, FN(pair_negated)(over_end));
        r.trigamma_at_end = FN(pair_fma)(over_end, over_end, r.trigamma_at_end);
        z->start = FN(pair_plus)(z->start, unit.high);
        z->end = FN(pair_plus)(z->end, unit.high);
    }
    r.lgamma = FN(fine_neg)(
        FN(fine_log_of)(FN(fine_normalised)(product, exponent), FN(fine_of_pair)(excess)));
    return r;
}

/* A power of 1 / z at both ends, and its rise. */
typedef struct {
    FN(pair) start, end, rise;
} FN(power_rise);

SG_IMPL_FN FN(power_rise) FN(next_power)(FN(power_rise) power, FN(power_rise) first)
{
    FN(power_rise) next = {
        FN(pair_product)(power.start, first.start), FN(pair_product)(power.end, first.end),
        FN(pair_fma)(power.rise, first.end, FN(pair_product)(power.start, first.rise))};
    return next;
}

/* Adds a term c / z^k of digamma's series, and the slope of that to trigamma's. `power` moves from
 * 1 / z^k to the next. */
SG_IMPL_SHARED_FN void FN(add_digamma_term)(FN(rises) *r, FN(pair) c, int k, FN(power_rise) *power,
                                            const FN(power_rise) *first)
{
    r->digamma = FN(pair_fma)(c, power->rise, r->digamma);
    r->digamma_at_end = FN(pair_fma)(c, power->end, r->digamma_at_end);
    *power = FN(next_power)(*power, *first);
    c = FN(pair_product)(c, FN(pair_of)(K(-k), K(0)));
    r->trigamma = FN(pair_fma)(c, power->rise, r->trigamma);
    r->trigamma_at_end = FN(pair_fma)(c, power->end, r->trigamma_at_end);
}

/* Stirling's series and its derivatives: DLMF 5.11.1, 5.11.2 and 5.15.8. */
SG_IMPL_SHARED_FN FN(rises) FN(rises_over)(FN(span) z)
{
    /* B_2, B_4 and so on, as fractions. */
    static const number bernoulli[][2] = {
        {1, 6}, {-1, 30},     {1, 42},      {-1, 30},       {5, 66},       {-691, 2730},
        {7, 6}, {-3617, 510}, {43867, 798}, {-174611, 330}, {854513, 138}, {-236364091, 2730}};
    FN(rises) r = FN(rises_by_recurrence)(&z);

    FN(pair) one = {K(1), K(0)};
    FN(power_rise) first = {FN(pair_quotient)(one, z.start), FN(pair_quotient)(one, z.end), one};
    FN(pair) growth = FN(pair_product)(z.length, first.start);
    first.rise = FN(pair_negated)(FN(pair_product)(growth, first.end));
    FN(fine) end = FN(fine_of_pair)(z.end);
    FN(pair) log_end = FN(fine_as_pair)(FN(fine_log)(end));
    FN(pair) log_ratio = FN(fine_as_pair)(
        FN(fine_log_of)(FN(fine_div)(end, FN(fine_of_pair)(z.start)), FN(fine_of_pair)(growth)));

    FN(pair) lgamma = FN(pair_fma)(FN(pair_plus)(z.start, K(-0.5)), log_ratio,
                                   FN(pair_product)(z.length, FN(pair_plus)(log_end, K(-1))));
    r.digamma = FN(pair_add)(r.digamma, log_ratio);
    r.digamma_at_end = FN(pair_add)(r.digamma_at_end, log_end);
    r.trigamma = FN(pair_add)(r.trigamma, first.rise);
    r.trigamma_at_end = FN(pair_add)(r.trigamma_at_end, first.end);

    FN(power_rise) power = first;
    FN(add_digamma_term)(&r, FN(pair_of)(K(-0.5), K(0)), 1, &power, &first);
    power = first;
    for (int i = 0; i < SG_IMPL_COUNT(bernoulli); i++) {
        int k = 2 * i + 2;
        FN(pair) c = FN(pair_ratio)(bernoulli[i][0], (int)bernoulli[i][1] * k);
        lgamma = FN(pair_fma)(FN(pair_product)(c, FN(pair_ratio)(1, k - 1)), power.rise, lgamma);
        power = FN(next_power)(power, first);
        FN(add_digamma_term)(&r, FN(pair_negated)(c), k, &power, &first);
    }
    r.lgamma = FN(fine_add)(r.lgamma, FN(fine_of_pair)(lgamma));
    return r;
}
#endif
