/* The operations of row_operations.h: one launch if each row goes to one team, as it does without
 * scratch memory, and otherwise one for each stage. */
#include "lib/cuda/call_kernels.h"
#include "lib/cuda/launch.h"
#include "lib/cuda/runtime.h"
#include "lib/plan/error.h"

/* Once a row's summary is known, components without terms are independent. A few for each lane
 * repay the finding of the row. */
enum { COMPONENTS_PER_WARP = 4 * WARP };

static sg_status launch(const sg_context *ctx, kernel launched, row_stage stage, tiling tiles,
                        row_arguments *arguments)
{
    arguments->stage = stage;
    arguments->tiles = tiles;
    return sg_impl_cuda_launch(ctx, launched, threads_for_tiles(&tiles), arguments);
}

static sg_status launch_on_cut_rows(const sg_context *ctx, kernel launched, tiling subtrees,
                                    bool has_components, row_arguments *arguments)
{
    tiling whole = whole_rows(&subtrees);
    tiling pieces = tile_rows(subtrees.rows, subtrees.width, COMPONENTS_PER_WARP);
    TRY(launch(ctx, launched, ROW_SUMMARISE_SPANS, subtrees, arguments));
    TRY(launch(ctx, launched, ROW_MERGE_SPANS, whole, arguments));
    if (!arguments->wants_value)
        return launch(ctx, launched, ROW_COMPONENTS, pieces, arguments);
    if (has_components)
        TRY(launch(ctx, launched, ROW_COMPONENTS, subtrees, arguments));
    return launch(ctx, launched, ROW_VALUES, whole, arguments);
}

sg_status sg_impl_cuda_launch_rows(const sg_context *ctx, const call_job *job)
{
    const iteration_plan *plan = &job->plan;
    row_counts counts;
    kernel launched = sg_impl_cuda_row_kernel(job->id, job->estimates, plan->has_f64, &counts);
    tiling tiles = tile_for_sums(plan->size / plan->shape[0], plan->shape[0]);
    row_arguments arguments = {
        .spans = (int)tiles.spans,
        .in_f64 = plan->has_f64,
        .wants_value =
            has_value(counts) && plan->operands[counts.inputs + counts.outputs].data != NULL,
        .settings = job->settings,
        .tensors = sg_impl_cuda_layout(plan),
    };
    void *scratch = NULL;
    int64_t summaries = tiles.rows + tiles.rows * tiles.spans;
    if (tiles.spans > 1)
        TRY(sg_impl_cuda_allocate(ctx, (size_t)(summaries * counts.parts) * sizeof(double),
                                  &scratch));
    if (scratch == NULL)
        return launch(ctx, launched, ROW_WHOLE, whole_rows(&tiles), &arguments);

    arguments.of_rows = scratch;
    arguments.of_spans = arguments.of_rows + tiles.rows * counts.parts;
    return sg_impl_cuda_release(
        ctx, scratch, launch_on_cut_rows(ctx, launched, tiles, counts.outputs > 0, &arguments));
}
