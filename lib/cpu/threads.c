#include "lib/cpu/threads.h"

#ifdef _OPENMP

#include <omp.h>
#include <pthread.h>

/* Several pieces for each thread even out unequal elements and unequal cores. */
enum { PIECES_PER_THREAD = 16 };

/* Even shares are whole vectors and cache lines, in every dtype. */
enum { EVEN_SHARE_UNIT = 64 };

/* More threads than this only add the risk that OpenMP fails to start one, and aborts. */
enum { THREADS_PER_PROCESSOR = 8 };

/* libgomp's threads do not survive a fork, and the child would wait for them forever. The handler
 * is installed at load time, since the program may have started them itself. */
static bool forked;

static void note_fork(void)
{
    forked = true;
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    if (pthread_atfork(NULL, NULL, note_fork) != 0)
        forked = true;
}

static int thread_limit(const sg_context *ctx)
{
    if (forked)
        return 1;
    if (ctx->threads == 0)
        return omp_get_max_threads();
    if (ctx->threads <= THREADS_PER_PROCESSOR)
        return ctx->threads;
    int most = THREADS_PER_PROCESSOR * omp_get_num_procs();
    return ctx->threads < most ? ctx->threads : most;
}

bool sg_impl_too_few_to_share(const sg_context *ctx, int64_t tasks)
{
    enum { TASKS_PER_THREAD = 4 };
    int threads = thread_limit(ctx);
    return threads > 1 && tasks / TASKS_PER_THREAD < threads;
}

void sg_impl_parallel_for(const sg_context *ctx, int64_t count, int64_t grain, range_task *task,
                          const void *work)
{
    int limit = count < 2 * grain ? 1 : thread_limit(ctx);
    if (limit == 1) {
        task(work, 0, count);
        return;
    }

    int64_t grains = count / grain;
    int threads = grains < limit ? (int)grains : limit;
    int64_t piece = grain * (1 + (grains - 1) / ((int64_t)threads * PIECES_PER_THREAD));
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t begin = 0; begin < count; begin += piece)
        task(work, begin, count - begin < piece ? count : begin + piece);
}

void sg_impl_parallel_evenly(const sg_context *ctx, int64_t count, int64_t grain, range_task *task,
                             const void *work)
{
    enum { BEYOND_CACHES = 1 << 23 };
    int limit = count < 2 * grain || count >= BEYOND_CACHES ? 1 : thread_limit(ctx);
    if (limit == 1) {
        sg_impl_parallel_for(ctx, count, grain, task, work);
        return;
    }

    int64_t grains = count / grain;
    int threads = grains < limit ? (int)grains : limit;
    int64_t share = EVEN_SHARE_UNIT * (1 + (count - 1) / ((int64_t)threads * EVEN_SHARE_UNIT));
#pragma omp parallel for num_threads(threads) schedule(static)
    for (int64_t begin = 0; begin < count; begin += share)
        task(work, begin, count - begin < share ? count : begin + share);
}

#else

bool sg_impl_too_few_to_share(const sg_context *ctx, int64_t tasks)
{
    (void)ctx;
    (void)tasks;
    return false;
}

void sg_impl_parallel_for(const sg_context *ctx, int64_t count, int64_t grain, range_task *task,
                          const void *work)
{
    (void)ctx;
    (void)grain;
    task(work, 0, count);
}

void sg_impl_parallel_evenly(const sg_context *ctx, int64_t count, int64_t grain, range_task *task,
                             const void *work)
{
    sg_impl_parallel_for(ctx, count, grain, task, work);
}

#endif
