/* Part of kernel_body.h: activations straight from and to bf16, where converting in separate
 * passes would cost as much as the formula.
 *
 * A bf16 is the top half of a float. So a vector of words holds two vectors of them, one in each
 * half, and neither needs a shuffle. */

_Static_assert(WAYS == 2, "the granule is one vector of bf16");

#define TOP_HALF 0xffff0000U

SG_IMPL_FN real FN(unpack_bf16)(word pairs, int way)
{
    return from_word(way == 0 ? pairs << 16 : pairs & TOP_HALF);
}

/* Rounds as sg_impl_narrow_bf16. A NaN needs no care here: it is an input's or a new one, so its
 * low half is 0 and rounding leaves it alone. */
SG_IMPL_FN word FN(pack_bf16)(real first, real second)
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
    return (word)(top + (half_sum >> 15));
#else
    word a = to_word(first);
    word b = to_word(second);
    return ((a + 0x7fffU + ((a >> 16) & 1U)) >> 16) | ((b + 0x7fffU + ((b >> 16) & 1U)) & TOP_HALF);
#endif
}

#define MAP_BF16(name, inputs)                                                                     \
    static inline SG_IMPL_UNUSED void bf16_kernel_##name(                                          \
        int64_t count, const void *const *in, void *const *out, const kernel_settings *settings)   \
    {                                                                                              \
        const kernel_settings fixed = *settings;                                                   \
        const uint16_t *from[inputs];                                                              \
        uint16_t *to = out[0];                                                                     \
        memcpy(from, in, sizeof from);                                                             \
        for (int64_t i = 0; i < count; i += (int64_t)WAYS * LANES) {                               \
            real results[WAYS][MAX_OUTPUTS];                                                       \
            SG_IMPL_UNROLL                                                                         \
            for (int way = 0; way < WAYS; way++) {                                                 \
                real arguments[inputs];                                                            \
                FN(load_each_bf16)(arguments, from, inputs, i, way);                               \
                FN(apply_##name)(arguments, results[way], &fixed);                                 \
            }                                                                                      \
            word pairs = FN(pack_bf16)(results[0][0], results[1][0]);                              \
            memcpy(to + i, &pairs, sizeof pairs);                                                  \
        }                                                                                          \
    }

SG_IMPL_FN void FN(load_each_bf16)(real *values, const uint16_t *const *arrays, int count,
                                   int64_t index, int way)
{
    SG_IMPL_UNROLL
    for (int j = 0; j < count; j++) {
        word pairs;
        memcpy(&pairs, arrays[j] + index, sizeof pairs);
        values[j] = FN(unpack_bf16)(pairs, way);
    }
}

#define OPERATION(name, inputs, outputs, precision) MAP_BF16(name, inputs)
ACTIVATION_OPERATIONS
#undef OPERATION
