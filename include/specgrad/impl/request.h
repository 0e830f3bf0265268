/* The options of a call that gives a value and its partial derivatives, or second derivatives. */
#ifndef SG_IMPL_REQUEST_H
#define SG_IMPL_REQUEST_H

#include "../options.h"
#include "base.h"

/* By a row's options: the parameters that follow another, and a request's tail and variate. */
#define SG_IMPL_DECLARE_NONE
#define SG_IMPL_DECLARE_VARIATE , sg_variate variate
#define SG_IMPL_DECLARE_TAIL , sg_tail tail, sg_variate variate
#define SG_IMPL_DECLARE_PLAIN_TAIL , sg_tail tail
#define SG_IMPL_PASS_NONE SG_CDF, SG_X
#define SG_IMPL_PASS_VARIATE SG_CDF, variate
#define SG_IMPL_PASS_TAIL tail, variate
#define SG_IMPL_PASS_PLAIN_TAIL tail, SG_X

/* An output's bits do not depend on which others are wanted. */
typedef struct {
    unsigned wanted; /* a bit for each output of the row */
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

#define SG_IMPL_WANTS_ANY(request, outputs) (((request).wanted & (outputs)) != 0)
#define SG_IMPL_WANTS_VALUE(request) SG_IMPL_WANTS_ANY(request, 1U)
#define SG_IMPL_WANTS_SLOPE(request, index) SG_IMPL_WANTS_ANY(request, 2U << (index))

/* Of a Hessian: the output of a pair of inputs, and along rows either of its two. */
#define SG_IMPL_WANTS_PAIR(request, pair) SG_IMPL_WANTS_ANY(request, 1U << (pair))
#define SG_IMPL_WANTS_BLOCK(request, pair) SG_IMPL_WANTS_ANY(request, 3U << 2 * (pair))

#endif
