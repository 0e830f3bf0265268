/* What the public calls ask of a back end, once their arguments have been checked. */
#ifndef SG_IMPL_LIB_JOBS_BACKEND_H
#define SG_IMPL_LIB_JOBS_BACKEND_H

#include "lib/jobs/composite.h"
#include "lib/jobs/draws.h"
#include "lib/jobs/operations.h"
#include "lib/jobs/row_operations.h"
#include "lib/plan/plan.h"

typedef struct {
    elementwise_op op;
    bool in_f64; /* else the inputs are widened to f32 and the results rounded to it */
    kernel_settings settings;
    iteration_plan plan;
} elementwise_job;

typedef struct {
    composite kind;
    elementwise_op forward; /* the activation's passes */
    elementwise_op backward;
    bool in_f64;
    kernel_settings settings;
    iteration_plan plan;
} composite_job;

/* A draw, or a call along rows. A draw's plan is numbered. A row's value is the last operand. */
typedef struct {
    sg_impl_call_id id;
    bool estimates; /* runs NAME_estimate of row_operations.h */
    kernel_settings settings;
    iteration_plan plan;
} call_job;

/* Terms are formed and summed in f64, in the order of sum_order.h, and each sum is rounded once. */
typedef struct {
    sum_term term;
    sum_plan plan;
} sum_job;

/* A sum, and in the same pass over memory the elementwise backward that goes with its term. The
 * plan of the terms holds that operation's inputs and then its output. A back end may decline. */
typedef struct {
    sum_job sum;
    bool *is_done;
} fused_sum_job;

/* Plans that reach a back end are not empty. */
typedef struct {
    sg_status (*elementwise)(const sg_context *ctx, const elementwise_job *job);
    sg_status (*composite)(const sg_context *ctx, const composite_job *job);
    sg_status (*draw)(const sg_context *ctx, const call_job *job);
    sg_status (*sum)(const sg_context *ctx, const sum_job *job);
    sg_status (*rows)(const sg_context *ctx, const call_job *job);
    /* Refuses memory that the back end cannot use; NULL if there is none. Each job checks its own,
     * but a call of several jobs must know before the first writes anything. */
    sg_status (*check_reach)(const sg_context *ctx, const iteration_plan *plan);
    sg_status (*fused_sum)(const sg_context *ctx, const fused_sum_job *job); /* may be NULL */
} backend;

/* Allocated with malloc, so that sg_context_destroy can free any back end's. */
struct sg_context {
    const backend *backend;
    int threads;
    int device;
    void *stream;
    bool accumulates_in_f32;
};

static inline arithmetic arithmetic_of(const sg_context *ctx, const iteration_plan *plan)
{
    if (plan->has_f64)
        return IN_F64;
    return ctx->accumulates_in_f32 ? IN_F32 : IN_WIDE;
}

/* The caller's context, or the default one for NULL. */
const sg_context *sg_impl_context(const sg_context *ctx);

/* These accept a NULL context and empty plans. */
sg_status sg_impl_run_elementwise(const sg_context *ctx, const elementwise_job *job);
sg_status sg_impl_run_composite(const sg_context *ctx, const composite_job *job);
sg_status sg_impl_run_sum(const sg_context *ctx, const sum_job *job);
sg_status sg_impl_run_rows(const sg_context *ctx, const call_job *job);
sg_status sg_impl_check_reach(const sg_context *ctx, const argument *arguments, int count);

/* Checks, plans and runs an operation that has no settings. */
sg_status sg_impl_run_plain(const sg_context *ctx, elementwise_op op, const argument *arguments,
                            int inputs, int outputs);

#endif
