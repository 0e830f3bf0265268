/* The host's versions of the names in lib/cuda/kernels/device.h, which includes this file. */
#ifndef SPECGRAD_TESTS_CUDA_SIMULATED_DEVICE_H
#define SPECGRAD_TESTS_CUDA_SIMULATED_DEVICE_H

#include "tests/cuda/simulator/grid.h"

#include <specgrad/impl/lanes/half.h>

/* Out of line, each formula is compiled once and not for every element of every packet. */
#define DEVICE_FN static __attribute__((noinline, unused))
#define OUT_OF_LINE_DEVICE_FN DEVICE_FN
#define KEEP_ROLLED

/* One block runs at a time, and finds what the last one left. */
#define BLOCK_SHARED static

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and a type */
#define RESIDENT_KERNEL(name, type, blocks)                                                        \
    static inline void name##_body(const type *args);                                              \
    static void name##_entry(const void *arguments)                                                \
    {                                                                                              \
        name##_body(arguments);                                                                    \
    }                                                                                              \
    static const simulated_kernel name = {#name, name##_entry, sizeof(type)};                      \
    static inline void name##_body(const type *args)
/* NOLINTEND(bugprone-macro-parentheses) */

DEVICE_FN int count_ones(uint32_t bits)
{
    return __builtin_popcount(bits);
}

DEVICE_FN int count_one(int *counter)
{
    return (*counter)++;
}

DEVICE_FN int count_in_group(int *counters, int group)
{
    return counters[group]++;
}

DEVICE_FN packet load_packet(const char *aligned)
{
    if ((uintptr_t)aligned % sizeof(packet) != 0)
        device_fault("misaligned load");
    packet loaded;
    memcpy(&loaded, aligned, sizeof loaded);
    return loaded;
}

DEVICE_FN void store_packet(char *aligned, packet stored)
{
    if ((uintptr_t)aligned % sizeof(packet) != 0)
        device_fault("misaligned store");
    memcpy(aligned, &stored, sizeof stored);
}

DEVICE_FN float widen_f16(uint16_t bits)
{
    return sg_impl_widen_f16(bits);
}

DEVICE_FN uint32_t narrow_f16_pair(float low, float high)
{
    return sg_impl_narrow_f16(low) | (uint32_t)sg_impl_narrow_f16(high) << 16;
}

DEVICE_FN uint32_t narrow_bf16_pair(float low, float high)
{
    return sg_impl_narrow_bf16(low) | (uint32_t)sg_impl_narrow_bf16(high) << 16;
}

#endif
