/* A kernel for each gradient and precision. Arithmetic bounds their speed, so they need no dense
 * form; and apart, each takes only the registers that its own formula needs. */
#include "lib/cuda/kernels/maps.h"

#define GRADIENT_KERNELS(name, inputs, outputs, precision)                                         \
    KERNEL(sg_impl_general_##name##_f32, general_arguments)                                        \
    {                                                                                              \
        sg_impl_map_element_##precision(sg_impl_apply_##name##_##precision, inputs, outputs,       \
                                        args);                                                     \
    }                                                                                              \
    KERNEL(sg_impl_general_##name##_f64, general_arguments)                                        \
    {                                                                                              \
        sg_impl_map_element_f64(sg_impl_apply_##name##_f64, inputs, outputs, args);                \
    }
GRADIENT_OPERATIONS(GRADIENT_KERNELS)

#define GRADIENT_CASE(name, ...)                                                                   \
    case OP_##name:                                                                                \
        return in_f64 ? (kernel)&sg_impl_general_##name##_f64                                      \
                      : (kernel)&sg_impl_general_##name##_f32;

kernel sg_impl_cuda_gradient_kernel(operation op, bool in_f64)
{
    switch (op) {
        GRADIENT_OPERATIONS(GRADIENT_CASE)
    default:
        return NULL;
    }
}
