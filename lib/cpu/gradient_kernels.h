/* Part of distribution_body.h. A vector pays for every method that any of its lanes needs, so
 * these kernels first sort their elements by method. The results do not depend on the sorting. */

_Static_assert(SG_IMPL_GAMMA_METHODS <= GROUPS && SG_IMPL_BETA_METHODS <= GROUPS,
               "a group for each method");

SG_IMPL_FN real FN(group_gamma_grad)(const real *in)
{
    return FN(gamma_method)(in[0], in[1]);
}

SG_IMPL_FN real FN(group_beta_grad_a)(const real *in)
{
    return FN(beta_method)(in[0], K(1) - in[0], in[1], in[2]);
}

SG_IMPL_FN real FN(group_beta_grad_b)(const real *in)
{
    return FN(beta_method)(K(1) - in[0], in[0], in[2], in[1]);
}

SG_IMPL_FN real FN(group_dirichlet_grad)(const real *in)
{
    return FN(beta_method)(in[0], K(1) - in[0], in[1], in[2] - in[1]);
}

SG_IMPL_FN real FN(group_dirichlet_component)(const real *in)
{
    return FN(beta_method)(in[COMPONENT_X], in[COMPONENT_Y], in[COMPONENT_ALPHA],
                           in[COMPONENT_OTHERS]);
}

APPLY(dirichlet_component)
{
    out[0] =
        FN(dirichlet_component)(in[COMPONENT_X], in[COMPONENT_Y], in[COMPONENT_ALPHA],
                                in[COMPONENT_OTHERS], in[COMPONENT_WEIGHT], in[COMPONENT_SHIFT]);
}

SG_IMPL_FN void FN(enrol)(group_census *census, int index, real group)
{
    int present = 0;
    SG_IMPL_UNROLL
    for (int g = 0; g < GROUPS; g++) {
        uint64_t members = FN(lane_bits)(group == K(g));
        census->members[g][index / 64] |= members << (index % 64);
        present += members != 0;
    }
    census->mixed_elements += present > 1 ? LANES : 0;
}

#define GROUPED(name, inputs, size)                                                                \
    MAP(unsorted_##name, name, inputs, 1, size, 1)                                                 \
    static void FN(census_##name)(int count, const void *const *in, group_census *census)          \
    {                                                                                              \
        for (int i = 0; i < count; i += LANES) {                                                   \
            real arguments[inputs];                                                                \
            FN(load_each)(arguments, in, inputs, i, size);                                         \
            FN(enrol)(census, i, FN(group_##name)(arguments));                                     \
        }                                                                                          \
    }                                                                                              \
    static void FN(kernel_##name)(int64_t count, const void *const *in, void *const *out,          \
                                  const kernel_settings *settings)                                 \
    {                                                                                              \
        static const grouped_kernel parts = {FN(unsorted_##name), FN(census_##name), inputs,       \
                                             size};                                                \
        sg_impl_run_grouped(&parts, count, in, out[0], settings);                                  \
    }

GROUPED(gamma_grad, 2, STORED_SIZE)
GROUPED(beta_grad_a, 3, STORED_SIZE)
GROUPED(beta_grad_b, 3, STORED_SIZE)
GROUPED(dirichlet_grad, 3, STORED_SIZE)
GROUPED(dirichlet_component, COMPONENT_INPUTS, sizeof(double))

/* The two gradients sort differently. The first waits aside, since its output may be an input. */
static void FN(kernel_beta_grad_both)(int64_t count, const void *const *in, void *const *out,
                                      const kernel_settings *settings)
{
    block_buffer first;
    for (int64_t done = 0; done < count; done += BLOCK) {
        int length = block_length(count - done);
        size_t offset = (size_t)done * STORED_SIZE;
        const void *from[] = {(const char *)in[0] + offset, (const char *)in[1] + offset,
                              (const char *)in[2] + offset};
        FN(kernel_beta_grad_a)(length, from, (void *[]){&first}, settings);
        FN(kernel_beta_grad_b)(length, from, (void *[]){(char *)out[1] + offset}, settings);
        memcpy((char *)out[0] + offset, &first, (size_t)length * STORED_SIZE);
    }
}
