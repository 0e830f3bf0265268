/* The kernels of row_operations.h. An operation has one kernel for all its stages, so that its
 * formulas are compiled once. */
#include "lib/cuda/call_kernels.h"
#include "lib/cuda/kernels/elements.h"
#include "lib/cuda/kernels/team_sum.h"

#define SG_IMPL_BODY "lib/cuda/kernels/row_body.h"
#include <specgrad/impl/lanes/instantiate.h>

static_assert((int)MAX_ROW_PARTS <= (int)MAX_SUMMAND_PARTS, "a summary is a summand");

typedef void row_preparer(double *held, uint64_t index, const kernel_settings *settings);
typedef void row_step(const double *in, double *out, const kernel_settings *settings);

/* What a lane carries from one component to the next. */
typedef struct {
    const row_arguments *args;
    double held[MAX_ROW_HELD];
    summand summary;
} row_lane;

DEVICE_FN void hold_component(row_preparer *prepare, int inputs, row_lane *lane, int64_t index)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < inputs; i++)
        lane->held[i] = lane->args->tensors.views[i].data == NULL
                            ? 0
                            : read_f64(&lane->args->tensors, i, index);
    prepare(lane->held, (uint64_t)index, &lane->args->settings);
}

/* A call without f64 rounds to f32 first, as the elementwise ones do. */
DEVICE_FN void write_rounded(const row_arguments *args, int which, int64_t index, double value)
{
    if (args->tensors.views[which].data != NULL)
        write_f64(&args->tensors, which, index, args->in_f64 ? value : (double)(float)value);
}

DEVICE_FN void concatenate(const double *first, int first_count, const double *second,
                           int second_count, double *both)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < first_count + second_count; i++)
        both[i] = i < first_count ? first[i] : second[i - first_count];
}

/* Writes a component's outputs, and gives its terms. No other lane reads the component after the
 * row is summarised, so in place needs no barrier. */
DEVICE_FN void finish_component(row_preparer *prepare, row_step *conclude, row_step *component,
                                row_counts counts, row_lane *lane, int64_t index, double *terms)
{
    /* In a row that fits a warp, the lane still holds its one component. */
    const row_arguments *args = lane->args;
    if (args->tiles.width > WARP)
        hold_component(prepare, counts.inputs, lane, index);

    double in[MAX_ROW_HELD + MAX_ROW_PARTS + MAX_ROW_TOTALS], out[MAX_ROW_OUTPUTS + MAX_ROW_TERMS];
    concatenate(lane->held, counts.held, lane->summary.parts, counts.parts, in);
    conclude(lane->summary.parts, in + counts.held + counts.parts, &args->settings);
    component(in, out, &args->settings);
    SG_IMPL_UNROLL
    for (int i = 0; i < counts.outputs; i++)
        write_rounded(args, counts.inputs + i, index, out[i]);
    SG_IMPL_UNROLL
    for (int i = 0; i < counts.terms; i++)
        terms[i] = out[counts.outputs + i];
}

DEVICE_FN void add_terms(double *earlier, const double *later)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < MAX_ROW_TERMS; i++)
        earlier[i] += later[i];
}

DEVICE_FN bool holds_throughout_warp(bool holds)
{
    double failures = holds ? 0 : 1;
    for (int distance = WARP / 2; distance > 0; distance /= 2) {
        double other = failures;
        shuffle(&other, 1, lane_number() ^ distance);
        failures += other;
    }
    return failures == 0;
}

DEVICE_FN void run_stage(summand_reader *summarise, summand_merger *merge, summand_reader *finish,
                         row_step *value, row_counts counts, const row_arguments *args)
{
    team own = join_team(&args->tiles);
    bool leads = own.rank == 0 && !own.is_spare;
    row_stage stage = args->stage;
    /* Cut rows are long, so a warp is one team, and leaves together. */
    if (stage != ROW_WHOLE && own.is_spare)
        return;

    /* A warp's teams shuffle together, so they leave only if none has a row to mend. */
    int of_value = counts.inputs + counts.outputs;
    bool is_settled = args->settings.mends &&
                      (own.is_spare || !isnan(read_f64(&args->tensors, of_value, own.first)));
    if (args->settings.mends && holds_throughout_warp(is_settled))
        return;

    if (stage == ROW_MERGE_SPANS) {
        summand row =
            sum_subtrees(merge, counts.parts, args->of_spans, own.row * args->spans, args->spans);
        if (leads)
            store_summand(args->of_rows, own.row, counts.parts, row);
        return;
    }

    row_lane lane = {args, {0}, {{0}}};
    if (stage == ROW_WHOLE || stage == ROW_SUMMARISE_SPANS)
        lane.summary = sum_team_span(merge, counts.parts, summarise, &lane, &own);
    else
        lane.summary = load_summand(args->of_rows, own.row, counts.parts);
    if (stage == ROW_SUMMARISE_SPANS) {
        if (leads)
            store_summand(args->of_spans, own.tile, counts.parts, lane.summary);
        return;
    }

    summand terms = {{0}};
    if (counts.outputs > 0)
        terms = stage == ROW_VALUES ? sum_subtrees(add_terms, counts.terms, args->of_spans,
                                                   own.row * args->spans, args->spans)
                                    : sum_team_span(add_terms, counts.terms, finish, &lane, &own);
    if (!has_value(counts) || !args->wants_value || !leads || is_settled)
        return;
    if (stage == ROW_COMPONENTS) {
        store_summand(args->of_spans, own.tile, counts.terms, terms);
        return;
    }

    double sums[MAX_ROW_PARTS + MAX_ROW_TERMS], result;
    concatenate(lane.summary.parts, counts.parts, terms.parts, counts.terms, sums);
    value(sums, &result, &args->settings);
    write_rounded(args, of_value, own.first, result);
}

#define ROW_KERNEL(name, precision)                                                                \
    DEVICE_FN void summarise_##name##_##precision(void *source, int64_t index, double *summary)    \
    {                                                                                              \
        const row_counts counts = {ROW_COUNTS(name, f64)};                                         \
        row_lane *lane = (row_lane *)source;                                                       \
        hold_component(sg_impl_prepare_##name##_##precision, counts.inputs, lane, index);          \
        sg_impl_apply_##name##_summarise_##precision(lane->held, summary, &lane->args->settings);  \
    }                                                                                              \
    DEVICE_FN void finish_##name##_##precision(void *source, int64_t index, double *terms)         \
    {                                                                                              \
        const row_counts counts = {ROW_COUNTS(name, f64)};                                         \
        finish_component(sg_impl_prepare_##name##_##precision,                                     \
                         sg_impl_apply_##name##_conclude_##precision,                              \
                         sg_impl_apply_##name##_component_##precision, counts, (row_lane *)source, \
                         index, terms);                                                            \
    }                                                                                              \
    KERNEL(sg_impl_rows_##name##_##precision, row_arguments)                                       \
    {                                                                                              \
        const row_counts counts = {ROW_COUNTS(name, f64)};                                         \
        run_stage(summarise_##name##_##precision, sg_impl_merge_##name##_##precision,              \
                  finish_##name##_##precision, sg_impl_apply_##name##_value_##precision, counts,   \
                  args);                                                                           \
    }

#define KERNELS_IN_wide(name) ROW_KERNEL(name, f64) ROW_KERNEL(name, wide)
#define KERNELS_IN_checked(name) ROW_KERNEL(name, f64) ROW_KERNEL(name##_estimate, f64)
#define ROW_KERNELS(name, topic, options, precision, ...) KERNELS_IN_##precision(name)
ROW_CALLS(ROW_KERNELS)

static kernel with_counts(kernel handle, row_counts own, row_counts *counts)
{
    *counts = own;
    return handle;
}

#define CHOOSE_IF(condition, name, pass)                                                           \
    if (condition) {                                                                               \
        const row_counts own = {ROW_COUNTS(name, pass)};                                           \
        return with_counts((kernel)&sg_impl_rows_##name##_##pass, own, counts);                    \
    }
#define CHOOSE_wide(name) CHOOSE_IF(!in_f64, name, wide)
#define CHOOSE_checked(name) CHOOSE_IF(estimates, name##_estimate, f64)
#define ROW_CASE(name, topic, options, precision, ...)                                             \
    if (id == SG_IMPL_CALL_##name) {                                                               \
        CHOOSE_##precision(name) CHOOSE_IF(true, name, f64)                                        \
    }

kernel sg_impl_cuda_row_kernel(sg_impl_call_id id, bool estimates, bool in_f64, row_counts *counts)
{
    ROW_CALLS(ROW_CASE)
    return NULL;
}
