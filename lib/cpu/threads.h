/* Sharing a range of work among threads. */
#ifndef SG_IMPL_LIB_CPU_THREADS_H
#define SG_IMPL_LIB_CPU_THREADS_H

#include "lib/cpu/workspace.h"
#include "lib/jobs/backend.h"

/* Waking a thread costs a few microseconds, so each must get at least this many elements. */
enum { GRADIENT_GRAIN = 1024, ACTIVATION_GRAIN = 16384 };

/* It has `space` to itself, and shares out no work of its own. */
typedef void range_task(const void *work, int64_t begin, int64_t end, workspace *space);

/* Whether this many large tasks would share out so unevenly that each should be split. */
bool sg_impl_too_few_to_share(const sg_context *ctx, int64_t tasks);

/* Covers [0, count) with ranges that begin at multiples of `grain`. It fails, having done nothing,
 * only if this thread has no workspace yet and can get none: so only before a call has written. */
sg_status sg_impl_parallel_for(const sg_context *ctx, int64_t count, int64_t grain,
                               range_task *task, const void *work);

/* For elements that all cost the same; ranges may begin anywhere. While the arrays fit the caches,
 * each thread gets one share, the same in every call, and so finds it in its own cache. */
sg_status sg_impl_parallel_evenly(const sg_context *ctx, int64_t count, int64_t grain,
                                  range_task *task, const void *work);

#endif
