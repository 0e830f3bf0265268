/* For NVRTC: the header among those that CuPy and Numba bring, which define the same types and
 * limits. It must leave no short name behind. It is compiled, not run. */
#include <cuda/std/cmath>
#include <cuda_fp16.h>

#include <specgrad/scalar.h>

#include <cuda/std/cstdint>
#include <cuda_bf16.h>

#define K 64

extern "C" __global__ void activate(__half *x, int real)
{
    int i = min(real, K);
    x[i] = __float2half(sg_softplus_f32(__half2float(x[i]), 1, INFINITY));
}

extern "C" __device__ int draw(double *x, double a, cuda::std::uint64_t seed)
{
    *x = sg_gamma_sample_f64(a, seed, 0, NULL);
    return 0;
}
