/* libspecgrad's functions on single values: header-only, for C11, C++17 and CUDA device code.
 * Link with -lm. They give the same bits as the array interface on every back end.
 *
 * A NaN, or an argument outside the domain, gives NaN. On x86 compile with -mfma: without it
 * each fma is a call to libm, with the same result and several times the cost. */
#ifndef SG_IMPL_SCALAR_H
#define SG_IMPL_SCALAR_H

#include "impl/activations/table.h"
#include "impl/base.h"
#include "impl/calls.h"
#include "impl/lanes/half.h"

#define SG_IMPL_BODY "../scalar_formulas.h"
#include "impl/lanes/instantiate.h"

/* 16-bit formats ---------------------------------------------------------------------------- */

/* These are for storage: widen, call the f32 function and narrow. They are laid out as CUDA's
 * __half and __nv_bfloat16. Narrowing rounds once, to nearest with ties to even. */

typedef struct {
    uint16_t bits;
} sg_f16;

typedef struct {
    uint16_t bits;
} sg_bf16;

SG_IMPL_PUBLIC float sg_f16_to_f32(sg_f16 x)
{
    return sg_impl_widen_f16(x.bits);
}

SG_IMPL_PUBLIC sg_f16 sg_f16_from_f32(float x)
{
    sg_f16 narrow = {sg_impl_narrow_f16(x)};
    return narrow;
}

SG_IMPL_PUBLIC sg_f16 sg_f16_from_f64(double x)
{
    return sg_f16_from_f32(sg_impl_round_to_odd(x));
}

SG_IMPL_PUBLIC float sg_bf16_to_f32(sg_bf16 x)
{
    return sg_impl_widen_bf16(x.bits);
}

SG_IMPL_PUBLIC sg_bf16 sg_bf16_from_f32(float x)
{
    sg_bf16 narrow = {sg_impl_narrow_bf16(x)};
    return narrow;
}

SG_IMPL_PUBLIC sg_bf16 sg_bf16_from_f64(double x)
{
    return sg_bf16_from_f32(sg_impl_round_to_odd(x));
}

/* Distributions and special functions ------------------------------------------------------- */

/* These compute what their namesakes in specgrad.h do, which gives their domains and their special
 * values. Each has its like ending in _f64. Those that doc/accumulation.md lists also have one
 * ending in _in_f32, which computes in f32 arithmetic alone, as a context from
 * sg_context_accumulating_in does.
 *
 * Pathwise gradients, and those of a draw's log or logit, which hold even if the draw underflows:
 *
 *   float sg_gamma_grad_f32(x, a)
 *   float sg_beta_grad_a_f32(x, a, b)
 *   float sg_beta_grad_b_f32(x, a, b)
 *   float sg_dirichlet_grad_f32(x, alpha, total)
 *   float sg_gamma_log_grad_f32(log_x, a)
 *   float sg_beta_logit_grad_a_f32(logit_x, a, b)
 *   float sg_beta_logit_grad_b_f32(logit_x, a, b)
 *   float sg_student_t_grad_f32(x, df)
 *   float sg_von_mises_grad_f32(x, concentration)
 *
 * log |Gamma(x)| and its first three derivatives:
 *
 *   float sg_lgamma_f32(x)
 *   float sg_digamma_f32(x)
 *   float sg_trigamma_f32(x)
 *   float sg_tetragamma_f32(x)
 *
 * Each of the next also has a form such as sg_lbeta_with_grad_f32(a, b, float grad[2]), which
 * returns the value and stores the partial derivative in each number that it takes. An unknown
 * option gives NaN.
 *
 *   float sg_lbeta_f32(a, b)
 *   float sg_digamma_difference_f32(a, b)
 *   float sg_gamma_cdf_f32(x, a, sg_tail tail, sg_variate variate)
 *   float sg_beta_cdf_f32(x, a, b, sg_tail tail, sg_variate variate)
 *   float sg_gamma_quantile_f32(p, a, sg_tail tail, sg_variate variate)
 *   float sg_beta_quantile_f32(p, a, b, sg_tail tail, sg_variate variate)
 *   float sg_gamma_log_prob_f32(x, a, rate, sg_variate variate)
 *   float sg_beta_log_prob_f32(x, a, b, sg_variate variate)
 *   float sg_gamma_entropy_f32(a, rate)
 *   float sg_beta_entropy_f32(a, b)
 *   float sg_gamma_kl_f32(p_a, p_rate, q_a, q_rate)
 *   float sg_beta_kl_f32(p_a, p_b, q_a, q_b)
 *   float sg_student_t_log_prob_f32(x, df, loc, scale)
 *   float sg_student_t_cdf_f32(x, df, loc, scale, sg_tail tail)
 *   float sg_student_t_quantile_f32(p, df, loc, scale, sg_tail tail)
 *   float sg_student_t_entropy_f32(df, scale)
 *   float sg_poisson_log_prob_f32(k, rate)
 *   float sg_poisson_cdf_f32(k, rate, sg_tail tail)
 *   float sg_negative_binomial_log_prob_f32(k, total_count, logits)
 *   float sg_negative_binomial_cdf_f32(k, total_count, logits, sg_tail tail)
 *   float sg_negative_binomial2_log_prob_f32(k, mean, concentration)
 *   float sg_negative_binomial2_cdf_f32(k, mean, concentration, sg_tail tail)
 *   float sg_beta_binomial_log_prob_f32(k, total_count, a, b)
 *   float sg_von_mises_log_prob_f32(x, loc, concentration)
 *   float sg_von_mises_cdf_f32(x, loc, concentration, sg_tail tail)
 *   float sg_von_mises_quantile_f32(p, loc, concentration, sg_tail tail)
 *   float sg_von_mises_entropy_f32(concentration)
 *   float sg_truncated_normal_log_prob_f32(x, loc, scale, low, high)
 *   float sg_truncated_normal_cdf_f32(x, loc, scale, low, high, sg_tail tail)
 *   float sg_truncated_normal_quantile_f32(p, loc, scale, low, high, sg_tail tail)
 *   float sg_truncated_normal_entropy_f32(loc, scale, low, high)
 *   float sg_truncated_normal_mean_f32(loc, scale, low, high)
 *   float sg_truncated_normal_variance_f32(loc, scale, low, high)
 *
 * Each elementwise Hessian of specgrad.h stores its outputs in an array, in the same order:
 *
 *   void sg_lbeta_hessian_f32(a, b, float hessian[3])
 *   void sg_gamma_log_prob_hessian_f32(x, a, rate, sg_variate variate, float hessian[6])
 *
 * A draw is the element that an array call with the same seed has where its offset plus the
 * row-major index is `index`. A Gamma or a Beta is clamped inside the support, from 2^-100 in f32
 * and from 2^-1000 in f64. A log or logit is not clamped, and its pointer may be NULL.
 *
 *   float sg_gamma_sample_f32(a, uint64_t seed, uint64_t index, float *log_x)
 *   float sg_beta_sample_f32(a, b, uint64_t seed, uint64_t index, float *logit_x)
 *   float sg_student_t_sample_f32(df, uint64_t seed, uint64_t index)
 *   float sg_von_mises_sample_f32(concentration, uint64_t seed, uint64_t index)
 *   float sg_truncated_normal_sample_f32(loc, scale, low, high, uint64_t seed, uint64_t index,
 *                                        float *log_p) */
#include "impl/scalar_functions.h"

/* Activations ------------------------------------------------------------------------------- */

/* Each activation of doc/activations.md has these, and their like ending in _f64:
 *
 *   float sg_NAME_f32(float x, parameters...)                   f(x)
 *   float sg_NAME_grad_f32(float x, parameters...)              f'(x)
 *   float sg_NAME_grad2_f32(float x, parameters...)             f''(x)
 *   float sg_NAME_grad_from_output_f32(float y, parameters...)  f'(x) given y = f(x), if y
 *                                                               determines it
 *
 * For example, sg_softplus_f32(x, beta, threshold) and sg_log_sigmoid_grad_f64(x). Infinite x
 * gives the limit, and an invalid parameter gives NaN. */
#include "impl/scalar_activations.h"

#endif
