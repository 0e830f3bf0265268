#include "harness/calls.h"

#include <stddef.h>

/* clang-format off */
#define POSITIVE_X {"x", DOMAIN_POSITIVE_DRAW}
#define UNIT_X {"x", DOMAIN_UNIT_DRAW}
#define SIMPLEX_X {"x", DOMAIN_SIMPLEX_DRAW}
#define REAL(name) {name, DOMAIN_REAL}
#define SHAPE(name) {name, DOMAIN_SHAPE}
#define RATE(name) {name, DOMAIN_RATE}

static const call_description calls[CALL_END] = {
    [CALL_GAMMA_GRAD] = {"gamma_grad", TOPIC_GRADIENT, ELEMENTWISE,
        {POSITIVE_X, SHAPE("a")}, {"d_da"}},
    [CALL_BETA_GRAD] = {"beta_grad", TOPIC_GRADIENT, ELEMENTWISE,
        {UNIT_X, SHAPE("a"), SHAPE("b")}, {"d_da", "d_db"}},
    [CALL_DIRICHLET_GRAD] = {"dirichlet_grad", TOPIC_GRADIENT, ELEMENTWISE,
        {UNIT_X, SHAPE("alpha"), {"total", DOMAIN_TOTAL}}, {"d_dalpha"}},
    [CALL_DIRICHLET_BACKWARD] = {"dirichlet_backward", TOPIC_GRADIENT, ALONG_ROWS,
        {SIMPLEX_X, SHAPE("alpha"), {"grad_x", DOMAIN_UPSTREAM}}, {"grad_alpha"}},

    [CALL_GAMMA_LOG_GRAD] = {"gamma_log_grad", TOPIC_LOG_GRADIENT, ELEMENTWISE,
        {POSITIVE_X, SHAPE("a")}, {"d_da"}},
    [CALL_BETA_LOGIT_GRAD] = {"beta_logit_grad", TOPIC_LOG_GRADIENT, ELEMENTWISE,
        {UNIT_X, SHAPE("a"), SHAPE("b")}, {"d_da", "d_db"}},
    [CALL_DIRICHLET_LOG_BACKWARD] = {"dirichlet_log_backward", TOPIC_LOG_GRADIENT, ALONG_ROWS,
        {SIMPLEX_X, SHAPE("alpha"), {"grad_log_x", DOMAIN_UPSTREAM}}, {"grad_alpha"}},

    [CALL_LGAMMA] = {"lgamma", TOPIC_SPECIAL, ELEMENTWISE, {REAL("x")}, {"value"}},
    [CALL_DIGAMMA] = {"digamma", TOPIC_SPECIAL, ELEMENTWISE, {REAL("x")}, {"value"}},
    [CALL_TRIGAMMA] = {"trigamma", TOPIC_SPECIAL, ELEMENTWISE, {REAL("x")}, {"value"}},
    [CALL_TETRAGAMMA] = {"tetragamma", TOPIC_SPECIAL, ELEMENTWISE, {REAL("x")}, {"value"}},
    [CALL_LBETA] = {"lbeta", TOPIC_SPECIAL, ELEMENTWISE,
        {SHAPE("a"), SHAPE("b")}, {"value", "d_da", "d_db"}},
    [CALL_DIGAMMA_DIFFERENCE] = {"digamma_difference", TOPIC_SPECIAL, ELEMENTWISE,
        {SHAPE("a"), {"b", DOMAIN_SHAPE_OR_ZERO}}, {"value", "d_da", "d_db"}},

    [CALL_GAMMA_CDF] = {"gamma", TOPIC_TAIL, ELEMENTWISE,
        {POSITIVE_X, SHAPE("a")}, {"value", "d_dx", "d_da"}},
    [CALL_BETA_CDF] = {"beta", TOPIC_TAIL, ELEMENTWISE,
        {UNIT_X, SHAPE("a"), SHAPE("b")}, {"value", "d_dx", "d_da", "d_db"}},

    [CALL_GAMMA_LOG_PROB] = {"gamma_log_prob", TOPIC_DENSITY, ELEMENTWISE,
        {POSITIVE_X, SHAPE("a"), RATE("rate")}, {"value", "d_dx", "d_da", "d_drate"}},
    [CALL_BETA_LOG_PROB] = {"beta_log_prob", TOPIC_DENSITY, ELEMENTWISE,
        {UNIT_X, SHAPE("a"), SHAPE("b")}, {"value", "d_dx", "d_da", "d_db"}},
    [CALL_DIRICHLET_LOG_PROB] = {"dirichlet_log_prob", TOPIC_DENSITY, ALONG_ROWS,
        {SIMPLEX_X, SHAPE("alpha")}, {"value", "d_dx", "d_dalpha"}},

    [CALL_GAMMA_ENTROPY] = {"gamma_entropy", TOPIC_ENTROPY, ELEMENTWISE,
        {SHAPE("a"), RATE("rate")}, {"value", "d_da", "d_drate"}},
    [CALL_BETA_ENTROPY] = {"beta_entropy", TOPIC_ENTROPY, ELEMENTWISE,
        {SHAPE("a"), SHAPE("b")}, {"value", "d_da", "d_db"}},
    [CALL_DIRICHLET_ENTROPY] = {"dirichlet_entropy", TOPIC_ENTROPY, ALONG_ROWS,
        {SHAPE("alpha")}, {"value", "d_dalpha"}},

    [CALL_GAMMA_KL] = {"gamma_kl", TOPIC_KL, ELEMENTWISE,
        {SHAPE("p_a"), RATE("p_rate"), SHAPE("q_a"), RATE("q_rate")},
        {"value", "d_dp_a", "d_dp_rate", "d_dq_a", "d_dq_rate"}},
    [CALL_BETA_KL] = {"beta_kl", TOPIC_KL, ELEMENTWISE,
        {SHAPE("p_a"), SHAPE("p_b"), SHAPE("q_a"), SHAPE("q_b")},
        {"value", "d_dp_a", "d_dp_b", "d_dq_a", "d_dq_b"}},
    [CALL_DIRICHLET_KL] = {"dirichlet_kl", TOPIC_KL, ALONG_ROWS,
        {SHAPE("p_alpha"), SHAPE("q_alpha")}, {"value", "d_dp_alpha", "d_dq_alpha"}},
};
/* clang-format on */

const call_description *describe_call(call_id id)
{
    return &calls[id];
}

int call_argument_count(const call_description *c)
{
    int count = 0;
    while (count < MAX_ARGUMENTS && c->arguments[count].name != NULL) {
        count++;
    }
    return count;
}

int call_output_count(const call_description *c)
{
    int count = 0;
    while (count < MAX_OUTPUTS && c->outputs[count] != NULL) {
        count++;
    }
    return count;
}

bool is_parameter(argument_domain domain)
{
    return domain >= DOMAIN_SHAPE && domain <= DOMAIN_TOTAL;
}

bool takes_draw(const call_description *c)
{
    return c->arguments[0].domain >= DOMAIN_POSITIVE_DRAW;
}

bool gives_gradients(const call_description *c)
{
    return c->topic == TOPIC_GRADIENT || c->topic == TOPIC_LOG_GRADIENT;
}

bool is_row_total(const call_description *c, int output)
{
    return c->kind == ALONG_ROWS && !gives_gradients(c) && output == 0;
}

sg_status make_call(call_id id, sg_tail tail, sg_variate variate, const sg_tensor *in,
                    const sg_tensor *const *out)
{
    switch (id) {
    case CALL_GAMMA_GRAD:
        return sg_gamma_grad(NULL, &in[0], &in[1], out[0]);
    case CALL_BETA_GRAD:
        return sg_beta_grad(NULL, &in[0], &in[1], &in[2], out[0], out[1]);
    case CALL_DIRICHLET_GRAD:
        return sg_dirichlet_grad(NULL, &in[0], &in[1], &in[2], out[0]);
    case CALL_DIRICHLET_BACKWARD:
        return sg_dirichlet_backward(NULL, &in[0], &in[1], &in[2], out[0]);
    case CALL_GAMMA_LOG_GRAD:
        return sg_gamma_log_grad(NULL, &in[0], &in[1], out[0]);
    case CALL_BETA_LOGIT_GRAD:
        return sg_beta_logit_grad(NULL, &in[0], &in[1], &in[2], out[0], out[1]);
    case CALL_DIRICHLET_LOG_BACKWARD:
        return sg_dirichlet_log_backward(NULL, &in[0], &in[1], &in[2], out[0]);
    case CALL_LGAMMA:
        return sg_lgamma(NULL, in, out[0]);
    case CALL_DIGAMMA:
        return sg_digamma(NULL, in, out[0]);
    case CALL_TRIGAMMA:
        return sg_trigamma(NULL, in, out[0]);
    case CALL_TETRAGAMMA:
        return sg_tetragamma(NULL, in, out[0]);
    case CALL_LBETA:
        return sg_lbeta(NULL, &in[0], &in[1], out[0], out[1], out[2]);
    case CALL_DIGAMMA_DIFFERENCE:
        return sg_digamma_difference(NULL, &in[0], &in[1], out[0], out[1], out[2]);
    case CALL_GAMMA_CDF:
        return sg_gamma_cdf(NULL, tail, variate, &in[0], &in[1], out[0], out[1], out[2]);
    case CALL_BETA_CDF:
        return sg_beta_cdf(NULL, tail, variate, &in[0], &in[1], &in[2], out[0], out[1], out[2],
                           out[3]);
    case CALL_GAMMA_LOG_PROB:
        return sg_gamma_log_prob(NULL, variate, &in[0], &in[1], &in[2], out[0], out[1], out[2],
                                 out[3]);
    case CALL_BETA_LOG_PROB:
        return sg_beta_log_prob(NULL, variate, &in[0], &in[1], &in[2], out[0], out[1], out[2],
                                out[3]);
    case CALL_DIRICHLET_LOG_PROB:
        return sg_dirichlet_log_prob(NULL, variate, &in[0], &in[1], out[0], out[1], out[2]);
    case CALL_GAMMA_ENTROPY:
        return sg_gamma_entropy(NULL, &in[0], &in[1], out[0], out[1], out[2]);
    case CALL_BETA_ENTROPY:
        return sg_beta_entropy(NULL, &in[0], &in[1], out[0], out[1], out[2]);
    case CALL_DIRICHLET_ENTROPY:
        return sg_dirichlet_entropy(NULL, in, out[0], out[1]);
    case CALL_GAMMA_KL:
        return sg_gamma_kl(NULL, &in[0], &in[1], &in[2], &in[3], out[0], out[1], out[2], out[3],
                           out[4]);
    case CALL_BETA_KL:
        return sg_beta_kl(NULL, &in[0], &in[1], &in[2], &in[3], out[0], out[1], out[2], out[3],
                          out[4]);
    case CALL_DIRICHLET_KL:
        return sg_dirichlet_kl(NULL, &in[0], &in[1], out[0], out[1], out[2]);
    }
    return SG_BAD_ARGUMENT;
}
