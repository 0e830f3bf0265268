/* Second derivatives, as the Hessian calls of calls.h return them. They exist in f64 alone. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_MATH_HESSIAN_H)
#define SG_IMPL_MATH_HESSIAN_H
#include "../calls.h"
#include "../request.h"

/* Its size is the most pairs of inputs that any of them has. */
#define SG_IMPL_BYTE_PER_PAIR(name, topic, options, precision, methods, inputs, outputs)           \
    char of_##name[SG_IMPL_LENGTH(outputs)];
typedef union {
    SG_IMPL_HESSIAN_CALLS(SG_IMPL_BYTE_PER_PAIR)
} FN(most_pairs);

typedef struct {
    real second[sizeof(FN(most_pairs))]; /* in the order of specgrad.h; meaningless unless wanted */
} FN(hessian);

SG_IMPL_FN FN(hessian) FN(hessian_zero)(void)
{
    FN(hessian) zero = {{K(0)}};
    return zero;
}

SG_IMPL_FN FN(hessian) FN(hessian_if)(mask valid, FN(hessian) h)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < SG_IMPL_COUNT(h.second); i++)
        h.second[i] = select(valid, h.second[i], K(NAN));
    return h;
}

/* Along rows, the second derivatives in one pair of inputs: both taken in one component, and in two
 * different ones. */
typedef struct {
    real within, between;
} FN(block);

SG_IMPL_FN FN(block) FN(block_of)(real within, real between)
{
    FN(block) made = {within, between};
    return made;
}

SG_IMPL_FN FN(block) FN(block_negated)(FN(block) b)
{
    return FN(block_of)(K(0) - b.within, K(0) - b.between);
}
#endif
