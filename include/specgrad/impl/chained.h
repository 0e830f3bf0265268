/* A call of the catalogue with the steps of the chain rule around it, for the bindings. */
#ifndef SG_IMPL_CHAINED_H
#define SG_IMPL_CHAINED_H

#include "../specgrad.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* A call that has a value and slopes, by its sg_impl_call_id. `tensors` are its inputs, `upstream`,
 * `kept_log`, its outputs and `residual`. Those three may be NULL:
 *
 *   upstream  multiplies the slopes, and where it is 0 they are 0. For rows it has an axis of 1
 *   kept_log  the log or logit that a density's f32 x was drawn as. It counts where x has lost
 *             digits, if it gives x back
 *   residual  with those, the part of the gradient that d_dx has no room for, as one in kept_log */
sg_status sg_impl_chained(const sg_context *ctx, int id, sg_tail tail, sg_variate variate,
                          const sg_tensor *const *tensors);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
