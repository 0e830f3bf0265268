/* Part of distribution_body.h. A vector pays for every method that any of its lanes needs, so
 * these kernels first sort their elements by method. The results do not depend on the sorting. */

#include "lib/cpu/grouped_maps.h"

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

GROUPED(gamma_grad, 2, STORED_SIZE)
GROUPED(beta_grad_a, 3, STORED_SIZE)
GROUPED(beta_grad_b, 3, STORED_SIZE)
GROUPED(dirichlet_grad, 3, STORED_SIZE)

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
