/* Sums in the order of sum_order.h, by shuffles alone. Every lane of a warp must make each call.
 *
 * Callers pass the number of a summand's parts and the functions that read and merge them as
 * constants. Nothing is assumed of a zero: a lane without a term is left out, not added. */
#ifndef SG_IMPL_LIB_CUDA_KERNELS_TEAM_SUM_H
#define SG_IMPL_LIB_CUDA_KERNELS_TEAM_SUM_H

#include "lib/cuda/kernels/team.h"

#include <assert.h>

static_assert((int)SUM_PARTIALS == (int)WARP, "each lane keeps one partial sum");

enum { MAX_SUMMAND_PARTS = 8 };

typedef struct {
    double parts[MAX_SUMMAND_PARTS];
} summand;

typedef void summand_reader(void *source, int64_t index, double *parts);
typedef void summand_merger(double *earlier, const double *later);

DEVICE_FN summand merged(summand_merger *merge, summand earlier, summand later)
{
    merge(earlier.parts, later.parts);
    return earlier;
}

DEVICE_FN summand summand_of_lane(int parts, summand own, int lane)
{
    if (parts > 0)
        shuffle(own.parts, parts, lane);
    return own;
}

DEVICE_FN summand no_summand(void)
{
    summand unused = {{0}};
    return unused;
}

DEVICE_FN summand load_summand(const double *array, int64_t index, int parts)
{
    summand loaded = no_summand();
    SG_IMPL_UNROLL
    for (int i = 0; i < parts; i++)
        loaded.parts[i] = array[index * parts + i];
    return loaded;
}

DEVICE_FN void store_summand(double *array, int64_t index, int parts, summand stored)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < parts; i++)
        array[index * parts + i] = stored.parts[i];
}

/* Adds leaf number `leaf` to a tree whose left branches are complete, as a binary counter carries.
 * The subtree of 2^k leaves that still lacks a sibling waits in lane k's `waiting`. The result for
 * the last leaf is the whole sum. */
DEVICE_FN summand add_leaf(summand_merger *merge, int parts, summand *waiting, summand sum,
                           int64_t leaf, bool is_last)
{
    int level = 0;
    KEEP_ROLLED
    for (; is_last ? leaf != 0 : leaf % 2 == 1; leaf /= 2, level++)
        if (leaf % 2 == 1)
            sum = merged(merge, summand_of_lane(parts, *waiting, level), sum);
    if (lane_number() == level)
        *waiting = sum;
    return sum;
}

DEVICE_FN summand sum_chunk(summand_merger *merge, int parts, summand_reader *read, void *source,
                            const team *own, int64_t first, int count)
{
    summand partial = no_summand();
    KEEP_ROLLED
    for (int i = own->rank; i < count && !own->is_spare; i += WARP) {
        summand term = no_summand();
        read(source, first + i, term.parts);
        partial = i < WARP ? term : merged(merge, partial, term);
    }
    KEEP_ROLLED
    for (int half = WARP / 2; half > 0; half /= 2) {
        if (half >= count)
            continue;
        summand upper = summand_of_lane(parts, partial, lane_number() + half);
        if (own->rank < half && own->rank + half < count)
            partial = merged(merge, partial, upper);
    }
    return summand_of_lane(parts, partial, lane_number() - own->rank);
}

/* Gives the sum of a team's span to each of its lanes. */
DEVICE_FN summand sum_team_span(summand_merger *merge, int parts, summand_reader *read,
                                void *source, const team *own)
{
    summand waiting = no_summand();
    summand sum = waiting;
    KEEP_ROLLED
    for (int64_t done = 0; done < own->length; done += SUM_CHUNK) {
        bool is_last = own->length - done <= SUM_CHUNK;
        int count = is_last ? (int)(own->length - done) : (int)SUM_CHUNK;
        summand chunk = sum_chunk(merge, parts, read, source, own, own->first + done, count);
        sum = add_leaf(merge, parts, &waiting, chunk, done / SUM_CHUNK, is_last);
    }
    return sum;
}

/* Gives the sum of consecutive subtrees, of equal size but for the last, to each lane of a warp. */
DEVICE_FN summand sum_subtrees(summand_merger *merge, int parts, const double *subtrees,
                               int64_t first, int count)
{
    summand waiting = no_summand();
    summand sum = waiting;
    KEEP_ROLLED
    for (int done = 0; done < count; done += WARP) {
        int own = done + lane_number();
        summand partial = own < count ? load_summand(subtrees, first + own, parts) : no_summand();
        KEEP_ROLLED
        for (int step = 1; step < WARP; step *= 2) {
            summand next = summand_of_lane(parts, partial, lane_number() + step);
            if (own + step < count)
                partial = merged(merge, partial, next);
        }
        sum = add_leaf(merge, parts, &waiting, summand_of_lane(parts, partial, 0), done / WARP,
                       count - done <= WARP);
    }
    return sum;
}

#endif
