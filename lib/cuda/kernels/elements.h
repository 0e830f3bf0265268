/* Single elements of any layout and dtype. */
#ifndef SG_IMPL_LIB_CUDA_KERNELS_ELEMENTS_H
#define SG_IMPL_LIB_CUDA_KERNELS_ELEMENTS_H

#include "lib/cuda/kernels/device.h"

#include <specgrad/impl/lanes/half.h>

DEVICE_FN uint32_t divided(uint32_t dividend, divider by)
{
    return (dividend + (uint32_t)((uint64_t)dividend * by.multiplier >> 32)) >> by.shift;
}

DEVICE_FN int32_t offset_in_32_bits(const layout *tensors, const view *held, uint32_t quotient)
{
    uint32_t offset = quotient * (uint32_t)held->steps[0];
    KEEP_ROLLED
    for (int axis = 1; axis < tensors->ndim; axis++) {
        quotient = divided(quotient, tensors->dividers[axis - 1]);
        offset += quotient * (uint32_t)held->steps[axis];
    }
    return (int32_t)offset;
}

DEVICE_FN int64_t offset_in_64_bits(const layout *tensors, const view *held, uint64_t quotient)
{
    uint64_t offset = quotient * held->steps[0];
    KEEP_ROLLED
    for (int axis = 1; axis < tensors->ndim; axis++) {
        quotient /= (uint64_t)tensors->shape[axis - 1];
        offset += quotient * held->steps[axis];
    }
    return (int64_t)offset;
}

/* All threads branch alike, which costs less than a second copy of every kernel would. */
DEVICE_FN int64_t offset_of(const layout *tensors, const view *held, int64_t index)
{
    return tensors->fits_32_bits ? offset_in_32_bits(tensors, held, (uint32_t)index)
                                 : offset_in_64_bits(tensors, held, (uint64_t)index);
}

/* Fetching is apart from decoding, since a thread waits for a load only when it uses the value. */
DEVICE_FN uint64_t fetch(const layout *tensors, int which, int64_t index)
{
    const view *held = &tensors->views[which];
    int64_t offset = offset_of(tensors, held, index);
    if (held->dtype == SG_F32)
        return ((const uint32_t *)held->data)[offset];
    if (held->dtype == SG_F64)
        return ((const uint64_t *)held->data)[offset];
    return ((const uint16_t *)held->data)[offset];
}

/* A call that computes in f32 has no f64 operand. */
DEVICE_FN float decode_f32(sg_dtype dtype, uint64_t bits)
{
    if (dtype == SG_F32)
        return sg_impl_float_of_bits((uint32_t)bits);
    return dtype == SG_F16 ? widen_f16((uint16_t)bits) : sg_impl_widen_bf16((uint16_t)bits);
}

DEVICE_FN double decode_f64(sg_dtype dtype, uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return dtype == SG_F64 ? value : (double)decode_f32(dtype, bits);
}

DEVICE_FN float read_f32(const layout *tensors, int which, int64_t index)
{
    return decode_f32(tensors->views[which].dtype, fetch(tensors, which, index));
}

DEVICE_FN double read_f64(const layout *tensors, int which, int64_t index)
{
    return decode_f64(tensors->views[which].dtype, fetch(tensors, which, index));
}

DEVICE_FN void put_f32(const view *held, int64_t offset, float value)
{
    if (held->dtype == SG_F32)
        ((uint32_t *)held->data)[offset] = sg_impl_bits_of_float(value);
    else if (held->dtype == SG_F16)
        ((uint16_t *)held->data)[offset] = (uint16_t)narrow_f16_pair(value, 0);
    else
        ((uint16_t *)held->data)[offset] = (uint16_t)narrow_bf16_pair(value, 0);
}

DEVICE_FN void write_f32(const layout *tensors, int which, int64_t index, float value)
{
    const view *held = &tensors->views[which];
    put_f32(held, offset_of(tensors, held, index), value);
}

/* Rounds once, whatever the dtype. */
DEVICE_FN void write_f64(const layout *tensors, int which, int64_t index, double value)
{
    const view *held = &tensors->views[which];
    int64_t offset = offset_of(tensors, held, index);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (held->dtype == SG_F64)
        ((uint64_t *)held->data)[offset] = bits;
    else
        put_f32(held, offset, held->dtype == SG_F32 ? (float)value : sg_impl_round_to_odd(value));
}

#endif
