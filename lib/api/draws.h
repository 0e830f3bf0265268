/* The calls that draw. */
#ifndef SG_IMPL_LIB_API_DRAWS_H
#define SG_IMPL_LIB_API_DRAWS_H

#include "lib/jobs/backend.h"

/* `arguments` lists the call's inputs and then its outputs. */
sg_status sg_impl_draw(const sg_context *ctx, sg_impl_call_id id, const sg_generator *generator,
                       const argument *arguments);

#endif
