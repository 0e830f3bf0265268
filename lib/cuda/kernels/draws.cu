/* Gamma and Beta draws. */
#include "lib/cuda/kernels/maps.h"

#define DRAW_KERNEL(family, inputs, format, precision, ...)                                        \
    KERNEL(sg_impl_##family##_draws_##format, draw_arguments)                                      \
    {                                                                                              \
        const draw_settings *settings = &args->settings;                                           \
        int64_t element = thread_number();                                                         \
        if (element >= args->tensors.size)                                                         \
            return;                                                                                \
        double in[inputs], out[DRAW_OUTPUTS];                                                      \
        sg_impl_read_inputs_##precision(&args->tensors, inputs, element, in);                      \
        sg_impl_##family##_sample_##precision(__VA_ARGS__, settings->seed,                         \
                                              draw_index(settings, element), settings->least,      \
                                              settings->greatest, &out[DRAW_X], &out[DRAW_LOG]);   \
        sg_impl_write_outputs_##precision(&args->tensors, inputs, DRAW_OUTPUTS, element, out);     \
    }
DRAW_KERNEL(gamma, 1, f32, wide, in[0])
DRAW_KERNEL(gamma, 1, f64, f64, in[0])
DRAW_KERNEL(beta, 2, f32, wide, in[0], in[1])
DRAW_KERNEL(beta, 2, f64, f64, in[0], in[1])

kernel sg_impl_cuda_draw_kernel(draw_family family, bool in_f64)
{
    if (family == DRAW_GAMMA)
        return in_f64 ? (kernel)&sg_impl_gamma_draws_f64 : (kernel)&sg_impl_gamma_draws_f32;
    return in_f64 ? (kernel)&sg_impl_beta_draws_f64 : (kernel)&sg_impl_beta_draws_f32;
}
