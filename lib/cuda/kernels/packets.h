/* Aligned 16-byte packets of a dense array. The first and last may jut out of it. */
#ifndef SG_IMPL_LIB_CUDA_KERNELS_PACKETS_H
#define SG_IMPL_LIB_CUDA_KERNELS_PACKETS_H

#include "lib/cuda/kernels/device.h"

#include <specgrad/impl/lanes/half.h>

enum { PACKET_WORDS = PACKET_BYTES / sizeof(uint32_t), MAX_PACKED = 2 * PACKET_WORDS };

/* A packet at an edge moves 16 bits at a time through this shift, so that no index into it is a
 * variable, which would put it in memory. */
DEVICE_FN packet shift_down(packet shifted, uint32_t entering)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < PACKET_WORDS; i++) {
        uint32_t above = i + 1 < PACKET_WORDS ? shifted.words[i + 1] : entering;
        shifted.words[i] = shifted.words[i] >> 16 | above << 16;
    }
    return shifted;
}

/* What lies outside the array's `bytes` reads as zeros. */
OUT_OF_LINE_DEVICE_FN packet load_edge(const char *array, int64_t bytes, int64_t start)
{
    packet loaded = {{0}};
    KEEP_ROLLED
    for (int64_t at = start; at < start + PACKET_BYTES; at += 2)
        loaded = shift_down(loaded, at >= 0 && at < bytes ? *(const uint16_t *)(array + at) : 0);
    return loaded;
}

OUT_OF_LINE_DEVICE_FN void store_edge(char *array, int64_t bytes, int64_t start, packet stored)
{
    KEEP_ROLLED
    for (int64_t at = start; at < start + PACKET_BYTES; at += 2) {
        if (at >= 0 && at < bytes)
            *(uint16_t *)(array + at) = (uint16_t)stored.words[0];
        stored = shift_down(stored, 0);
    }
}

/* `values` are floats if the elements' size is 2 or 4, and doubles if it is 8. The dtype matters
 * only to tell the 16-bit formats apart. */

DEVICE_FN void unpack(packet packed, int size, sg_dtype dtype, void *values)
{
    float *floats = (float *)values;
    if (size != 2) {
        memcpy(values, &packed, sizeof packed);
    } else if (dtype == SG_F16) {
        SG_IMPL_UNROLL
        for (int i = 0; i < MAX_PACKED; i++)
            floats[i] = widen_f16((uint16_t)(packed.words[i / 2] >> i % 2 * 16));
    } else {
        SG_IMPL_UNROLL
        for (int i = 0; i < MAX_PACKED; i++)
            floats[i] = sg_impl_widen_bf16((uint16_t)(packed.words[i / 2] >> i % 2 * 16));
    }
}

DEVICE_FN packet pack(const void *values, int size, sg_dtype dtype)
{
    const float *floats = (const float *)values;
    packet packed;
    if (size != 2) {
        memcpy(&packed, values, sizeof packed);
    } else if (dtype == SG_F16) {
        SG_IMPL_UNROLL
        for (int i = 0; i < MAX_PACKED; i += 2)
            packed.words[i / 2] = narrow_f16_pair(floats[i], floats[i + 1]);
    } else {
        SG_IMPL_UNROLL
        for (int i = 0; i < MAX_PACKED; i += 2)
            packed.words[i / 2] = narrow_bf16_pair(floats[i], floats[i + 1]);
    }
    return packed;
}

#endif
