#include "lib/cpu/cpu.h"
#include "lib/jobs/backend.h"
#include "lib/plan/error.h"

#include <stdlib.h>

static const backend cpu_backend = {
    .elementwise = sg_impl_cpu_elementwise,
    .composite = sg_impl_cpu_composite,
    .draw = sg_impl_cpu_draw,
    .sum = sg_impl_cpu_sum,
    .rows = sg_impl_cpu_rows,
};

static const sg_context default_context = {.backend = &cpu_backend};

const sg_context *sg_impl_context(const sg_context *ctx)
{
    return ctx != NULL ? ctx : &default_context;
}

sg_status sg_impl_run_elementwise(const sg_context *ctx, const elementwise_job *job)
{
    ctx = sg_impl_context(ctx);
    return job->plan.size == 0 ? SG_OK : ctx->backend->elementwise(ctx, job);
}

sg_status sg_impl_run_composite(const sg_context *ctx, const composite_job *job)
{
    ctx = sg_impl_context(ctx);
    return job->plan.size == 0 ? SG_OK : ctx->backend->composite(ctx, job);
}

sg_status sg_impl_run_sum(const sg_context *ctx, const sum_job *job)
{
    ctx = sg_impl_context(ctx);
    return job->plan.sums.size == 0 ? SG_OK : ctx->backend->sum(ctx, job);
}

sg_status sg_impl_run_rows(const sg_context *ctx, const call_job *job)
{
    ctx = sg_impl_context(ctx);
    return job->plan.size == 0 ? SG_OK : ctx->backend->rows(ctx, job);
}

sg_status sg_impl_check_reach(const sg_context *ctx, const argument *arguments, int count)
{
    ctx = sg_impl_context(ctx);
    for (int i = 0; i < count && ctx->backend->check_reach != NULL; i++) {
        if (arguments[i].tensor == NULL)
            continue;
        iteration_plan plan;
        sg_impl_lay_out(&plan, PLAN_ELEMENTS, &arguments[i], 0, 1);
        if (plan.size > 0)
            TRY(ctx->backend->check_reach(ctx, &plan));
    }
    return SG_OK;
}

sg_status sg_impl_run_plain(const sg_context *ctx, elementwise_op op, const argument *arguments,
                            int inputs, int outputs)
{
    elementwise_job job;
    TRY(sg_impl_plan(&job.plan, PLAN_ELEMENTS, arguments, inputs, outputs));
    job.op = op;
    job.in_f64 = job.plan.has_f64;
    job.settings = (kernel_settings){0};
    return sg_impl_run_elementwise(ctx, &job);
}

static sg_status create(sg_context contents, sg_context **ctx)
{
    if (ctx == NULL)
        return REFUSE(SG_BAD_ARGUMENT, "ctx: is NULL");
    sg_context *created = malloc(sizeof *created);
    if (created == NULL)
        return REFUSE(SG_NO_MEMORY, "ctx: out of memory");
    *created = contents;
    *ctx = created;
    return SG_OK;
}

sg_status sg_cpu_context_create(int threads, sg_context **ctx)
{
    if (threads < 0)
        return REFUSE(SG_BAD_ARGUMENT, "threads: is negative (%d)", threads);
    return create((sg_context){.backend = &cpu_backend, .threads = threads}, ctx);
}

sg_status sg_context_accumulating_in(const sg_context *base, sg_dtype accumulate, sg_context **ctx)
{
    if (accumulate != SG_F32 && accumulate != SG_F64)
        return REFUSE(SG_BAD_ARGUMENT, "accumulate: is neither SG_F32 nor SG_F64 (%d)",
                      (int)accumulate);
    sg_context contents = *sg_impl_context(base);
    contents.accumulates_in_f32 = accumulate == SG_F32;
    return create(contents, ctx);
}

void sg_context_destroy(sg_context *ctx)
{
    free(ctx);
}

const char *sg_version(void)
{
    return PACKAGE_VERSION;
}
