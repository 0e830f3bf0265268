/* The catalogue: a row for each call of a special function or a distribution. The public calls,
 * their checks, the kernels, the tests' calls and Python's operators all follow from it, and the
 * compiler holds specgrad.h to it. doc/extending.md says which formulas each list needs.
 *
 * Rows are X(name, topic, options, precision, methods, inputs, outputs).
 *
 *   topic      what it computes, from sg_impl_topic. For a draw, its support, from sg_impl_domain
 *   options    NONE, VARIATE, TAIL (which comes with a variate), PLAIN_TAIL or GENERATOR
 *   precision  what an f32 call computes in: wide or f64; or checked, which is a textbook formula
 *              in f64 where that can be trusted. A context may ask for all but f64 in f32
 *   methods    UNSORTED, or SORTED if the elements are first sorted by NAME_method, from 0 to 7,
 *              or QUICK if NAME_quick is tried too. For a draw, the method of its variates
 *   inputs     each with its sg_impl_domain
 *   outputs    in the order of specgrad.h. Of several, any but all may be NULL */
#ifndef SG_IMPL_CALLS_H
#define SG_IMPL_CALLS_H

#include "lists.h"

/* clang-format off */

/* Elementwise, with one output. */
#define SG_IMPL_SINGLE_CALLS(X) \
    X(gamma_grad, GRADIENT, NONE, wide, QUICK, ((x, POSITIVE_DRAW), (a, SHAPE)), (dx_da)) \
    X(dirichlet_grad, GRADIENT, NONE, wide, SORTED, \
      ((x, UNIT_DRAW), (alpha, SHAPE), (total, TOTAL)), (out)) \
    X(gamma_log_grad, LOG_GRADIENT, NONE, wide, QUICK, \
      ((log_x, POSITIVE_DRAW), (a, SHAPE)), (dlog_x_da)) \
    X(lgamma, SPECIAL, NONE, wide, UNSORTED, ((x, REAL)), (value)) \
    X(digamma, SPECIAL, NONE, wide, UNSORTED, ((x, REAL)), (value)) \
    X(trigamma, SPECIAL, NONE, f64, UNSORTED, ((x, REAL)), (value)) \
    X(tetragamma, SPECIAL, NONE, f64, UNSORTED, ((x, REAL)), (value)) \
    X(student_t_grad, PATH, NONE, f64, UNSORTED, ((x, LINE_DRAW), (df, DEGREES)), (dx_ddf)) \
    X(von_mises_grad, PATH, NONE, wide, UNSORTED, \
      ((x, CIRCLE_DRAW), (concentration, SHAPE_OR_ZERO)), (dx_dconcentration))

/* Elementwise, with two outputs that share no work: those of NAME_a and NAME_b. */
#define SG_IMPL_TWIN_CALLS(X) \
    X(beta_grad, GRADIENT, NONE, wide, SORTED, \
      ((x, UNIT_DRAW), (a, SHAPE), (b, SHAPE)), (dx_da, dx_db)) \
    X(beta_logit_grad, LOG_GRADIENT, NONE, wide, SORTED, \
      ((logit_x, UNIT_DRAW), (a, SHAPE), (b, SHAPE)), (dlogit_x_da, dlogit_x_db))

/* Elementwise, with a value and its partial derivative in each input. */
#define SG_IMPL_GRADED_CALLS(X) \
    X(gamma_cdf, TAIL, TAIL, f64, UNSORTED, \
      ((x, POSITIVE_DRAW), (a, SHAPE_OR_END)), (value, d_dx, d_da)) \
    X(beta_cdf, TAIL, TAIL, f64, UNSORTED, \
      ((x, UNIT_DRAW), (a, SHAPE_OR_END), (b, SHAPE_OR_END)), (value, d_dx, d_da, d_db)) \
    X(student_t_cdf, TAIL, PLAIN_TAIL, f64, UNSORTED, \
      ((x, LINE_DRAW), (df, DEGREES), (loc, LOCATION), (scale, SCALE)), \
      (value, d_dx, d_ddf, d_dloc, d_dscale)) \
    X(student_t_quantile, QUANTILE, PLAIN_TAIL, f64, UNSORTED, \
      ((p, PROBABILITY), (df, DEGREES), (loc, LOCATION), (scale, SCALE)), \
      (value, d_dp, d_ddf, d_dloc, d_dscale)) \
    X(von_mises_cdf, TAIL, PLAIN_TAIL, f64, UNSORTED, \
      ((x, CIRCLE_DRAW), (loc, LOCATION), (concentration, SHAPE_OR_ZERO)), \
      (value, d_dx, d_dloc, d_dconcentration)) \
    X(von_mises_quantile, QUANTILE, PLAIN_TAIL, f64, UNSORTED, \
      ((p, PROBABILITY), (loc, LOCATION), (concentration, SHAPE_OR_ZERO)), \
      (value, d_dp, d_dloc, d_dconcentration)) \
    X(von_mises_entropy, ENTROPY, NONE, f64, UNSORTED, \
      ((concentration, SHAPE_OR_ZERO)), (value, d_dconcentration)) \
    X(truncated_normal_cdf, TAIL, PLAIN_TAIL, f64, UNSORTED, \
      ((x, LINE_DRAW), (loc, LOCATION), (scale, SCALE), (low, LOW_END), (high, HIGH_END)), \
      (value, d_dx, d_dloc, d_dscale, d_dlow, d_dhigh)) \
    X(truncated_normal_quantile, QUANTILE, PLAIN_TAIL, f64, UNSORTED, \
      ((p, PROBABILITY), (loc, LOCATION), (scale, SCALE), (low, LOW_END), (high, HIGH_END)), \
      (value, d_dp, d_dloc, d_dscale, d_dlow, d_dhigh)) \
    X(truncated_normal_entropy, ENTROPY, NONE, f64, UNSORTED, \
      ((loc, LOCATION), (scale, SCALE), (low, LOW_END), (high, HIGH_END)), \
      (value, d_dloc, d_dscale, d_dlow, d_dhigh)) \
    X(truncated_normal_mean, MOMENT, NONE, f64, UNSORTED, \
      ((loc, LOCATION), (scale, SCALE), (low, LOW_END), (high, HIGH_END)), \
      (value, d_dloc, d_dscale, d_dlow, d_dhigh)) \
    X(truncated_normal_variance, MOMENT, NONE, f64, UNSORTED, \
      ((loc, LOCATION), (scale, SCALE), (low, LOW_END), (high, HIGH_END)), \
      (value, d_dloc, d_dscale, d_dlow, d_dhigh)) \
    X(poisson_cdf, TAIL, PLAIN_TAIL, f64, UNSORTED, \
      ((k, COUNT_DRAW), (rate, SHAPE_OR_END)), (value, d_dk, d_drate)) \
    X(negative_binomial_cdf, TAIL, PLAIN_TAIL, f64, UNSORTED, \
      ((k, COUNT_DRAW), (total_count, SHAPE_OR_ZERO), (logits, LOGIT)), \
      (value, d_dk, d_dtotal_count, d_dlogits)) \
    X(negative_binomial2_cdf, TAIL, PLAIN_TAIL, f64, UNSORTED, \
      ((k, COUNT_DRAW), (mean, SHAPE_OR_ZERO), (concentration, SHAPE)), \
      (value, d_dk, d_dmean, d_dconcentration)) \
    SG_IMPL_TWICE_GRADED_CALLS(X)

/* Those that have a Hessian on the same domains. */
#define SG_IMPL_TWICE_GRADED_CALLS(X) \
    X(gamma_quantile, QUANTILE, TAIL, f64, UNSORTED, \
      ((p, PROBABILITY), (a, SHAPE)), (value, d_dp, d_da)) \
    X(beta_quantile, QUANTILE, TAIL, f64, UNSORTED, \
      ((p, PROBABILITY), (a, SHAPE), (b, SHAPE)), (value, d_dp, d_da, d_db)) \
    X(lbeta, SPECIAL, NONE, f64, UNSORTED, ((a, ANY_SHAPE), (b, ANY_SHAPE)), (value, d_da, d_db)) \
    X(digamma_difference, SPECIAL, NONE, f64, UNSORTED, \
      ((a, SHAPE), (b, SHAPE_OR_ZERO)), (value, d_da, d_db)) \
    X(gamma_log_prob, DENSITY, VARIATE, checked, UNSORTED, \
      ((x, POSITIVE_DRAW), (a, SHAPE), (rate, RATE)), (value, d_dx, d_da, d_drate)) \
    X(beta_log_prob, DENSITY, VARIATE, checked, UNSORTED, \
      ((x, UNIT_DRAW), (a, SHAPE), (b, SHAPE)), (value, d_dx, d_da, d_db)) \
    X(poisson_log_prob, DENSITY, NONE, f64, UNSORTED, \
      ((k, COUNT_DRAW), (rate, SHAPE_OR_END)), (value, d_dk, d_drate)) \
    X(negative_binomial_log_prob, DENSITY, NONE, f64, UNSORTED, \
      ((k, COUNT_DRAW), (total_count, SHAPE_OR_ZERO), (logits, LOGIT)), \
      (value, d_dk, d_dtotal_count, d_dlogits)) \
    X(negative_binomial2_log_prob, DENSITY, NONE, f64, UNSORTED, \
      ((k, COUNT_DRAW), (mean, SHAPE_OR_ZERO), (concentration, SHAPE)), \
      (value, d_dk, d_dmean, d_dconcentration)) \
    X(beta_binomial_log_prob, DENSITY, NONE, f64, UNSORTED, \
      ((k, COUNT_DRAW), (total_count, SHAPE_OR_ZERO), (a, SHAPE), (b, SHAPE)), \
      (value, d_dk, d_dtotal_count, d_da, d_db)) \
    X(gamma_entropy, ENTROPY, NONE, checked, UNSORTED, \
      ((a, SHAPE), (rate, RATE)), (value, d_da, d_drate)) \
    X(beta_entropy, ENTROPY, NONE, checked, UNSORTED, \
      ((a, SHAPE), (b, SHAPE)), (value, d_da, d_db)) \
    X(gamma_kl, KL, NONE, checked, UNSORTED, \
      ((p_a, SHAPE), (p_rate, RATE), (q_a, SHAPE), (q_rate, RATE)), \
      (value, d_dp_a, d_dp_rate, d_dq_a, d_dq_rate)) \
    X(beta_kl, KL, NONE, checked, UNSORTED, \
      ((p_a, SHAPE), (p_b, SHAPE), (q_a, SHAPE), (q_b, SHAPE)), \
      (value, d_dp_a, d_dp_b, d_dq_a, d_dq_b)) \
    X(student_t_log_prob, DENSITY, NONE, f64, UNSORTED, \
      ((x, LINE_DRAW), (df, DEGREES), (loc, LOCATION), (scale, SCALE)), \
      (value, d_dx, d_ddf, d_dloc, d_dscale)) \
    X(student_t_entropy, ENTROPY, NONE, f64, UNSORTED, \
      ((df, DEGREES), (scale, SCALE)), (value, d_ddf, d_dscale)) \
    X(von_mises_log_prob, DENSITY, NONE, f64, UNSORTED, \
      ((x, CIRCLE_DRAW), (loc, LOCATION), (concentration, SHAPE_OR_ZERO)), \
      (value, d_dx, d_dloc, d_dconcentration)) \
    X(truncated_normal_log_prob, DENSITY, NONE, f64, UNSORTED, \
      ((x, LINE_DRAW), (loc, LOCATION), (scale, SCALE), (low, LOW_END), (high, HIGH_END)), \
      (value, d_dx, d_dloc, d_dscale, d_dlow, d_dhigh))

/* Along rows, with one output. */
#define SG_IMPL_ROW_SINGLE_CALLS(X) \
    X(dirichlet_backward, GRADIENT, NONE, wide, SORTED, \
      ((x, SIMPLEX_DRAW), (alpha, SHAPE), (grad_x, UPSTREAM)), (grad_alpha)) \
    X(dirichlet_log_backward, LOG_GRADIENT, NONE, wide, SORTED, \
      ((log_x, SIMPLEX_DRAW), (alpha, SHAPE), (grad_log_x, UPSTREAM)), (grad_alpha))

/* Along rows, with a value for each row and its partial derivative in each input. */
#define SG_IMPL_ROW_GRADED_CALLS(X) \
    X(dirichlet_log_prob, DENSITY, VARIATE, checked, UNSORTED, \
      ((x, SIMPLEX_DRAW), (alpha, SHAPE)), (value, d_dx, d_dalpha)) \
    X(dirichlet_multinomial_log_prob, DENSITY, NONE, f64, UNSORTED, \
      ((k, COUNT_DRAW), (alpha, SHAPE)), (value, d_dk, d_dalpha)) \
    X(dirichlet_entropy, ENTROPY, NONE, checked, UNSORTED, ((alpha, SHAPE)), (value, d_dalpha)) \
    X(dirichlet_kl, KL, NONE, checked, UNSORTED, \
      ((p_alpha, SHAPE), (q_alpha, SHAPE)), (value, d_dp_alpha, d_dq_alpha))

/* Elementwise draws. The first output is clamped. */
#define SG_IMPL_DRAW_CALLS(X) \
    X(gamma_sample, POSITIVE_DRAW, GENERATOR, wide, gamma, \
      ((a, SHAPE)), (x, log_x)) \
    X(beta_sample, UNIT_DRAW, GENERATOR, wide, gamma, \
      ((a, SHAPE), (b, SHAPE)), (x, logit_x)) \
    X(student_t_sample, LINE_DRAW, GENERATOR, wide, student_t, ((df, DEGREES)), (x)) \
    X(von_mises_sample, CIRCLE_DRAW, GENERATOR, wide, von_mises, \
      ((concentration, SHAPE_OR_ZERO)), (x)) \
    X(truncated_normal_sample, LINE_DRAW, GENERATOR, f64, inversion, \
      ((loc, LOCATION), (scale, SCALE), (low, LOW_END), (high, HIGH_END)), (x, log_p))

/* Draws of rows, from a variate for each component. */
#define SG_IMPL_ROW_DRAW_CALLS(X) \
    X(dirichlet_sample, SIMPLEX_DRAW, GENERATOR, wide, gamma, \
      ((alpha, SHAPE)), (x, log_x))

/* Functions that are rows only for their Hessians: a CDF without its point masses, and a draw as it
 * moves with its shapes from a given x. */
#define SG_IMPL_OTHER_TWICE_GRADED(X) \
    X(gamma_cdf, TAIL, TAIL, f64, UNSORTED, ((x, POSITIVE_DRAW), (a, SHAPE)), ()) \
    X(beta_cdf, TAIL, TAIL, f64, UNSORTED, ((x, UNIT_DRAW), (a, SHAPE), (b, SHAPE)), ()) \
    X(gamma_sample, PATH, VARIATE, f64, UNSORTED, ((x, POSITIVE_DRAW), (a, SHAPE)), ()) \
    X(beta_sample, PATH, VARIATE, f64, UNSORTED, ((x, UNIT_DRAW), (a, SHAPE), (b, SHAPE)), ())

/* Second derivatives. The row of NAME_hessian is made from that of NAME. */
#define SG_IMPL_HESSIAN_CALLS(X) \
    SG_IMPL_REWRITTEN(SG_IMPL_TWICE_GRADED_CALLS, SG_IMPL_HESSIAN_OF, X) \
    SG_IMPL_REWRITTEN(SG_IMPL_OTHER_TWICE_GRADED, SG_IMPL_HESSIAN_OF, X)
#define SG_IMPL_HESSIAN_OF(name, topic, options, precision, methods, inputs, outputs) \
    (name##_hessian, topic, options, f64, UNSORTED, inputs, \
     (SG_IMPL_EACH_PAIR(SG_IMPL_OUTPUT_OF_PAIR, inputs)))
#define SG_IMPL_OUTPUT_OF_PAIR(first, second) d2_d##first##_d##second

/* The same along rows. */
#define SG_IMPL_ROW_HESSIAN_CALLS(X) \
    SG_IMPL_REWRITTEN(SG_IMPL_ROW_GRADED_CALLS, SG_IMPL_ROW_HESSIAN_OF, X)
#define SG_IMPL_ROW_HESSIAN_OF(name, topic, options, precision, methods, inputs, outputs) \
    (name##_hessian, topic, options, f64, UNSORTED, inputs, \
     (SG_IMPL_EACH_PAIR(SG_IMPL_ROW_OUTPUTS_OF_PAIR, inputs)))
#define SG_IMPL_ROW_OUTPUTS_OF_PAIR(first, second) \
    within_d##first##_d##second, between_d##first##_d##second

#define SG_IMPL_DRAW_METHODS(X) \
    X(gamma) \
    X(student_t) \
    X(von_mises) \
    X(inversion)

/* A draw has a variate for each input, or one in all if it is by inversion. */
#define SG_IMPL_VARIATE_COUNT(method, inputs) \
    (1 + (SG_IMPL_METHOD_##method != SG_IMPL_METHOD_inversion) * (SG_IMPL_LENGTH(inputs) - 1))
#define SG_IMPL_METHOD_ENUMERATOR(method) SG_IMPL_METHOD_##method,
enum { SG_IMPL_DRAW_METHODS(SG_IMPL_METHOD_ENUMERATOR) SG_IMPL_METHOD_END };

#define SG_IMPL_CALLS(X) \
    SG_IMPL_SINGLE_CALLS(X) SG_IMPL_TWIN_CALLS(X) SG_IMPL_GRADED_CALLS(X) \
    SG_IMPL_ROW_SINGLE_CALLS(X) SG_IMPL_ROW_GRADED_CALLS(X) \
    SG_IMPL_DRAW_CALLS(X) SG_IMPL_ROW_DRAW_CALLS(X) \
    SG_IMPL_HESSIAN_CALLS(X) SG_IMPL_ROW_HESSIAN_CALLS(X)

#define SG_IMPL_CALL_ENUMERATOR(name, ...) SG_IMPL_CALL_##name,
typedef enum {
    SG_IMPL_NO_CALL,
    SG_IMPL_CALLS(SG_IMPL_CALL_ENUMERATOR)
    SG_IMPL_CALL_END
} sg_impl_call_id;

/* clang-format on */

#endif
