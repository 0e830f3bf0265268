/* The 16-bit formats' conversions, on bit patterns. They round to nearest, ties to even. */
#ifndef SG_IMPL_HALF_H
#define SG_IMPL_HALF_H

#include "../base.h"

#define SG_IMPL_F32_INFINITY 0x7f800000U

SG_IMPL_FN uint32_t sg_impl_bits_of_float(float x)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

SG_IMPL_FN float sg_impl_float_of_bits(uint32_t bits)
{
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

SG_IMPL_FN uint32_t sg_impl_shift_to_nearest(uint32_t bits, int places)
{
    return (bits + (1U << (places - 1)) - 1 + ((bits >> places) & 1)) >> places;
}

/* Truncates, and sets the last bit if anything was lost. Rounding the result to 16 bits is then
 * the same as rounding x itself (Boldo and Melquiond, 2008). */
SG_IMPL_FN float sg_impl_round_to_odd(double x)
{
    float nearest = (float)x;
    uint32_t truncated = sg_impl_bits_of_float(nearest) - (fabs((double)nearest) > fabs(x));
    return sg_impl_float_of_bits(truncated | ((double)nearest != x));
}

SG_IMPL_FN float sg_impl_widen_bf16(uint16_t bits)
{
    return sg_impl_float_of_bits((uint32_t)bits << 16);
}

SG_IMPL_FN uint16_t sg_impl_narrow_bf16(float x)
{
    uint32_t bits = sg_impl_bits_of_float(x);
    bool is_nan = (bits & 0x7fffffffU) > SG_IMPL_F32_INFINITY;
    return (uint16_t)(is_nan ? 0x7fffU : sg_impl_shift_to_nearest(bits, 16));
}

/* f16 has 13 fewer fraction bits than f32 and an exponent bias 112 lower. Its subnormals are
 * spaced like the floats from 1/2 up. */
#define SG_IMPL_F16_REBIAS (112U << 23)

SG_IMPL_FN float sg_impl_widen_f16(uint16_t bits)
{
    uint32_t sign = (bits & 0x8000U) << 16;
    uint32_t size = bits & 0x7fffU;
    if (size >= 0x7c00U)
        size = (size << 13) | SG_IMPL_F32_INFINITY;
    else if (size >= 0x0400U)
        size = (size << 13) + SG_IMPL_F16_REBIAS;
    else
        size =
            sg_impl_bits_of_float(sg_impl_float_of_bits(sg_impl_bits_of_float(0.5F) + size) - 0.5F);
    return sg_impl_float_of_bits(sign | size);
}

SG_IMPL_FN uint16_t sg_impl_narrow_f16(float x)
{
    uint32_t sign = (sg_impl_bits_of_float(x) >> 16) & 0x8000U;
    uint32_t size = sg_impl_bits_of_float(x) & 0x7fffffffU;
    if (size > SG_IMPL_F32_INFINITY)
        size = 0x7fffU;
    else if (size >= sg_impl_bits_of_float(65536.0F))
        size = 0x7c00U;
    else if (size >= sg_impl_bits_of_float(1.0F / 16384))
        size = sg_impl_shift_to_nearest(size - SG_IMPL_F16_REBIAS, 13);
    else
        size =
            sg_impl_bits_of_float(sg_impl_float_of_bits(size) + 0.5F) - sg_impl_bits_of_float(0.5F);
    return (uint16_t)(sign | size);
}

#endif
