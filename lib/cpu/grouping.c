#include "lib/cpu/grouping.h"

/* Sorting costs about this fraction of one more method for every vector. */
enum { MIXING_TOLERATED = 8 };

/* A few vectors hold too few elements of each method to gain from it. */
enum { LEAST_SORTED = 64 };

/* After a block that needed no sorting, this many more are trusted to be like it. */
enum { BLOCKS_TRUSTED = 31 };

/* The vectors in which some element's group differs from the next one's. */
static int count_mixed_vectors(const group_census *census, int lanes)
{
    uint64_t firsts = UINT64_MAX / ((UINT64_C(1) << lanes) - 1);
    uint64_t lasts = firsts << (lanes - 1);
    int mixed = 0;
    for (int word = 0; word < BLOCK / 64; word++) {
        uint64_t changes = 0;
        for (int b = 0; b < GROUP_BITS; b++)
            changes |= census->planes[b][word] ^ census->planes[b][word] >> 1;
        /* Any change carries into its vector's last bit. */
        mixed += __builtin_popcountll(((changes & ~lasts) + ~lasts) & lasts);
    }
    return mixed;
}

/* A loop that ends at the last member would be mispredicted each time. So members are listed in
 * batches, and the next list overwrites the surplus. */
enum { BATCH = 8 };

SG_IMPL_FN uint16_t *list_members(uint64_t members, int start, uint16_t *order)
{
    while (members != 0) {
        SG_IMPL_UNROLL
        for (int i = 0; i < BATCH; i++) {
            *order = (uint16_t)(start + __builtin_ctzll(members | UINT64_C(1) << 63));
            order += members != 0;
            members &= members - 1;
        }
    }
    return order;
}

/* The members of each group that has any, as bits. */
typedef struct {
    int count;
    uint64_t members[GROUPS][BLOCK / 64];
} group_rolls;

static void find_rolls(const group_census *census, int count, group_rolls *rolls)
{
    rolls->count = 0;
    for (int group = 0; group < GROUPS; group++) {
        uint64_t found = 0;
        for (int start = 0; start < count; start += 64) {
            uint64_t members =
                count - start < 64 ? (UINT64_C(1) << (count - start)) - 1 : UINT64_MAX;
            SG_IMPL_UNROLL
            for (int b = 0; b < GROUP_BITS; b++)
                members &= census->planes[b][start / 64] ^ ((uint64_t)(group >> b & 1) - 1);
            found |= rolls->members[rolls->count][start / 64] = members;
        }
        rolls->count += found != 0;
    }
}

static void list_by_group(const group_rolls *rolls, int count, uint16_t *order)
{
    for (int group = 0; group < rolls->count; group++)
        for (int start = 0; start < count; start += 64)
            order = list_members(rolls->members[group][start / 64], start, order);
}

/* Inlined so that `size` is a constant. */
SG_IMPL_FN void run_sorted(const grouped_kernel *parts, size_t size, int count,
                           const uint16_t *order, const void *const *in, block_buffer *sorted,
                           char *out, const kernel_settings *settings)
{
    const void *from[MAX_GROUPED_INPUTS];
    for (int j = 0; j < parts->inputs; j++) {
        const char *source = in[j];
        char *target = (char *)&sorted[j];
#pragma GCC unroll 4
        for (int i = 0; i < count; i++)
            memcpy(target + i * size, source + order[i] * size, size);
        from[j] = target;
    }

    char *results = (char *)&sorted[0];
    parts->run(count, from, (void *[]){results}, settings);
#pragma GCC unroll 4
    for (int i = 0; i < count; i++)
        memcpy(out + order[i] * size, results + i * size, size);
}

static void run_packed(const grouped_kernel *parts, int count, const group_rolls *rolls,
                       const void *const *in, block_buffer *sorted, void *out,
                       const kernel_settings *settings)
{
    const void *from[MAX_GROUPED_INPUTS];
    for (int j = 0; j < parts->inputs; j++) {
        void *end = &sorted[j];
        for (int group = 0; group < rolls->count; group++)
            end = parts->packer->pack(rolls->members[group], count, in[j], end);
        from[j] = &sorted[j];
    }

    parts->run(count, from, (void *[]){sorted}, settings);
    const void *results = sorted;
    for (int group = 0; group < rolls->count; group++)
        results = parts->packer->unpack(rolls->members[group], count, results, out);
}

/* Runs a block in sorted order, unless that is not worth while. */
static bool run_if_mixed(const grouped_kernel *parts, int count, const void *const *in, void *out,
                         const kernel_settings *settings)
{
    group_census census = {0};
    parts->take_census(count, in, &census);
    if (count_mixed_vectors(&census, parts->lanes) * parts->lanes * MIXING_TOLERATED <= count)
        return false;

    group_rolls rolls;
    find_rolls(&census, count, &rolls);
    block_buffer sorted[MAX_GROUPED_INPUTS];
    if (parts->packer != NULL) {
        run_packed(parts, count, &rolls, in, sorted, out, settings);
        return true;
    }

    uint16_t order[BLOCK + 1] = {0};
    list_by_group(&rolls, count, order);
    if (parts->size == sizeof(float))
        run_sorted(parts, sizeof(float), count, order, in, sorted, out, settings);
    else
        run_sorted(parts, sizeof(double), count, order, in, sorted, out, settings);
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
        if (length < LEAST_SORTED || !run_if_mixed(parts, (int)length, from, to, settings)) {
            length += (int64_t)BLOCKS_TRUSTED * BLOCK;
            length = length < count - done ? length : count - done;
            parts->run(length, from, &to, settings);
        }
    }
}
