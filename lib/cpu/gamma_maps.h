/* Part of distribution_body.h. GAMMA_KERNEL is GROUPED, with a short cut for large shapes. */

#define GAMMA_WAYS BY_RESULT(WAYS, 1)

/* Whether gamma_method would choose the uniform expansion. It errs on the side of no. */
SG_IMPL_FN mask FN(is_large_gamma)(real x, real a)
{
    return (a >= K(SG_IMPL_GAMMA_UNIFORM_FROM)) & (abs(FN(offset_from)(a, x).z) < K(0.499));
}

/* At large shapes the formula is one short polynomial. Its checks would cost as much again, and
 * their branches keep the compiler from interleaving vectors. Returns where the first vectors lie
 * that need more. */
SG_IMPL_FN int64_t FN(map_large_gammas)(bool in_log_space, int64_t start, int64_t count,
                                        const void *draws, const void *shapes, void *out)
{
    for (; start < count; start += (int64_t)GAMMA_WAYS * LANES) {
        real grad[GAMMA_WAYS];
        mask large = K(0) < K(1);
        FN(prefetch_each)((const void *[]){draws, shapes, out}, 3, start, STORED_SIZE);
        SG_IMPL_UNROLL
        for (int way = 0; way < GAMMA_WAYS; way++) {
            real x = FN(load)(draws, start + (int64_t)way * LANES, STORED_SIZE);
            real a = FN(load)(shapes, start + (int64_t)way * LANES, STORED_SIZE);
            x = in_log_space ? FN(exponential)(x) : x;
            large &= FN(is_large_gamma)(x, a);
            real h = FN(gamma_by_uniform_expansion)(x, a);
            grad[way] = in_log_space ? h : mul(x, h);
        }
        if (any(invert(large)))
            break;
        SG_IMPL_UNROLL
        for (int way = 0; way < GAMMA_WAYS; way++)
            FN(store)(out, start + (int64_t)way * LANES, STORED_SIZE, grad[way]);
    }
    return start;
}

/* After vectors that need more, so many elements are taken to be like them. */
#define GAMMA_DETOUR 32

#define GAMMA_KERNEL(name, in_log_space)                                                           \
    MAP(general_##name, name, 2, 1, STORED_SIZE, 1)                                                \
    static void FN(unsorted_##name)(int64_t count, const void *const *in, void *const *out,        \
                                    const kernel_settings *settings)                               \
    {                                                                                              \
        for (int64_t done = 0; done < count; done += GAMMA_DETOUR) {                               \
            real first_shapes = FN(load)(in[1], done, STORED_SIZE);                                \
            if (!any(first_shapes < K(SG_IMPL_GAMMA_UNIFORM_FROM)))                                \
                done = FN(map_large_gammas)(in_log_space, done, count, in[0], in[1], out[0]);      \
            size_t offset = (size_t)done * STORED_SIZE;                                            \
            const void *from[] = {(const char *)in[0] + offset, (const char *)in[1] + offset};     \
            FN(general_##name)(count - done < GAMMA_DETOUR ? count - done : GAMMA_DETOUR, from,    \
                               (void *[]){(char *)out[0] + offset}, settings);                     \
        }                                                                                          \
    }                                                                                              \
    SORTING(name, 2, STORED_SIZE)
