/* A kernel for each precision of the catalogue's elementwise calls. */
#include "lib/cuda/kernels/call_maps.h"

/* What gives f32 results, for a call of each precision. */
#define FOR_FLOATS_wide(name) sg_impl_apply_##name##_wide
#define FOR_FLOATS_f64(name) sg_impl_apply_##name##_f64
#define FOR_FLOATS_checked(name) sg_impl_apply_##name##_checked_f64

#define PLAIN_KERNELS(name, inputs, outputs, precision)                                            \
    KERNEL(sg_impl_calls_##name##_f32, call_arguments)                                             \
    {                                                                                              \
        sg_impl_map_element_wide(FOR_FLOATS_##precision(name), inputs, outputs, args);             \
    }                                                                                              \
    KERNEL(sg_impl_calls_##name##_f64, call_arguments)                                             \
    {                                                                                              \
        sg_impl_map_element_f64(sg_impl_apply_##name##_f64, inputs, outputs, args);                \
    }

#define OPERATION PLAIN_KERNELS
CALL_OPERATIONS
#undef OPERATION

#define PLAIN_CASE(name, ...)                                                                      \
    case OP_##name:                                                                                \
        return by_precision(in_f64, (kernel)&sg_impl_calls_##name##_f64,                           \
                            (kernel)&sg_impl_calls_##name##_f32);

static kernel by_precision(bool in_f64, kernel for_f64, kernel for_f32)
{
    return in_f64 ? for_f64 : for_f32;
}

kernel sg_impl_cuda_call_kernel(elementwise_op op, bool in_f64)
{
    switch (op) {
#define OPERATION PLAIN_CASE
        CALL_OPERATIONS
#undef OPERATION
    default:
        return NULL;
    }
}
