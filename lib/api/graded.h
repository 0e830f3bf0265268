#ifndef SG_IMPL_LIB_API_GRADED_H
#define SG_IMPL_LIB_API_GRADED_H

#include "lib/jobs/backend.h"

/* Checks, plans and runs a call that has a value and slopes. `arguments` lists the inputs and then
 * the outputs, as specgrad.h does. `chain` is NULL, or the last three tensors of sg_impl_chained.
 */
sg_status sg_impl_graded(const sg_context *ctx, sg_impl_call_id id, sg_tail tail,
                         sg_variate variate, const argument *arguments,
                         const sg_tensor *const *chain);

#endif
