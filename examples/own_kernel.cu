/* The scalar header inside your own kernel: a bias and softplus in one pass over __half data.
 *
 *     nvcc $(pkg-config --cflags specgrad) own_kernel.cu
 *
 * Nothing is linked. Leave out --use_fast_math, which voids the error bounds unnoticed. */
#include <specgrad/scalar.h>

#include <cuda_fp16.h>

#include <stdio.h>
#include <stdlib.h>

static __host__ __device__ __half biased_softplus(__half x, float bias)
{
    const float beta = 1, threshold = 20;
    return __float2half(sg_softplus_f32(__half2float(x) + bias, beta, threshold));
}

static __global__ void activate(__half *values, int count, float bias)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] = biased_softplus(values[i], bias);
}

static void check(cudaError_t error)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
        exit(EXIT_FAILURE);
    }
}

int main()
{
    const int count = 4000, block = 256;
    const float bias = 0.25F;
    static __half inputs[count], results[count];
    for (int i = 0; i < count; i++)
        inputs[i] = __float2half((float)(i - count / 2) / 100);

    __half *values = NULL;
    check(cudaMalloc(&values, sizeof inputs));
    check(cudaMemcpy(values, inputs, sizeof inputs, cudaMemcpyHostToDevice));
    activate<<<(count + block - 1) / block, block>>>(values, count, bias);
    check(cudaGetLastError());
    check(cudaMemcpy(results, values, sizeof results, cudaMemcpyDeviceToHost));
    check(cudaFree(values));

    int same = 0;
    for (int i = 0; i < count; i++)
        same += __half_as_ushort(results[i]) == __half_as_ushort(biased_softplus(inputs[i], bias));
    printf("%d of the GPU's %d results have the CPU's bits\n", same, count);
    return same == count ? EXIT_SUCCESS : EXIT_FAILURE;
}
