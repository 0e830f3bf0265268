/* Part of distribution_body.h. QUICK_OR_GROUPED is GROUPED, for a call with one method so short
 * that its checks would cost as much again. Their branches would also keep the compiler from
 * interleaving vectors. */

#define QUICK_WAYS BY_RESULT(WAYS, 1)

/* After vectors that need more, so many elements are taken to be like them. */
#define QUICK_DETOUR 32

/* run_quickly_name returns where the first vectors lie that need more. */
#define QUICK_OR_GROUPED(name, inputs)                                                             \
    SG_IMPL_FN int64_t FN(run_quickly_##name)(int64_t start, int64_t count, const void *const *in, \
                                              void *out)                                           \
    {                                                                                              \
        enum { INPUTS = SG_IMPL_LENGTH(inputs) };                                                  \
        const void *from[] = {SG_IMPL_MEMBERS(in, inputs), out};                                   \
        real arguments[INPUTS], results[QUICK_WAYS];                                               \
        FN(load_each)(arguments, from, INPUTS, start, STORED_SIZE);                                \
        if (any(FN(name##_is_slow)(SG_IMPL_MEMBERS(arguments, inputs))))                           \
            return start;                                                                          \
        for (; start < count; start += (int64_t)QUICK_WAYS * LANES) {                              \
            mask holds = K(0) < K(1);                                                              \
            FN(prefetch_each)(from, INPUTS + 1, start, STORED_SIZE);                               \
            SG_IMPL_UNROLL                                                                         \
            for (int way = 0; way < QUICK_WAYS; way++) {                                           \
                FN(load_each)(arguments, from, INPUTS, start + (int64_t)way * LANES, STORED_SIZE); \
                holds &= FN(name##_quick)(SG_IMPL_MEMBERS(arguments, inputs), &results[way]);      \
            }                                                                                      \
            if (any(invert(holds)))                                                                \
                break;                                                                             \
            SG_IMPL_UNROLL                                                                         \
            for (int way = 0; way < QUICK_WAYS; way++)                                             \
                FN(store)(out, start + (int64_t)way * LANES, STORED_SIZE, results[way]);           \
        }                                                                                          \
        return start;                                                                              \
    }                                                                                              \
    MAP(general_##name, name, SG_IMPL_LENGTH(inputs), 1, STORED_SIZE, 1)                           \
    static void FN(unsorted_##name)(int64_t count, const void *const *in, void *const *out,        \
                                    const kernel_settings *settings)                               \
    {                                                                                              \
        for (int64_t done = 0; done < count; done += QUICK_DETOUR) {                               \
            done = FN(run_quickly_##name)(done, count, in, out[0]);                                \
            size_t offset = (size_t)done * STORED_SIZE;                                            \
            const void *from[SG_IMPL_LENGTH(inputs)];                                              \
            for (int i = 0; i < SG_IMPL_COUNT(from); i++)                                          \
                from[i] = (const char *)in[i] + offset;                                            \
            FN(general_##name)(count - done < QUICK_DETOUR ? count - done : QUICK_DETOUR, from,    \
                               (void *[]){(char *)out[0] + offset}, settings);                     \
        }                                                                                          \
    }                                                                                              \
    SORTING(name, SG_IMPL_LENGTH(inputs), STORED_SIZE)
