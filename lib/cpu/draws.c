/* Draws, a block at a time. */
#include "lib/cpu/cpu.h"
#include "lib/cpu/operands.h"
#include "lib/cpu/threads.h"

typedef struct {
    const call_job *job;
    draw_kernel *kernel;
} draw_work;

static void run_draws(const void *opaque, int64_t first, int64_t count, const void *const *in,
                      void *const *out)
{
    const draw_work *work = opaque;
    const call_job *job = work->job;
    void *wanted[DRAW_OUTPUTS];
    for (int i = 0; i < job->plan.outputs; i++)
        wanted[i] = job->plan.operands[job->plan.inputs + i].data != NULL ? out[i] : NULL;
    work->kernel((int)count, in, wanted, &job->settings.draws,
                 draw_index(&job->settings.draws, first));
}

sg_status sg_impl_cpu_draw(const sg_context *ctx, const call_job *job)
{
    arithmetic computed_in = arithmetic_of(ctx, &job->plan);
    const draw_work work = {job, sg_impl_kernels()->draws->elementwise[job->id][computed_in]};
    const block_walk walk = {
        .plan = &job->plan,
        .dtype = job->plan.has_f64 ? SG_F64 : SG_F32,
        .has_scratch = true,
        .grain = GRADIENT_GRAIN,
        .numbered_task = run_draws,
        .job = &work,
    };
    return sg_impl_walk_blocks(ctx, &walk);
}
