/* The array interface of libspecgrad. Link with -lspecgrad; doc/interface.md is the manual.
 *
 * Every call takes views of the caller's memory. Inputs broadcast to the output's shape by
 * NumPy's rules, dtypes may differ, and an output may be exactly one of the inputs. A bad value
 * gives NaN in its own element. A bad call is refused with a status before anything is written.
 * All functions are thread-safe, and none needs an init call. */
#ifndef SG_IMPL_SPECGRAD_H
#define SG_IMPL_SPECGRAD_H

#include "options.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* Enumerators are only ever appended. No dtype or kind is 0, so a zeroed struct is refused. */

typedef enum { SG_F16 = 1, SG_BF16 = 2, SG_F32 = 3, SG_F64 = 4 } sg_dtype;

typedef enum {
    SG_OK = 0,
    SG_BAD_ARGUMENT = 1, /* a required NULL, an unknown enumerator or name, misaligned data,
                            an invalid parameter */
    SG_BAD_SHAPE = 2,    /* ndim or an extent out of range, a size or offset that overflows,
                            shapes that do not broadcast */
    SG_OVERLAP = 3,      /* an output shares memory with itself, with another output, or with an
                            input that is not the same view */
    SG_UNSUPPORTED = 4,  /* a well-formed request that has no answer, such as a backward from an
                            output that does not determine the slope */
    SG_NO_MEMORY = 5,
    SG_NO_DEVICE = 6,
    SG_DEVICE_ERROR = 7
} sg_status;

/* A few words for a status; never NULL. */
const char *sg_status_string(sg_status status);

/* The argument and the cause of this thread's last refusal, or "" if there has been none. The
 * text lasts until the thread's next refusal. */
const char *sg_last_error(void);

/* The release, as "major.minor.patch". */
const char *sg_version(void);

/* The CPU path in use: "scalar", "avx2", "avx512" or "neon". It is the widest that the machine
 * runs, unless SPECGRAD_ISA names another that it runs when the library is first used. */
const char *sg_cpu_isa(void);

/* Contexts ---------------------------------------------------------------------------------- */

/* Where a call runs. NULL is the CPU, with OpenMP's thread count. Contexts are immutable. */
typedef struct sg_context sg_context;

/* The CPU with at most `threads` threads; 0 means OpenMP's count. */
sg_status sg_cpu_context_create(int threads, sg_context **ctx);

/* A context like `base`, which it may outlive, in which calls without an f64 tensor compute their
 * draws, pathwise gradients, lgamma, digamma, log densities, entropies and divergences in
 * `accumulate`: SG_F64, as other contexts do, or SG_F32. That is faster, above all on GPUs with few
 * f64 units, and has the wider bounds of doc/accumulation.md. */
sg_status sg_context_accumulating_in(const sg_context *base, sg_dtype accumulate, sg_context **ctx);

/* Accepts NULL. */
void sg_context_destroy(sg_context *ctx);

/* Tensors ----------------------------------------------------------------------------------- */

typedef struct {
    void *data; /* the element whose indices are all 0, aligned to its size */
    sg_dtype dtype;
    int ndim; /* 0 to 8 */
    int64_t shape[8];
    int64_t strides[8]; /* in elements; zero and negative are allowed */
} sg_tensor;

/* A view of a dense row-major array. Bad arguments give a view that every call refuses. */
sg_tensor sg_tensor_dense(const void *data, sg_dtype dtype, int ndim, const int64_t *shape);

/* A view of `length` consecutive elements. */
sg_tensor sg_tensor_vector(const void *data, sg_dtype dtype, int64_t length);

/* Pathwise gradients ------------------------------------------------------------------------ */

/* A draw x with CDF F and density p moves with a shape a as dx/da = -(dF/da) / p. Shapes are
 * positive and finite. */

/* dx/da of a Gamma(a, 1) draw, for x >= 0. It is 0 at x = 0 and infinite at infinity. */
sg_status sg_gamma_grad(const sg_context *ctx, const sg_tensor *x, const sg_tensor *a,
                        const sg_tensor *dx_da);

/* dx/da and dx/db of a Beta(a, b) draw, for 0 <= x <= 1. They are 0 at both ends. One of the
 * outputs may be NULL. */
sg_status sg_beta_grad(const sg_context *ctx, const sg_tensor *x, const sg_tensor *a,
                       const sg_tensor *b, const sg_tensor *dx_da, const sg_tensor *dx_db);

/* dx/da / (1 - x) of a Beta(alpha, total - alpha) draw, as torch._dirichlet_grad, for
 * 0 <= x <= 1 and total >= alpha. It is 0 at x = 0, and the limit at x = 1 or total = alpha. */
sg_status sg_dirichlet_grad(const sg_context *ctx, const sg_tensor *x, const sg_tensor *alpha,
                            const sg_tensor *total, const sg_tensor *out);

/* Pulls grad_x back to the concentrations of Dirichlet draws that lie along the last axis. A bad
 * value makes its whole row NaN. */
sg_status sg_dirichlet_backward(const sg_context *ctx, const sg_tensor *x, const sg_tensor *alpha,
                                const sg_tensor *grad_x, const sg_tensor *grad_alpha);

/* The same in log space, where they hold even if x underflows. */

/* d(log x)/da of a Gamma(a, 1) draw. It is positive, infinite at log x = -infinity, and 0 at
 * infinity. */
sg_status sg_gamma_log_grad(const sg_context *ctx, const sg_tensor *log_x, const sg_tensor *a,
                            const sg_tensor *dlog_x_da);

/* d(logit x)/da > 0 and d(logit x)/db < 0 of a Beta(a, b) draw. An infinite logit gives the limits.
 * One of the outputs may be NULL. */
sg_status sg_beta_logit_grad(const sg_context *ctx, const sg_tensor *logit_x, const sg_tensor *a,
                             const sg_tensor *b, const sg_tensor *dlogit_x_da,
                             const sg_tensor *dlogit_x_db);

/* Pulls grad_log_x back to the concentrations, for -infinity < log x <= 0. A bad value makes its
 * whole row NaN. */
sg_status sg_dirichlet_log_backward(const sg_context *ctx, const sg_tensor *log_x,
                                    const sg_tensor *alpha, const sg_tensor *grad_log_x,
                                    const sg_tensor *grad_alpha);

/* Draws ------------------------------------------------------------------------------------- */

/* The element at row-major index i of a call's output is a function of the seed, of offset + i and
 * of its shapes, and of nothing else. To draw afresh, add the number of elements to the offset.
 * Members that are left out of an initializer have their defaults. */
typedef struct {
    uint64_t seed;
    uint64_t offset;
    /* If not NULL, this is read when the work runs, and added to `offset`. It lies in the same
     * memory as the tensors, so a replayed CUDA graph can draw afresh. */
    const uint64_t *extra_offset;
    uint64_t reserved[2]; /* room to grow; refused unless zero */
} sg_generator;

/* Each call gives the draw, its log, or both; the other may be NULL. x is clamped inside the
 * support, so that 1 / x is far from overflow. The log is not clamped. */

/* Gamma(a, 1) */
sg_status sg_gamma_sample(const sg_context *ctx, const sg_generator *generator, const sg_tensor *a,
                          const sg_tensor *x, const sg_tensor *log_x);

sg_status sg_beta_sample(const sg_context *ctx, const sg_generator *generator, const sg_tensor *a,
                         const sg_tensor *b, const sg_tensor *x, const sg_tensor *logit_x);

/* Along the last axis. Each component counts as an element. */
sg_status sg_dirichlet_sample(const sg_context *ctx, const sg_generator *generator,
                              const sg_tensor *alpha, const sg_tensor *x, const sg_tensor *log_x);

/* Special functions ------------------------------------------------------------------------- */

/* log |Gamma(x)| and its first three derivatives, for any x. At a pole, lgamma and trigamma are
 * +infinity. digamma and tetragamma are -infinity at +0, +infinity at -0, and NaN at the others. */
sg_status sg_lgamma(const sg_context *ctx, const sg_tensor *x, const sg_tensor *value);
sg_status sg_digamma(const sg_context *ctx, const sg_tensor *x, const sg_tensor *value);
sg_status sg_trigamma(const sg_context *ctx, const sg_tensor *x, const sg_tensor *value);
sg_status sg_tetragamma(const sg_context *ctx, const sg_tensor *x, const sg_tensor *value);

/* From here to the second derivatives, a call gives a value and its partial derivative in each
 * argument. Any output may be NULL, but not all, and work that only it needs is skipped. Shapes and
 * rates are positive and finite, unless a call says otherwise. */

/* log |B(a, b)|, for any a and b, as SciPy's betaln. It is +infinity where a or b is 0, -1, -2, ...
 * or -infinity, except that whole a and b with 0 < b <= -a give the limit in a, and likewise in b.
 * It is -infinity where a + b alone is such a pole. At a = infinity it is -infinity for b > 0,
 * +infinity for b <= 0, and NaN for b = infinity. A derivative with no limit is NaN. */
sg_status sg_lbeta(const sg_context *ctx, const sg_tensor *a, const sg_tensor *b,
                   const sg_tensor *value, const sg_tensor *d_da, const sg_tensor *d_db);

/* digamma(a + b) - digamma(a). Here b may be 0. */
sg_status sg_digamma_difference(const sg_context *ctx, const sg_tensor *a, const sg_tensor *b,
                                const sg_tensor *value, const sg_tensor *d_da,
                                const sg_tensor *d_db);

/* CDFs -------------------------------------------------------------------------------------- */

/* The regularised incomplete gamma and beta functions. The ends of the support give limits.
 * So does a shape of 0 or infinity, in every output, as in SciPy. These have no single limit and
 * give NaN: a = x = 0 and a = x = infinity for Gamma, a = b = 0 and a = b = infinity for Beta. */

/* Of Gamma(a, 1). */
sg_status sg_gamma_cdf(const sg_context *ctx, sg_tail tail, sg_variate variate, const sg_tensor *x,
                       const sg_tensor *a, const sg_tensor *value, const sg_tensor *d_dx,
                       const sg_tensor *d_da);

sg_status sg_beta_cdf(const sg_context *ctx, sg_tail tail, sg_variate variate, const sg_tensor *x,
                      const sg_tensor *a, const sg_tensor *b, const sg_tensor *value,
                      const sg_tensor *d_dx, const sg_tensor *d_da, const sg_tensor *d_db);

/* Quantiles --------------------------------------------------------------------------------- */

/* The inverses of the CDFs. `tail` says what p holds, and d_dp is the derivative in that. `value`
 * is the quantile x for SG_X, and else its log or logit, which is right where x underflows or
 * rounds to 1. A probability of 0 or 1 gives an end of the support, with the limit of each
 * derivative. One outside [0, 1], or a positive log, gives NaN. */

/* Of Gamma(a, 1). */
sg_status sg_gamma_quantile(const sg_context *ctx, sg_tail tail, sg_variate variate,
                            const sg_tensor *p, const sg_tensor *a, const sg_tensor *value,
                            const sg_tensor *d_dp, const sg_tensor *d_da);

sg_status sg_beta_quantile(const sg_context *ctx, sg_tail tail, sg_variate variate,
                           const sg_tensor *p, const sg_tensor *a, const sg_tensor *b,
                           const sg_tensor *value, const sg_tensor *d_dp, const sg_tensor *d_da,
                           const sg_tensor *d_db);

/* Densities, entropies and divergences ------------------------------------------------------ */

/* A Dirichlet lies along the last axis. Its `value` has the shape of the other tensors without that
 * axis, and a bad value makes its whole row NaN. */

/* The ends of the support give limits, with 0 log 0 = 0. */
sg_status sg_gamma_log_prob(const sg_context *ctx, sg_variate variate, const sg_tensor *x,
                            const sg_tensor *a, const sg_tensor *rate, const sg_tensor *value,
                            const sg_tensor *d_dx, const sg_tensor *d_da, const sg_tensor *d_drate);

sg_status sg_beta_log_prob(const sg_context *ctx, sg_variate variate, const sg_tensor *x,
                           const sg_tensor *a, const sg_tensor *b, const sg_tensor *value,
                           const sg_tensor *d_dx, const sg_tensor *d_da, const sg_tensor *d_db);

/* The sum of (alpha - 1) log x, less log B(alpha); x is not normalised. With SG_LOG_X, alpha stands
 * for alpha - 1, which gives the density of the logs of the ratios to any one component. */
sg_status sg_dirichlet_log_prob(const sg_context *ctx, sg_variate variate, const sg_tensor *x,
                                const sg_tensor *alpha, const sg_tensor *value,
                                const sg_tensor *d_dx, const sg_tensor *d_dalpha);

sg_status sg_gamma_entropy(const sg_context *ctx, const sg_tensor *a, const sg_tensor *rate,
                           const sg_tensor *value, const sg_tensor *d_da, const sg_tensor *d_drate);

sg_status sg_beta_entropy(const sg_context *ctx, const sg_tensor *a, const sg_tensor *b,
                          const sg_tensor *value, const sg_tensor *d_da, const sg_tensor *d_db);

sg_status sg_dirichlet_entropy(const sg_context *ctx, const sg_tensor *alpha,
                               const sg_tensor *value, const sg_tensor *d_dalpha);

/* KL(p || q). It is never negative, and exactly 0 where p and q are equal. */
sg_status sg_gamma_kl(const sg_context *ctx, const sg_tensor *p_a, const sg_tensor *p_rate,
                      const sg_tensor *q_a, const sg_tensor *q_rate, const sg_tensor *value,
                      const sg_tensor *d_dp_a, const sg_tensor *d_dp_rate, const sg_tensor *d_dq_a,
                      const sg_tensor *d_dq_rate);

sg_status sg_beta_kl(const sg_context *ctx, const sg_tensor *p_a, const sg_tensor *p_b,
                     const sg_tensor *q_a, const sg_tensor *q_b, const sg_tensor *value,
                     const sg_tensor *d_dp_a, const sg_tensor *d_dp_b, const sg_tensor *d_dq_a,
                     const sg_tensor *d_dq_b);

sg_status sg_dirichlet_kl(const sg_context *ctx, const sg_tensor *p_alpha, const sg_tensor *q_alpha,
                          const sg_tensor *value, const sg_tensor *d_dp_alpha,
                          const sg_tensor *d_dq_alpha);

/* Second derivatives ------------------------------------------------------------------------ */

/* sg_NAME_hessian takes the options and the inputs of sg_NAME, with the same domains. It has an
 * output for each pair of inputs i <= j, in row-major order: d2_da_db is the derivative in a and b.
 * Any output may be NULL, but not all. Every dtype is computed in f64, in any context.
 *
 * Along rows a pair has two outputs, each with an element for each component. `within` has both
 * derivatives taken in that component. `between` has them taken in any two different components,
 * and so is the same all along the row. */

/* At a pole each is its limit, or NaN where there is none. */
sg_status sg_lbeta_hessian(const sg_context *ctx, const sg_tensor *a, const sg_tensor *b,
                           const sg_tensor *d2_da_da, const sg_tensor *d2_da_db,
                           const sg_tensor *d2_db_db);

sg_status sg_digamma_difference_hessian(const sg_context *ctx, const sg_tensor *a,
                                        const sg_tensor *b, const sg_tensor *d2_da_da,
                                        const sg_tensor *d2_da_db, const sg_tensor *d2_db_db);

/* The ends of the support give limits. Here a shape of 0 or infinity gives NaN. */
sg_status sg_gamma_cdf_hessian(const sg_context *ctx, sg_tail tail, sg_variate variate,
                               const sg_tensor *x, const sg_tensor *a, const sg_tensor *d2_dx_dx,
                               const sg_tensor *d2_dx_da, const sg_tensor *d2_da_da);
sg_status sg_beta_cdf_hessian(const sg_context *ctx, sg_tail tail, sg_variate variate,
                              const sg_tensor *x, const sg_tensor *a, const sg_tensor *b,
                              const sg_tensor *d2_dx_dx, const sg_tensor *d2_dx_da,
                              const sg_tensor *d2_dx_db, const sg_tensor *d2_da_da,
                              const sg_tensor *d2_da_db, const sg_tensor *d2_db_db);

/* At the true root, not at the rounded quantile. The ends give limits. */
sg_status sg_gamma_quantile_hessian(const sg_context *ctx, sg_tail tail, sg_variate variate,
                                    const sg_tensor *p, const sg_tensor *a,
                                    const sg_tensor *d2_dp_dp, const sg_tensor *d2_dp_da,
                                    const sg_tensor *d2_da_da);
sg_status sg_beta_quantile_hessian(const sg_context *ctx, sg_tail tail, sg_variate variate,
                                   const sg_tensor *p, const sg_tensor *a, const sg_tensor *b,
                                   const sg_tensor *d2_dp_dp, const sg_tensor *d2_dp_da,
                                   const sg_tensor *d2_dp_db, const sg_tensor *d2_da_da,
                                   const sg_tensor *d2_da_db, const sg_tensor *d2_db_db);

/* Of a draw that is at x, and moves with its shapes at a fixed probability. The variate says what
 * x and the moving draw hold. So d2_dx_dx is 0, d2_dx_da is the slope in x of the pathwise gradient
 * in a, and d2_da_da is the total second derivative along the path. The ends give limits. */
sg_status sg_gamma_sample_hessian(const sg_context *ctx, sg_variate variate, const sg_tensor *x,
                                  const sg_tensor *a, const sg_tensor *d2_dx_dx,
                                  const sg_tensor *d2_dx_da, const sg_tensor *d2_da_da);
sg_status sg_beta_sample_hessian(const sg_context *ctx, sg_variate variate, const sg_tensor *x,
                                 const sg_tensor *a, const sg_tensor *b, const sg_tensor *d2_dx_dx,
                                 const sg_tensor *d2_dx_da, const sg_tensor *d2_dx_db,
                                 const sg_tensor *d2_da_da, const sg_tensor *d2_da_db,
                                 const sg_tensor *d2_db_db);

sg_status sg_gamma_log_prob_hessian(const sg_context *ctx, sg_variate variate, const sg_tensor *x,
                                    const sg_tensor *a, const sg_tensor *rate,
                                    const sg_tensor *d2_dx_dx, const sg_tensor *d2_dx_da,
                                    const sg_tensor *d2_dx_drate, const sg_tensor *d2_da_da,
                                    const sg_tensor *d2_da_drate, const sg_tensor *d2_drate_drate);

sg_status sg_beta_log_prob_hessian(const sg_context *ctx, sg_variate variate, const sg_tensor *x,
                                   const sg_tensor *a, const sg_tensor *b,
                                   const sg_tensor *d2_dx_dx, const sg_tensor *d2_dx_da,
                                   const sg_tensor *d2_dx_db, const sg_tensor *d2_da_da,
                                   const sg_tensor *d2_da_db, const sg_tensor *d2_db_db);

sg_status sg_dirichlet_log_prob_hessian(
    const sg_context *ctx, sg_variate variate, const sg_tensor *x, const sg_tensor *alpha,
    const sg_tensor *within_dx_dx, const sg_tensor *between_dx_dx,
    const sg_tensor *within_dx_dalpha, const sg_tensor *between_dx_dalpha,
    const sg_tensor *within_dalpha_dalpha, const sg_tensor *between_dalpha_dalpha);

sg_status sg_gamma_entropy_hessian(const sg_context *ctx, const sg_tensor *a, const sg_tensor *rate,
                                   const sg_tensor *d2_da_da, const sg_tensor *d2_da_drate,
                                   const sg_tensor *d2_drate_drate);

sg_status sg_beta_entropy_hessian(const sg_context *ctx, const sg_tensor *a, const sg_tensor *b,
                                  const sg_tensor *d2_da_da, const sg_tensor *d2_da_db,
                                  const sg_tensor *d2_db_db);

sg_status sg_dirichlet_entropy_hessian(const sg_context *ctx, const sg_tensor *alpha,
                                       const sg_tensor *within_dalpha_dalpha,
                                       const sg_tensor *between_dalpha_dalpha);

sg_status sg_gamma_kl_hessian(const sg_context *ctx, const sg_tensor *p_a, const sg_tensor *p_rate,
                              const sg_tensor *q_a, const sg_tensor *q_rate,
                              const sg_tensor *d2_dp_a_dp_a, const sg_tensor *d2_dp_a_dp_rate,
                              const sg_tensor *d2_dp_a_dq_a, const sg_tensor *d2_dp_a_dq_rate,
                              const sg_tensor *d2_dp_rate_dp_rate, const sg_tensor *d2_dp_rate_dq_a,
                              const sg_tensor *d2_dp_rate_dq_rate, const sg_tensor *d2_dq_a_dq_a,
                              const sg_tensor *d2_dq_a_dq_rate,
                              const sg_tensor *d2_dq_rate_dq_rate);

sg_status sg_beta_kl_hessian(const sg_context *ctx, const sg_tensor *p_a, const sg_tensor *p_b,
                             const sg_tensor *q_a, const sg_tensor *q_b,
                             const sg_tensor *d2_dp_a_dp_a, const sg_tensor *d2_dp_a_dp_b,
                             const sg_tensor *d2_dp_a_dq_a, const sg_tensor *d2_dp_a_dq_b,
                             const sg_tensor *d2_dp_b_dp_b, const sg_tensor *d2_dp_b_dq_a,
                             const sg_tensor *d2_dp_b_dq_b, const sg_tensor *d2_dq_a_dq_a,
                             const sg_tensor *d2_dq_a_dq_b, const sg_tensor *d2_dq_b_dq_b);

sg_status sg_dirichlet_kl_hessian(
    const sg_context *ctx, const sg_tensor *p_alpha, const sg_tensor *q_alpha,
    const sg_tensor *within_dp_alpha_dp_alpha, const sg_tensor *between_dp_alpha_dp_alpha,
    const sg_tensor *within_dp_alpha_dq_alpha, const sg_tensor *between_dp_alpha_dq_alpha,
    const sg_tensor *within_dq_alpha_dq_alpha, const sg_tensor *between_dq_alpha_dq_alpha);

/* Student's t distribution --------------------------------------------------------------------- */

/* df is positive, and infinity gives the normal distribution. loc is finite, and scale positive and
 * finite. An infinite x gives limits. */

sg_status sg_student_t_log_prob(const sg_context *ctx, const sg_tensor *x, const sg_tensor *df,
                                const sg_tensor *loc, const sg_tensor *scale,
                                const sg_tensor *value, const sg_tensor *d_dx,
                                const sg_tensor *d_ddf, const sg_tensor *d_dloc,
                                const sg_tensor *d_dscale);

sg_status sg_student_t_log_prob_hessian(
    const sg_context *ctx, const sg_tensor *x, const sg_tensor *df, const sg_tensor *loc,
    const sg_tensor *scale, const sg_tensor *d2_dx_dx, const sg_tensor *d2_dx_ddf,
    const sg_tensor *d2_dx_dloc, const sg_tensor *d2_dx_dscale, const sg_tensor *d2_ddf_ddf,
    const sg_tensor *d2_ddf_dloc, const sg_tensor *d2_ddf_dscale, const sg_tensor *d2_dloc_dloc,
    const sg_tensor *d2_dloc_dscale, const sg_tensor *d2_dscale_dscale);

sg_status sg_student_t_cdf(const sg_context *ctx, sg_tail tail, const sg_tensor *x,
                           const sg_tensor *df, const sg_tensor *loc, const sg_tensor *scale,
                           const sg_tensor *value, const sg_tensor *d_dx, const sg_tensor *d_ddf,
                           const sg_tensor *d_dloc, const sg_tensor *d_dscale);

/* A probability of 0 or 1 gives an infinity. */
sg_status sg_student_t_quantile(const sg_context *ctx, sg_tail tail, const sg_tensor *p,
                                const sg_tensor *df, const sg_tensor *loc, const sg_tensor *scale,
                                const sg_tensor *value, const sg_tensor *d_dp,
                                const sg_tensor *d_ddf, const sg_tensor *d_dloc,
                                const sg_tensor *d_dscale);

sg_status sg_student_t_entropy(const sg_context *ctx, const sg_tensor *df, const sg_tensor *scale,
                               const sg_tensor *value, const sg_tensor *d_ddf,
                               const sg_tensor *d_dscale);

sg_status sg_student_t_entropy_hessian(const sg_context *ctx, const sg_tensor *df,
                                       const sg_tensor *scale, const sg_tensor *d2_ddf_ddf,
                                       const sg_tensor *d2_ddf_dscale,
                                       const sg_tensor *d2_dscale_dscale);

/* At a loc of 0 and a scale of 1. A draw that overflows, as many do at a df below 0.1, is clamped
 * to the largest finite number of x's dtype. */
sg_status sg_student_t_sample(const sg_context *ctx, const sg_generator *generator,
                              const sg_tensor *df, const sg_tensor *x);

/* The pathwise gradient of such a draw. */
sg_status sg_student_t_grad(const sg_context *ctx, const sg_tensor *x, const sg_tensor *df,
                            const sg_tensor *dx_ddf);

/* The von Mises distribution ---------------------------------------------------------------- */

/* Its density is proportional to exp(concentration cos(x - loc)). x and loc are any finite angles,
 * and their difference is not rounded. The concentration is finite, and may be 0. */

/* At x = loc, d_dconcentration is the circular variance 1 - I_1 / I_0. */
sg_status sg_von_mises_log_prob(const sg_context *ctx, const sg_tensor *x, const sg_tensor *loc,
                                const sg_tensor *concentration, const sg_tensor *value,
                                const sg_tensor *d_dx, const sg_tensor *d_dloc,
                                const sg_tensor *d_dconcentration);

sg_status sg_von_mises_log_prob_hessian(const sg_context *ctx, const sg_tensor *x,
                                        const sg_tensor *loc, const sg_tensor *concentration,
                                        const sg_tensor *d2_dx_dx, const sg_tensor *d2_dx_dloc,
                                        const sg_tensor *d2_dx_dconcentration,
                                        const sg_tensor *d2_dloc_dloc,
                                        const sg_tensor *d2_dloc_dconcentration,
                                        const sg_tensor *d2_dconcentration_dconcentration);

/* The mass from loc - pi to x. As in SciPy, it gains 1 with each further turn, and loses 1 with
 * each turn back. The upper tail is 1 minus that. The log of a negative tail is -infinity, with
 * slopes of 0. */
sg_status sg_von_mises_cdf(const sg_context *ctx, sg_tail tail, const sg_tensor *x,
                           const sg_tensor *loc, const sg_tensor *concentration,
                           const sg_tensor *value, const sg_tensor *d_dx, const sg_tensor *d_dloc,
                           const sg_tensor *d_dconcentration);

/* From loc - pi to loc + pi. */
sg_status sg_von_mises_quantile(const sg_context *ctx, sg_tail tail, const sg_tensor *p,
                                const sg_tensor *loc, const sg_tensor *concentration,
                                const sg_tensor *value, const sg_tensor *d_dp,
                                const sg_tensor *d_dloc, const sg_tensor *d_dconcentration);

sg_status sg_von_mises_entropy(const sg_context *ctx, const sg_tensor *concentration,
                               const sg_tensor *value, const sg_tensor *d_dconcentration);

/* About a loc of 0, from -pi to pi. */
sg_status sg_von_mises_sample(const sg_context *ctx, const sg_generator *generator,
                              const sg_tensor *concentration, const sg_tensor *x);

/* The pathwise gradient of such a draw. It is periodic in x. */
sg_status sg_von_mises_grad(const sg_context *ctx, const sg_tensor *x,
                            const sg_tensor *concentration, const sg_tensor *dx_dconcentration);

/* The truncated normal distribution --------------------------------------------------------- */

/* A normal distribution of mean loc and standard deviation scale, confined to [low, high]. The ends
 * are in x's units, and low < high. Either may be infinite, and every slope in it is then 0.
 *
 * Only f64 can pass these limits. The results are NaN if loc, the mode, scale, 1 / scale,
 * (mode - loc) / scale or (mode - loc) / scale^2 is beyond 2^1000 in size, where the mode is the
 * point of the interval that is nearest to loc. An end beyond 2^1020 counts as infinite, as does a
 * CDF's x. */

/* Outside the interval it is -infinity, with derivatives of 0. The ends belong to the interval. */
sg_status sg_truncated_normal_log_prob(const sg_context *ctx, const sg_tensor *x,
                                       const sg_tensor *loc, const sg_tensor *scale,
                                       const sg_tensor *low, const sg_tensor *high,
                                       const sg_tensor *value, const sg_tensor *d_dx,
                                       const sg_tensor *d_dloc, const sg_tensor *d_dscale,
                                       const sg_tensor *d_dlow, const sg_tensor *d_dhigh);

sg_status sg_truncated_normal_log_prob_hessian(
    const sg_context *ctx, const sg_tensor *x, const sg_tensor *loc, const sg_tensor *scale,
    const sg_tensor *low, const sg_tensor *high, const sg_tensor *d2_dx_dx,
    const sg_tensor *d2_dx_dloc, const sg_tensor *d2_dx_dscale, const sg_tensor *d2_dx_dlow,
    const sg_tensor *d2_dx_dhigh, const sg_tensor *d2_dloc_dloc, const sg_tensor *d2_dloc_dscale,
    const sg_tensor *d2_dloc_dlow, const sg_tensor *d2_dloc_dhigh,
    const sg_tensor *d2_dscale_dscale, const sg_tensor *d2_dscale_dlow,
    const sg_tensor *d2_dscale_dhigh, const sg_tensor *d2_dlow_dlow, const sg_tensor *d2_dlow_dhigh,
    const sg_tensor *d2_dhigh_dhigh);

/* Outside the interval and at an infinite x, the slopes are 0. At a finite end they are those from
 * inside. */
sg_status sg_truncated_normal_cdf(const sg_context *ctx, sg_tail tail, const sg_tensor *x,
                                  const sg_tensor *loc, const sg_tensor *scale,
                                  const sg_tensor *low, const sg_tensor *high,
                                  const sg_tensor *value, const sg_tensor *d_dx,
                                  const sg_tensor *d_dloc, const sg_tensor *d_dscale,
                                  const sg_tensor *d_dlow, const sg_tensor *d_dhigh);

/* From low to high. */
sg_status sg_truncated_normal_quantile(const sg_context *ctx, sg_tail tail, const sg_tensor *p,
                                       const sg_tensor *loc, const sg_tensor *scale,
                                       const sg_tensor *low, const sg_tensor *high,
                                       const sg_tensor *value, const sg_tensor *d_dp,
                                       const sg_tensor *d_dloc, const sg_tensor *d_dscale,
                                       const sg_tensor *d_dlow, const sg_tensor *d_dhigh);

sg_status sg_truncated_normal_entropy(const sg_context *ctx, const sg_tensor *loc,
                                      const sg_tensor *scale, const sg_tensor *low,
                                      const sg_tensor *high, const sg_tensor *value,
                                      const sg_tensor *d_dloc, const sg_tensor *d_dscale,
                                      const sg_tensor *d_dlow, const sg_tensor *d_dhigh);

sg_status sg_truncated_normal_mean(const sg_context *ctx, const sg_tensor *loc,
                                   const sg_tensor *scale, const sg_tensor *low,
                                   const sg_tensor *high, const sg_tensor *value,
                                   const sg_tensor *d_dloc, const sg_tensor *d_dscale,
                                   const sg_tensor *d_dlow, const sg_tensor *d_dhigh);

sg_status sg_truncated_normal_variance(const sg_context *ctx, const sg_tensor *loc,
                                       const sg_tensor *scale, const sg_tensor *low,
                                       const sg_tensor *high, const sg_tensor *value,
                                       const sg_tensor *d_dloc, const sg_tensor *d_dscale,
                                       const sg_tensor *d_dlow, const sg_tensor *d_dhigh);

/* log_p is the log of a uniform probability, and x is sg_truncated_normal_quantile of it with
 * SG_LOG_CDF, but never infinite. So that call's d_dloc, d_dscale, d_dlow and d_dhigh at p = log_p
 * are the draw's pathwise gradients, even where x has rounded to an end.
 *
 * log_p is exact in f64 if any tensor is f64, and otherwise in f32; beside 16-bit tensors, keep it
 * in f32. x lies within [low, high] if its dtype can hold those two. */
sg_status sg_truncated_normal_sample(const sg_context *ctx, const sg_generator *generator,
                                     const sg_tensor *loc, const sg_tensor *scale,
                                     const sg_tensor *low, const sg_tensor *high,
                                     const sg_tensor *x, const sg_tensor *log_p);

/* Counts ------------------------------------------------------------------------------------ */

/* A count k is any real number from 0 on: the formulas are continued through lgamma, and d_dk is
 * their slope. Below 0 and at infinity there is no mass, so a log mass is -infinity, a tail is 0 or
 * 1, and every derivative is 0. SG_CDF is P(K <= k), and SG_SF is P(K > k); they take k as it is,
 * so floor it for the step function. Outputs and Hessians are as above, and every dtype is computed
 * in f64. */

/* The rate may be 0 or infinite. */
sg_status sg_poisson_log_prob(const sg_context *ctx, const sg_tensor *k, const sg_tensor *rate,
                              const sg_tensor *value, const sg_tensor *d_dk,
                              const sg_tensor *d_drate);
sg_status sg_poisson_cdf(const sg_context *ctx, sg_tail tail, const sg_tensor *k,
                         const sg_tensor *rate, const sg_tensor *value, const sg_tensor *d_dk,
                         const sg_tensor *d_drate);
sg_status sg_poisson_log_prob_hessian(const sg_context *ctx, const sg_tensor *k,
                                      const sg_tensor *rate, const sg_tensor *d2_dk_dk,
                                      const sg_tensor *d2_dk_drate,
                                      const sg_tensor *d2_drate_drate);

/* The successes, of chance sigmoid(logits), before `total_count` failures. That is finite, and may
 * be 0; the logits may be infinite. */
sg_status sg_negative_binomial_log_prob(const sg_context *ctx, const sg_tensor *k,
                                        const sg_tensor *total_count, const sg_tensor *logits,
                                        const sg_tensor *value, const sg_tensor *d_dk,
                                        const sg_tensor *d_dtotal_count,
                                        const sg_tensor *d_dlogits);
sg_status sg_negative_binomial_cdf(const sg_context *ctx, sg_tail tail, const sg_tensor *k,
                                   const sg_tensor *total_count, const sg_tensor *logits,
                                   const sg_tensor *value, const sg_tensor *d_dk,
                                   const sg_tensor *d_dtotal_count, const sg_tensor *d_dlogits);
sg_status sg_negative_binomial_log_prob_hessian(
    const sg_context *ctx, const sg_tensor *k, const sg_tensor *total_count,
    const sg_tensor *logits, const sg_tensor *d2_dk_dk, const sg_tensor *d2_dk_dtotal_count,
    const sg_tensor *d2_dk_dlogits, const sg_tensor *d2_dtotal_count_dtotal_count,
    const sg_tensor *d2_dtotal_count_dlogits, const sg_tensor *d2_dlogits_dlogits);

/* The same, of variance mean + mean^2 / concentration. Both are finite, and the mean may be 0. */
sg_status sg_negative_binomial2_log_prob(const sg_context *ctx, const sg_tensor *k,
                                         const sg_tensor *mean, const sg_tensor *concentration,
                                         const sg_tensor *value, const sg_tensor *d_dk,
                                         const sg_tensor *d_dmean,
                                         const sg_tensor *d_dconcentration);
sg_status sg_negative_binomial2_cdf(const sg_context *ctx, sg_tail tail, const sg_tensor *k,
                                    const sg_tensor *mean, const sg_tensor *concentration,
                                    const sg_tensor *value, const sg_tensor *d_dk,
                                    const sg_tensor *d_dmean, const sg_tensor *d_dconcentration);
sg_status sg_negative_binomial2_log_prob_hessian(
    const sg_context *ctx, const sg_tensor *k, const sg_tensor *mean,
    const sg_tensor *concentration, const sg_tensor *d2_dk_dk, const sg_tensor *d2_dk_dmean,
    const sg_tensor *d2_dk_dconcentration, const sg_tensor *d2_dmean_dmean,
    const sg_tensor *d2_dmean_dconcentration, const sg_tensor *d2_dconcentration_dconcentration);

/* The successes in `total_count` trials whose chance is a Beta(a, b) draw. The total is finite and
 * may be 0, and there is no mass above it. */
sg_status sg_beta_binomial_log_prob(const sg_context *ctx, const sg_tensor *k,
                                    const sg_tensor *total_count, const sg_tensor *a,
                                    const sg_tensor *b, const sg_tensor *value,
                                    const sg_tensor *d_dk, const sg_tensor *d_dtotal_count,
                                    const sg_tensor *d_da, const sg_tensor *d_db);
sg_status sg_beta_binomial_log_prob_hessian(
    const sg_context *ctx, const sg_tensor *k, const sg_tensor *total_count, const sg_tensor *a,
    const sg_tensor *b, const sg_tensor *d2_dk_dk, const sg_tensor *d2_dk_dtotal_count,
    const sg_tensor *d2_dk_da, const sg_tensor *d2_dk_db,
    const sg_tensor *d2_dtotal_count_dtotal_count, const sg_tensor *d2_dtotal_count_da,
    const sg_tensor *d2_dtotal_count_db, const sg_tensor *d2_da_da, const sg_tensor *d2_da_db,
    const sg_tensor *d2_db_db);

/* Along rows, as sg_dirichlet_log_prob. The number of trials is the sum of k, and moves with it. */
sg_status sg_dirichlet_multinomial_log_prob(const sg_context *ctx, const sg_tensor *k,
                                            const sg_tensor *alpha, const sg_tensor *value,
                                            const sg_tensor *d_dk, const sg_tensor *d_dalpha);
sg_status sg_dirichlet_multinomial_log_prob_hessian(
    const sg_context *ctx, const sg_tensor *k, const sg_tensor *alpha,
    const sg_tensor *within_dk_dk, const sg_tensor *between_dk_dk,
    const sg_tensor *within_dk_dalpha, const sg_tensor *between_dk_dalpha,
    const sg_tensor *within_dalpha_dalpha, const sg_tensor *between_dalpha_dalpha);

/* Activations ------------------------------------------------------------------------------- */

/* Kinds run from 1 without gaps. doc/activations.md defines each. */
typedef enum {
    SG_ACT_SOFTPLUS = 1,
    SG_ACT_LOG_SIGMOID = 2,
    SG_ACT_SOFT_RELU = 3,
    SG_ACT_INVERSE_SOFTPLUS = 4,
    SG_ACT_LOG1MEXP = 5,
    SG_ACT_IDENTITY = 6,
    SG_ACT_RELU = 7,
    SG_ACT_RELU6 = 8,
    SG_ACT_LEAKY_RELU = 9,
    SG_ACT_THRESHOLD = 10,
    SG_ACT_HARDTANH = 11,
    SG_ACT_HARDSIGMOID = 12,
    SG_ACT_HARDSWISH = 13,
    SG_ACT_HARDSHRINK = 14,
    SG_ACT_SOFTSHRINK = 15,
    SG_ACT_ABS = 16,
    SG_ACT_CEIL = 17,
    SG_ACT_FLOOR = 18,
    SG_ACT_ROUND = 19,
    SG_ACT_RINT = 20,
    SG_ACT_EXP = 21,
    SG_ACT_EXPM1 = 22,
    SG_ACT_ELU = 23,
    SG_ACT_SELU = 24,
    SG_ACT_CELU = 25,
    SG_ACT_LOG = 26,
    SG_ACT_LOG1P = 27,
    SG_ACT_LOG2 = 28,
    SG_ACT_LOG10 = 29,
    SG_ACT_LOGIT = 30,
    SG_ACT_SIGMOID = 31,
    SG_ACT_TANH = 32,
    SG_ACT_STANH = 33,
    SG_ACT_TANHSHRINK = 34,
    SG_ACT_SOFTSIGN = 35,
    SG_ACT_SILU = 36,
    SG_ACT_SWISH = 37,
    SG_ACT_GELU = 38,
    SG_ACT_GELU_TANH = 39,
    SG_ACT_MISH = 40,
    SG_ACT_SQUARE = 41,
    SG_ACT_POW = 42,
    SG_ACT_SQRT = 43,
    SG_ACT_RSQRT = 44,
    SG_ACT_RECIPROCAL = 45,
    SG_ACT_SIN = 46,
    SG_ACT_COS = 47,
    SG_ACT_TAN = 48,
    SG_ACT_ASIN = 49,
    SG_ACT_ACOS = 50,
    SG_ACT_ATAN = 51,
    SG_ACT_SINH = 52,
    SG_ACT_COSH = 53,
    SG_ACT_ASINH = 54,
    SG_ACT_ACOSH = 55,
    SG_ACT_ATANH = 56
} sg_activation_kind;

typedef enum {
    SG_NAN_PROPAGATE = 0,
    SG_NAN_SUPPRESS = 1 /* relu and relu6 give 0 for a NaN; the others ignore this */
} sg_nan_policy;

/* Start from sg_activation_by_name or sg_activation_by_kind, then change what differs. */
typedef struct {
    sg_activation_kind kind;
    sg_nan_policy nan_policy;
    sg_dtype accumulate;  /* compute in at least this: SG_F32 (default) or SG_F64 */
    double param[4];      /* rounded once to the type that the call computes in */
    double result_scale;  /* out = result_scale * result + prior_scale * out; default 1 */
    double prior_scale;   /* default 0, and then `out` is never read */
    uint64_t reserved[4]; /* room to grow; refused unless zero */
} sg_activation;

/* Fill in an activation's defaults. */
sg_status sg_activation_by_name(const char *name, sg_activation *act);
sg_status sg_activation_by_kind(sg_activation_kind kind, sg_activation *act);

/* The name of a kind, or NULL if there is no such kind. */
const char *sg_activation_name(sg_activation_kind kind);

/* The name of param[index], or NULL if the kind has no such parameter. */
const char *sg_activation_param_name(sg_activation_kind kind, int index);

/* y = f(x) */
sg_status sg_activation_forward(const sg_context *ctx, const sg_activation *act, const sg_tensor *x,
                                const sg_tensor *y);

/* dx = dy f'(x). One of x and y may be NULL. The slope comes from x, unless x is NULL or is the
 * same view as y, as after a forward in place; then it comes from y, or the call is
 * SG_UNSUPPORTED if y does not determine it. */
sg_status sg_activation_backward(const sg_context *ctx, const sg_activation *act,
                                 const sg_tensor *x, const sg_tensor *y, const sg_tensor *dy,
                                 const sg_tensor *dx);

/* out = dy f''(x) */
sg_status sg_activation_backward2(const sg_context *ctx, const sg_activation *act,
                                  const sg_tensor *x, const sg_tensor *dy, const sg_tensor *out);

/* Two-input forms --------------------------------------------------------------------------- */

/* y = x if x > 0, else slope x. With the caller's noise as the slope, this is RReLU. */
sg_status sg_prelu_forward(const sg_context *ctx, const sg_tensor *x, const sg_tensor *slope,
                           const sg_tensor *y);

/* One of the outputs may be NULL. dx has the shape that x, slope and dy broadcast to. dslope has
 * the slope's shape, and is summed in f64, in an order that depends on the shapes alone. Unless it
 * has as many elements as dx, it may not be an input. */
sg_status sg_prelu_backward(const sg_context *ctx, const sg_tensor *x, const sg_tensor *slope,
                            const sg_tensor *dy, const sg_tensor *dx, const sg_tensor *dslope);

/* y = f(a) b: GLU with sigmoid, SwiGLU with silu, GEGLU with gelu. Here and in the GRU cell, a
 * descriptor that blends is refused. */
sg_status sg_gated_forward(const sg_context *ctx, const sg_activation *act, const sg_tensor *a,
                           const sg_tensor *b, const sg_tensor *y);

/* da = dy b f'(a) and db = dy f(a). One of them may be NULL. */
sg_status sg_gated_backward(const sg_context *ctx, const sg_activation *act, const sg_tensor *a,
                            const sg_tensor *b, const sg_tensor *dy, const sg_tensor *da,
                            const sg_tensor *db);

/* GRU cell ---------------------------------------------------------------------------------- */

/* The pointwise part of a GRU step; the caller does the matrix products. The gates are [B, 3H] in
 * the order r, z, n, the biases are [3H] or NULL, and h and h_next are [B, H]. With i and g for
 * the input and hidden gates plus their biases, and s for the sigmoid,
 *
 *   r = s(i_r + g_r),  z = s(i_z + g_z),  n = f(i_n + r g_n),  h_next = n + z (h - n).
 *
 * f is `act`, or tanh if that is NULL. */
sg_status sg_gru_cell_forward(const sg_context *ctx, const sg_activation *act,
                              const sg_tensor *input_gates, const sg_tensor *hidden_gates,
                              const sg_tensor *input_bias, const sg_tensor *hidden_bias,
                              const sg_tensor *h, const sg_tensor *h_next);

/* Takes the forward's inputs again, and dh_next. Each gradient has the shape of its variable, and
 * the last three may be NULL. A bias's gradient is its gates' gradient, as stored, summed over B
 * in f64. dh is the direct part alone: the caller adds what flows through hidden_gates. */
sg_status sg_gru_cell_backward(const sg_context *ctx, const sg_activation *act,
                               const sg_tensor *input_gates, const sg_tensor *hidden_gates,
                               const sg_tensor *input_bias, const sg_tensor *hidden_bias,
                               const sg_tensor *h, const sg_tensor *dh_next,
                               const sg_tensor *dinput_gates, const sg_tensor *dhidden_gates,
                               const sg_tensor *dinput_bias, const sg_tensor *dhidden_bias,
                               const sg_tensor *dh);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
