/* Part of a body for instantiate.h: a tile's columns, in the precision at hand. They hold the
 * format of the results, even where the formula computes in something wider. */

#include <specgrad/impl/lanes/one_lane.h>

typedef BY_RESULT(float, double) FN(stored);

DEVICE_FN void FN(read_staged)(const FN(stored) *columns, int capacity, int inputs, int i, real *in)
{
    SG_IMPL_UNROLL
    for (int which = 0; which < inputs; which++)
        in[which] = (real)columns[which * capacity + i];
}

DEVICE_FN void FN(store)(const call_arguments *args, int which, int64_t index, real value)
{
    BY_RESULT(store_f32, store_f64)(args, which, index, (FN(stored))value);
}
