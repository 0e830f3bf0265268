/* What the public calls ask of a back end, once their arguments have been checked. */
#ifndef SG_IMPL_LIB_BACKEND_H
#define SG_IMPL_LIB_BACKEND_H

#include "lib/operations.h"
#include "lib/plan.h"

typedef struct {
    operation op;
    bool in_f64; /* else the inputs are widened to f32 and the results rounded to it */
    kernel_settings settings;
    iteration_plan plan;
} elementwise_job;

/* Plans that reach a back end are not empty. */
typedef struct {
    sg_status (*elementwise)(const sg_context *ctx, const elementwise_job *job);
    /* The operands are x, alpha, grad_x and grad_alpha, planned as rows. */
    sg_status (*dirichlet_backward)(const sg_context *ctx, const iteration_plan *plan);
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

sg_status sg_impl_run_elementwise(const sg_context *ctx, const elementwise_job *job);

#endif
