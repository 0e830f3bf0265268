/* The kernels of a sum_plan. Each sum is a row of the terms' layout. */
#include "lib/cuda/kernels/maps.h"

typedef double summand;

DEVICE_FN summand add_summands(summand earlier, summand later)
{
    return earlier + later;
}

/* Only PReLU's term has a second factor. The CPU's sums start from +0, so -0 must not survive. */
DEVICE_FN summand read_summand(const layout *tensors, int64_t index)
{
    double term = read_f64(tensors, 0, index);
    if (tensors->views[1].data != NULL)
        term = sg_impl_prelu_slope_term_f64(term, read_f64(tensors, 1, index));
    return term + 0.0;
}

#include "lib/cuda/kernels/team_sum.h"

KERNEL(sg_impl_sum_spans, sum_arguments)
{
    sum_spans(&args->terms, &args->tiles, args->of_spans);
}

KERNEL(sg_impl_sum_cut_rows, sum_arguments)
{
    int64_t row = thread_number() / WARP;
    if (row >= args->tiles.rows)
        return;
    double sum = sum_subtrees(args->of_spans + row * args->tiles.spans, (int)args->tiles.spans);
    if (lane_number() == 0)
        write_f64(&args->sums, 0, row, sum);
}

KERNEL(sg_impl_sum_whole_rows, sum_arguments)
{
    team own = join_team(&args->tiles);
    double sum = sum_team_span(&args->terms, &own);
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
