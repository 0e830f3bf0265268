/* The elementwise Hessians. */
#include "lib/cuda/kernels/calls.h"

#define SG_IMPL_BODY "lib/cuda/kernels/hessian_body.h"
#include <specgrad/impl/lanes/instantiate.h>

#define HESSIAN_KERNEL(pass, formulas, name, inputs, outputs)                                      \
    TILE_KERNEL(sg_impl_calls_##name##_##pass)                                                     \
    {                                                                                              \
        STAGE(pass, inputs);                                                                       \
        sg_impl_map_tile_##pass(sg_impl_apply_##name##_##formulas, NULL, NULL, inputs, inputs,     \
                                outputs, columns, args);                                           \
    }
#define HESSIAN_KERNELS(name, topic, options, precision, methods, inputs, outputs)                 \
    KERNELS_OF_##precision(HESSIAN_KERNEL, name, SG_IMPL_LENGTH(inputs), SG_IMPL_LENGTH(outputs))

SG_IMPL_HESSIAN_CALLS(HESSIAN_KERNELS)

#define HESSIAN_CASE(name, topic, options, precision, methods, inputs, outputs)                    \
    CASE(name, name, precision, SG_IMPL_LENGTH(inputs), 0, 0, false)

call_kernel sg_impl_cuda_hessian_kernel(elementwise_op op, arithmetic in)
{
    switch (op) {
        SG_IMPL_HESSIAN_CALLS(HESSIAN_CASE)
    default:
        return described(NULL, in, 1, 0, 0, false);
    }
}
