/* The dense kernels with their dtype and the default parameters as constants. The branches that
 * such a call never takes fold away, and what is left can be counted. They are never run. */
#include "lib/cuda/kernels/maps.h"

#define SET_DEFAULT(settings, index, name, fallback, rule)                                         \
    (settings).f32.param[index] = (float)(fallback);                                               \
    (settings).f64.param[index] = (float)(fallback);

#define PROBE(op, precision, inputs, format, DTYPE, size, ...)                                     \
    KERNEL(op##_##format, dense_arguments)                                                         \
    {                                                                                              \
        dense_arguments fixed = *args;                                                             \
        fixed.dtype = DTYPE;                                                                       \
        fixed.settings = kernel_settings{};                                                        \
        SG_IMPL_EACH_PARAM(SET_DEFAULT, fixed.settings, __VA_ARGS__)                               \
        sg_impl_map_packet_##precision(sg_impl_apply_##op##_##precision, inputs, size, &fixed);    \
    }

#define PROBES_OF_PASS(op, precision, inputs, ...)                                                 \
    PROBE(op, precision, inputs, f32, SG_F32, 4, __VA_ARGS__)                                      \
    PROBE(op, precision, inputs, f16, SG_F16, 2, __VA_ARGS__)                                      \
    PROBE(op, precision, inputs, bf16, SG_BF16, 2, __VA_ARGS__)

#define PROBES(KIND, name, precision, source, traits, ...)                                         \
    PROBES_OF_PASS(name##_forward, precision, 1, __VA_ARGS__)                                      \
    PROBES_OF_PASS(name##_backward, precision, 2, __VA_ARGS__)                                     \
    PROBES_OF_PASS(name##_backward2, precision, 2, __VA_ARGS__)                                    \
    SG_IMPL_IF_##source(PROBES_OF_PASS(name##_backward_from_output, precision, 2, __VA_ARGS__))

SG_IMPL_ACTIVATIONS(PROBES)
