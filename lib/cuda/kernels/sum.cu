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

KERNEL(sg_impl_sum_cut_rows, sum_arguments)
{
    int64_t row = thread_number() / WARP;
    if (row >= args->tiles.rows)
        return;
    int spans = (int)args->tiles.spans;
    double sum = sum_subtrees(add_term, 1, args->of_spans, row * spans, spans).parts[0];
    if (lane_number() == 0)
        write_f64(&args->sums, 0, row, sum);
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
