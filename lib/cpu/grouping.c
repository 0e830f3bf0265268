#include "lib/cpu/grouping.h"

/* Sorting costs about this fraction of one more method for every vector. */
enum { MIXING_TOLERATED = 8 };

/* After a block that needed no sorting, this many more are trusted to be like it. */
enum { BLOCKS_TRUSTED = 7 };

static void list_by_group(const group_census *census, uint16_t *order)
{
    for (int group = 0; group < GROUPS; group++)
        for (int word = 0; word < BLOCK / 64; word++)
            for (uint64_t left = census->members[group][word]; left != 0; left &= left - 1)
                *order++ = (uint16_t)(64 * word + __builtin_ctzll(left));
}

/* Inlined so that `size` is a constant. */
SG_IMPL_FN void run_sorted(const grouped_kernel *parts, size_t size, int count,
                           const uint16_t *order, const void *const *in, char *out,
                           const kernel_settings *settings)
{
    block_buffer sorted[MAX_GROUPED_INPUTS];
    const void *from[MAX_GROUPED_INPUTS];
    for (int j = 0; j < parts->inputs; j++) {
        const char *source = in[j];
        char *target = (char *)&sorted[j];
        for (int i = 0; i < count; i++)
            memcpy(target + i * size, source + order[i] * size, size);
        from[j] = target;
    }

    char *results = (char *)&sorted[0];
    parts->run(count, from, (void *[]){results}, settings);
    for (int i = 0; i < count; i++)
        memcpy(out + order[i] * size, results + i * size, size);
}

/* Runs a block in sorted order, unless that is not worth while. */
static bool run_if_mixed(const grouped_kernel *parts, int count, const void *const *in, void *out,
                         const kernel_settings *settings)
{
    group_census census = {0};
    parts->take_census(count, in, &census);
    if (census.mixed_elements * MIXING_TOLERATED <= count)
        return false;

    uint16_t order[BLOCK] = {0};
    list_by_group(&census, order);
    if (parts->size == sizeof(float))
        run_sorted(parts, sizeof(float), count, order, in, out, settings);
    else
        run_sorted(parts, sizeof(double), count, order, in, out, settings);
    return true;
}

void sg_impl_run_grouped(const grouped_kernel *parts, int64_t count, const void *const *in,
                         void *out, const kernel_settings *settings)
{
    for (int64_t done = 0, length = 0; done < count; done += length) {
        size_t offset = (size_t)done * parts->size;
        const void *from[MAX_GROUPED_INPUTS];
        for (int j = 0; j < parts->inputs; j++)
            from[j] = (const char *)in[j] + offset;
        void *to = (char *)out + offset;

        length = block_length(count - done);
        if (!run_if_mixed(parts, (int)length, from, to, settings)) {
            length += (int64_t)BLOCKS_TRUSTED * BLOCK;
            length = length < count - done ? length : count - done;
            parts->run(length, from, &to, settings);
        }
    }
}
