/* EACH_HEADER_FUNCTION expands HEADER_FUNCTION(form, kind, function, ...), which the includer
 * defines, for every function of <specgrad/scalar.h>. `function` lacks its _f32 or _f64, and
 * `arguments[0] __VA_ARGS__` is its argument list. `kind` is an activation's, or else the number of
 * the form's output.
 *
 * EACH_GRADED_FUNCTION expands GRADED_FUNCTION(form, count, function, ...) for the functions that
 * also come _with_grad. They take `count` numbers, and then __VA_ARGS__. */
#ifndef SPECGRAD_TESTS_EACH_HEADER_FUNCTION_H
#define SPECGRAD_TESTS_EACH_HEADER_FUNCTION_H

#include <specgrad/scalar.h>

#define SG_IMPL_SPREAD_2(array) (array)[0], (array)[1]
#define SG_IMPL_SPREAD_3(array) SG_IMPL_SPREAD_2(array), (array)[2]
#define SG_IMPL_SPREAD_4(array) SG_IMPL_SPREAD_3(array), (array)[3]

/* clang-format off */
#define EACH_HEADER_FUNCTION \
    HEADER_FUNCTION(CALL_GAMMA_GRAD, 0, sg_gamma_grad, , arguments[1]) \
    HEADER_FUNCTION(CALL_BETA_GRAD_A, 0, sg_beta_grad_a, , arguments[1], arguments[2]) \
    HEADER_FUNCTION(CALL_BETA_GRAD_B, 0, sg_beta_grad_b, , arguments[1], arguments[2]) \
    HEADER_FUNCTION(CALL_DIRICHLET_GRAD, 0, sg_dirichlet_grad, , arguments[1], arguments[2]) \
    HEADER_FUNCTION(CALL_GAMMA_LOG_GRAD, 0, sg_gamma_log_grad, , arguments[1]) \
    HEADER_FUNCTION(CALL_BETA_LOGIT_GRAD, 0, sg_beta_logit_grad_a, , arguments[1], arguments[2]) \
    HEADER_FUNCTION(CALL_BETA_LOGIT_GRAD, 1, sg_beta_logit_grad_b, , arguments[1], arguments[2]) \
    HEADER_FUNCTION(CALL_LGAMMA, 0, sg_lgamma, ) \
    HEADER_FUNCTION(CALL_DIGAMMA, 0, sg_digamma, ) \
    HEADER_FUNCTION(CALL_TRIGAMMA, 0, sg_trigamma, ) \
    HEADER_FUNCTION(CALL_TETRAGAMMA, 0, sg_tetragamma, ) \
    SG_IMPL_ACTIVATIONS(ACTIVATION_FUNCTIONS)

#define EACH_GRADED_FUNCTION \
    GRADED_FUNCTION(CALL_LBETA, 2, sg_lbeta, ) \
    GRADED_FUNCTION(CALL_DIGAMMA_DIFFERENCE, 2, sg_digamma_difference, ) \
    GRADED_FUNCTION(CALL_GAMMA_CDF, 2, sg_gamma_cdf, , tail, variate) \
    GRADED_FUNCTION(CALL_BETA_CDF, 3, sg_beta_cdf, , tail, variate) \
    GRADED_FUNCTION(CALL_GAMMA_LOG_PROB, 3, sg_gamma_log_prob, , variate) \
    GRADED_FUNCTION(CALL_BETA_LOG_PROB, 3, sg_beta_log_prob, , variate) \
    GRADED_FUNCTION(CALL_GAMMA_ENTROPY, 2, sg_gamma_entropy, ) \
    GRADED_FUNCTION(CALL_BETA_ENTROPY, 2, sg_beta_entropy, ) \
    GRADED_FUNCTION(CALL_GAMMA_KL, 4, sg_gamma_kl, ) \
    GRADED_FUNCTION(CALL_BETA_KL, 4, sg_beta_kl, )

#define ACTIVATION_FUNCTIONS(KIND, name, precision, source, traits, ...) \
    ACTIVATION_FUNCTION(CALL_FORWARD, SG_ACT_##KIND, sg_##name, __VA_ARGS__) \
    ACTIVATION_FUNCTION(CALL_BACKWARD, SG_ACT_##KIND, sg_##name##_grad, __VA_ARGS__) \
    ACTIVATION_FUNCTION(CALL_BACKWARD2, SG_ACT_##KIND, sg_##name##_grad2, __VA_ARGS__) \
    SG_IMPL_IF_##source(ACTIVATION_FUNCTION(CALL_BACKWARD_FROM_OUTPUT, SG_ACT_##KIND, \
                                            sg_##name##_grad_from_output, __VA_ARGS__))

#define ACTIVATION_FUNCTION(form, kind, function, ...) \
    HEADER_FUNCTION(form, kind, function, SG_IMPL_EACH_PARAM(NEXT_ARGUMENT, ~, __VA_ARGS__))
#define NEXT_ARGUMENT(unused, index, ...) , arguments[1 + (index)]
/* clang-format on */

#endif
