/* What the public calls ask of a back end, once their arguments have been checked. */
#ifndef SG_IMPL_LIB_BACKEND_H
#define SG_IMPL_LIB_BACKEND_H

#include "lib/composite.h"
#include "lib/draws.h"
#include "lib/operations.h"
#include "lib/plan.h"
#include "lib/row_operations.h"

typedef struct {
    operation op;
    bool in_f64; /* else the inputs are widened to f32 and the results rounded to it */
    kernel_settings settings;
    iteration_plan plan;
} elementwise_job;

typedef struct {
    composite kind;
    operation forward; /* the activation's passes */
    operation backward;
    bool in_f64;
    kernel_settings settings;
    iteration_plan plan;
} composite_job;

typedef struct {
    draw_family family;
    draw_settings settings;
    iteration_plan plan; /* numbered */
} draw_job;

/* The plan is of rows. Its operands are the inputs, the outputs, and then any value. */
typedef struct {
    row_operation op;
    kernel_settings settings;
    iteration_plan plan;
} row_job;

/* Plans that reach a back end are not empty. */
typedef struct {
    sg_status (*elementwise)(const sg_context *ctx, const elementwise_job *job);
    sg_status (*composite)(const sg_context *ctx, const composite_job *job);
    sg_status (*draw)(const sg_context *ctx, const draw_job *job);
    /* A term is the one factor, or prelu_slope_term of the two. Terms are formed and summed in f64,
     * in the order of sum_order.h, and each sum is rounded once. */
    sg_status (*sum)(const sg_context *ctx, const sum_plan *plan);
    sg_status (*rows)(const sg_context *ctx, const row_job *job);
    /* Refuses memory that the back end cannot use; NULL if there is none. Each job checks its own,
     * but a call of several jobs must know before the first writes anything. */
    sg_status (*check_reach)(const sg_context *ctx, const iteration_plan *plan);
} backend;

/* Allocated with malloc, so that sg_context_destroy can free any back end's. */
struct sg_context {
    const backend *backend;
    int threads;
    int device;
    void *stream;
};

/* The caller's context, or the default one for NULL. */
const sg_context *sg_impl_context(const sg_context *ctx);

/* These accept a NULL context and empty plans. */
sg_status sg_impl_run_elementwise(const sg_context *ctx, const elementwise_job *job);
sg_status sg_impl_run_composite(const sg_context *ctx, const composite_job *job);
sg_status sg_impl_run_sum(const sg_context *ctx, const sum_plan *plan);
sg_status sg_impl_run_rows(const sg_context *ctx, const row_job *job);
sg_status sg_impl_check_reach(const sg_context *ctx, const argument *arguments, int count);

/* Checks, plans and runs an operation that has no settings. */
sg_status sg_impl_run_plain(const sg_context *ctx, operation op, const argument *arguments,
                            int inputs, int outputs);

#endif
