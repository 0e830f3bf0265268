/* Part of distribution_body.h. CHECKED_KERNELS defines those of a checked_steps, but for the
 * careful one. Operands are floats, and constants are numbers. */

#define CHECKED_KERNELS(name, inputs)                                                              \
    static void FN(kernel_##name##_constants)(int64_t count, const void *const *in,                \
                                              void *const *out, const kernel_settings *settings)   \
    {                                                                                              \
        enum { FIRST = FN(name##_first_parameter), CONSTANTS = FN(name##_constant_count) };        \
        const kernel_settings fixed = *settings;                                                   \
        for (int64_t i = 0; i < count; i += LANES) {                                               \
            real arguments[inputs], constants[CONSTANTS];                                          \
            FN(load_each)(arguments + FIRST, in + FIRST, (inputs)-FIRST, i, sizeof(float));        \
            FN(apply_##name##_constants)(arguments, constants, &fixed);                            \
            FN(store_each)(constants, out, CONSTANTS, i, sizeof(number));                          \
        }                                                                                          \
    }                                                                                              \
    static int FN(kernel_##name##_estimate)(int count, const void *const *in, void *const *out,    \
                                            uint16_t *unsettled, const kernel_settings *settings)  \
    {                                                                                              \
        enum { OPERANDS = (inputs) + CHAIN_INPUTS, CONSTANTS = FN(name##_constant_count) };        \
        const kernel_settings fixed = *settings;                                                   \
        unsigned stored = fixed.request.wanted | (fixed.chain.has_residual ? 2U << (inputs) : 0);  \
        int left = 0;                                                                              \
        for (int i = 0; i < count; i += LANES) {                                                   \
            real arguments[OPERANDS + CONSTANTS], results[1 + (inputs) + CHAIN_OUTPUTS];           \
            FN(load_each)(arguments, in, OPERANDS, i, sizeof(float));                              \
            FN(load_each)(arguments + OPERANDS, in + OPERANDS, CONSTANTS, i, sizeof(number));      \
            FN(apply_##name##_estimate)(arguments, results, &fixed);                               \
            SG_IMPL_UNROLL                                                                         \
            for (int j = 0; j < SG_IMPL_COUNT(results); j++)                                       \
                if (stored >> j & 1U)                                                              \
                    FN(store)(out[j], i, sizeof(float), results[j]);                               \
            unsigned lanes =                                                                       \
                FN(lane_bits)(FN(is_unsettled)(results, 1 + (inputs), fixed.request.wanted));      \
            for (; lanes != 0 && i + __builtin_ctz(lanes) < count; lanes &= lanes - 1)             \
                unsettled[left++] = (uint16_t)(i + __builtin_ctz(lanes));                          \
        }                                                                                          \
        return left;                                                                               \
    }
