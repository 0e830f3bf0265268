/* A kernel for each pass of each activation, on dense arrays of one format. The includer defines
 * DENSE(name) for a name in that format, DENSE_SIZE for an element's bytes, and DENSE_IN(name,
 * precision) for a formula's name in what it computes in. Each format is compiled apart. */
#include "lib/cuda/kernels/maps.h"

#define DENSE_KERNEL(name) KERNEL(name, dense_arguments)
#define OPERATION(name, inputs, outputs, precision)                                                \
    DENSE_KERNEL(DENSE(sg_impl_dense_##name))                                                      \
    {                                                                                              \
        DENSE_IN(sg_impl_map_packet, precision)                                                    \
        (DENSE_IN(sg_impl_apply_##name, precision), inputs, DENSE_SIZE, args);                     \
    }
ACTIVATION_OPERATIONS
#undef OPERATION

kernel DENSE(sg_impl_cuda_dense_kernel)(elementwise_op op)
{
    switch (op) {
#define OPERATION(name, ...)                                                                       \
    case OP_##name:                                                                                \
        return (kernel)&DENSE(sg_impl_dense_##name);
        ACTIVATION_OPERATIONS
#undef OPERATION
    default:
        return NULL;
    }
}

#undef DENSE
#undef DENSE_SIZE
#undef DENSE_IN
