/* The calls along rows. Short rows fill a batch together. */
#include "lib/cpu/batch.h"
#include "lib/cpu/cpu.h"
#include "lib/cpu/threads.h"

static void run_short_rows(const void *opaque, int64_t begin, int64_t end, workspace *space)
{
    const row_work *work = opaque;
    int width = (int)work->job->plan.shape[0];
    batch rows;
    sg_impl_start_batch(&rows, work->counts, space);
    for (int64_t row = begin, count = 0; row < end; row += count) {
        count = block_length((end - row) * width) / width;
        if (!sg_impl_wants_rows(work, row, (int)count))
            continue;
        sg_impl_read_batch(work, &rows, row * width, (int)count * width, width, ~0U);
        sg_impl_summarise_batch(work, &rows);
        if (has_second_pass(work->counts)) {
            sg_impl_spread_summaries(work, &rows, rows.rows, rows.padded);
            sg_impl_finish_batch(work, &rows);
        }
        if (work->wants_value)
            sg_impl_write_values(work, rows.summaries, row, rows.rows);
    }
}

static void plan_values(iteration_plan *values, const iteration_plan *plan, const operand *value)
{
    values->size = plan->size / plan->shape[0];
    values->ndim = plan->ndim > 1 ? plan->ndim - 1 : 1;
    values->inputs = 0;
    values->outputs = 1;
    values->has_f64 = plan->has_f64;
    values->operands[0] = *value;
    values->shape[0] = 1;
    for (int axis = 1; axis < plan->ndim; axis++) {
        values->shape[axis - 1] = plan->shape[axis];
        values->operands[0].strides[axis - 1] = value->strides[axis];
    }
}

/* A draw prepares from its inputs in another order, so it must read them each time. */
static void find_shared_columns(row_work *work)
{
    const iteration_plan *plan = &work->job->plan;
    preparation source = work->steps->source;
    memset(work->is_shared, 0, sizeof work->is_shared);
    for (int j = 0; j < plan->inputs && source != FROM_GENERATOR; j++) {
        work->is_shared[j] = true;
        for (int axis = 1; axis < plan->ndim; axis++)
            work->is_shared[j] &= plan->operands[j].strides[axis] == 0;
    }
    if (source == FROM_LAST_PARAMETER)
        work->is_shared[plan->inputs] = work->is_shared[plan->inputs - CHAIN_INPUTS - 1];
}

sg_status sg_impl_cpu_rows(const sg_context *ctx, const call_job *job)
{
    const iteration_plan *plan = &job->plan;
    const row_table *table = sg_impl_kernels()->rows;
    row_work work;
    work.job = job;
    work.steps =
        &(job->estimates ? table->estimates : table->steps)[job->id][arithmetic_of(ctx, plan)];
    work.counts = work.steps->counts;
    find_shared_columns(&work);
    const operand *value = &plan->operands[work.counts.inputs + work.counts.outputs];
    work.wants_value = has_value(work.counts) && value->data != NULL;
    if (work.wants_value)
        plan_values(&work.values, plan, value);

    int64_t width = plan->shape[0];
    if (width > BLOCK)
        return sg_impl_run_long_rows(ctx, &work);
    return sg_impl_parallel_for(ctx, plan->size / width, GRADIENT_GRAIN / BLOCK * (BLOCK / width),
                                run_short_rows, &work);
}
