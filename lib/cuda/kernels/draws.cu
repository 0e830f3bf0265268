/* The catalogue's elementwise draws. */
#include "lib/cuda/kernels/call_maps.h"

#define DRAW_KERNEL(name, format, precision, inputs, outputs)                                      \
    KERNEL(sg_impl_draws_##name##_##format, draw_arguments)                                        \
    {                                                                                              \
        const draw_settings *settings = &args->settings;                                           \
        int64_t element = thread_number();                                                         \
        if (element >= args->tensors.size)                                                         \
            return;                                                                                \
        double in[inputs], out[outputs];                                                           \
        sg_impl_read_inputs_##precision(&args->tensors, inputs, element, in);                      \
        sg_impl_##name##_##precision(in, settings->seed, draw_index(settings, element),            \
                                     settings->clamps, out);                                       \
        sg_impl_write_outputs_##precision(&args->tensors, inputs, outputs, element, out);          \
    }
#define DRAW_KERNELS(name, support, options, precision, method, inputs, outputs)                   \
    DRAW_KERNEL(name, f32, precision, SG_IMPL_LENGTH(inputs), SG_IMPL_LENGTH(outputs))             \
    DRAW_KERNEL(name, f64, f64, SG_IMPL_LENGTH(inputs), SG_IMPL_LENGTH(outputs))
SG_IMPL_DRAW_CALLS(DRAW_KERNELS)

#define DRAW_CASE(name, ...)                                                                       \
    case SG_IMPL_CALL_##name:                                                                      \
        return in_f64 ? (kernel)&sg_impl_draws_##name##_f64 : (kernel)&sg_impl_draws_##name##_f32;

kernel sg_impl_cuda_draw_kernel(sg_impl_call_id id, bool in_f64)
{
    switch (id) {
        SG_IMPL_DRAW_CALLS(DRAW_CASE)
    default:
        return NULL;
    }
}
