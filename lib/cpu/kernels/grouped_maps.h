/* Part of a body for instantiate.h. GROUPED defines kernel_name from apply_name, on elements that
 * it sorts by group_name. */

#include "lib/cpu/kernels/packers.h"

/* Shifts a vector's groups into the top of each plane. */
SG_IMPL_FN void FN(enrol)(uint64_t *planes, real group)
{
    word number_of_group = to_word(group + K(SG_IMPL_ROUNDER));
    SG_IMPL_UNROLL
    for (int b = 0; b < GROUP_BITS; b++) {
        uint64_t bits = FN(lane_signs)(number_of_group << (SG_IMPL_FORMAT_BITS - 1 - b));
        planes[b] = planes[b] >> LANES | bits << (64 - LANES);
    }
}

#define GROUPED(name, inputs, size)                                                                \
    MAP(unsorted_##name, name, inputs, 1, size, 1)                                                 \
    SORTING(name, inputs, size)

/* The same, from a kernel unsorted_name. */
#define SORTING(name, inputs, size)                                                                \
    static void FN(census_##name)(int count, const void *const *in, group_census *census)          \
    {                                                                                              \
        for (int start = 0; start < count; start += 64) {                                          \
            int length = count - start < 64 ? count - start : 64;                                  \
            uint64_t planes[GROUP_BITS] = {0};                                                     \
            for (int i = start; i < start + length; i += LANES) {                                  \
                real arguments[inputs];                                                            \
                FN(load_each)(arguments, in, inputs, i, size);                                     \
                FN(enrol)(planes, FN(group_##name)(arguments));                                    \
            }                                                                                      \
            for (int b = 0; b < GROUP_BITS; b++)                                                   \
                census->planes[b][start / 64] = planes[b] >> (64 - length);                        \
        }                                                                                          \
    }                                                                                              \
    static void FN(kernel_##name)(int64_t count, const void *const *in, void *const *out,          \
                                  const kernel_settings *settings)                                 \
    {                                                                                              \
        static const grouped_kernel parts = {                                                      \
            FN(unsorted_##name), FN(census_##name), inputs, LANES, size, PACKER_FOR(size)};        \
        sg_impl_run_grouped(&parts, count, in, out[0], settings);                                  \
    }
