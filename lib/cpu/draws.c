/* Draws, a block at a time. */
#include "lib/cpu/cpu.h"
#include "lib/cpu/operands.h"
#include "lib/cpu/threads.h"

static void run_draws(const void *opaque, int64_t first, int64_t count, const void *const *in,
                      void *const *out)
{
    const call_job *job = opaque;
    void *wanted[DRAW_OUTPUTS];
    for (int i = 0; i < job->plan.outputs; i++)
        wanted[i] = job->plan.operands[job->plan.inputs + i].data != NULL ? out[i] : NULL;
    sg_impl_kernels()->draws->elementwise[job->id][job->plan.has_f64](
        (int)count, in, wanted, &job->settings.draws, draw_index(&job->settings.draws, first));
}

sg_status sg_impl_cpu_draw(const sg_context *ctx, const call_job *job)
{
    const block_walk walk = {
        .plan = &job->plan,
        .dtype = job->plan.has_f64 ? SG_F64 : SG_F32,
        .has_scratch = true,
        .grain = GRADIENT_GRAIN,
        .numbered_task = run_draws,
        .job = job,
    };
    return sg_impl_walk_blocks(ctx, &walk);
}
