/* Elementwise and composite jobs, as sequences of kernels on a block. */
#include "lib/cpu/cpu.h"
#include "lib/cpu/operands.h"
#include "lib/cpu/threads.h"
#include "lib/plan/error.h"
#include "lib/plan/tensor.h"

static void run_plain(const void *opaque, int64_t count, const void *const *in, void *const *out)
{
    const elementwise_job *job = opaque;
    sg_impl_kernels()->elementwise[job->op][job->in_f64](count, in, out, &job->settings);
}

static void run_on_halves(const void *opaque, int64_t count, const void *const *in,
                          void *const *out)
{
    const elementwise_job *job = opaque;
    bool is_f16 = job->plan.operands[0].dtype == SG_F16;
    sg_impl_kernels()->on_halves[job->op](is_f16, count, in, out, &job->settings);
}

static bool suits_half_kernel(const elementwise_job *job)
{
    sg_dtype dtype = job->plan.operands[0].dtype;
    for (int i = 0; i < job->plan.inputs + job->plan.outputs; i++)
        if (job->plan.operands[i].dtype != dtype || dtype_size(dtype) != sizeof(uint16_t))
            return false;
    return !job->in_f64 && !job->settings.blends && sg_impl_kernels()->on_halves[job->op] != NULL;
}

/* Longer than a block, the output is the caller's and no buffer. In place, it is cached already. */
static void run_streaming(const void *opaque, int64_t count, const void *const *in,
                          void *const *out)
{
    const elementwise_job *job = opaque;
    bool in_place = out[0] == in[0] || out[0] == in[job->plan.inputs - 1];
    if (count > BLOCK && !in_place && (uintptr_t)out[0] % CACHE_LINE == 0)
        sg_impl_kernels()->streaming[job->op](count, in, out, &job->settings);
    else
        run_plain(job, count, in, out);
}

static bool suits_streaming_kernel(const elementwise_job *job)
{
    enum { BEYOND_CACHES = 1 << 24 }; /* elements: 64 MiB */
    return job->plan.size >= BEYOND_CACHES && !job->in_f64 && !job->settings.blends &&
           sg_impl_kernels()->streaming[job->op] != NULL;
}

static bool reads_prior(const elementwise_job *job)
{
    return job->settings.f64.prior_scale != 0;
}

static void run_blended(const void *opaque, int64_t count, const void *const *in, void *const *out)
{
    const elementwise_job *job = opaque;
    block_buffer results;
    run_plain(job, count, in, (void *[]){&results});
    const void *parts[] = {&results, reads_prior(job) ? in[job->plan.inputs] : &results};
    sg_impl_kernels()->blend[job->in_f64](count, parts, out, &job->settings);
}

typedef struct {
    kernel *run;
    const kernel_settings *settings;
} bound_kernel;

static void run_bound(const void *opaque, int64_t count, const void *const *in, void *const *out)
{
    const bound_kernel *bound = opaque;
    bound->run(count, in, out, bound->settings);
}

static sg_status run_distribution(const sg_context *ctx, const elementwise_job *job)
{
    const distribution_table *table = sg_impl_kernels()->distributions;
    arithmetic in = arithmetic_of(ctx, &job->plan);
    kernel *run = is_of_hessian(job->op)
                      ? sg_impl_kernels()->hessians->elementwise[job->op][in == IN_F64]
                      : table->elementwise[job->op][in];
    const bound_kernel bound = {run, &job->settings};
    if (bound.run == NULL)
        return sg_impl_cpu_checked(ctx, job, &table->checked[job->op][in]);
    const block_walk walk = {
        .plan = &job->plan,
        .dtype = in == IN_F64 ? SG_F64 : SG_F32,
        .takes_any_count = true,
        .grain = GRADIENT_GRAIN,
        .task = run_bound,
        .job = &bound,
    };
    return sg_impl_walk_blocks(ctx, &walk);
}

sg_status sg_impl_cpu_elementwise(const sg_context *ctx, const elementwise_job *job)
{
    if (is_of_distribution(job->op))
        return run_distribution(ctx, job);

    bool blends = job->settings.blends;
    block_walk walk = {
        .plan = &job->plan,
        .dtype = job->in_f64 ? SG_F64 : SG_F32,
        .has_scratch = blends,
        .reads_prior = reads_prior(job),
        .is_even = true,
        .grain = ACTIVATION_GRAIN,
        .task = blends ? run_blended : run_plain,
        .job = job,
    };
    if (suits_half_kernel(job)) {
        walk.dtype = job->plan.operands[0].dtype;
        walk.task = run_on_halves;
    } else if (suits_streaming_kernel(job)) {
        walk.task = run_streaming;
    }
    return sg_impl_walk_blocks(ctx, &walk);
}

static void run_composite(const void *opaque, int64_t count, const void *const *in,
                          void *const *out)
{
    const composite_job *job = opaque;
    const kernel_table *kernels = sg_impl_kernels();

    /* Slots that a composite does not use still point at memory, since its kernels load them all
     * and leave it to the compiler to drop what is unused. */
    block_buffer buffers[SG_IMPL_SLOTS - SG_IMPL_SLOT_CARRIED];
    void *slots[SG_IMPL_SLOTS];
    for (int i = 0; i < SG_IMPL_SLOTS; i++)
        slots[i] = i < job->plan.inputs
                       ? (void *)in[i]
                       : &buffers[i < SG_IMPL_SLOT_CARRIED ? 0 : i - SG_IMPL_SLOT_CARRIED];
    const void *const *readable = (const void *const *)slots;

    kernels->before[job->kind][job->in_f64](count, readable, slots + SG_IMPL_SLOT_CARRIED,
                                            &job->settings);
    kernels->elementwise[job->forward][job->in_f64](count, readable + SG_IMPL_SLOT_CARRIED,
                                                    slots + SG_IMPL_SLOT_VALUE, &job->settings);
    if (goes_backward(job->kind))
        kernels->elementwise[job->backward][job->in_f64](
            count, readable + SG_IMPL_SLOT_CARRIED, slots + SG_IMPL_SLOT_PULLED, &job->settings);
    kernels->after[job->kind][job->in_f64](count, readable, out, &job->settings);
}

sg_status sg_impl_cpu_composite(const sg_context *ctx, const composite_job *job)
{
    /* A short cell needs none, but its biases' sums must not fail after it has written. */
    workspace *unused = NULL;
    if (job->kind == COMPOSITE_gru_backward)
        TRY(sg_impl_own_workspace(&unused));

    const block_walk walk = {
        .plan = &job->plan,
        .dtype = job->in_f64 ? SG_F64 : SG_F32,
        .has_scratch = true,
        .is_even = true,
        .grain = ACTIVATION_GRAIN / 2,
        .task = run_composite,
        .job = job,
    };
    return sg_impl_walk_blocks(ctx, &walk);
}
