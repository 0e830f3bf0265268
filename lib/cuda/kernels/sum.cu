/* The kernels of a sum_plan. Each sum is a row of the terms' layout. */
#include "lib/cuda/kernels/maps.h"
#include "lib/cuda/kernels/team_sum.h"

DEVICE_FN void add_term(double *earlier, const double *later)
{
    *earlier += *later;
}

/* The CPU's sums start from +0, so -0 must not survive. */
DEVICE_FN void read_term(void *source, int64_t index, double *parts)
{
    const sum_arguments *args = (const sum_arguments *)source;
    double first = read_f64(&args->terms, 0, index);
    double second = args->term != TERM_ALONE ? read_f64(&args->terms, 1, index) : 0;
    *parts = sg_impl_term_of_f64(args->term, first, second) + 0.0;
}

DEVICE_FN double sum_own_span(const sum_arguments *args, const team *own)
{
    return sum_team_span(add_term, 1, read_term, (void *)args, own).parts[0];
}

KERNEL(sg_impl_sum_spans, sum_arguments)
{
    team own = join_team(&args->tiles);
    double sum = sum_own_span(args, &own);
    if (own.rank == 0 && !own.is_spare)
        args->of_spans[own.tile] = sum;
}

/* A warp adds up to TREE_LEAVES subtrees of a row, and leaves their sum in the place of the first,
 * unless it is the row's. A missing one counts as +0, which changes no sum that is not -0. */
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
    for (int step = 1; step < WARP; step *= 2) {
        double next = sum;
        shuffle(&next, 1, lane_number() + step);
        sum += next;
    }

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
