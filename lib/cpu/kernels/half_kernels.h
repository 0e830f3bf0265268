/* Part of activation_body.h: activations straight from and to a 16-bit format, where converting in
 * separate passes would cost as much as the formula. A vector of words holds the elements of two
 * vectors of floats. */

_Static_assert(WAYS == 2, "the granule is one vector of 16-bit elements");

#define TOP_HALF 0xffff0000U

/* A bf16 is the top half of a float. Taking the even elements and the odd needs no shuffle. */
SG_IMPL_FN void FN(load_bf16)(const uint16_t *array, real *first, real *second)
{
    word pairs;
    memcpy(&pairs, array, sizeof pairs);
    *first = from_word(pairs << 16);
    *second = from_word(pairs & TOP_HALF);
}

/* Rounds as sg_impl_narrow_bf16. A NaN needs no care here: it is an input's or a new one, so its
 * low half is 0 and rounding leaves it alone. */
SG_IMPL_FN void FN(store_bf16)(uint16_t *array, real first, real second)
{
#if X86_BITS == 512
    /* Both vectors at once, in halves: an average keeps the carry that a sum would lose. */
    typedef uint16_t halves __attribute__((vector_size(VECTOR_BYTES)));
    const word lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    word low_halves = lanes * 0x00020002U + 0x00200000U;
    __m512i a = (__m512i)first;
    __m512i b = (__m512i)second;
    __m512i low = _mm512_permutex2var_epi16(a, (__m512i)low_halves, b);
    halves top = (halves)_mm512_permutex2var_epi16(a, (__m512i)(low_halves + 0x00010001U), b);
    halves half_sum = (halves)_mm512_avg_epu16(low, (__m512i)((top & 1) | 0x7ffe));
    word pairs = (word)(top + (half_sum >> 15));
#else
    word a = to_word(first);
    word b = to_word(second);
    word pairs =
        ((a + 0x7fffU + ((a >> 16) & 1U)) >> 16) | ((b + 0x7fffU + ((b >> 16) & 1U)) & TOP_HALF);
#endif
    memcpy(array, &pairs, sizeof pairs);
}

SG_IMPL_FN void FN(load_halves)(bool is_f16, const uint16_t *array, real *first, real *second)
{
    if (is_f16) {
        *first = load_f16_vector(array);
        *second = load_f16_vector(array + LANES);
    } else {
        FN(load_bf16)(array, first, second);
    }
}

SG_IMPL_FN void FN(store_halves)(bool is_f16, uint16_t *array, real first, real second)
{
    if (is_f16) {
        store_f16_vector(array, first);
        store_f16_vector(array + LANES, second);
    } else {
        FN(store_bf16)(array, first, second);
    }
}

/* Hides a flag's value, so that the compiler makes one loop for both formats and not two. */
SG_IMPL_FN bool FN(opaque)(bool flag)
{
    __asm__ volatile("" : "+r"(flag));
    return flag;
}

#define OPERATION(name, inputs, outputs, precision)                                                \
    static inline SG_IMPL_UNUSED void half_kernel_##name(bool is_f16, int64_t count,               \
                                                         const void *const *in, void *const *out,  \
                                                         const kernel_settings *settings)          \
    {                                                                                              \
        const kernel_settings fixed = *settings;                                                   \
        const uint16_t *from[inputs];                                                              \
        uint16_t *to = out[0];                                                                     \
        memcpy(from, in, sizeof from);                                                             \
        for (int64_t i = 0; i < count; i += (int64_t)WAYS * LANES) {                               \
            real first[inputs], second[inputs];                                                    \
            is_f16 = FN(opaque)(is_f16);                                                           \
            SG_IMPL_UNROLL                                                                         \
            for (int j = 0; j < (inputs); j++)                                                     \
                FN(load_halves)(is_f16, from[j] + i, &first[j], &second[j]);                       \
            FN(apply_##name)(first, first, &fixed);                                                \
            FN(apply_##name)(second, second, &fixed);                                              \
            FN(store_halves)(FN(opaque)(is_f16), to + i, first[0], second[0]);                     \
        }                                                                                          \
    }
ACTIVATION_OPERATIONS
#undef OPERATION
