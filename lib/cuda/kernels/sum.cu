/* Sums on any layout, in the order of sum_order.h, by shuffles alone. Each sum is a row of the
 * terms' layout. Partial sums start from +0, so none is -0, and a missing one may count as +0. */
#include "lib/cuda/kernels/maps.h"
#include "lib/cuda/kernels/team.h"

#include <assert.h>

static_assert((int)SUM_PARTIALS == (int)WARP, "each lane keeps one partial sum");

/* Every lane of the warp must call this, and so the next three. */
DEVICE_FN double of_lane(double own, int lane)
{
    shuffle(&own, 1, lane);
    return own;
}

/* Adds leaf number `leaf` to a tree whose left branches are complete, as a binary counter carries.
 * The subtree of 2^k leaves that still lacks a sibling waits in lane k's `waiting`. The result for
 * the last leaf is the whole sum. */
DEVICE_FN double add_leaf(double *waiting, double sum, int64_t leaf, bool is_last)
{
    int level = 0;
    KEEP_ROLLED
    for (; is_last ? leaf != 0 : leaf % 2 == 1; leaf /= 2, level++)
        if (leaf % 2 == 1)
            sum += of_lane(*waiting, level);
    if (lane_number() == level)
        *waiting = sum;
    return sum;
}

DEVICE_FN double sum_chunk(const sum_arguments *args, const team *own, int64_t first, int count)
{
    double partial = 0;
    KEEP_ROLLED
    for (int i = own->rank; i < count && !own->is_spare; i += WARP) {
        double factor = read_f64(&args->terms, 0, first + i);
        double other = args->term != TERM_ALONE ? read_f64(&args->terms, 1, first + i) : 0;
        partial += sg_impl_term_of_f64(args->term, factor, other);
    }
    KEEP_ROLLED
    for (int half = WARP / 2; half > 0; half /= 2) {
        if (half >= count)
            continue;
        double upper = of_lane(partial, lane_number() + half);
        if (own->rank < half && own->rank + half < count)
            partial += upper;
    }
    return of_lane(partial, lane_number() - own->rank);
}

/* Gives the sum of a team's span to each of its lanes. */
DEVICE_FN double sum_own_span(const sum_arguments *args, const team *own)
{
    double waiting = 0, sum = 0;
    KEEP_ROLLED
    for (int64_t done = 0; done < own->length; done += SUM_CHUNK) {
        bool is_last = own->length - done <= SUM_CHUNK;
        int count = is_last ? (int)(own->length - done) : (int)SUM_CHUNK;
        double chunk = sum_chunk(args, own, own->first + done, count);
        sum = add_leaf(&waiting, chunk, done / SUM_CHUNK, is_last);
    }
    return sum;
}

KERNEL(sg_impl_sum_spans, sum_arguments)
{
    team own = join_team(&args->tiles);
    double sum = sum_own_span(args, &own);
    if (own.rank == 0 && !own.is_spare)
        args->of_spans[own.tile] = sum;
}

/* A warp adds up to TREE_LEAVES subtrees of a row, and leaves their sum in the place of the first,
 * unless it is the row's. */
KERNEL(sg_impl_sum_cut_rows, sum_arguments)
{
    enum { PER_LANE = TREE_LEAVES / WARP };
    int64_t spans = args->tiles.spans, apart = args->subtrees_apart;
    int64_t warp = thread_number() / WARP;
    int64_t row = warp / args->warps_per_row;
    if (row >= args->tiles.rows)
        return;
    double *subtrees = args->of_spans + row * spans;
    int64_t first = (warp % args->warps_per_row * WARP + lane_number()) * PER_LANE * apart;

    double sums[PER_LANE];
    SG_IMPL_UNROLL
    for (int i = 0; i < PER_LANE; i++)
        sums[i] = first + i * apart < spans ? subtrees[first + i * apart] : 0;
    /* Level by level: the sums of pairs queue up behind the leaves. */
    SG_IMPL_UNROLL
    for (int i = 0; i < PER_LANE - 1; i++)
        sums[i] = sums[2 * i % PER_LANE] + sums[(2 * i + 1) % PER_LANE];
    double sum = sums[PER_LANE - 2];
    KEEP_ROLLED
    for (int step = 1; step < WARP; step *= 2)
        sum += of_lane(sum, lane_number() + step);

    if (lane_number() == 0 && args->warps_per_row == 1)
        write_f64(&args->sums, 0, row, sum);
    else if (lane_number() == 0)
        subtrees[first] = sum;
}

KERNEL(sg_impl_sum_whole_rows, sum_arguments)
{
    team own = join_team(&args->tiles);
    double sum = sum_own_span(args, &own);
    if (own.rank == 0 && !own.is_spare)
        write_f64(&args->sums, 0, own.row, sum);
}

KERNEL(sg_impl_sum_no_terms, sum_arguments)
{
    if (thread_number() < args->sums.size)
        write_f64(&args->sums, 0, thread_number(), 0);
}

kernel sg_impl_cuda_sum_kernel(sum_stage stage)
{
    switch (stage) {
    case SUM_SPANS:
        return (kernel)&sg_impl_sum_spans;
    case SUM_CUT_ROWS:
        return (kernel)&sg_impl_sum_cut_rows;
    case SUM_WHOLE_ROWS:
        return (kernel)&sg_impl_sum_whole_rows;
    default:
        return (kernel)&sg_impl_sum_no_terms;
    }
}
