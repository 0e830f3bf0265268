/* A kernel for each pass of each activation, on dense f32. */
#include "lib/cuda/kernels/maps.h"

#define OPERATION(name, inputs, outputs, precision)                                                \
    KERNEL(sg_impl_dense_##name##_f32, dense_arguments)                                            \
    {                                                                                              \
        sg_impl_map_packet_##precision(sg_impl_apply_##name##_##precision, inputs, sizeof(float),  \
                                       args);                                                      \
    }
ACTIVATION_OPERATIONS
#undef OPERATION

kernel sg_impl_cuda_dense_f32_kernel(elementwise_op op)
{
    switch (op) {
#define OPERATION(name, ...)                                                                       \
    case OP_##name:                                                                                \
        return (kernel)&sg_impl_dense_##name##_f32;
        ACTIVATION_OPERATIONS
#undef OPERATION
    default:
        return NULL;
    }
}
