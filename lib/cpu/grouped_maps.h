/* Part of a body for instantiate.h. GROUPED defines kernel_name from apply_name, on elements that
 * it sorts by group_name. */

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
