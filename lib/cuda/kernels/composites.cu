/* The composites on any layout and with any dtypes. A thread takes one element. */
#include "lib/cuda/kernels/embed.h"

#define COMPOSITE_KERNEL(name, inputs, outputs, precision)                                         \
    KERNEL(sg_impl_composite_##name##_##precision, composite_arguments)                            \
    {                                                                                              \
        sg_impl_map_composite_##precision(sg_impl_apply_##name##_before_##precision,               \
                                          embed_##precision,                                       \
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
