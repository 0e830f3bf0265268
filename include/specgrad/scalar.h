/* libspecgrad's functions on single values: header-only, for C11, C++17 and CUDA device code.
 * Link with -lm. They give the same bits as the array interface on every back end.
 *
 * A NaN, or an argument outside the domain, gives NaN. On x86 compile with -mfma: without it
 * each fma is a call to libm, with the same result and several times the cost. */
#ifndef SG_IMPL_SCALAR_H
#define SG_IMPL_SCALAR_H

#include "impl/activations/table.h"
#include "impl/base.h"
#include "impl/function_table.h"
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

/* Pathwise gradients ------------------------------------------------------------------------ */

/* Shapes are positive and finite. */

/* dx/da of a Gamma(a, 1) draw, for x >= 0. It is 0 at x = 0 and infinite at infinity. */
SG_IMPL_PUBLIC float sg_gamma_grad_f32(float x, float a)
{
    return (float)sg_impl_gamma_grad_wide((double)x, (double)a);
}

SG_IMPL_PUBLIC double sg_gamma_grad_f64(double x, double a)
{
    return sg_impl_gamma_grad_f64(x, a);
}

/* dx/da of a Beta(a, b) draw, for 0 <= x <= 1. It is positive, and 0 at both ends. */
SG_IMPL_PUBLIC float sg_beta_grad_a_f32(float x, float a, float b)
{
    return (float)sg_impl_beta_grad_a_wide((double)x, (double)a, (double)b);
}

SG_IMPL_PUBLIC double sg_beta_grad_a_f64(double x, double a, double b)
{
    return sg_impl_beta_grad_a_f64(x, a, b);
}

/* dx/db of a Beta(a, b) draw, for 0 <= x <= 1. It is negative, and 0 at both ends. */
SG_IMPL_PUBLIC float sg_beta_grad_b_f32(float x, float a, float b)
{
    return (float)sg_impl_beta_grad_b_wide((double)x, (double)a, (double)b);
}

SG_IMPL_PUBLIC double sg_beta_grad_b_f64(double x, double a, double b)
{
    return sg_impl_beta_grad_b_f64(x, a, b);
}

/* dx/da / (1 - x) of a Beta(alpha, total - alpha) draw, for 0 <= x <= 1 and total >= alpha. It is
 * 0 at x = 0, and the limit at x = 1 or total = alpha. */
SG_IMPL_PUBLIC float sg_dirichlet_grad_f32(float x, float alpha, float total)
{
    return (float)sg_impl_dirichlet_grad_wide((double)x, (double)alpha, (double)total);
}

SG_IMPL_PUBLIC double sg_dirichlet_grad_f64(double x, double alpha, double total)
{
    return sg_impl_dirichlet_grad_f64(x, alpha, total);
}

/* d(log x)/da of a Gamma(a, 1) draw. It holds even if x underflows. */
SG_IMPL_PUBLIC float sg_gamma_log_grad_f32(float log_x, float a)
{
    return (float)sg_impl_gamma_log_grad_wide((double)log_x, (double)a);
}

SG_IMPL_PUBLIC double sg_gamma_log_grad_f64(double log_x, double a)
{
    return sg_impl_gamma_log_grad_f64(log_x, a);
}

/* d(logit x)/da and d(logit x)/db of a Beta(a, b) draw. */
SG_IMPL_PUBLIC float sg_beta_logit_grad_a_f32(float logit_x, float a, float b)
{
    return (float)sg_impl_beta_logit_grad_a_wide((double)logit_x, (double)a, (double)b);
}

SG_IMPL_PUBLIC double sg_beta_logit_grad_a_f64(double logit_x, double a, double b)
{
    return sg_impl_beta_logit_grad_a_f64(logit_x, a, b);
}

SG_IMPL_PUBLIC float sg_beta_logit_grad_b_f32(float logit_x, float a, float b)
{
    return (float)sg_impl_beta_logit_grad_b_wide((double)logit_x, (double)a, (double)b);
}

SG_IMPL_PUBLIC double sg_beta_logit_grad_b_f64(double logit_x, double a, double b)
{
    return sg_impl_beta_logit_grad_b_f64(logit_x, a, b);
}

/* Special functions, CDFs and densities ------------------------------------------------------ */

/* log |Gamma(x)| and its first three derivatives. specgrad.h gives their values at the poles. */

SG_IMPL_PUBLIC float sg_lgamma_f32(float x)
{
    return (float)sg_impl_lgamma_wide((double)x);
}

SG_IMPL_PUBLIC double sg_lgamma_f64(double x)
{
    return sg_impl_lgamma_f64(x);
}

SG_IMPL_PUBLIC float sg_digamma_f32(float x)
{
    return (float)sg_impl_digamma_wide((double)x);
}

SG_IMPL_PUBLIC double sg_digamma_f64(double x)
{
    return sg_impl_digamma_f64(x);
}

SG_IMPL_PUBLIC float sg_trigamma_f32(float x)
{
    return (float)sg_impl_trigamma_f64((double)x);
}

SG_IMPL_PUBLIC double sg_trigamma_f64(double x)
{
    return sg_impl_trigamma_f64(x);
}

SG_IMPL_PUBLIC float sg_tetragamma_f32(float x)
{
    return (float)sg_impl_tetragamma_f64((double)x);
}

SG_IMPL_PUBLIC double sg_tetragamma_f64(double x)
{
    return sg_impl_tetragamma_f64(x);
}

/* These compute what their namesakes in specgrad.h do, and have their like ending in _f64:
 *
 *   float sg_lbeta_f32(a, b)
 *   float sg_digamma_difference_f32(a, b)
 *   float sg_gamma_cdf_f32(x, a, sg_tail tail, sg_variate variate)
 *   float sg_beta_cdf_f32(x, a, b, sg_tail tail, sg_variate variate)
 *   float sg_gamma_log_prob_f32(x, a, rate, sg_variate variate)
 *   float sg_beta_log_prob_f32(x, a, b, sg_variate variate)
 *   float sg_gamma_entropy_f32(a, rate)
 *   float sg_beta_entropy_f32(a, b)
 *   float sg_gamma_kl_f32(p_a, p_rate, q_a, q_rate)
 *   float sg_beta_kl_f32(p_a, p_b, q_a, q_b)
 *
 * Each also has a form such as sg_lbeta_with_grad_f32(a, b, float grad[2]), which returns the value
 * and stores the partial derivative in each number that it takes. An unknown option gives NaN. */
#include "impl/scalar_functions.h"

/* Draws ------------------------------------------------------------------------------------- */

/* These give the element that an array call with the same seed has where its offset plus the
 * row-major index is `index`. The result is clamped inside the support, from 2^-100 in f32 and from
 * 2^-1000 in f64. The log or logit is not clamped, and its pointer may be NULL. */

/* Gamma(a, 1) */
SG_IMPL_PUBLIC float sg_gamma_sample_f32(float a, uint64_t seed, uint64_t index, float *log_x)
{
    double x, logarithm;
    sg_impl_gamma_sample_wide((double)a, seed, index, SG_IMPL_DRAW_FLOOR_F32, (double)FLT_MAX, &x,
                              &logarithm);
    if (log_x)
        *log_x = (float)logarithm;
    return (float)x;
}

SG_IMPL_PUBLIC double sg_gamma_sample_f64(double a, uint64_t seed, uint64_t index, double *log_x)
{
    double x, logarithm;
    sg_impl_gamma_sample_f64(a, seed, index, SG_IMPL_DRAW_FLOOR_F64, DBL_MAX, &x, &logarithm);
    if (log_x)
        *log_x = logarithm;
    return x;
}

SG_IMPL_PUBLIC float sg_beta_sample_f32(float a, float b, uint64_t seed, uint64_t index,
                                        float *logit_x)
{
    double x, logit;
    sg_impl_beta_sample_wide((double)a, (double)b, seed, index, SG_IMPL_DRAW_FLOOR_F32,
                             SG_IMPL_BELOW_ONE_F32, &x, &logit);
    if (logit_x)
        *logit_x = (float)logit;
    return (float)x;
}

SG_IMPL_PUBLIC double sg_beta_sample_f64(double a, double b, uint64_t seed, uint64_t index,
                                         double *logit_x)
{
    double x, logit;
    sg_impl_beta_sample_f64(a, b, seed, index, SG_IMPL_DRAW_FLOOR_F64, SG_IMPL_BELOW_ONE_F64, &x,
                            &logit);
    if (logit_x)
        *logit_x = logit;
    return x;
}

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
