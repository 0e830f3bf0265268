/* A body for instantiate.h: the kernels of the catalogue's elementwise calls.
 *
 * A vector pays for every method that any of its lanes needs, so a kernel may first sort its
 * elements by method. The results do not depend on the sorting. */

#include "lib/cpu/kernels/maps.h"

#include <specgrad/impl/distributions.h>

#include "lib/cpu/kernels/checked_maps.h"
#include "lib/cpu/kernels/grouped_maps.h"
#include "lib/cpu/kernels/quick_maps.h"

#include "lib/jobs/chain.h"

#include "lib/jobs/apply_calls.h"

#define GROUP_BY_METHOD(name, inputs)                                                              \
    SG_IMPL_FN real FN(group_##name)(const real *in)                                               \
    {                                                                                              \
        return FN(name##_method)(SG_IMPL_MEMBERS(in, inputs));                                     \
    }

/* By methods and precision. */
#define KERNEL_UNSORTED_wide(name, inputs, outputs)                                                \
    MAP(kernel_##name, name, SG_IMPL_LENGTH(inputs), outputs, STORED_SIZE, WAYS)
#define KERNEL_UNSORTED_f64(name, inputs, outputs)                                                 \
    IN_BOTH_FORMATS(name, SG_IMPL_LENGTH(inputs), outputs)
#define KERNEL_SORTED_wide(name, inputs, outputs)                                                  \
    GROUP_BY_METHOD(name, inputs) GROUPED(name, SG_IMPL_LENGTH(inputs), STORED_SIZE)
#define KERNEL_QUICK_wide(name, inputs, outputs)                                                   \
    GROUP_BY_METHOD(name, inputs) QUICK_OR_GROUPED(name, inputs)

#define CALL_KERNEL(name, topic, options, precision, methods, inputs, outputs)                     \
    IF_COMPUTED_IN(precision, KERNEL_##methods##_##precision(name, inputs, SG_IMPL_LENGTH(outputs)))

#define GRADED_KERNELS_f64(name, inputs, outputs)                                                  \
    IN_BOTH_FORMATS(name, (inputs) + CHAIN_INPUTS, outputs)
#define GRADED_KERNELS_checked(name, inputs, outputs)                                              \
    MAP(kernel_##name, name, (inputs) + CHAIN_INPUTS, outputs, sizeof(number), 1)                  \
    CHECKED_KERNELS(name, inputs)
#define GRADED_KERNELS(name, topic, options, precision, methods, inputs, outputs)                  \
    IF_COMPUTED_IN(precision, GRADED_KERNELS_##precision(name, SG_IMPL_LENGTH(inputs),             \
                                                         SG_IMPL_LENGTH(outputs) + CHAIN_OUTPUTS))

/* Twins sort differently. The first waits aside, since its output may be an input. */
static void FN(run_both)(kernel *for_a, kernel *for_b, int inputs, int64_t count,
                         const void *const *in, void *const *out, const kernel_settings *settings)
{
    block_buffer first;
    for (int64_t done = 0; done < count; done += BLOCK) {
        int length = block_length(count - done);
        size_t offset = (size_t)done * STORED_SIZE;
        const void *from[SG_IMPL_MAX_CALL_INPUTS];
        for (int i = 0; i < inputs; i++)
            from[i] = (const char *)in[i] + offset;
        for_a(length, from, (void *[]){&first}, settings);
        for_b(length, from, (void *[]){(char *)out[1] + offset}, settings);
        memcpy((char *)out[0] + offset, &first, (size_t)length * STORED_SIZE);
    }
}

#define TWIN_KERNELS(name, topic, options, precision, methods, inputs, outputs)                    \
    KERNEL_##methods##_##precision(name##_a, inputs, 1)                                            \
        KERNEL_##methods##_##precision(name##_b, inputs, 1) static void FN(kernel_##name)(         \
            int64_t count, const void *const *in, void *const *out,                                \
            const kernel_settings *settings)                                                       \
    {                                                                                              \
        FN(run_both)(FN(kernel_##name##_a), FN(kernel_##name##_b), SG_IMPL_LENGTH(inputs), count,  \
                     in, out, settings);                                                           \
    }

SG_IMPL_SINGLE_CALLS(CALL_KERNEL)
SG_IMPL_TWIN_CALLS(TWIN_KERNELS)
SG_IMPL_GRADED_CALLS(GRADED_KERNELS)
