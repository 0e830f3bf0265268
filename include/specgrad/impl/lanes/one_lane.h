/* The lane vocabulary for plain scalars, on the host and on the device. Every operation is
 * exactly specified, and the vector vocabulary gives the same bits in each lane. */
#ifndef SG_IMPL_LANES_ONE_LANE_H
#define SG_IMPL_LANES_ONE_LANE_H

typedef BY_FORMAT(float, double) number;
typedef BY_FORMAT(uint32_t, uint64_t) word;
typedef number real;
typedef int mask;

SG_IMPL_FN real FN(lane_splat)(number value)
{
    return value;
}

/* A product that is rounded, whatever the includer's flags let the compiler contract. */
SG_IMPL_FN real mul(real a, real b)
{
#ifdef __CUDA_ARCH__
    return BY_FORMAT(__fmul_rn, __dmul_rn)(a, b);
#else
    real product = a * b;
#if defined(__SSE2__)
    __asm__("" : "+x"(product));
#elif defined(__aarch64__)
    __asm__("" : "+w"(product));
#else
    __asm__("" : "+m"(product));
#endif
    return product;
#endif
}

SG_IMPL_FN real fma(real a, real b, real c)
{
#ifdef __CUDA_ARCH__
    return BY_FORMAT(__fmaf_rn, __fma_rn)(a, b, c);
#else
    return BY_FORMAT(__builtin_fmaf, __builtin_fma)(a, b, c);
#endif
}

SG_IMPL_FN real abs(real x)
{
    return BY_FORMAT(fabsf, fabs)(x);
}

SG_IMPL_FN real FN(lane_sqrt)(real x)
{
#ifdef __CUDA_ARCH__
    return BY_FORMAT(__fsqrt_rn, __dsqrt_rn)(x);
#else
    return BY_FORMAT(sqrtf, sqrt)(x);
#endif
}

SG_IMPL_FN real FN(lane_floor)(real x)
{
    return BY_FORMAT(floorf, floor)(x);
}

/* Ties go to even. */
SG_IMPL_FN real FN(lane_rint)(real x)
{
    return BY_FORMAT(rintf, rint)(x);
}

/* min and max give b when either is NaN, so a limit goes first and a NaN passes through. */
SG_IMPL_FN real min(real a, real b)
{
    return a < b ? a : b;
}

SG_IMPL_FN real max(real a, real b)
{
    return a > b ? a : b;
}

SG_IMPL_FN real select(mask condition, real chosen, real otherwise)
{
    return condition ? chosen : otherwise;
}

/* Only for skipping work: no lane's result may depend on its neighbours. */
SG_IMPL_FN bool any(mask condition)
{
    return condition != 0;
}

SG_IMPL_FN mask invert(mask condition)
{
    return !condition;
}

SG_IMPL_FN word to_word(real x)
{
    word bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

SG_IMPL_FN real from_word(word bits)
{
    real x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

SG_IMPL_FN word FN(lane_splat_word)(uint32_t value)
{
    return value;
}

/* Lane i holds i. */
SG_IMPL_FN word FN(lane_numbers)(void)
{
    return 0;
}

/* The low 32 bits of a, times b: the high half is returned. Above its 32 bits, `low` may hold
 * anything. */
SG_IMPL_FN word FN(lane_widening_product)(word a, uint32_t b, word *low)
{
    uint64_t product = (uint64_t)(uint32_t)a * b;
    *low = (word)product;
    return (word)(product >> 32);
}
#endif
