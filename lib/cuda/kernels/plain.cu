/* PReLU and the steps around a draw: on runs, and in each precision on any layout. */
#include "lib/cuda/kernels/maps.h"

#define PLAIN_KERNELS(name, inputs, outputs, precision)                                            \
    KERNEL(sg_impl_runs_##name, run_arguments)                                                     \
    {                                                                                              \
        if (args->runs.dtype == SG_F64)                                                            \
            sg_impl_map_run_f64(SG_F64, sg_impl_apply_##name##_f64, inputs, outputs, args);        \
        else                                                                                       \
            WITH_NARROW_DTYPE(args->runs.dtype, sg_impl_map_run_f32, sg_impl_apply_##name##_f32,   \
                              inputs, outputs, args);                                              \
    }                                                                                              \
    KERNEL(sg_impl_general_##name##_f32, general_arguments)                                        \
    {                                                                                              \
        sg_impl_map_element_f32(sg_impl_apply_##name##_f32, inputs, outputs, args);                \
    }                                                                                              \
    KERNEL(sg_impl_general_##name##_f64, general_arguments)                                        \
    {                                                                                              \
        sg_impl_map_element_f64(sg_impl_apply_##name##_f64, inputs, outputs, args);                \
    }
DRAW_STEP_OPERATIONS(PLAIN_KERNELS)
PRELU_OPERATIONS(PLAIN_KERNELS)

#define PLAIN_CASE(name, ...)                                                                      \
    case OP_##name:                                                                                \
        found.on_runs = (kernel)&sg_impl_runs_##name;                                              \
        found.in_f32 = (kernel)&sg_impl_general_##name##_f32;                                      \
        found.in_f64 = (kernel)&sg_impl_general_##name##_f64;                                      \
        break;

plain_kernels sg_impl_cuda_plain_kernels(elementwise_op op)
{
    plain_kernels found = {NULL, NULL, NULL};
    switch (op) {
        DRAW_STEP_OPERATIONS(PLAIN_CASE)
        PRELU_OPERATIONS(PLAIN_CASE)
    default:
        break;
    }
    return found;
}
