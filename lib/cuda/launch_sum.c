/* Sums: a kernel for subtrees of each sum, and then one for each level of the tree above them.
 * Without scratch memory for the subtrees, each sum goes to one warp. */
#include "lib/cuda/launch.h"
#include "lib/cuda/runtime.h"
#include "lib/plan/error.h"
#include "lib/plan/tensor.h"

static sg_status launch(const sg_context *ctx, sum_stage stage, int64_t threads,
                        sum_arguments *arguments)
{
    return sg_impl_cuda_launch(ctx, sg_impl_cuda_sum_kernel(stage), threads, arguments);
}

static sg_status allocate_subtrees(const sg_context *ctx, sum_arguments *arguments)
{
    const tiling *tiles = &arguments->tiles;
    void *scratch = NULL;
    if (tiles->spans > 1)
        TRY(sg_impl_cuda_allocate(ctx, (size_t)(tiles->rows * tiles->spans) * sizeof(double),
                                  &scratch));
    arguments->of_spans = scratch;
    return SG_OK;
}

/* Adds up the subtrees, if the launch that makes them has this good a status, and frees them. */
static sg_status finish_subtrees(const sg_context *ctx, sum_arguments *arguments, sg_status status)
{
    const tiling *tiles = &arguments->tiles;
    for (int64_t apart = 1; status == SG_OK && apart < tiles->spans; apart *= TREE_LEAVES) {
        arguments->subtrees_apart = apart;
        arguments->warps_per_row = divide_up(tiles->spans, apart * TREE_LEAVES);
        status =
            launch(ctx, SUM_CUT_ROWS, tiles->rows * arguments->warps_per_row * WARP, arguments);
    }
    return sg_impl_cuda_release(ctx, arguments->of_spans, status);
}

/* Launches nothing, which is no failure, unless the terms are runs and there is memory. */
static sg_status try_on_runs(const sg_context *ctx, const sum_job *job, bool with_pass,
                             bool *is_done)
{
    const sum_plan *plan = &job->plan;
    run_sum_arguments chunks = {.count = (uint32_t)plan->sums.size,
                                .length = (uint32_t)plan->length};
    *is_done = false;
    if (plan->length == 0)
        return SG_OK;
    chunks.lies_across =
        plan->summed_axes == 0 || !sg_impl_cuda_find_runs(&plan->terms, 0, &chunks.runs);
    if (chunks.lies_across &&
        !sg_impl_cuda_find_runs(&plan->terms, plan->summed_axes, &chunks.runs))
        return SG_OK;

    sum_arguments tree = {.tiles = tile_rows(plan->sums.size, plan->length, SUM_CHUNK),
                          .sums = sg_impl_cuda_layout(&plan->sums)};
    TRY(allocate_subtrees(ctx, &tree));
    *is_done = tree.tiles.spans == 1 || tree.of_spans != NULL;
    if (!*is_done)
        return SG_OK;

    chunks.chunks = (uint32_t)tree.tiles.spans;
    chunks.of_chunks = tree.of_spans;
    chunks.sums = tree.sums;
    int packed = PACKET_BYTES / dtype_size(chunks.runs.dtype);
    int64_t threads = divide_up(tree.tiles.rows * tree.tiles.spans * SUM_PARTIALS, packed);
    sg_status status = sg_impl_cuda_launch(ctx, sg_impl_cuda_run_sum_kernel(job->term, with_pass),
                                           threads, &chunks);
    return tree.of_spans != NULL ? finish_subtrees(ctx, &tree, status) : status;
}

sg_status sg_impl_cuda_launch_fused_sum(const sg_context *ctx, const fused_sum_job *job)
{
    return try_on_runs(ctx, &job->sum, true, job->is_done);
}

sg_status sg_impl_cuda_launch_sum(const sg_context *ctx, const sum_job *job)
{
    bool is_done = false;
    TRY(try_on_runs(ctx, job, false, &is_done));
    if (is_done)
        return SG_OK;

    const sum_plan *plan = &job->plan;
    sum_arguments arguments = {.term = job->term, .sums = sg_impl_cuda_layout(&plan->sums)};
    if (plan->length == 0)
        return launch(ctx, SUM_NO_TERMS, plan->sums.size, &arguments);

    arguments.tiles = tile_for_sums(plan->sums.size, plan->length);
    arguments.terms = sg_impl_cuda_layout(&plan->terms);
    TRY(allocate_subtrees(ctx, &arguments));
    if (arguments.of_spans != NULL)
        return finish_subtrees(
            ctx, &arguments,
            launch(ctx, SUM_SPANS, threads_for_tiles(&arguments.tiles), &arguments));
    arguments.tiles = whole_rows(&arguments.tiles);
    return launch(ctx, SUM_WHOLE_ROWS, threads_for_tiles(&arguments.tiles), &arguments);
}
