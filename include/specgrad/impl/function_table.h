/* The functions that give a value and its partial derivatives. They always compute in f64. */
#ifndef SG_IMPL_FUNCTION_TABLE_H
#define SG_IMPL_FUNCTION_TABLE_H

#include "../options.h"
#include "base.h"

/* Rows are X(name, arguments, outputs, options). The options are NONE, VARIATE, or TAIL, which
 * comes with a variate. */
/* clang-format off */
#define SG_IMPL_FUNCTIONS(X) \
    X(lbeta, 2, 3, NONE) \
    X(digamma_difference, 2, 3, NONE) \
    X(gamma_cdf, 2, 3, TAIL) \
    X(beta_cdf, 3, 4, TAIL) \
    X(gamma_log_prob, 3, 4, VARIATE) \
    X(beta_log_prob, 3, 4, VARIATE) \
    X(gamma_entropy, 2, 3, NONE) \
    X(beta_entropy, 2, 3, NONE) \
    X(gamma_kl, 4, 5, NONE) \
    X(beta_kl, 4, 5, NONE)
/* clang-format on */

/* The first `count` members of an array, as arguments. */
#define SG_IMPL_SPREAD_2(array) (array)[0], (array)[1]
#define SG_IMPL_SPREAD_3(array) SG_IMPL_SPREAD_2(array), (array)[2]
#define SG_IMPL_SPREAD_4(array) SG_IMPL_SPREAD_3(array), (array)[3]

/* What is asked of such a function. An output's bits do not depend on which others are wanted. */
typedef struct {
    unsigned wanted; /* bit 0 for the value, and bit i for the derivative in the ith argument */
    sg_tail tail;
    sg_variate variate;
    bool coarse; /* the results will be rounded to f32 */
} sg_impl_request;

SG_IMPL_FN bool sg_impl_is_tail(sg_tail tail)
{
    return tail >= SG_CDF && tail <= SG_LOG_SF;
}

SG_IMPL_FN bool sg_impl_is_variate(sg_variate variate)
{
    return variate >= SG_X && variate <= SG_LOG_X;
}

#define SG_IMPL_WANTS_VALUE(request) (((request).wanted & 1U) != 0)
#define SG_IMPL_WANTS_SLOPE(request, index) (((request).wanted & (2U << (index))) != 0)
#define SG_IMPL_WANTS_SLOPES(request) ((request).wanted > 1U)

#endif
