/* A body for instantiate.h: what a block does for an operation of row_operations.h. */

#include "lib/cuda/kernels/tile_body.h"

#include <specgrad/impl/distributions.h>

#include "lib/cuda/kernels/fold_body.h"
#include "lib/jobs/chain.h"

#include "lib/jobs/apply_rows.h"

typedef void FN(row_step)(const real *in, real *out, const kernel_settings *settings);

/* All but `args` and `own` are constants, or lie in shared memory. */
typedef struct {
    row_counts counts;
    void (*prepare)(real *held, uint64_t index, const kernel_settings *settings);
    FN(row_step) *summarise;
    FN(merger) *merge;
    FN(row_step) *conclude, *component, *value;
    real *slots; /* columns for a summary's parts, then the totals, then the terms */
    const row_arguments *args;
    row_share own;
} FN(row_block);

DEVICE_FN void FN(hold_component)(const FN(row_block) *block, int64_t i, real *held)
{
    const call_arguments *call = &block->args->call;
    int64_t index = block->own.first + i;
    FN(stored) loaded[MAX_ROW_HELD] = {0};
    if (block->args->has_dense_inputs) {
        SG_IMPL_UNROLL
        for (int which = 0; which < block->counts.inputs; which++)
            if (is_present(call, which))
                loaded[which] = ((const FN(stored) *)call->tensors.views[which].data)[index];
    } else {
        SG_IMPL_UNROLL
        for (int which = 0; which < block->counts.inputs; which++)
            if (is_present(call, which))
                loaded[which] = BY_RESULT(read_f32, read_f64)(&call->tensors, which, index);
    }
    SG_IMPL_UNROLL
    for (int which = 0; which < block->counts.inputs; which++)
        held[which] = (real)loaded[which];
    block->prepare(held, (uint64_t)index, &call->settings);
}

/* An f64 kernel may serve f32 results too, and then rounds to f32 first as the others do. */
DEVICE_FN void FN(write_result)(const FN(row_block) *block, int output, int64_t index, real value)
{
    const call_arguments *call = &block->args->call;
    bool rounds = BY_RESULT(false, call->settings.request.coarse);
    FN(store)(call, block->counts.inputs + output, index, rounds ? (real)(float)value : value);
}

DEVICE_FN void FN(summarise_component)(const void *source, SG_IMPL_UNUSED int row, int64_t i,
                                       real *summary)
{
    const FN(row_block) *block = (const FN(row_block) *)source;
    real held[MAX_ROW_HELD];
    FN(hold_component)(block, i, held);
    block->summarise(held, summary, &block->args->call.settings);
}

/* Runs a step on the component that `in` holds, and on what is known of its row. */
DEVICE_FN void FN(run_on_component)(const FN(row_block) *block, FN(row_step) *step, int row,
                                    real *in, real *out)
{
    row_counts counts = block->counts;
    FN(read_slot)(block->slots, row * block->own.depth, counts.parts + counts.totals,
                  in + counts.held);
    step(in, out, &block->args->call.settings);
}

/* No other thread reads a component once its row is summarised, so an output may be an input. */
DEVICE_FN void FN(write_component)(const FN(row_block) *block, int64_t i, const real *out)
{
    SG_IMPL_UNROLL
    for (int k = 0; k < block->counts.outputs; k++)
        FN(write_result)(block, k, block->own.first + i, out[k]);
}

/* Writes a component's outputs, and gives its terms. */
DEVICE_FN void FN(finish_component)(const void *source, int row, int64_t i, real *terms)
{
    const FN(row_block) *block = (const FN(row_block) *)source;
    real in[ROW_STEP_INPUTS], out[ROW_STEP_OUTPUTS];
    FN(hold_component)(block, i, in);
    FN(run_on_component)(block, block->component, row, in, out);
    FN(write_component)(block, i, out);
    SG_IMPL_UNROLL
    for (int k = 0; k < block->counts.terms; k++)
        terms[k] = out[block->counts.outputs + k];
}

DEVICE_FN void FN(add_terms)(real *earlier, const real *later)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < MAX_ROW_TERMS; i++)
        earlier[i] += later[i];
}

/* In scratch memory, a span has its summary and then the sums of its terms. */
DEVICE_FN real *FN(record_of)(const FN(row_block) *block, int64_t span)
{
    return (real *)block->args->of_spans + span * (block->counts.parts + block->counts.terms);
}

/* Sums what an earlier launch left at place `at` of the row's records. */
DEVICE_FN void FN(sum_spans)(const FN(row_block) *block, FN(merger) *merge, int parts, int at,
                             real *slots)
{
    int spans = (int)block->args->spans, span = thread_in_block();
    if (span < spans)
        FN(write_slot)(slots, span, parts,
                       FN(record_of)(block, block->own.first_row * spans + span) + at);
    FN(merge_pieces)(merge, parts, 1, spans, 1, slots);
}

/* One sum for each row. If rows are cut, the launch of `stage` finds and records each span's. */
DEVICE_FN void FN(sum_rows)(const FN(row_block) *block, FN(merger) *merge, int parts,
                            FN(reader) *read, row_stage stage, int at, real *slots)
{
    const row_arguments *args = block->args;
    if (args->stage == ROW_WHOLE || args->stage == stage)
        FN(sum_share)(merge, parts, read, block, args, block->counts, &block->own, slots);
    else
        FN(sum_spans)(block, merge, parts, at, slots);
    if (args->stage == stage && thread_in_block() == 0)
        FN(read_slot)(slots, 0, parts, FN(record_of)(block, block_number()) + at);
}

/* Leaves each row's summary and totals in its slot. Returns false if the launch ends there. An
 * operation has one kernel for all its stages, so that its formulas are compiled once. */
DEVICE_FN bool FN(summarise_rows)(const FN(row_block) *block, bool has_row)
{
    row_counts counts = block->counts;
    FN(sum_rows)(block, block->merge, counts.parts, FN(summarise_component), ROW_SUMMARIES, 0,
                 block->slots);
    if (block->args->stage == ROW_SUMMARIES)
        return false;
    if (counts.totals == 0)
        return true;

    if (has_row) {
        int slot = thread_in_block() * block->own.depth;
        real summary[MAX_ROW_PARTS], totals[MAX_ROW_TOTALS];
        FN(read_slot)(block->slots, slot, counts.parts, summary);
        block->conclude(summary, totals, &block->args->call.settings);
        FN(write_slot)(block->slots, counts.parts * ROW_SLOTS + slot, counts.totals, totals);
    }
    block_barrier();
    return true;
}

/* For an operation whose components have no terms to sum. */
DEVICE_FN void FN(map_components)(const FN(row_block) *block)
{
    if (!FN(summarise_rows)(block, thread_in_block() < block->own.rows))
        return;
    KEEP_ROLLED
    for (int64_t i = thread_in_block(); i < block->own.rows * block->own.length; i += BLOCK_THREADS)
        FN(finish_component)(block, row_of_component(block->args, i), i, NULL);
}

/* The same for f32 slopes, which try the textbook formula first, as in call_body.h. */
DEVICE_FN void FN(estimate_components)(const FN(row_block) *block, FN(row_step) *textbook)
{
    BLOCK_SHARED backlog unsettled;
    const row_arguments *args = block->args;
    int64_t count = block->own.rows * block->own.length;
    if (!FN(summarise_rows)(block, thread_in_block() < block->own.rows))
        return;

    KEEP_ROLLED
    for (int64_t done = 0; done < count; done += MAX_TILE) {
        real in[ROW_STEP_INPUTS], out[ROW_STEP_OUTPUTS];
        clear_backlog(&unsettled);
        FOR_OWN (i, tile_from(done, MAX_TILE, count).count) {
            FN(hold_component)(block, done + i, in);
            FN(run_on_component)(block, textbook, row_of_component(args, done + i), in, out);
            if (FN(is_unsettled)(out, block->counts.outputs,
                                 args->call.settings.request.wanted >> 1))
                postpone(&unsettled, i);
            else
                FN(write_component)(block, done + i, out);
        }
        block_barrier();
        FOR_OWN (place, unsettled.count) {
            int64_t i = done + unsettled.items[place];
            FN(finish_component)(block, row_of_component(args, i), i, out);
        }
        block_barrier();
    }
}

/* For an operation that may give a value for each row. */
DEVICE_FN void FN(evaluate_rows)(const FN(row_block) *block)
{
    const row_arguments *args = block->args;
    const row_share *own = &block->own;
    row_counts counts = block->counts;
    int row = thread_in_block();
    bool has_row = row < own->rows && !is_settled(args, counts, own, row);
    if (counts.terms > 0 && args->call.settings.mends && !block_barrier_any(has_row))
        return;
    if (!FN(summarise_rows)(block, has_row))
        return;

    real *terms = block->slots + (ptrdiff_t)(counts.parts + counts.totals) * ROW_SLOTS;
    if (counts.terms > 0)
        FN(sum_rows)(block, FN(add_terms), counts.terms, FN(finish_component), ROW_COMPONENTS,
                     counts.parts, terms);
    if (args->wants_value && args->stage != ROW_COMPONENTS && has_row) {
        real sums[MAX_ROW_PARTS + MAX_ROW_TERMS], value;
        FN(read_slot)(block->slots, row * own->depth, counts.parts, sums);
        FN(read_slot)(terms, row * own->depth, counts.terms, sums + counts.parts);
        block->value(sums, &value, &args->call.settings);
        FN(write_result)(block, counts.outputs, (own->first_row + row) * args->width, value);
    }
}

#include "lib/cuda/kernels/row_draw_body.h"
