/* Calls every function of the scalar header from device code. It is compiled, not run. */
#include "tests/support/header_wrappers.h"

#ifndef __CUDACC_RTC__
#include <specgrad/specgrad.h>
#endif

#define WRAPPER __global__
WRAP_FUNCTIONS
SG_IMPL_DRAW_CALLS(WRAP_DRAW)

__global__ void convert(sg_f16 *f16, sg_bf16 *bf16, double f64)
{
    f16[0] = sg_f16_from_f32(sg_bf16_to_f32(bf16[1]));
    bf16[0] = sg_bf16_from_f32(sg_f16_to_f32(f16[1]));
    f16[1] = sg_f16_from_f64(f64);
    bf16[1] = sg_bf16_from_f64(f64);
}
