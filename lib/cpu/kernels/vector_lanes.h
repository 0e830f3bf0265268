/* The lane vocabulary of one_lane.h, on GCC's vector extensions. */

typedef BY_FORMAT(float, double) number;
typedef number real __attribute__((vector_size(VECTOR_BYTES)));
typedef BY_FORMAT(uint32_t, uint64_t) word __attribute__((vector_size(VECTOR_BYTES)));
typedef __typeof__((real){0} < (real){0}) mask;

#define LANES ((int)(sizeof(real) / sizeof(number)))
#define X86_REAL(name) BY_FORMAT(X86(name##_ps), X86(name##_pd))
#if X86_BITS == 512
#define X86_ROUND(x, mode) BY_FORMAT(_mm512_roundscale_ps(x, mode), _mm512_roundscale_pd(x, mode))
#else
#define X86_ROUND(x, mode) BY_FORMAT(_mm256_round_ps(x, mode), _mm256_round_pd(x, mode))
#endif
#define NEON_REAL(name) BY_FORMAT(name##_f32, name##_f64)

SG_IMPL_FN real FN(lane_splat)(number value)
{
    return value - (real){0}; /* unlike a sum, this keeps -0 */
}

SG_IMPL_FN word to_word(real x)
{
    return (word)x;
}

SG_IMPL_FN real from_word(word bits)
{
    return (real)bits;
}

/* The library is built with -ffp-contract=off. */
SG_IMPL_FN real mul(real a, real b)
{
    return a * b;
}

SG_IMPL_FN real fma(real a, real b, real c)
{
#if X86_BITS
    return X86_REAL(fmadd)(a, b, c);
#elif defined(SG_IMPL_ISA_NEON)
    return NEON_REAL(vfmaq)(c, a, b);
#else
    for (int i = 0; i < LANES; i++)
        c[i] = BY_FORMAT(__builtin_fmaf, __builtin_fma)(a[i], b[i], c[i]);
    return c;
#endif
}

SG_IMPL_FN real abs(real x)
{
    return from_word(to_word(x) & ~to_word(K(-0.0)));
}

SG_IMPL_FN real FN(lane_sqrt)(real x)
{
#if X86_BITS
    return X86_REAL(sqrt)(x);
#elif defined(SG_IMPL_ISA_NEON)
    return NEON_REAL(vsqrtq)(x);
#else
    for (int i = 0; i < LANES; i++)
        x[i] = BY_FORMAT(sqrtf, sqrt)(x[i]);
    return x;
#endif
}

SG_IMPL_FN real FN(lane_floor)(real x)
{
#if X86_BITS
    return X86_ROUND(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
#elif defined(SG_IMPL_ISA_NEON)
    return NEON_REAL(vrndmq)(x);
#else
    for (int i = 0; i < LANES; i++)
        x[i] = BY_FORMAT(floorf, floor)(x[i]);
    return x;
#endif
}

SG_IMPL_FN real FN(lane_rint)(real x)
{
#if X86_BITS
    return X86_ROUND(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#elif defined(SG_IMPL_ISA_NEON)
    return NEON_REAL(vrndnq)(x);
#else
    for (int i = 0; i < LANES; i++)
        x[i] = BY_FORMAT(rintf, rint)(x[i]);
    return x;
#endif
}

SG_IMPL_FN real select(mask condition, real chosen, real otherwise)
{
    return (real)((condition & (mask)chosen) | (~condition & (mask)otherwise));
}

SG_IMPL_FN real min(real a, real b)
{
#if X86_BITS
    return X86_REAL(min)(a, b);
#else
    return select(a < b, a, b);
#endif
}

SG_IMPL_FN real max(real a, real b)
{
#if X86_BITS
    return X86_REAL(max)(a, b);
#else
    return select(a > b, a, b);
#endif
}

SG_IMPL_FN mask invert(mask condition)
{
    return ~condition;
}

/* Bit i is lane i. */
SG_IMPL_FN unsigned FN(lane_bits)(mask condition)
{
#if X86_BITS == 512
    return BY_FORMAT(_mm512_movepi32_mask, _mm512_movepi64_mask)((__m512i)condition);
#elif X86_BITS == 256
    return (unsigned)X86_REAL(movemask)((real)condition);
#else
    unsigned bits = 0;
    for (int i = 0; i < LANES; i++)
        bits |= (unsigned)condition[i] & (1U << i);
    return bits;
#endif
}

/* The same for each lane's top bit. */
SG_IMPL_FN unsigned FN(lane_signs)(word bits)
{
    return FN(lane_bits)(X86_BITS ? (mask)bits : (mask)bits < 0);
}

SG_IMPL_FN bool any(mask condition)
{
#ifdef SG_IMPL_ISA_NEON
    return vmaxvq_u32((uint32x4_t)condition) != 0;
#else
    return FN(lane_bits)(condition) != 0;
#endif
}

#ifdef SG_IMPL_LANES_SCALE
SG_IMPL_FN real FN(lane_scale)(real x, real k)
{
    return X86_REAL(scalef)(x, k);
}
#endif

SG_IMPL_FN word FN(lane_splat_word)(uint32_t value)
{
    return (word){0} + value;
}

SG_IMPL_FN word FN(lane_numbers)(void)
{
    word numbers = {0};
    SG_IMPL_UNROLL
    for (int i = 0; i < LANES; i++)
        numbers[i] = (uint32_t)i;
    return numbers;
}

typedef uint64_t FN(long_words) __attribute__((vector_size(VECTOR_BYTES)));

/* The low half of each, times b. */
SG_IMPL_FN FN(long_words) FN(times_low_halves)(FN(long_words) a, uint32_t b)
{
#if X86_BITS == 512
    return (FN(long_words))_mm512_mul_epu32((__m512i)a, _mm512_set1_epi64(b));
#elif X86_BITS == 256
    return (FN(long_words))_mm256_mul_epu32((__m256i)a, _mm256_set1_epi64x(b));
#elif defined(SG_IMPL_ISA_NEON)
    return (FN(long_words))vmull_n_u32(vmovn_u64((uint64x2_t)a), b);
#else
    return (a & 0xffffffffU) * (uint64_t)b;
#endif
}

SG_IMPL_FN word FN(lane_widening_product)(word a, uint32_t b, word *low)
{
    FN(long_words) even = FN(times_low_halves)((FN(long_words))a, b);
#if SG_IMPL_FORMAT_BITS == 64
    *low = even;
    return even >> 32;
#else
    FN(long_words) odd = FN(times_low_halves)((FN(long_words))a >> 32, b);
#if X86_BITS == 512
    *low = (word)_mm512_mask_shuffle_epi32((__m512i)even, 0xaaaa, (__m512i)odd, _MM_PERM_CDAB);
    return (word)_mm512_mask_shuffle_epi32((__m512i)odd, 0x5555, (__m512i)even, _MM_PERM_CDAB);
#else
    *low = (word)((even & 0xffffffffU) | (odd << 32));
    return (word)((even >> 32) | (odd & ~(uint64_t)0xffffffffU));
#endif
#endif
}

/* Moving lanes to and from f32 storage. */

typedef float FN(floats) __attribute__((vector_size(sizeof(float) * LANES)));

SG_IMPL_FN real FN(lane_from_floats)(FN(floats) x)
{
#if X86_BITS && SG_IMPL_FORMAT_BITS == 64
    return X86(cvtps_pd)(x); /* GCC would convert half a vector at a time */
#else
    return __builtin_convertvector(x, real);
#endif
}

SG_IMPL_FN FN(floats) FN(lane_to_floats)(real x)
{
    return __builtin_convertvector(x, FN(floats));
}

/* And to f64 storage. These are macros, since no register may hold as many doubles. */
typedef double FN(doubles) __attribute__((vector_size(LANES * sizeof(double))));
#define FROM_DOUBLES(x) __builtin_convertvector(x, real)
#define TO_DOUBLES(x) __builtin_convertvector(x, FN(doubles))
