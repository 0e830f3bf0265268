/* The calls that have a value and slopes, and their Hessians, elementwise or along rows. */
#include "lib/api/graded.h"

#include <specgrad/impl/chained.h>

#include "lib/plan/error.h"
#include "lib/plan/tensor.h"

#define OPERATION_BY_CALL(name, ...) [SG_IMPL_CALL_##name] = OP_##name,
static const elementwise_op operations[SG_IMPL_CALL_END] = {
    SG_IMPL_GRADED_CALLS(OPERATION_BY_CALL) SG_IMPL_HESSIAN_CALLS(OPERATION_BY_CALL)};

#define IS_CHECKED_checked true
#define IS_CHECKED_f64 false
#define HAS_ESTIMATE(name, topic, options, precision, ...)                                         \
    [SG_IMPL_CALL_##name] = IS_CHECKED_##precision,
static const bool has_estimate[SG_IMPL_CALL_END] = {SG_IMPL_ROW_GRADED_CALLS(HAS_ESTIMATE)};

static sg_status run_elementwise(const sg_context *ctx, sg_impl_call_id id,
                                 const kernel_settings *settings, const argument *operands,
                                 int inputs, int outputs)
{
    elementwise_job job;
    TRY(sg_impl_plan(&job.plan, PLAN_ELEMENTS, operands, inputs, outputs));
    job.op = operations[id];
    job.in_f64 = job.plan.has_f64;
    job.settings = *settings;
    return sg_impl_run_elementwise(ctx, &job);
}

/* The estimate, and then the careful formula for the rows that it leaves. */
static sg_status find_coarse_values(const sg_context *ctx, call_job job)
{
    operand *outputs = job.plan.operands + job.plan.inputs;
    operand value = outputs[job.plan.outputs - 1];
    for (int i = 0; i < job.plan.outputs - 1; i++)
        outputs[i].data = NULL;
    job.settings.request.wanted = 1;

    operand first = outputs[0];
    int count = job.plan.outputs;
    outputs[0] = value;
    job.plan.outputs = 1;
    job.estimates = true;
    TRY(sg_impl_run_rows(ctx, &job));

    outputs[0] = first;
    job.plan.outputs = count;
    job.estimates = false;
    job.settings.mends = true;
    return sg_impl_run_rows(ctx, &job);
}

/* For f32 results the values come first, since a slope may overwrite an input. */
static sg_status run_rows(const sg_context *ctx, sg_impl_call_id id,
                          const kernel_settings *settings, argument *operands, int inputs,
                          int outputs)
{
    argument value = operands[inputs];
    memmove(operands + inputs, operands + inputs + 1, (size_t)(outputs - 1) * sizeof *operands);
    operands[inputs + outputs - 1] = value;

    call_job job;
    TRY(sg_impl_plan_rows_and_values(&job.plan, operands, inputs, outputs - 1));
    job.id = id;
    job.estimates = false;
    job.settings = *settings;
    if (has_estimate[id] && settings->request.coarse && value.tensor != NULL) {
        TRY(sg_impl_check_reach(ctx, operands + inputs, outputs - 1));
        TRY(find_coarse_values(ctx, job));
        job.plan.operands[inputs + outputs - 1].data = NULL;
        job.settings.request.wanted &= ~1U;
    }
    return job.settings.request.wanted != 0 ? sg_impl_run_rows(ctx, &job) : SG_OK;
}

static sg_status make_request(sg_impl_request *request, sg_tail tail, sg_variate variate,
                              const argument *outputs, int count)
{
    if (!sg_impl_is_tail(tail))
        return REFUSE(SG_BAD_ARGUMENT, "tail: is unknown (%d)", (int)tail);
    if (!sg_impl_is_variate(variate))
        return REFUSE(SG_BAD_ARGUMENT, "variate: is unknown (%d)", (int)variate);

    unsigned wanted = 0;
    for (int i = 0; i < count; i++)
        wanted |= outputs[i].tensor != NULL ? 1U << i : 0;
    if (wanted == 0)
        return REFUSE(SG_BAD_ARGUMENT, "%s: is NULL, and so is every other output",
                      outputs[0].name);
    *request = (sg_impl_request){wanted, tail, variate, false};
    return SG_OK;
}

sg_status sg_impl_graded(const sg_context *ctx, sg_impl_call_id id, sg_tail tail,
                         sg_variate variate, const argument *arguments, chain_tensors chain)
{
    const sg_impl_call *call = sg_impl_describe(id);
    int own = call->input_count;
    kernel_settings settings = {0};
    TRY(make_request(&settings.request, tail, variate, arguments + own, 1 + own));

    const sg_tensor *upstream = chain.upstream, *kept_log = chain.kept_log;
    const sg_tensor *residual = chain.residual;
    int inputs = own + CHAIN_INPUTS, outputs = 1 + own + CHAIN_OUTPUTS;
    argument operands[MAX_OPERANDS];
    memcpy(operands, arguments, (size_t)own * sizeof *operands);
    operands[own + CHAIN_UPSTREAM] = (argument)OPTIONAL(upstream);
    operands[own + CHAIN_KEPT_LOG] = (argument)OPTIONAL(kept_log);
    memcpy(operands + inputs, arguments + own, (size_t)(1 + own) * sizeof *operands);
    operands[inputs + 1 + own + CHAIN_RESIDUAL] = (argument)OPTIONAL(residual);

    settings.request.coarse = !has_f64(operands, inputs + outputs);
    settings.chain = (chain_settings){upstream != NULL, kept_log != NULL, residual != NULL};
    bool may_keep = call->options == SG_IMPL_OPTIONS_VARIATE && variate == SG_X;
    if (kept_log != NULL && !(may_keep && settings.request.coarse))
        return REFUSE(SG_BAD_ARGUMENT, "kept_log: is only for a density at x, in f32");
    if (residual != NULL && (kept_log == NULL || !SG_IMPL_WANTS_SLOPE(settings.request, 0)))
        return REFUSE(SG_BAD_ARGUMENT, "residual: needs kept_log and d_dx");

    return call->kind == SG_IMPL_KIND_ROW_GRADED
               ? run_rows(ctx, id, &settings, operands, inputs, outputs)
               : run_elementwise(ctx, id, &settings, operands, inputs, outputs);
}

sg_status sg_impl_chained(const sg_context *ctx, int id, sg_tail tail, sg_variate variate,
                          const sg_tensor *const *tensors)
{
    const sg_impl_call *call = sg_impl_describe(id);
    if (call == NULL ||
        (call->kind != SG_IMPL_KIND_GRADED && call->kind != SG_IMPL_KIND_ROW_GRADED))
        return REFUSE(SG_BAD_ARGUMENT, "id: is not that of a call with slopes (%d)", id);

    argument arguments[MAX_OPERANDS];
    int inputs = call->input_count, outputs = call->output_count;
    for (int i = 0; i < inputs; i++)
        arguments[i] = (argument){call->inputs[i].name, tensors[i], false};
    const sg_tensor *const *results = tensors + inputs + CHAIN_INPUTS;
    for (int i = 0; i < outputs; i++)
        arguments[inputs + i] = (argument){call->outputs[i], results[i], true};
    const chain_tensors chain = {tensors[inputs + CHAIN_UPSTREAM], tensors[inputs + CHAIN_KEPT_LOG],
                                 results[outputs + CHAIN_RESIDUAL]};
    return sg_impl_graded(ctx, (sg_impl_call_id)id, tail, variate, arguments, chain);
}

sg_status sg_impl_hessian(const sg_context *ctx, sg_impl_call_id id, sg_tail tail,
                          sg_variate variate, const argument *arguments)
{
    const sg_impl_call *call = sg_impl_describe(id);
    int inputs = call->input_count, outputs = call->output_count;
    kernel_settings settings = {0};
    TRY(make_request(&settings.request, tail, variate, arguments + inputs, outputs));
    settings.request.coarse = !has_f64(arguments, inputs + outputs);
    if (call->kind == SG_IMPL_KIND_HESSIAN)
        return run_elementwise(ctx, id, &settings, arguments, inputs, outputs);

    call_job job = {.id = id, .settings = settings};
    TRY(sg_impl_plan(&job.plan, PLAN_ROWS, arguments, inputs, outputs));
    return sg_impl_run_rows(ctx, &job);
}
