/* A kernel for each pass of each activation, on dense f16 or bf16. */
#include "lib/cuda/kernels/maps.h"

#define OPERATION(name, inputs, outputs, precision)                                                \
    KERNEL(sg_impl_dense_##name##_16_bit, dense_arguments)                                         \
    {                                                                                              \
        sg_impl_map_packet_##precision(sg_impl_apply_##name##_##precision, inputs,                 \
                                       sizeof(uint16_t), args);                                    \
    }
ACTIVATION_OPERATIONS
#undef OPERATION

kernel sg_impl_cuda_dense_16_bit_kernel(elementwise_op op)
{
    switch (op) {
#define OPERATION(name, ...)                                                                       \
    case OP_##name:                                                                                \
        return (kernel)&sg_impl_dense_##name##_16_bit;
        ACTIVATION_OPERATIONS
#undef OPERATION
    default:
        return NULL;
    }
}
