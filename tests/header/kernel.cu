/* Calls every function of the scalar header from device code. It is compiled, not run. */
#include "tests/support/each_header_function.h"

#include <specgrad/specgrad.h>

#define HEADER_FUNCTION(form, kind, function, ...)                                                 \
    __global__ void call_##function##_f32(float *arguments)                                        \
    {                                                                                              \
        arguments[0] = function##_f32(arguments[0] __VA_ARGS__);                                   \
    }                                                                                              \
    __global__ void call_##function##_f64(double *arguments)                                       \
    {                                                                                              \
        arguments[0] = function##_f64(arguments[0] __VA_ARGS__);                                   \
    }
EACH_HEADER_FUNCTION

#define GRADED_IN(type, suffix, count, function, ...)                                              \
    __global__ void call_##function##suffix(type *in, sg_tail tail, sg_variate variate)            \
    {                                                                                              \
        (void)tail;                                                                                \
        (void)variate;                                                                             \
        in[0] = function##suffix(SG_IMPL_SPREAD_##count(in) __VA_ARGS__);                          \
        in[1] = function##_with_grad##suffix(SG_IMPL_SPREAD_##count(in) __VA_ARGS__, in + 2);      \
    }
#define GRADED_FUNCTION(form, ...)                                                                 \
    GRADED_IN(float, _f32, __VA_ARGS__) GRADED_IN(double, _f64, __VA_ARGS__)
EACH_GRADED_FUNCTION

__global__ void convert(sg_f16 *f16, sg_bf16 *bf16, double f64)
{
    f16[0] = sg_f16_from_f32(sg_bf16_to_f32(bf16[1]));
    bf16[0] = sg_bf16_from_f32(sg_f16_to_f32(f16[1]));
    f16[1] = sg_f16_from_f64(f64);
    bf16[1] = sg_bf16_from_f64(f64);
}

__global__ void draw(float *f32, double *f64, uint64_t seed)
{
    f32[0] = sg_gamma_sample_f32(f32[0], seed, 0, &f32[1]);
    f64[0] = sg_gamma_sample_f64(f64[0], seed, 1, &f64[1]);
    f32[2] = sg_beta_sample_f32(f32[2], f32[3], seed, 2, NULL);
    f64[2] = sg_beta_sample_f64(f64[2], f64[3], seed, 3, NULL);
}
