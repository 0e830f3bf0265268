/* A kernel for each pass of each activation, on dense f64. */
#include "lib/cuda/kernels/maps.h"

#define OPERATION(name, inputs, outputs, precision)                                                \
    KERNEL(sg_impl_dense_##name##_f64, dense_arguments)                                            \
    {                                                                                              \
        sg_impl_map_packet_f64(sg_impl_apply_##name##_f64, inputs, sizeof(double), args);          \
    }
ACTIVATION_OPERATIONS
#undef OPERATION

kernel sg_impl_cuda_dense_f64_kernel(elementwise_op op)
{
    switch (op) {
#define OPERATION(name, ...)                                                                       \
    case OP_##name:                                                                                \
        return (kernel)&sg_impl_dense_##name##_f64;
        ACTIVATION_OPERATIONS
#undef OPERATION
    default:
        return NULL;
    }
}
