#include "oracle/windows.h"

#include "harness/labels.h"

#include <string.h>

/* clang-format off */
static const window_rule shared_windows[] = {
    {{"lgamma", "digamma", "tetragamma"},
     "For x < 0 only: max(1, abs(f(1 - x)))", {-4.5}},
    {{"lbeta.value"},
     "2, plus abs(log abs(sin pi z)) + abs(log(-z)) for each z of a, b and a + b that is negative",
     {-3.25, 0.5}},
    {{"lbeta.d_da", "lbeta.d_db"},
     "Only if that argument a, or n, is negative: 1 + abs(D(a) - D(n)), where D(z) is "
     "digamma(1 - z) for z < 0, else digamma(z)", {-3.25, 0.5}},
    {{"gamma_quantile_of_log.value", "beta_quantile_of_log.value"},
     "1", {0.25, 3}},
    {{"gamma_entropy.value"},
     "terms(1, log rate)", {3, 5}},
    {{"gamma_log_prob.value"},
     "1 + abs(log rate) / 16", {0.25, 3, 5}},
    {{"beta_log_prob.value"},
     "1", {0.25, 3, 5}},
    {{"dirichlet_log_prob.value"},
     "1 + 1/16 of the sum of abs(`log_prob` of x_i under Gamma(alpha_i, rate n))",
     {0.25, 0.75, 3, 5}},
    {{"gamma_log_prob.d_da"},
     "sqrt(trigamma(a)) / 16", {0.25, 3, 5}},
    {{"beta_log_prob.d_da", "beta_log_prob.d_db", "dirichlet_log_prob.d_dalpha"},
     "sqrt(trigamma(a) - trigamma(n)) / 16, where a is that shape", {0.25, 3, 5}},
    {{"gamma_log_prob_from_log.d_dx", "gamma_log_prob_of_log.d_dx"},
     "min(T, sqrt T) / 16, where T = abs(a - c) + rate x", {-1, 3, 5}},
    {{"beta_log_prob.d_dx"},
     "min(T, sqrt T) / 16, where T = abs(a - c) (1 - x) + abs(b - c) x; "
     "for a plain x, that over x (1 - x)", {0.25, 3, 5}},
    {{"gamma_log_prob_from_log.d_drate", "gamma_log_prob_of_log.d_drate"},
     "sqrt(a) / (16 rate)", {-1, 3, 5}},
    {{"gamma_kl.d_dp_a"},
     "terms((z - q_a) / p_a, (q_a - p_a) r'(p_a)), where z = p_a q_rate / p_rate", {3, 5, 2, 7}},
    {{"gamma_kl.d_dq_a"},
     "terms(log(q_a / z), r(q_a) - r(p_a)), with the same z", {3, 5, 2, 7}},
    {{"beta_kl.d_dp_a", "beta_kl.d_dp_b", "dirichlet_kl.d_dp_alpha"},
     "terms((q_i / p_i - m / n) n trigamma(n), "
     "(q_i / p_i - 1) (p_i trigamma(p_i) - n trigamma(n)))", {3, 5, 2, 7}},
    {{"beta_entropy.d_da", "beta_entropy.d_db", "dirichlet_entropy.d_dalpha"},
     "The same, with every q_i = 1", {3, 5}},
    {{"beta_kl.d_dq_a", "beta_kl.d_dq_b", "dirichlet_kl.d_dq_alpha"},
     "The smaller of terms(log(q_i n / (p_i m)), r(q_i) - r(p_i), r(m) - r(n)) and "
     "terms(digamma(n) - digamma(p_i), digamma(m) - digamma(q_i))", {3, 5, 2, 7}},
    {{"dirichlet_log_backward"},
     "The sum of its terms' sizes: h_i (abs(g_i) (1 - x_i) + x_i times the sum of the other "
     "abs(g_j)), where g is `grad_log_x`, and h_i is `beta_logit_grad` of component i against the "
     "rest", {-0.25, -1.5, 3, 5, 1, 2}},
    {{"dirichlet_backward"},
     "The sum of its terms' sizes, as [Accuracy](accuracy.md#of-the-gradients) gives it",
     {0.25, 0.75, 3, 5, 1, 2}},
    {{"lbeta_hessian.d2_da_da", "lbeta_hessian.d2_db_db"},
     "Only if that argument a, or n, is negative: terms(P(a) - P(n), R(a) - R(n)), where P(z) is "
     "(pi / sin pi z)^2 for z < 0, else 0, and R(z) = trigamma(z) - P(z)", {-3.25, 0.5}},
    {{"beta_log_prob_hessian.d2_dx_dx"},
     "For a plain x only: terms((a - 1) / x^2, (b - 1) / (1 - x)^2)", {0.25, 3, 5}},
    {{"gamma_kl_hessian.d2_dp_a_dp_a"},
     "terms(q_a Q(p_a), E(p_a))", {3, 5, 2, 7}},
    {{"beta_kl_hessian.d2_dp_a_dp_b", "dirichlet_kl_hessian.between_dp_alpha_dp_alpha"},
     "terms(m Q(n), E(n))", {3, 5, 2, 7}},
    {{"beta_kl_hessian.d2_dp_a_dp_a", "beta_kl_hessian.d2_dp_b_dp_b",
      "dirichlet_kl_hessian.within_dp_alpha_dp_alpha"},
     "terms(q_i (Q(p_i) - Q(n)), E(p_i) - E(n), (m - q_i) Q(n))", {3, 5, 2, 7}},
    {{"beta_entropy_hessian.d2_da_da", "beta_entropy_hessian.d2_db_db",
      "dirichlet_entropy_hessian.within_dalpha_dalpha"},
     "The same, with every q_i = 1", {3, 5}},
    {{"gamma_cdf_hessian.d2_dx_dx", "beta_cdf_hessian.d2_dx_dx"},
     "fine(B (dV/dz) / (dz/dt))", {0.25, 3}},
    {{"gamma_cdf_hessian.d2_dx_da", "beta_cdf_hessian.d2_dx_da", "beta_cdf_hessian.d2_dx_db"},
     "Not for the log of a tail: fine((dV/dz) sqrt(trigamma(a) - trigamma(n))), where a is that "
     "shape. Gamma has no term in n", {0.25, 3}},
    {{"gamma_cdf_hessian.d2_da_da", "beta_cdf_hessian.d2_da_da", "beta_cdf_hessian.d2_da_db",
      "beta_cdf_hessian.d2_db_db"},
     "fine(S_ij dV/dl)", {0.25, 3}},
    {{"gamma_sample_hessian.d2_dx_da", "beta_sample_hessian.d2_dx_da",
      "beta_sample_hessian.d2_dx_db"},
     "fine(u_i, B h_i)", {0.25, 3}},
    {{"gamma_quantile_hessian.d2_dp_da", "beta_quantile_hessian.d2_dp_da",
      "beta_quantile_hessian.d2_dp_db"},
     "The same, times abs(dz/dV)", {0.25, 3}},
    {{"gamma_quantile_hessian.d2_dp_dp", "beta_quantile_hessian.d2_dp_dp"},
     "fine(B (dz/dV) (dt/dV))", {0.25, 3}},
    {{"gamma_sample_hessian.d2_da_da", "beta_sample_hessian.d2_da_da",
      "beta_sample_hessian.d2_da_db", "beta_sample_hessian.d2_db_db"},
     "fine(S_ij / k, u_i h_j, u_j h_i) dz/dt", {0.25, 3}},
    {{"gamma_quantile_hessian.d2_da_da", "beta_quantile_hessian.d2_da_da",
      "beta_quantile_hessian.d2_da_db", "beta_quantile_hessian.d2_db_db"},
     "The same", {0.25, 3}},
    {{NULL}, NULL, {0}},
};

#define EACH_FAMILY(X) \
    X(student_t) \
    X(truncated_normal) \
    X(counts) \
    X(von_mises)

/* clang-format on */

#define DECLARE(name) extern const window_rule name##_windows[];
#define TABLE(name) name##_windows,
EACH_FAMILY(DECLARE)

const window_rule *next_window_rule(const window_rule *rule)
{
    static const window_rule *const tables[] = {shared_windows, EACH_FAMILY(TABLE) NULL};
    const window_rule *last = NULL;
    for (const window_rule *const *table = tables; *table != NULL; table++) {
        for (const window_rule *next = *table; next->formula != NULL; last = next++) {
            if (last == rule) {
                return next;
            }
        }
    }
    return NULL;
}

bool has_window(const subject *s, int output)
{
    subject result = *s;
    result.output = output;
    result.tail = EVERY_TAIL;
    label own = function_label(&result);
    result.variate = SG_X;
    label general = function_label(&result);
    for (const window_rule *rule = NULL; (rule = next_window_rule(rule)) != NULL;) {
        for (int k = 0; k < MAX_WINDOWED_RESULTS && rule->results[k] != NULL; k++) {
            if (strcmp(rule->results[k], own.text) == 0 ||
                strcmp(rule->results[k], general.text) == 0) {
                return true;
            }
        }
    }
    return false;
}
