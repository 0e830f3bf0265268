/* Any pass of any activation, chosen at run time. The functions are out of line, so a kernel
 * holds one copy of the formulas however often it calls them. A forward pass ignores dy. */
#ifndef SG_IMPL_LIB_CUDA_KERNELS_ACTIVATE_H
#define SG_IMPL_LIB_CUDA_KERNELS_ACTIVATE_H

#include "lib/cuda/kernels/maps.h"

#define ACTIVATION_CASE(name, precision)                                                           \
    case OP_##name:                                                                                \
        return sg_impl_activate_by_##precision(sg_impl_apply_##name##_##precision, x, dy, settings);

OUT_OF_LINE_DEVICE_FN float activate_f32(elementwise_op op, float x, float dy,
                                         const kernel_settings *settings)
{
    switch (op) {
#define OPERATION(name, inputs, outputs, precision) ACTIVATION_CASE(name, precision)
        ACTIVATION_OPERATIONS
#undef OPERATION
    default:
        return NAN;
    }
}

OUT_OF_LINE_DEVICE_FN double activate_f64(elementwise_op op, double x, double dy,
                                          const kernel_settings *settings)
{
    switch (op) {
#define OPERATION(name, inputs, outputs, precision) ACTIVATION_CASE(name, f64)
        ACTIVATION_OPERATIONS
#undef OPERATION
    default:
        return (double)NAN;
    }
}

#endif
