/* A kernel for each precision of the gradients and of PReLU, on any layout: arithmetic bounds the
 * gradients' speed, and PReLU broadcasts. Apart, each takes only the registers that it needs. */
#include "lib/cuda/kernels/maps.h"

#define PLAIN_KERNELS(name, inputs, outputs, precision)                                            \
    KERNEL(sg_impl_general_##name##_f32, general_arguments)                                        \
    {                                                                                              \
        sg_impl_map_element_##precision(sg_impl_apply_##name##_##precision, inputs, outputs,       \
                                        args);                                                     \
    }                                                                                              \
    KERNEL(sg_impl_general_##name##_f64, general_arguments)                                        \
    {                                                                                              \
        sg_impl_map_element_f64(sg_impl_apply_##name##_f64, inputs, outputs, args);                \
    }
PLAIN_OPERATIONS(PLAIN_KERNELS)

#define PLAIN_CASE(name, ...)                                                                      \
    case OP_##name:                                                                                \
        return in_f64 ? (kernel)&sg_impl_general_##name##_f64                                      \
                      : (kernel)&sg_impl_general_##name##_f32;

kernel sg_impl_cuda_plain_kernel(operation op, bool in_f64)
{
    switch (op) {
        PLAIN_OPERATIONS(PLAIN_CASE)
    default:
        return NULL;
    }
}
