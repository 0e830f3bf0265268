#include "oracle/pages/tables.h"

#include "harness/fail.h"
#include "harness/functions.h"
#include "oracle/bounds.h"
#include "oracle/reference/activations.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

label bound_cells(subject s, double (*bound)(const subject *))
{
    label cells = {""};
    for (int cursor = 0; next_precision(&cursor, &s);) {
        label_append(&cells, " %g%s |", bound(&s), has_relative_bound(&s) ? ", relative" : "");
    }
    return cells;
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
