#include "lib/cpu/threads.h"

#include "lib/cpu/process.h"
#include "lib/plan/error.h"

static sg_status run_alone(int64_t count, range_task *task, const void *work)
{
    workspace *space = NULL;
    TRY(sg_impl_own_workspace(&space));
    task(work, 0, count, space);
    return SG_OK;
}

#ifdef _OPENMP

#include <fenv.h>
#include <omp.h>

/* Several pieces for each thread even out unequal elements and unequal cores. */
enum { PIECES_PER_THREAD = 16 };

/* Even shares are whole vectors and cache lines, in every dtype. */
enum { EVEN_SHARE_UNIT = 64 };

/* More threads than this only add the risk that OpenMP fails to start one, and aborts. */
enum { THREADS_PER_PROCESSOR = 8 };

static int thread_limit(const sg_context *ctx)
{
    int usual = omp_get_max_threads();
    if (ctx->threads == 0)
        return usual;
    if (ctx->threads <= usual || ctx->threads <= THREADS_PER_PROCESSOR)
        return ctx->threads;
    int most = THREADS_PER_PROCESSOR * omp_get_num_procs();
    most = most < usual ? usual : most;
    return ctx->threads < most ? ctx->threads : most;
}

/* It does not depend on the work: libgomp ends the threads that a smaller team leaves out, and
 * starts them again for the next larger one. For a nested team it starts them every time. */
static int team_size(const sg_context *ctx)
{
    int limit = thread_limit(ctx);
    return limit == 1 || omp_in_parallel() || sg_impl_may_have_lost_threads() ? 1 : limit;
}

bool sg_impl_too_few_to_share(const sg_context *ctx, int64_t tasks)
{
    enum { TASKS_PER_THREAD = 4 };
    int team = team_size(ctx);
    return team > 1 && tasks / TASKS_PER_THREAD < team;
}

/* A thread keeps the floating-point mode of the one that started it, which may have flushed
 * subnormals then. So for a call, it takes the caller's. This returns its own. */
static fenv_t adopt_mode(const fenv_t *of_caller)
{
    fenv_t own;
    fegetenv(&own);
    fesetenv(of_caller);
    return own;
}

sg_status sg_impl_parallel_for(const sg_context *ctx, int64_t count, int64_t grain,
                               range_task *task, const void *work)
{
    int team = count < 2 * grain ? 1 : team_size(ctx);
    workspace *spaces = team > 1 ? sg_impl_workspaces(team) : NULL;
    if (spaces == NULL)
        return run_alone(count, task, work);

    int64_t piece = grain * (1 + (count / grain - 1) / ((int64_t)team * PIECES_PER_THREAD));
    fenv_t mode;
    fegetenv(&mode);
#pragma omp parallel num_threads(team)
    {
        fenv_t own = adopt_mode(&mode);
#pragma omp for schedule(dynamic) nowait
        for (int64_t begin = 0; begin < count; begin += piece)
            task(work, begin, count - begin < piece ? count : begin + piece,
                 &spaces[omp_get_thread_num()]);
        fesetenv(&own);
    }
    return SG_OK;
}

sg_status sg_impl_parallel_evenly(const sg_context *ctx, int64_t count, int64_t grain,
                                  range_task *task, const void *work)
{
    enum { BEYOND_CACHES = 1 << 23 };
    if (count >= BEYOND_CACHES)
        return sg_impl_parallel_for(ctx, count, grain, task, work);
    int team = count < 2 * grain ? 1 : team_size(ctx);
    workspace *spaces = team > 1 ? sg_impl_workspaces(team) : NULL;
    if (spaces == NULL)
        return run_alone(count, task, work);

    int64_t shares = count / grain < team ? count / grain : team;
    int64_t share = EVEN_SHARE_UNIT * (1 + (count - 1) / (shares * EVEN_SHARE_UNIT));
    fenv_t mode;
    fegetenv(&mode);
#pragma omp parallel num_threads(team)
    {
        fenv_t own = adopt_mode(&mode);
#pragma omp for schedule(static) nowait
        for (int64_t begin = 0; begin < count; begin += share)
            task(work, begin, count - begin < share ? count : begin + share,
                 &spaces[omp_get_thread_num()]);
        fesetenv(&own);
    }
    return SG_OK;
}

#else

bool sg_impl_too_few_to_share(const sg_context *ctx, int64_t tasks)
{
    (void)ctx;
    (void)tasks;
    return false;
}

sg_status sg_impl_parallel_for(const sg_context *ctx, int64_t count, int64_t grain,
                               range_task *task, const void *work)
{
    (void)ctx;
    (void)grain;
    return run_alone(count, task, work);
}

sg_status sg_impl_parallel_evenly(const sg_context *ctx, int64_t count, int64_t grain,
                                  range_task *task, const void *work)
{
    return sg_impl_parallel_for(ctx, count, grain, task, work);
}

#endif
