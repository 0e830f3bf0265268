/* Part of distribution_body.h. A vector pays for every method that any of its lanes needs, so
 * these kernels first sort their elements by method. The results do not depend on the sorting. */

#include "lib/cpu/gamma_maps.h"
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

SG_IMPL_FN real FN(group_gamma_log_grad)(const real *in)
{
    return FN(gamma_method)(FN(exponential)(in[0]), in[1]);
}

SG_IMPL_FN real FN(group_beta_logit_grad_a)(const real *in)
{
    FN(shares) draw = FN(shares_of_logit)(in[0]);
    return FN(beta_method)(draw.x, draw.y, in[1], in[2]);
}

SG_IMPL_FN real FN(group_beta_logit_grad_b)(const real *in)
{
    FN(shares) draw = FN(shares_of_logit)(in[0]);
    return FN(beta_method)(draw.y, draw.x, in[2], in[1]);
}

SG_IMPL_FN real FN(group_dirichlet_grad)(const real *in)
{
    return FN(beta_method)(in[0], K(1) - in[0], in[1], in[2] - in[1]);
}

GAMMA_KERNEL(gamma_grad, false)
GAMMA_KERNEL(gamma_log_grad, true)
GROUPED(beta_grad_a, 3, STORED_SIZE)
GROUPED(beta_grad_b, 3, STORED_SIZE)
GROUPED(beta_logit_grad_a, 3, STORED_SIZE)
GROUPED(beta_logit_grad_b, 3, STORED_SIZE)
GROUPED(dirichlet_grad, 3, STORED_SIZE)

/* The two gradients sort differently. The first waits aside, since its output may be an input. */
static void FN(run_both)(kernel *for_a, kernel *for_b, int64_t count, const void *const *in,
                         void *const *out, const kernel_settings *settings)
{
    block_buffer first;
    for (int64_t done = 0; done < count; done += BLOCK) {
        int length = block_length(count - done);
        size_t offset = (size_t)done * STORED_SIZE;
        const void *from[] = {(const char *)in[0] + offset, (const char *)in[1] + offset,
                              (const char *)in[2] + offset};
        for_a(length, from, (void *[]){&first}, settings);
        for_b(length, from, (void *[]){(char *)out[1] + offset}, settings);
        memcpy((char *)out[0] + offset, &first, (size_t)length * STORED_SIZE);
    }
}

#define BOTH(name)                                                                                 \
    static void FN(kernel_##name##_both)(int64_t count, const void *const *in, void *const *out,   \
                                         const kernel_settings *settings)                          \
    {                                                                                              \
        FN(run_both)(FN(kernel_##name##_a), FN(kernel_##name##_b), count, in, out, settings);      \
    }

BOTH(beta_grad)
BOTH(beta_logit_grad)
