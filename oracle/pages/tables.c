#include "oracle/pages/tables.h"

#include "harness/fail.h"
#include "harness/functions.h"
#include "harness/labels.h"
#include "oracle/bounds.h"
#include "oracle/reference/activations.h"
#include "oracle/reference/distributions.h"
#include "oracle/windows.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static label bound_cells(subject s, double (*bound)(const subject *))
{
    label cells = {""};
    for (int cursor = 0; next_precision(&cursor, &s);) {
        label_append(&cells, " %g%s |", bound(&s), has_relative_bound(&s) ? ", relative" : "");
    }
    return cells;
}

static label shape_label(double shape)
{
    label l = {""};
    log10(shape) == rint(log10(shape)) ? label_append(&l, "1e%g", log10(shape))
                                       : label_append(&l, "%g", shape);
    return l;
}

static label shape_cell(const subject *s)
{
    label cell = {""};
    if (has_one_real_argument(s)) {
        label_append(&cell, "Any x");
    } else {
        label_append(&cell, "%s to %s", shape_label(smallest_bounded_shape(s)).text,
                     shape_label(largest_bounded_shape(s)).text);
    }
    return cell;
}

void print_gradient_bounds(void)
{
    puts("| Function | Shapes | f16 | bf16 | f32 | f64 | In ULPs of "
         "|\n|---|---|--:|--:|--:|--:|---|");
    subject s;
    for (int cursor = 0; next_function(&cursor, &s) && is_gradient(&s);) {
        printf("| `%s` | %s |%s %s |\n", function_label(&s).text, shape_cell(&s).text,
               bound_cells(s, bound_of).text,
               is_by_rows(&s) ? "The sum of its terms' sizes" : "The right value");
    }
}

static subject with_first_parameter(subject s, double value)
{
    s.act.param[0] = value;
    return s;
}

/* A window that moves with the first parameter shows how when that is doubled. */
static label activation_window_cell(const subject *s)
{
    label cell = {""};
    root_window w = map_of(s).windows[s->pass];
    if (w.floor == 0) {
        label_append(&cell, "None");
        return cell;
    }
    const char *parameter = sg_activation_param_name(s->act.kind, 0);
    subject doubled = with_first_parameter(*s, 2 * s->act.param[0]);
    root_window moved = map_of(&doubled).windows[s->pass];
    if (parameter != NULL && (s->act.param[0] != 1 || 2 * moved.low != w.low ||
                              2 * moved.high != w.high || fabs(log2(moved.floor / w.floor)) > 1)) {
        harness_fail("cannot describe the window of %s", function_label(s).text);
    }
    label_append(&cell, "W = %g", w.floor);
    if (moved.floor != w.floor) {
        label_append(&cell, " %sabs(%s)", moved.floor < w.floor ? "/ " : "", parameter);
    }
    label_append(&cell, " for %s%s%s from %g to %g", parameter != NULL ? parameter : "",
                 parameter != NULL ? " " : "", argument_name(s, 0), w.low, w.high);
    return cell;
}

typedef struct {
    label name, cells;
} activation_row;

static activation_row describe_activation(const subject *s)
{
    activation_row row = {.cells = bound_cells(*s, bound_of)};
    label_append(&row.cells, " %s |", activation_window_cell(s).text);
    label_append(&row.name, "%s", sg_activation_name(s->act.kind));
    subject doubled = with_first_parameter(*s, 2 * s->act.param[0]);
    if (bound_of(&doubled) != bound_of(s)) {
        label_append(&row.name, " at %s = %g", sg_activation_param_name(s->act.kind, 0),
                     s->act.param[0]);
    }
    return row;
}

/* Activations with the same cells share a row. Those like identity, which are most, go unnamed. */
static void print_pass(activation_pass pass, const char *symbol)
{
    subject s = activation_subject(SG_ACT_IDENTITY, pass, SG_F32);
    label usual = describe_activation(&s).cells;
    size_t count = 0;
    for (int cursor = 0; next_function(&cursor, &s);) {
        count += is_activation(&s);
    }
    activation_row *rows = harness_allocate(count, sizeof *rows);
    count = 0;
    for (int cursor = 0; next_function(&cursor, &s);) {
        if (!is_activation(&s) || s.pass != pass) {
            continue;
        }
        activation_row row = describe_activation(&s);
        size_t k = 0;
        while (k < count && strcmp(rows[k].cells.text, row.cells.text) != 0) {
            k++;
        }
        if (k < count) {
            label_append(&rows[k].name, ", %s", row.name.text);
        } else if (strcmp(row.cells.text, usual.text) != 0) {
            rows[count++] = row;
        }
    }
    for (size_t k = 0; k < count; k++) {
        printf("| %s | %s |%s\n", symbol, rows[k].name.text, rows[k].cells.text);
    }
    printf("| %s | All others |%s\n", symbol, usual.text);
    free(rows);
}

void print_activation_bounds(void)
{
    puts("| Result | Activations | f16 | bf16 | f32 | f32 in f64 | f64 | Window |\n"
         "|---|---|--:|--:|--:|--:|--:|---|");
    print_pass(PASS_VALUE, "f");
    print_pass(PASS_SLOPE, "f'");
    print_pass(PASS_SLOPE_FROM_OUTPUT, "f' from y");
    print_pass(PASS_CURVATURE, "f''");
}

static double long_sum_bound(const subject *s)
{
    subject widened = *s;
    widened.act.accumulate = SG_F64;
    return sum_of_products_bound(&widened);
}

void print_composite_bounds(void)
{
    subject value = activation_subject(SG_ACT_SIGMOID, PASS_VALUE, SG_F32);
    subject slope = activation_subject(SG_ACT_SIGMOID, PASS_SLOPE, SG_F32);
    puts("| Result | f16 | bf16 | f32 | f32 in f64 | f64 |\n|---|--:|--:|--:|--:|--:|");
    printf("| Gated product and GRU cell, forward |%s\n",
           bound_cells(value, sum_of_products_bound).text);
    printf("| Their backward |%s\n", bound_cells(slope, sum_of_products_bound).text);
    printf("| PReLU's `dslope`, and the gradients of the GRU's biases |%s\n",
           bound_cells(value, long_sum_bound).text);
}

/* The outputs that have a window in any variate. */
static label windowed_outputs(const subject *s, const char *page)
{
    label names = {""};
    subject of_log = *s;
    of_log.variate = SG_LOG_X;
    for (int k = 0; k < call_of(s)->output_count; k++) {
        if (has_window(&of_log, k)) {
            names.text[0] ? label_append(&names, ", ")
                          : label_append(&names, "[Window](%s#windows) for ", page);
            label_append(&names, "`%s`", output_label(s, k).text);
        }
    }
    return names;
}

void print_distribution_bounds(void)
{
    puts("| Function | Shapes | f16 | bf16 | f32 | f64 | Allowance "
         "|\n|---|---|--:|--:|--:|--:|---|");
    const sg_impl_call *last = NULL;
    subject s;
    for (int cursor = 0; next_function(&cursor, &s);) {
        if (!is_distribution_function(&s) || call_of(&s) == last) {
            continue;
        }
        last = call_of(&s);
        label allowance = windowed_outputs(&s, "");
        if (quantile_allowance(&s, 1, 0) > 1) {
            s.format = format_of(SG_F64);
            label_append(&allowance,
                         ". In f64, a [factor](#quantiles) for x, and %g for derivatives",
                         bound_of(&s) * quantile_allowance(&s, 1, 0));
        } else if (last->topic == SG_IMPL_TOPIC_TAIL && !is_hessian(last)) {
            label_append(&allowance, "In f64, a [tail factor](#the-tail-factor) of up to %g",
                         tail_allowance(-INFINITY));
        }
        printf("| `%s` | %s |%s %s |\n", last->name, shape_cell(&s).text,
               bound_cells(s, bound_of).text, allowance.text[0] ? allowance.text : "None");
    }
}

void print_accumulation_bounds(void)
{
    subject s = call_subject(SG_IMPL_CALL_gamma_grad, SG_X, SG_F32);
    s.in_f32 = true;
    printf("For shapes from %s:\n\n", shape_cell(&s).text);
    puts("| Function | f16, bf16 | f32 | Allowance |\n|---|--:|--:|---|");
    for (int call = 0; (call = next_call(call, can_accumulate_in_f32)) != 0;) {
        if (is_draw(sg_impl_describe(call))) {
            continue;
        }
        s.call = call;
        s.format = format_of(SG_F16);
        printf("| `%s` | %g |", call_of(&s)->name, bound_of(&s));
        s.format = format_of(SG_F32);
        label allowance = windowed_outputs(&s, "accuracy-distributions.md");
        printf(" %g%s | %s |\n", bound_of(&s), has_relative_bound(&s) ? ", relative" : "",
               allowance.text[0] ? allowance.text : "None");
    }
}

void print_tail_factors(void)
{
    static const int decades[] = {1, 4, 10, 100, 300, 1000};
    subject cdf = call_subject(SG_IMPL_CALL_gamma_cdf, SG_X, SG_F64);
    printf("The factor is abs(log t) / %g, held between %g and %g.\n\n", 100 / tail_allowance(-100),
           tail_allowance(0), tail_allowance(-INFINITY));
    puts("| Smaller tail t | Factor | Relative bound |\n|--:|--:|--:|");
    for (size_t k = 0; k < sizeof decades / sizeof *decades; k++) {
        double factor = tail_allowance(-decades[k] * log(10));
        printf("| 1e-%d | %.3g | %.2g |\n", decades[k], factor, factor * bound_of(&cdf));
    }
}

static label share_cells(subject s)
{
    label cells = {""};
    for (int cursor = 0; next_precision(&cursor, &s);) {
        double exponent = log2(window_share(&s));
        exponent == 0 ? label_append(&cells, " W |") : label_append(&cells, " 2^%g W |", exponent);
    }
    return cells;
}

void print_window_shares(void)
{
    label usual = share_cells(call_subject(SG_IMPL_CALL_lbeta, SG_X, SG_F32));
    puts("| Function | f16 | bf16 | f32 | f64 |\n|---|--:|--:|--:|--:|");
    subject s;
    for (int cursor = 0; next_function(&cursor, &s);) {
        if (is_distribution_function(&s) && windowed_outputs(&s, "").text[0] &&
            strcmp(share_cells(s).text, usual.text) != 0) {
            printf("| `%s` |%s\n", function_label(&s).text, share_cells(s).text);
        }
    }
    printf("| All others |%s\n", usual.text);
}

typedef struct {
    int output;
    double window;
} window_reading;

static void read_window(void *listener, const answer *a)
{
    window_reading *reading = listener;
    if (a->output == reading->output && a->component == 0 && a->window != NULL) {
        reading->window = mpfr_get_d(a->window, MPFR_RNDN);
    }
}

static void print_example(const window_rule *rule)
{
    subject s;
    if (!function_named(rule->results[0], &s)) {
        harness_fail("a window names %s, which is no function", rule->results[0]);
    }
    window_reading reading = {s.output, NAN};
    question q = {s.variate, is_by_rows(&s) ? 2 : 1, {NULL}, read_window, &reading, s.output};
    label where = {""};
    for (int k = 0; k < argument_count(&s); k++) {
        q.arg[k] = &rule->example[(size_t)k * q.length];
        label_append(&where, "%s%s = ", k > 0 ? ", " : "", argument_name(&s, k));
        is_by_rows(&s) ? label_append(&where, "(%g, %g)", q.arg[k][0], q.arg[k][1])
                       : label_append(&where, "%g", q.arg[k][0]);
    }
    answer_call(s.call, &q);
    if (isnan(reading.window)) {
        harness_fail("the reference of %s has no window at %s", rule->results[0], where.text);
    }
    printf("%.4g at %s", reading.window, where.text);
}

void print_distribution_windows(void)
{
    puts("| Results | W | For example, W of the first |\n|---|---|---|");
    for (const window_rule *rule = NULL; (rule = next_window_rule(rule)) != NULL;) {
        for (int k = 0; k < MAX_WINDOWED_RESULTS && rule->results[k] != NULL; k++) {
            printf("%s`%s`", k > 0 ? ", " : "| ", rule->results[k]);
        }
        printf(" | %s | ", rule->formula);
        print_example(rule);
        puts(" |");
    }
}
