#ifndef SG_IMPL_LIB_API_GRADED_H
#define SG_IMPL_LIB_API_GRADED_H

#include "lib/jobs/backend.h"

/* As in sg_impl_chained. */
typedef struct {
    const sg_tensor *upstream, *kept_log, *residual;
} chain_tensors;

/* Checks, plans and runs a call that has a value and slopes. `arguments` lists the inputs and then
 * the outputs, as specgrad.h does.
 */
sg_status sg_impl_graded(const sg_context *ctx, sg_impl_call_id id, sg_tail tail,
                         sg_variate variate, const argument *arguments, chain_tensors chain);

/* The same for second derivatives. */
sg_status sg_impl_hessian(const sg_context *ctx, sg_impl_call_id id, sg_tail tail,
                          sg_variate variate, const argument *arguments);

#endif
