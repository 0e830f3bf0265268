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

DEVICE_FN FN(stored) FN(load)(const call_arguments *call, int which, int64_t index)
{
    const view *held = &call->tensors.views[which];
    if (is_direct(call, which))
        return ((const FN(stored) *)held->data)[held->steps[0] != 0 ? index : 0];
    return is_present(call, which) ? BY_RESULT(read_f32, read_f64)(&call->tensors, which, index)
                                   : 0;
}

DEVICE_FN void FN(hold_component)(const FN(row_block) *block, int64_t i, real *held)
{
    const call_arguments *call = &block->args->call;
    FN(stored) loaded[MAX_ROW_HELD];
    SG_IMPL_UNROLL
    for (int which = 0; which < block->counts.inputs; which++)
        loaded[which] = FN(load)(call, which, block->own.first + i);
    SG_IMPL_UNROLL
    for (int which = 0; which < block->counts.inputs; which++)
        held[which] = (real)loaded[which];
    block->prepare(held, (uint64_t)(block->own.first + i), &call->settings);
}

/* A graded call's f64 kernel serves f32 results too, and rounds to f32 first as the others do. */
DEVICE_FN void FN(write_result)(const FN(row_block) *block, int output, int64_t index, real value)
{
    const call_arguments *call = &block->args->call;
    bool rounds = BY_RESULT(false, block->counts.terms > 0 && call->settings.request.coarse);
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

/* Writes the outputs of the component that `in` holds, and gives its terms. No other thread reads a
 * component once its row is summarised, so an output may be an input. */
DEVICE_FN void FN(write_component)(const FN(row_block) *block, int row, int64_t i, real *in,
                                   real *terms)
{
    row_counts counts = block->counts;
    real out[MAX_ROW_OUTPUTS + MAX_ROW_TERMS];
    FN(read_slot)(block->slots, row * block->own.depth, counts.parts + counts.totals,
                  in + counts.held);
    block->component(in, out, &block->args->call.settings);
    SG_IMPL_UNROLL
    for (int k = 0; k < counts.outputs; k++)
        FN(write_result)(block, k, block->own.first + i, out[k]);
    SG_IMPL_UNROLL
    for (int k = 0; k < counts.terms; k++)
        terms[k] = out[counts.outputs + k];
}

DEVICE_FN void FN(finish_component)(const void *source, int row, int64_t i, real *terms)
{
    const FN(row_block) *block = (const FN(row_block) *)source;
    real in[MAX_ROW_HELD + MAX_ROW_PARTS + MAX_ROW_TOTALS];
    FN(hold_component)(block, i, in);
    FN(write_component)(block, row, i, in, terms);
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

/* An operation has one kernel for all its stages, so that its formulas are compiled once. */
DEVICE_FN void FN(run_rows)(const FN(row_block) *block)
{
    const row_arguments *args = block->args;
    const kernel_settings *settings = &args->call.settings;
    const row_share *own = &block->own;
    row_counts counts = block->counts;
    int row = thread_in_block(), slot = row * own->depth;
    real *totals = block->slots + (ptrdiff_t)counts.parts * ROW_SLOTS;
    real *terms = totals + (ptrdiff_t)counts.totals * ROW_SLOTS;
    real sums[MAX_ROW_PARTS + MAX_ROW_TERMS], out[MAX_ROW_TOTALS];

    bool has_row = row < own->rows && !is_settled(args, counts, own, row);
    if (counts.terms > 0 && settings->mends && !block_barrier_any(has_row))
        return;
    FN(sum_rows)(block, block->merge, counts.parts, FN(summarise_component), ROW_SUMMARIES, 0,
                 block->slots);
    if (args->stage == ROW_SUMMARIES)
        return;

    if (counts.totals > 0) {
        if (has_row) {
            FN(read_slot)(block->slots, slot, counts.parts, sums);
            block->conclude(sums, out, settings);
            FN(write_slot)(totals, slot, counts.totals, out);
        }
        block_barrier();
    }
    if (counts.terms > 0) {
        FN(sum_rows)(block, FN(add_terms), counts.terms, FN(finish_component), ROW_COMPONENTS,
                     counts.parts, terms);
    } else if (counts.outputs > 0) {
        KEEP_ROLLED
        for (int64_t i = row; i < own->rows * own->length; i += BLOCK_THREADS)
            FN(finish_component)(block, row_of_component(args, i), i, NULL);
    }

    if (has_value(counts) && args->wants_value && args->stage != ROW_COMPONENTS && has_row) {
        FN(read_slot)(block->slots, slot, counts.parts, sums);
        FN(read_slot)(terms, slot, counts.terms, sums + counts.parts);
        block->value(sums, out, settings);
        FN(write_result)(block, counts.outputs, (own->first_row + row) * args->width, out[0]);
    }
}

#include "lib/cuda/kernels/row_draw_body.h"
