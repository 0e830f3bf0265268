#include "lib/api/draws.h"

#include "lib/plan/error.h"
#include "lib/plan/tensor.h"

sg_impl_clamps sg_impl_clamps_in(sg_impl_domain support, sg_dtype dtype)
{
    static const sg_impl_limits limits[] = {
        [SG_F16] = SG_IMPL_LIMITS_F16,
        [SG_BF16] = SG_IMPL_LIMITS_BF16,
        [SG_F32] = SG_IMPL_LIMITS_F32,
        [SG_F64] = SG_IMPL_LIMITS_F64,
    };
    return sg_impl_clamps_of(support, limits[dtype]);
}

static sg_status check_generator(const sg_generator *generator)
{
    if (generator == NULL)
        return REFUSE(SG_BAD_ARGUMENT, "generator: is NULL");
    for (int i = 0; i < SG_IMPL_COUNT(generator->reserved); i++)
        if (generator->reserved[i] != 0)
            return REFUSE(SG_BAD_ARGUMENT, "generator: reserved[%d] is not zero", i);
    return SG_OK;
}

/* It is checked as one more input, of a dtype that has its size. */
static sg_status check_extra_offset(const sg_context *ctx, const uint64_t *extra_offset,
                                    const argument *outputs, int count)
{
    sg_tensor cell = sg_tensor_vector(extra_offset, SG_F64, 1);
    argument arguments[1 + DRAW_OUTPUTS] = {{"extra_offset", &cell, false}};
    memcpy(arguments + 1, outputs, (size_t)count * sizeof *outputs);
    footprint spans[SG_IMPL_COUNT(arguments)];
    TRY(sg_impl_check_tensors(arguments, 1 + count, spans));
    TRY(sg_impl_check_overlaps(arguments, spans, 0, 1 + count));
    return sg_impl_check_reach(ctx, arguments, 1);
}

sg_status sg_impl_draw(const sg_context *ctx, sg_impl_call_id id, const sg_generator *generator,
                       const argument *arguments)
{
    const sg_impl_call *call = sg_impl_describe(id);
    const argument *outputs = arguments + call->input_count;
    bool on_rows = call->kind == SG_IMPL_KIND_ROW_DRAW;
    TRY(check_generator(generator));
    if (call->output_count > 1)
        TRY(sg_impl_check_either(outputs));

    call_job job;
    job.id = id;
    job.estimates = false;
    TRY(sg_impl_plan(&job.plan, on_rows ? PLAN_NUMBERED_ROWS : PLAN_NUMBERED_ELEMENTS, arguments,
                     call->input_count, call->output_count));
    if (job.plan.size == 0)
        return SG_OK;
    if (generator->extra_offset != NULL)
        TRY(check_extra_offset(ctx, generator->extra_offset, outputs, call->output_count));

    sg_impl_clamps clamps =
        sg_impl_clamps_in(call->support, job.plan.operands[call->input_count].dtype);
    job.settings = (kernel_settings){
        .draws = {generator->seed, generator->offset, generator->extra_offset, clamps}};
    ctx = sg_impl_context(ctx);
    return on_rows ? ctx->backend->rows(ctx, &job) : ctx->backend->draw(ctx, &job);
}
