/* A value with its partial derivatives, as the graded calls of calls.h return it. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_MATH_GRADED_H)
#define SG_IMPL_MATH_GRADED_H
#include "../calls.h"
#include "../request.h"

/* Its size is the most inputs that any of them has. */
#define SG_IMPL_BYTE_PER_INPUT(name, topic, options, precision, methods, inputs, outputs)          \
    char of_##name[SG_IMPL_LENGTH(inputs)];
typedef union {
    SG_IMPL_GRADED_CALLS(SG_IMPL_BYTE_PER_INPUT)
} FN(most_inputs);

typedef struct {
    real value;
    real slope[sizeof(FN(most_inputs))]; /* in each argument; meaningless unless wanted */
} FN(graded);

SG_IMPL_FN FN(graded) FN(graded_zero)(void)
{
    FN(graded) zero = {K(0), {K(0)}};
    return zero;
}

SG_IMPL_FN FN(graded) FN(graded_if)(mask valid, FN(graded) f)
{
    f.value = select(valid, f.value, K(NAN));
    SG_IMPL_UNROLL
    for (int i = 0; i < SG_IMPL_COUNT(f.slope); i++)
        f.slope[i] = select(valid, f.slope[i], K(NAN));
    return f;
}

SG_IMPL_FN FN(graded) FN(graded_select)(mask condition, FN(graded) chosen, FN(graded) otherwise)
{
    chosen.value = select(condition, chosen.value, otherwise.value);
    SG_IMPL_UNROLL
    for (int i = 0; i < SG_IMPL_COUNT(chosen.slope); i++)
        chosen.slope[i] = select(condition, chosen.slope[i], otherwise.slope[i]);
    return chosen;
}
#endif
