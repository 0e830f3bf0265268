/* A kernel for each precision of PReLU, on any layout. */
#include "lib/cuda/kernels/maps.h"

/* What reads and writes f32 for a formula of each precision. */
#define MAP_F32_FOR_f32 sg_impl_map_element_f32
#define MAP_F32_FOR_wide sg_impl_map_element_wide
#define MAP_F32_FOR_f64 sg_impl_map_element_wide

#define PLAIN_KERNELS(name, inputs, outputs, precision)                                            \
    KERNEL(sg_impl_general_##name##_f32, general_arguments)                                        \
    {                                                                                              \
        MAP_F32_FOR_##precision(sg_impl_apply_##name##_##precision, inputs, outputs, args);        \
    }                                                                                              \
    KERNEL(sg_impl_general_##name##_f64, general_arguments)                                        \
    {                                                                                              \
        sg_impl_map_element_f64(sg_impl_apply_##name##_f64, inputs, outputs, args);                \
    }

#define OPERATION PLAIN_KERNELS
DRAW_STEP_OPERATIONS(OPERATION)
PRELU_OPERATIONS(OPERATION)
#undef OPERATION

#define PLAIN_CASE(name, ...)                                                                      \
    case OP_##name:                                                                                \
        return by_precision(in_f64, (kernel)&sg_impl_general_##name##_f64,                         \
                            (kernel)&sg_impl_general_##name##_f32);

static kernel by_precision(bool in_f64, kernel for_f64, kernel for_f32)
{
    return in_f64 ? for_f64 : for_f32;
}

kernel sg_impl_cuda_plain_kernel(elementwise_op op, bool in_f64)
{
    switch (op) {
#define OPERATION PLAIN_CASE
        DRAW_STEP_OPERATIONS(OPERATION)
        PRELU_OPERATIONS(OPERATION)
#undef OPERATION
    default:
        return NULL;
    }
}
