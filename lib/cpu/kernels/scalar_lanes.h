/* The header's vocabulary, with what kernels need besides. */

#include <specgrad/impl/lanes/one_lane.h>

#define LANES 1

SG_IMPL_FN unsigned FN(lane_bits)(mask condition)
{
    return (unsigned)condition;
}

SG_IMPL_FN unsigned FN(lane_signs)(word bits)
{
    return (unsigned)(bits >> (SG_IMPL_FORMAT_BITS - 1));
}

typedef float FN(floats);

SG_IMPL_FN real FN(lane_from_floats)(float x)
{
    return (real)x;
}

SG_IMPL_FN float FN(lane_to_floats)(real x)
{
    return (float)x;
}

typedef double FN(doubles);
#define FROM_DOUBLES(x) ((real)(x))
#define TO_DOUBLES(x) ((double)(x))
