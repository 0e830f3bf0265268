/* Sums: one kernel if each sum goes to one warp, as it does without scratch memory, and otherwise
 * two. */
#include "lib/cuda/launch.h"
#include "lib/cuda/runtime.h"
#include "lib/plan/error.h"

static sg_status launch(const sg_context *ctx, sum_stage stage, int64_t threads,
                        sum_arguments *arguments)
{
    return sg_impl_cuda_launch(ctx, sg_impl_cuda_sum_kernel(stage), threads, arguments);
}

static sg_status launch_on_cut_rows(const sg_context *ctx, sum_arguments *arguments)
{
    TRY(launch(ctx, SUM_SPANS, threads_for_tiles(&arguments->tiles), arguments));
    return launch(ctx, SUM_CUT_ROWS, arguments->tiles.rows * WARP, arguments);
}

sg_status sg_impl_cuda_launch_sum(const sg_context *ctx, const sum_job *job)
{
    const sum_plan *plan = &job->plan;
    sum_arguments arguments = {.term = job->term, .sums = sg_impl_cuda_layout(&plan->sums)};
    if (plan->length == 0)
        return launch(ctx, SUM_NO_TERMS, plan->sums.size, &arguments);

    tiling tiles = tile_for_sums(plan->sums.size, plan->length);
    arguments.terms = sg_impl_cuda_layout(&plan->terms);
    void *scratch = NULL;
    if (tiles.spans > 1)
        TRY(sg_impl_cuda_allocate(ctx, (size_t)(tiles.rows * tiles.spans) * sizeof(double),
                                  &scratch));
    arguments.tiles = scratch != NULL ? tiles : whole_rows(&tiles);
    if (scratch == NULL)
        return launch(ctx, SUM_WHOLE_ROWS, threads_for_tiles(&arguments.tiles), &arguments);

    arguments.of_spans = scratch;
    return sg_impl_cuda_release(ctx, scratch, launch_on_cut_rows(ctx, &arguments));
}
