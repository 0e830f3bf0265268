/* The calls that draw. */
#ifndef SG_IMPL_LIB_API_DRAWS_H
#define SG_IMPL_LIB_API_DRAWS_H

#include "lib/jobs/backend.h"

sg_impl_clamps sg_impl_clamps_in(sg_impl_domain support, sg_dtype dtype);

/* `arguments` lists the call's inputs and then its outputs. */
sg_status sg_impl_draw(const sg_context *ctx, sg_impl_call_id id, const sg_generator *generator,
                       const argument *arguments);

#endif
