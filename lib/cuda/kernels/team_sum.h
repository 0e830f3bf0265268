/* Sums in the order of sum_order.h, by shuffles alone. Every lane of a warp must make each call.
 *
 * The includer first defines `summand`, a double or a struct of them, and
 *
 *     summand add_summands(summand earlier, summand later);
 *     summand read_summand(const layout *tensors, int64_t index);
 *
 * Nothing is assumed of a zero: a lane without a term is left out, not added. */
#ifndef SG_IMPL_LIB_CUDA_KERNELS_TEAM_SUM_H
#define SG_IMPL_LIB_CUDA_KERNELS_TEAM_SUM_H

#include "lib/cuda/kernels/team.h"

#include <assert.h>

static_assert((int)SUM_PARTIALS == (int)WARP, "each lane keeps one partial sum");

DEVICE_FN summand summand_of_lane(summand own, int lane)
{
    double parts[sizeof(summand) / sizeof(double)]; /* NOLINT(bugprone-sizeof-expression) */
    memcpy(parts, &own, sizeof own);
    shuffle(parts, SG_IMPL_COUNT(parts), lane);
    memcpy(&own, parts, sizeof own);
    return own;
}

DEVICE_FN summand no_summand(void)
{
    summand unused;
    memset(&unused, 0, sizeof unused);
    return unused;
}

/* Adds leaf number `leaf` to a tree whose left branches are complete, as a binary counter carries.
 * The subtree of 2^k leaves that still lacks a sibling waits in lane k's `waiting`. The result for
 * the last leaf is the whole sum. */
DEVICE_FN summand add_leaf(summand *waiting, summand sum, int64_t leaf, bool is_last)
{
    int level = 0;
    KEEP_ROLLED
    for (; is_last ? leaf != 0 : leaf % 2 == 1; leaf /= 2, level++)
        if (leaf % 2 == 1)
            sum = add_summands(summand_of_lane(*waiting, level), sum);
    if (lane_number() == level)
        *waiting = sum;
    return sum;
}

DEVICE_FN summand sum_chunk(const layout *tensors, const team *own, int64_t first, int count)
{
    summand partial = no_summand();
    KEEP_ROLLED
    for (int i = own->rank; i < count && !own->is_spare; i += WARP) {
        summand term = read_summand(tensors, first + i);
        partial = i < WARP ? term : add_summands(partial, term);
    }
    KEEP_ROLLED
    for (int half = WARP / 2; half > 0; half /= 2) {
        if (half >= count)
            continue;
        summand upper = summand_of_lane(partial, lane_number() + half);
        if (own->rank < half && own->rank + half < count)
            partial = add_summands(partial, upper);
    }
    return summand_of_lane(partial, lane_number() - own->rank);
}

/* Gives the sum of a team's span to each of its lanes. */
DEVICE_FN summand sum_team_span(const layout *tensors, const team *own)
{
    summand waiting = no_summand();
    summand sum = waiting;
    KEEP_ROLLED
    for (int64_t done = 0; done < own->length; done += SUM_CHUNK) {
        bool is_last = own->length - done <= SUM_CHUNK;
        int count = is_last ? (int)(own->length - done) : (int)SUM_CHUNK;
        summand chunk = sum_chunk(tensors, own, own->first + done, count);
        sum = add_leaf(&waiting, chunk, done / SUM_CHUNK, is_last);
    }
    return sum;
}

/* Gives the sum of consecutive subtrees, of equal size but for the last, to each lane of a warp. */
DEVICE_FN summand sum_subtrees(const summand *subtrees, int count)
{
    summand waiting = no_summand();
    summand sum = waiting;
    KEEP_ROLLED
    for (int done = 0; done < count; done += WARP) {
        int own = done + lane_number();
        summand partial = own < count ? subtrees[own] : no_summand();
        KEEP_ROLLED
        for (int step = 1; step < WARP; step *= 2) {
            summand next = summand_of_lane(partial, lane_number() + step);
            if (own + step < count)
                partial = add_summands(partial, next);
        }
        sum = add_leaf(&waiting, summand_of_lane(partial, 0), done / WARP, count - done <= WARP);
    }
    return sum;
}

/* The bodies of the two kernels that sum rows which tile_for_sums has cut. */

DEVICE_FN void sum_spans(const layout *tensors, const tiling *tiles, summand *of_spans)
{
    team own = join_team(tiles);
    summand sum = sum_team_span(tensors, &own);
    if (own.rank == 0 && !own.is_spare)
        of_spans[own.tile] = sum;
}

DEVICE_FN void sum_rows(const tiling *tiles, const summand *of_spans, summand *of_rows)
{
    int64_t row = thread_number() / WARP;
    if (row >= tiles->rows)
        return;
    summand sum = sum_subtrees(of_spans + row * tiles->spans, (int)tiles->spans);
    if (lane_number() == 0)
        of_rows[row] = sum;
}

#endif
