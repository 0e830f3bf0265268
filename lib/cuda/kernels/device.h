/* All that the kernels take from CUDA. The rest of their source is also C, so that a simulator
 * can run it on the host by defining these names its own way. */
#ifndef SG_IMPL_LIB_CUDA_KERNELS_DEVICE_H
#define SG_IMPL_LIB_CUDA_KERNELS_DEVICE_H

#include "lib/cuda/kernels.h"

typedef struct {
    uint32_t words[PACKET_BYTES / sizeof(uint32_t)];
} packet;

#ifndef __CUDACC__
#include <simulated_device.h>
#else

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline_primitives.h>

/* Kernels pass sizes and formulas to these as constants, which inlining folds. */
#define DEVICE_FN static __device__ __forceinline__ __attribute__((unused))
#define OUT_OF_LINE_DEVICE_FN static __device__ __noinline__ __attribute__((unused))
#define KEEP_ROLLED _Pragma("unroll 1")

/* Declares a variable that the threads of a block share. It starts with any value. */
#define BLOCK_SHARED __shared__

/* Heads a kernel's body, which sees `const type *args`. The kernel's handle is &name. It takes few
 * enough registers for a multiprocessor to hold that many blocks. */
#define RESIDENT_KERNEL(name, type, blocks)                                                        \
    DEVICE_FN void name##_body(const type *args);                                                  \
    extern "C" __global__ __launch_bounds__(BLOCK_THREADS, blocks) void name(                      \
        const __grid_constant__ type arguments)                                                    \
    {                                                                                              \
        name##_body(&arguments);                                                                   \
    }                                                                                              \
    DEVICE_FN void name##_body(const type *args)

DEVICE_FN int64_t block_number(void)
{
    return blockIdx.x;
}

DEVICE_FN int thread_in_block(void)
{
    return (int)threadIdx.x;
}

/* Replaces each lane's values with those of its `source` lane, modulo the warp. Every lane of the
 * warp must call it. */
DEVICE_FN void shuffle(double *values, int count, int source)
{
#pragma unroll
    for (int i = 0; i < count; i++)
        values[i] = __shfl_sync(0xffffffffU, values[i], source);
}

DEVICE_FN void shuffle_f32(float *values, int count, int source)
{
#pragma unroll
    for (int i = 0; i < count; i++)
        values[i] = __shfl_sync(0xffffffffU, values[i], source);
}

/* Every thread of the block must call these. The second tells whether any of them passed true. */

DEVICE_FN void block_barrier(void)
{
    __syncthreads();
}

DEVICE_FN bool block_barrier_any(bool holds)
{
    return __syncthreads_or(holds) != 0;
}

DEVICE_FN int count_ones(uint32_t bits)
{
    return __popc(bits);
}

/* These add 1 to a counter in shared memory, and give what it held. In the second, the lanes of a
 * warp that choose the same counter share one atomic addition. */

DEVICE_FN int count_one(int *counter)
{
    return atomicAdd(counter, 1);
}

DEVICE_FN int count_in_group(int *counters, int group)
{
    unsigned active = __activemask(), lane = threadIdx.x % WARP;
    unsigned peers = __match_any_sync(active, group);
    int earlier = __popc(peers & ((1U << lane) - 1));
    int start = earlier == 0 ? atomicAdd(&counters[group], __popc(peers)) : 0;
    return __shfl_sync(active, start, __ffs((int)peers) - 1) + earlier;
}

/* From global to shared memory, 4 or 8 bytes. They arrive by the thread's next finish_copies. */
DEVICE_FN void start_copy(void *to, const void *from, int size)
{
    __pipeline_memcpy_async(to, from, (size_t)size);
}

DEVICE_FN void finish_copies(void)
{
    __pipeline_commit();
    __pipeline_wait_prior(0);
}

DEVICE_FN packet load_packet(const char *aligned)
{
    uint4 vector = *(const uint4 *)aligned;
    return packet{{vector.x, vector.y, vector.z, vector.w}};
}

DEVICE_FN void store_packet(char *aligned, packet stored)
{
    const uint32_t *words = stored.words;
    *(uint4 *)aligned = make_uint4(words[0], words[1], words[2], words[3]);
}

/* The hardware's conversions round as half.h does. */

DEVICE_FN float widen_f16(uint16_t bits)
{
    return __half2float(__ushort_as_half(bits));
}

DEVICE_FN uint32_t narrow_f16_pair(float low, float high)
{
    __half2 pair = __floats2half2_rn(low, high);
    uint32_t bits;
    memcpy(&bits, &pair, sizeof bits);
    return bits;
}

DEVICE_FN uint32_t narrow_bf16_pair(float low, float high)
{
    __nv_bfloat162 pair = __floats2bfloat162_rn(low, high);
    uint32_t bits;
    memcpy(&bits, &pair, sizeof bits);
    return bits;
}

#endif

/* Without a number, ptxas spills a few registers to make room for one more block. */
#define KERNEL(name, type) RESIDENT_KERNEL(name, type, 3)

DEVICE_FN int64_t thread_number(void)
{
    return block_number() * BLOCK_THREADS + thread_in_block();
}

#endif
