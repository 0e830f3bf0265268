/* Draws and their backward passes as an autograd needs them, each in one call. They are for the
 * bindings, and may change in any release.
 *
 * Logs, and gradients in the parameters, are f32 or f64 and have the draws' shape. Nothing is
 * summed over broadcast axes. */
#ifndef SG_IMPL_DRAW_CALLS_H
#define SG_IMPL_DRAW_CALLS_H

#include "../specgrad.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* Gamma(a, rate). `standard_log_x` is what sg_gamma_sample gives, and x is clamped after it is
 * scaled. x and `copy_of_x` have one dtype, and either may be NULL. */
sg_status sg_impl_gamma_sample_at_rate(const sg_context *ctx, const sg_generator *generator,
                                       const sg_tensor *a, const sg_tensor *rate,
                                       const sg_tensor *standard_log_x, const sg_tensor *log_x,
                                       const sg_tensor *x, const sg_tensor *copy_of_x);

/* These take the gradients in a draw's x and in its logs, either of which may be NULL, to the
 * parameters. x and Gamma's log_x are needed only with grad_x. An upstream 0 gives 0, even at bad
 * parameters. Of two outputs, one may be NULL. */

sg_status sg_impl_gamma_pull_back(const sg_context *ctx, const sg_tensor *a, const sg_tensor *rate,
                                  const sg_tensor *standard_log_x, const sg_tensor *log_x,
                                  const sg_tensor *x, const sg_tensor *grad_log_x,
                                  const sg_tensor *grad_x, const sg_tensor *grad_a,
                                  const sg_tensor *grad_rate);

sg_status sg_impl_beta_pull_back(const sg_context *ctx, const sg_tensor *a, const sg_tensor *b,
                                 const sg_tensor *logit_x, const sg_tensor *x,
                                 const sg_tensor *grad_logit_x, const sg_tensor *grad_x,
                                 const sg_tensor *grad_a, const sg_tensor *grad_b);

/* The two scratch tensors are like grad_alpha. */
sg_status sg_impl_dirichlet_pull_back(const sg_context *ctx, const sg_tensor *alpha,
                                      const sg_tensor *log_x, const sg_tensor *x,
                                      const sg_tensor *grad_log_x, const sg_tensor *grad_x,
                                      const sg_tensor *grad_alpha, const sg_tensor *scratch_log_x,
                                      const sg_tensor *scratch_alpha);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
