#include "lib/backend.h"
#include "lib/cpu/cpu.h"
#include "lib/error.h"

#include <stdlib.h>

static const backend cpu_backend = {
    .elementwise = sg_impl_cpu_elementwise,
    .dirichlet_backward = sg_impl_cpu_dirichlet_backward,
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

sg_status sg_cpu_context_create(int threads, sg_context **ctx)
{
    if (ctx == NULL)
        return REFUSE(SG_BAD_ARGUMENT, "ctx: is NULL");
    if (threads < 0)
        return REFUSE(SG_BAD_ARGUMENT, "threads: is negative (%d)", threads);
    sg_context *created = malloc(sizeof *created);
    if (created == NULL)
        return REFUSE(SG_NO_MEMORY, "ctx: out of memory");
    *created = (sg_context){.backend = &cpu_backend, .threads = threads};
    *ctx = created;
    return SG_OK;
}

void sg_context_destroy(sg_context *ctx)
{
    free(ctx);
}

const char *sg_version(void)
{
    return PACKAGE_VERSION;
}
