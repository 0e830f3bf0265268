/* The kernels of sg_dirichlet_backward. */
#include "lib/cuda/kernels/maps.h"

enum { X, ALPHA, GRAD_X, GRAD_ALPHA };

typedef row_summary summand;

DEVICE_FN summand add_summands(summand earlier, summand later)
{
    return merge_summaries(earlier, later);
}

DEVICE_FN summand read_summand(const layout *tensors, int64_t index)
{
    return summary_of_component(read_f64(tensors, X, index), read_f64(tensors, ALPHA, index),
                                read_f64(tensors, GRAD_X, index));
}

#include "lib/cuda/kernels/team_sum.h"

KERNEL(sg_impl_dirichlet_summarise_spans, dirichlet_arguments)
{
    sum_spans(&args->tensors, &args->tiles, args->of_spans);
}

KERNEL(sg_impl_dirichlet_summarise_rows, dirichlet_arguments)
{
    sum_rows(&args->tiles, args->of_spans, args->of_rows);
}

DEVICE_FN void pull_back_component(const layout *tensors, const row_summary *row, int64_t index,
                                   bool in_f64)
{
    double in[COMPONENT_INPUTS];
    component_inputs(row, read_f64(tensors, X, index), read_f64(tensors, ALPHA, index),
                     read_f64(tensors, GRAD_X, index), in);
    double grad = (in_f64 ? sg_impl_dirichlet_component_f64 : sg_impl_dirichlet_component_wide)(
        in[COMPONENT_X], in[COMPONENT_Y], in[COMPONENT_ALPHA], in[COMPONENT_OTHERS],
        in[COMPONENT_WEIGHT], in[COMPONENT_SHIFT]);
    if (in_f64)
        write_f64(tensors, GRAD_ALPHA, index, grad);
    else
        write_f32(tensors, GRAD_ALPHA, index, (float)grad);
}

/* A lane writes only elements that no other lane reads, so in place needs no barrier. */
DEVICE_FN void pull_back(const dirichlet_arguments *args, bool in_f64)
{
    team own = join_team(&args->tiles);
    row_summary row = args->of_rows == NULL ? sum_team_span(&args->tensors, &own) : no_summand();
    if (own.is_spare)
        return;
    if (args->of_rows != NULL)
        row = args->of_rows[own.row];
    KEEP_ROLLED
    for (int64_t i = own.rank; i < own.length; i += WARP)
        pull_back_component(&args->tensors, &row, own.first + i, in_f64);
}

KERNEL(sg_impl_dirichlet_pull_back_f32, dirichlet_arguments)
{
    pull_back(args, false);
}

KERNEL(sg_impl_dirichlet_pull_back_f64, dirichlet_arguments)
{
    pull_back(args, true);
}

kernel sg_impl_cuda_summarise_spans_kernel(void)
{
    return (kernel)&sg_impl_dirichlet_summarise_spans;
}

kernel sg_impl_cuda_summarise_rows_kernel(void)
{
    return (kernel)&sg_impl_dirichlet_summarise_rows;
}

kernel sg_impl_cuda_pull_back_kernel(bool in_f64)
{
    return in_f64 ? (kernel)&sg_impl_dirichlet_pull_back_f64
                  : (kernel)&sg_impl_dirichlet_pull_back_f32;
}
