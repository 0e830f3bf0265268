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

/* As sg_impl_narrow_bf16, in the top half. A NaN needs no care here: it is an input's or a new one,
 * so its low half is 0 and rounding leaves it alone. */
SG_IMPL_FN word FN(round_to_bf16)(real x)
{
    word bits = to_word(x);
    return bits + 0x7fffU + ((bits >> 16) & 1U);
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
            word pairs = (FN(round_to_bf16)(results[0][0]) >> 16) |                                \
                         (FN(round_to_bf16)(results[1][0]) & TOP_HALF);                            \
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
