/* What must hold between the results of the distribution functions. These need no reference, so
 * they see many more inputs than the sweeps do. */
#include "harness/evaluate.h"
#include "harness/inputs.h"
#include "harness/labels.h"
#include "harness/regimes.h"
#include "tests/accuracy/checks.h"

#include <float.h>
#include <string.h>

enum { ELEMENTS_PER_REGIME = 400, ROWS_PER_REGIME = 40 };

/* Returns the index of an input at which it fails, or the length. It may change the inputs. */
typedef size_t property(const subject *s, column_set *in);

/* The dearer calls take fewer. */
static size_t elements_per_regime(const sg_impl_call *c)
{
    if (is_tail_hessian(c)) {
        return ELEMENTS_PER_REGIME / 25;
    }
    return is_hessian(c) || takes_probability(c) ? ELEMENTS_PER_REGIME / 4 : ELEMENTS_PER_REGIME;
}

static bool draw_inputs(const subject *s, const regime *r, random_state *rng, column_set *in)
{
    *in = allocate_columns(is_by_rows(s) ? r->row_length : elements_per_regime(call_of(s)));
    size_t draws = is_by_rows(s) ? 1 : in->length;
    size_t filled = 0;
    for (size_t k = 0; k < draws; k++) {
        filled += draw_input(s, r, rng, in, filled);
    }
    in->length = is_by_rows(s) ? in->length * filled : filled;
    return filled > 0;
}

static bool holds_in_regime(const subject *s, const regime *r, random_state *rng, property *holds)
{
    bool passed = true;
    for (int k = 0; passed && k < (is_by_rows(s) ? ROWS_PER_REGIME : 1); k++) {
        column_set in;
        size_t failure = draw_inputs(s, r, rng, &in) ? holds(s, &in) : 0;
        passed = failure == in.length;
        if (!passed) {
            sample p = {.component = failure, .row_length = is_by_rows(s) ? in.length : 0};
            for (int j = 0; j < MAX_ARGUMENTS; j++) {
                p.arg[j] = in.at[j][failure];
            }
            tap_diag("%s fails at %s", subject_label(s).text, input_label(s, &p).text);
        }
        free_columns(&in);
    }
    return passed;
}

static void check(subject s, property *holds, const char *claim)
{
    label name = function_label(&s);
    random_state rng = random_seeded(s.call);
    bool passed = true;
    for (int cursor = 0; next_precision(&cursor, &s);) {
        regime_list regimes = call_regimes(&s);
        for (size_t k = 0; k < regimes.count; k++) {
            passed = passed && holds_in_regime(&s, &regimes.at[k], &rng, holds);
        }
    }
    tap_ok(passed, "%s%s %s", name.text, parameter_label(&s).text, claim);
}

static column_set evaluate_tail(subject s, sg_tail tail, const column_set *in)
{
    s.tail = tail;
    return evaluate_call(&s, in);
}

/* For two results that are each within the bound. */
static double slack(const subject *s, double size)
{
    double unit = has_relative_bound(s) ? fmax(fabs(size), DBL_MIN) : format_ulp(s->format, size);
    return 2 * bound_of(s) * unit;
}

static size_t lesser(size_t left, size_t right)
{
    return left < right ? left : right;
}

/* A sign of 0 stands for either. */
static bool can_have_sign(double result, int sign)
{
    return sign == 0 ? !isnan(result) : result * sign >= 0;
}

/* Whether a draw rises with a parameter (1), falls (-1), or may do either (0). */
static int motion_with(const sg_impl_call *c, int input)
{
    if (!is_of_family(c)) {
        return input == 1 ? 1 : -1;
    }
    sg_impl_domain domain = c->inputs[input].domain;
    bool is_count = c->inputs[0].domain == SG_IMPL_DOMAIN_COUNT_DRAW;
    return is_count ? domain != SG_IMPL_DOMAIN_SHAPE
                    : domain == SG_IMPL_DOMAIN_LOCATION || is_end_domain(domain);
}

static bool can_be_tail_of(const subject *s, double result)
{
    if (call_of(s)->inputs[0].domain == SG_IMPL_DOMAIN_CIRCLE_DRAW) {
        return !isnan(result); /* it winds past 0 and 1 */
    }
    return is_log_tail(s->tail) ? result <= 0 : result >= 0 && result <= 1;
}

static bool is_in_range(const subject *s, int output, double result)
{
    const sg_impl_call *c = call_of(s);
    int side = is_upper_tail(s->tail) ? -1 : 1;
    if (is_hessian(c)) {
        return !isnan(result);
    }
    switch (c->topic) {
    case SG_IMPL_TOPIC_TAIL:
        if (output > 0) {
            return can_have_sign(result, output == 1 ? side : -side * motion_with(c, output - 1));
        }
        return can_be_tail_of(s, result);
    case SG_IMPL_TOPIC_QUANTILE:
        if (output > 0) {
            return can_have_sign(result, output == 1 ? side : motion_with(c, output - 1));
        }
        return can_have_sign(result, !takes_logs(s) && !is_of_family(c));
    case SG_IMPL_TOPIC_KL:
        return output > 0 ? !isnan(result) : result >= 0;
    case SG_IMPL_TOPIC_LOG_GRADIENT:
        return is_by_rows(s) ? !isnan(result) : result * (output == 0 ? 1 : -1) >= 0;
    default:
        return !isnan(result);
    }
}

static size_t stays_in_range(const subject *function, column_set *in)
{
    size_t failure = in->length;
    subject s = *function;
    for (int cursor = 0; next_tail(function, &cursor, &s.tail);) {
        column_set out = evaluate_call(&s, in);
        for (int k = 0; k < call_of(&s)->output_count; k++) {
            for (size_t i = 0; i < in->length; i++) {
                bool is_valid =
                    !takes_probability(call_of(&s)) || can_be_tail(in->at[0][i], s.tail);
                failure =
                    !is_valid || is_in_range(&s, k, out.at[k][i]) ? failure : lesser(failure, i);
            }
        }
        free_columns(&out);
    }
    return failure;
}

static size_t tails_sum_to_one(const subject *s, column_set *in)
{
    column_set lower = evaluate_tail(*s, SG_CDF, in);
    column_set upper = evaluate_tail(*s, SG_SF, in);
    size_t failure = in->length;
    for (size_t i = 0; i < in->length; i++) {
        bool holds = fabs(lower.at[0][i] + upper.at[0][i] - 1) <= slack(s, 0.75);
        for (int k = 1; k < call_of(s)->output_count; k++) {
            holds &= lower.at[k][i] == -upper.at[k][i];
        }
        failure = holds ? failure : lesser(failure, i);
    }
    free_columns(&lower);
    free_columns(&upper);
    return failure;
}

/* In logits the reflection is exact. */
static size_t tails_reflect(const subject *s, column_set *in)
{
    column_set lower = evaluate_tail(*s, SG_LOG_CDF, in);
    column_set mirrored = allocate_columns(in->length);
    for (size_t i = 0; i < in->length; i++) {
        mirrored.at[0][i] = -in->at[0][i];
        mirrored.at[1][i] = in->at[2][i];
        mirrored.at[2][i] = in->at[1][i];
    }
    column_set upper = evaluate_tail(*s, SG_LOG_SF, &mirrored);
    size_t failure = in->length;
    for (size_t i = 0; i < in->length; i++) {
        double value = lower.at[0][i];
        /* Where the log is near 0, it is minus the other tail. */
        double allowed = slack(s, value) * tail_allowance(log(fabs(value)));
        bool holds = value == upper.at[0][i] || fabs(value - upper.at[0][i]) <= allowed;
        failure = holds ? failure : lesser(failure, i);
    }
    free_columns(&lower);
    free_columns(&mirrored);
    free_columns(&upper);
    return failure;
}

static size_t vanishes_between_equals(const subject *s, column_set *in)
{
    int parameters = argument_count(s) / 2;
    for (int k = 0; k < parameters; k++) {
        memcpy(in->at[parameters + k], in->at[k], in->length * sizeof(double));
    }
    column_set out = evaluate_call(s, in);
    size_t failure = in->length;
    for (int k = 0; k < call_of(s)->output_count; k++) {
        for (size_t i = 0; i < in->length; i++) {
            failure = out.at[k][i] == 0 ? failure : lesser(failure, i);
        }
    }
    free_columns(&out);
    return failure;
}

int main(void)
{
    subject s;
    for (int cursor = 0; next_function(&cursor, &s);) {
        if (!is_distribution_function(&s) || has_one_real_argument(&s)) {
            continue;
        }
        for (int beyond = 0; beyond <= has_beyond(&s); beyond++) {
            s.beyond = beyond;
            check(s, stays_in_range, "is never NaN, and has the sign that it must");
            if (call_of(&s)->topic == SG_IMPL_TOPIC_KL && !is_hessian(call_of(&s))) {
                check(s, vanishes_between_equals, "and its slopes are 0 between equals");
            }
        }
    }
    static const char *const tails[] = {"gamma_tails",
                                        "gamma_tails_from_log",
                                        "beta_tails",
                                        "beta_tails_from_log",
                                        "student_t_tails",
                                        "poisson_tails",
                                        "negative_binomial_tails",
                                        "negative_binomial2_tails",
                                        "truncated_normal_tails"};
    for (size_t k = 0; k < COUNT_OF(tails); k++) {
        check(subject_named(tails[k], SG_F32), tails_sum_to_one, "sum to 1, and their slopes to 0");
    }
    check(subject_named("beta_tails_from_log", SG_F32), tails_reflect, "swap with the shapes");
    return tap_finish();
}
