/* Gauss and Legendre's rules on [0, 1] (DLMF 3.5(v)). One of n points is exact for polynomials of
 * degree 2n - 1. */
#ifndef SG_IMPL_MATH_QUADRATURE_H
#define SG_IMPL_MATH_QUADRATURE_H
#include "../coefficients/quadrature.h"

typedef struct {
    real node, weight;
} FN(gauss_point);

/* The ith point of the rule with `count` of them, which is 12, 16, 20, 24 or 32. The nodes rise,
 * and 1 minus the ith is, more exactly, the ith from the end. f32 has only the rule of 20. */
SG_IMPL_FN FN(gauss_point) FN(gauss_point_of)(int count, int i)
{
#if SG_IMPL_FORMAT_BITS == 32
    static const number rule[] = {SG_IMPL_GAUSS_RULE_20_F32};
    (void)count;
#else
    static const number of_12[] = {SG_IMPL_GAUSS_RULE_12};
    static const number of_16[] = {SG_IMPL_GAUSS_RULE_16};
    static const number of_20[] = {SG_IMPL_GAUSS_RULE_20};
    static const number of_24[] = {SG_IMPL_GAUSS_RULE_24};
    static const number of_32[] = {SG_IMPL_GAUSS_RULE_32};
    const number *rule = count == 12   ? of_12
                         : count == 16 ? of_16
                         : count == 20 ? of_20
                         : count == 24 ? of_24
                                       : of_32;
#endif
    FN(gauss_point) point = {K(rule[i + i]), K(rule[i + i + 1])};
    return point;
}
#endif
