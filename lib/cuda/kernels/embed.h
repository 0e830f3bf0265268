/* The middle step of a composite; see slots.h. One switch holds every activation, so the kernels
 * number the composites and no more. A case that goes backward computes the value and the slope
 * together, and they share their exponential. */
#ifndef SG_IMPL_LIB_CUDA_KERNELS_EMBED_H
#define SG_IMPL_LIB_CUDA_KERNELS_EMBED_H

#include "lib/cuda/kernels/maps.h"

/* Replaces `count` arguments x with their values and, going backward, the upstream gradients dy
 * with the pulled ones. `op` is the activation's forward pass. */
#define DEFINE_EMBED(format, type, CASE)                                                           \
    DEVICE_FN void embed_##format(elementwise_op op, bool backward, int count, type x[],           \
                                  type dy[], const kernel_settings *settings)                      \
    {                                                                                              \
        switch (op) {                                                                              \
            SG_IMPL_ACTIVATIONS(CASE)                                                              \
        default:                                                                                   \
            break;                                                                                 \
        }                                                                                          \
    }
#define EMBED_CASE(forward_pass, backward_pass, precision)                                         \
    case OP_##forward_pass:                                                                        \
        sg_impl_embed_by_##precision(sg_impl_apply_##forward_pass##_##precision,                   \
                                     sg_impl_apply_##backward_pass##_##precision, backward, count, \
                                     x, dy, settings);                                             \
        break;
#define EMBED_IN_F32(KIND, name, precision, ...)                                                   \
    EMBED_CASE(name##_forward, name##_backward, precision)
#define EMBED_IN_F64(KIND, name, ...) EMBED_CASE(name##_forward, name##_backward, f64)

DEFINE_EMBED(f32, float, EMBED_IN_F32)
DEFINE_EMBED(f64, double, EMBED_IN_F64)

#endif
