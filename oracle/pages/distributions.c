#include "oracle/pages/tables.h"

#include "harness/fail.h"
#include "harness/families.h"
#include "harness/functions.h"
#include "oracle/bounds.h"
#include "oracle/reference/distributions.h"
#include "oracle/windows.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const char *page_of(const sg_impl_call *c)
{
    static const char *const named[] = {"gamma", "beta", "dirichlet"};
    if (is_of_family(c)) {
        return call_family(c)->page;
    }
    for (size_t k = 0; k < sizeof named / sizeof *named; k++) {
        if (strncmp(c->name, named[k], strlen(named[k])) == 0) {
            return is_tail_hessian(c) ? "second-derivatives" : named[k];
        }
    }
    return "special";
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

/* In any output and variate. */
static bool has_any_window(subject s)
{
    s.variate = SG_LOG_X;
    bool has = false;
    for (int k = 0; k < call_of(&s)->output_count; k++) {
        has |= has_window(&s, k);
    }
    return has;
}

/* The factors are f64's, so f32 accumulation has none. */
static label allowance_cell(subject s)
{
    const sg_impl_call *c = call_of(&s);
    label cell = {""};
    if (has_any_window(s)) {
        label_append(&cell, "[Windows](%s%s#windows)", s.in_f32 ? page_of(c) : "",
                     s.in_f32 ? ".md" : "");
    }
    const char *separator = cell.text[0] ? "; " : "";
    s.format = format_of(SG_F64);
    if (quantile_allowance(&s, 1, 0) > 1) {
        label_append(&cell, "%s%g for [a quantile's](accuracy.md#quantiles) f64 derivatives",
                     separator, bound_of(&s) * quantile_allowance(&s, 1, 0));
    } else if (c->topic == SG_IMPL_TOPIC_TAIL && !is_hessian(c)) {
        label_append(&cell, "%s[Tail factor](accuracy.md#the-tail-factor) up to %g in f64",
                     separator, tail_allowance(-INFINITY));
    }
    label_append(&cell, "%s", cell.text[0] ? "" : "None");
    return cell;
}

void print_bounds_of(const char *page)
{
    puts("| Bound | Shapes | f16 | bf16 | f32 | f64 | Allowance |\n"
         "|---|---|--:|--:|--:|--:|---|");
    for (int call = 0; (call = next_call(call, is_function)) != 0;) {
        subject s = call_subject(call, SG_X, SG_F32);
        if (strcmp(page_of(call_of(&s)), page) == 0) {
            printf("| `%s` | %s |%s %s |\n", call_of(&s)->name, shape_cell(&s).text,
                   bound_cells(s, bound_of).text, allowance_cell(s).text);
        }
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
        printf(" %g%s | %s |\n", bound_of(&s), has_relative_bound(&s) ? ", relative" : "",
               allowance_cell(s).text);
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
        if (!is_activation(&s) && has_any_window(s) &&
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

static void print_example(const window_rule *rule, subject s)
{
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

void print_windows_of(const char *page)
{
    for (const window_rule *rule = NULL; (rule = next_window_rule(rule)) != NULL;) {
        subject s;
        if (!function_named(rule->results[0], &s)) {
            harness_fail("a window names %s, which is no function", rule->results[0]);
        }
        if (strcmp(page_of(call_of(&s)), page) != 0) {
            continue;
        }
        for (int k = 0; k < MAX_WINDOWED_RESULTS && rule->results[k] != NULL; k++) {
            printf("%s`%s`", k > 0 ? ", " : "- ", rule->results[k]);
        }
        printf("\n  - W: %s\n  - For example, ", rule->formula);
        print_example(rule, s);
        putchar('\n');
    }
}
