/* The kernels that choose their activation at run time, on any layout and with any dtypes: two for
 * the activations themselves, and two for each composite. */
#include "lib/cuda/kernels/activate.h"

KERNEL(sg_impl_general_activation_f32, general_arguments)
{
    sg_impl_map_batch_f32(activate_f32, args);
}

KERNEL(sg_impl_general_activation_f64, general_arguments)
{
    sg_impl_map_batch_f64(activate_f64, args);
}

kernel sg_impl_cuda_activation_kernel(bool in_f64)
{
    return in_f64 ? (kernel)&sg_impl_general_activation_f64
                  : (kernel)&sg_impl_general_activation_f32;
}

#define COMPOSITE_KERNEL(name, inputs, outputs, precision)                                         \
    KERNEL(sg_impl_composite_##name##_##precision, composite_arguments)                            \
    {                                                                                              \
        sg_impl_map_composite_##precision(sg_impl_apply_##name##_before_##precision,               \
                                          activate_##precision,                                    \
                                          sg_impl_apply_##name##_after_##precision,                \
                                          goes_backward(COMPOSITE_##name), inputs, outputs, args); \
    }
#define COMPOSITE_KERNELS(name, inputs, carried, outputs)                                          \
    COMPOSITE_KERNEL(name, inputs, outputs, f32) COMPOSITE_KERNEL(name, inputs, outputs, f64)
COMPOSITES(COMPOSITE_KERNELS)

#define COMPOSITE_CASE(name, ...)                                                                  \
    case COMPOSITE_##name:                                                                         \
        return in_f64 ? (kernel)&sg_impl_composite_##name##_f64                                    \
                      : (kernel)&sg_impl_composite_##name##_f32;

kernel sg_impl_cuda_composite_kernel(composite kind, bool in_f64)
{
    switch (kind) {
        COMPOSITES(COMPOSITE_CASE)
    default:
        return NULL;
    }
}
