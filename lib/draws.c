/* The public calls that draw. */
#include "lib/backend.h"
#include "lib/error.h"
#include "lib/tensor.h"

#include <specgrad/impl/random/support.h>

static const struct {
    double floor;
    double below_one;
    double largest;
} clamps[] = {
    [SG_F16] = {0x1p-14, 1 - 0x1p-11, 0x1.ffcp15}, /* the floor is the least normal number */
    [SG_BF16] = {SG_IMPL_DRAW_FLOOR_F32, 1 - 0x1p-8, 0x1.fep127},
    [SG_F32] = {SG_IMPL_DRAW_FLOOR_F32, SG_IMPL_BELOW_ONE_F32, (double)FLT_MAX},
    [SG_F64] = {SG_IMPL_DRAW_FLOOR_F64, SG_IMPL_BELOW_ONE_F64, DBL_MAX},
};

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
                                    const argument *outputs)
{
    sg_tensor cell = sg_tensor_vector(extra_offset, SG_F64, 1);
    const argument arguments[] = {
        {"extra_offset", &cell, false}, outputs[DRAW_X], outputs[DRAW_LOG]};
    footprint spans[SG_IMPL_COUNT(arguments)];
    TRY(sg_impl_check_tensors(arguments, SG_IMPL_COUNT(arguments), spans));
    TRY(sg_impl_check_overlaps(arguments, spans, 0, SG_IMPL_COUNT(arguments)));
    return sg_impl_check_reach(ctx, arguments, 1);
}

/* Checks a call. Only a Gamma draw is `unbounded`. */
static sg_status plan_draws(const sg_context *ctx, const sg_generator *generator, plan_kind kind,
                            bool unbounded, const argument *arguments, int shapes,
                            iteration_plan *plan, draw_settings *settings)
{
    const argument *outputs = arguments + shapes;
    TRY(check_generator(generator));
    if (outputs[DRAW_X].tensor == NULL && outputs[DRAW_LOG].tensor == NULL)
        return REFUSE(SG_BAD_ARGUMENT, "x and %s: both are NULL", outputs[DRAW_LOG].name);
    TRY(sg_impl_plan(plan, kind, arguments, shapes, DRAW_OUTPUTS));
    if (generator->extra_offset != NULL && plan->size > 0)
        TRY(check_extra_offset(ctx, generator->extra_offset, outputs));

    sg_dtype dtype = plan->operands[shapes + DRAW_X].dtype;
    *settings = (draw_settings){
        .seed = generator->seed,
        .offset = generator->offset,
        .extra_offset = generator->extra_offset,
        .least = clamps[dtype].floor,
        .greatest = unbounded ? clamps[dtype].largest : clamps[dtype].below_one,
    };
    return SG_OK;
}

static sg_status draw(const sg_context *ctx, const sg_generator *generator, draw_family family,
                      const argument *arguments, int shapes)
{
    draw_job job;
    job.family = family;
    TRY(plan_draws(ctx, generator, PLAN_NUMBERED_ELEMENTS, family == DRAW_GAMMA, arguments, shapes,
                   &job.plan, &job.settings));
    ctx = sg_impl_context(ctx);
    return job.plan.size == 0 ? SG_OK : ctx->backend->draw(ctx, &job);
}

sg_status sg_gamma_sample(const sg_context *ctx, const sg_generator *generator, const sg_tensor *a,
                          const sg_tensor *x, const sg_tensor *log_x)
{
    const argument arguments[] = {REQUIRED(a), OPTIONAL(x), OPTIONAL(log_x)};
    return draw(ctx, generator, DRAW_GAMMA, arguments, 1);
}

sg_status sg_beta_sample(const sg_context *ctx, const sg_generator *generator, const sg_tensor *a,
                         const sg_tensor *b, const sg_tensor *x, const sg_tensor *logit_x)
{
    const argument arguments[] = {REQUIRED(a), REQUIRED(b), OPTIONAL(x), OPTIONAL(logit_x)};
    return draw(ctx, generator, DRAW_BETA, arguments, 2);
}

sg_status sg_dirichlet_sample(const sg_context *ctx, const sg_generator *generator,
                              const sg_tensor *alpha, const sg_tensor *x, const sg_tensor *log_x)
{
    const argument arguments[] = {REQUIRED(alpha), OPTIONAL(x), OPTIONAL(log_x)};
    row_job job;
    job.op = ROW_dirichlet_sample;
    job.settings = (kernel_settings){0};
    TRY(plan_draws(ctx, generator, PLAN_NUMBERED_ROWS, false, arguments, 1, &job.plan,
                   &job.settings.draws));
    return sg_impl_run_rows(ctx, &job);
}
