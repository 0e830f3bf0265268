#include "oracle/reference/distributions.h"

#include "harness/fail.h"
#include "oracle/reference/distributions/common.h"

#include <math.h>

static reference *const references[CALL_END] = {
    [CALL_GAMMA_GRAD] = answer_gamma_grad,
    [CALL_BETA_GRAD] = answer_beta_grad,
    [CALL_DIRICHLET_GRAD] = answer_dirichlet_grad,
    [CALL_DIRICHLET_BACKWARD] = answer_dirichlet_backward,
    [CALL_GAMMA_LOG_GRAD] = answer_gamma_log_grad,
    [CALL_BETA_LOGIT_GRAD] = answer_beta_logit_grad,
    [CALL_DIRICHLET_LOG_BACKWARD] = answer_dirichlet_log_backward,
    [CALL_LGAMMA] = answer_lgamma,
    [CALL_DIGAMMA] = answer_digamma,
    [CALL_TRIGAMMA] = answer_trigamma,
    [CALL_TETRAGAMMA] = answer_tetragamma,
    [CALL_LBETA] = answer_lbeta,
    [CALL_DIGAMMA_DIFFERENCE] = answer_digamma_difference,
    [CALL_GAMMA_CDF] = answer_gamma_cdf,
    [CALL_BETA_CDF] = answer_beta_cdf,
    [CALL_GAMMA_LOG_PROB] = answer_gamma_log_prob,
    [CALL_BETA_LOG_PROB] = answer_beta_log_prob,
    [CALL_DIRICHLET_LOG_PROB] = answer_dirichlet_log_prob,
    [CALL_GAMMA_ENTROPY] = answer_gamma_entropy,
    [CALL_BETA_ENTROPY] = answer_beta_entropy,
    [CALL_DIRICHLET_ENTROPY] = answer_dirichlet_entropy,
    [CALL_GAMMA_KL] = answer_gamma_kl,
    [CALL_BETA_KL] = answer_beta_kl,
    [CALL_DIRICHLET_KL] = answer_dirichlet_kl,
};

/* The textbook formulas cancel. The worst is a KL between shapes one ULP apart, which is 2^-106
 * times smallest / largest, and is left over from terms of size largest log(largest). */
static mpfr_prec_t precision_for(const call_description *c, const question *q)
{
    if (c->topic == TOPIC_GRADIENT) {
        return LEAST_PRECISION; /* they choose their own */
    }
    int highest = 0;
    int lowest = 0;
    for (int k = 0; k < MAX_ARGUMENTS; k++) {
        argument_domain domain = c->arguments[k].domain;
        bool is_shape = domain == DOMAIN_SHAPE || domain == DOMAIN_SHAPE_OR_ZERO;
        for (size_t i = 0; is_shape && i < q->length; i++) {
            int exponent = q->arg[k][i] != 0 ? ilogb(q->arg[k][i]) : 0;
            highest = exponent > highest ? exponent : highest;
            lowest = exponent < lowest ? exponent : lowest;
        }
    }
    return LEAST_PRECISION + 2 * highest - lowest;
}

void answer_call(call_id id, const question *q)
{
    mpfr_prec_t precision = precision_for(describe_call(id), q);
    if (precision > BIG_MAX_BITS) {
        harness_fail("the shapes span too much for a reference of %d bits", BIG_MAX_BITS);
    }
    big_begin(precision);
    references[id](q);
}
