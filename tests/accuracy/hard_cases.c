/* The worst inputs that searches have found. `specgrad-sweep --climb` prints rows for this table.
 */
#include "oracle/probe.h"
#include "tests/accuracy/checks.h"

#include <string.h>

#define ARGUMENTS(...)                                                                             \
    .arguments = (const double[])                                                                  \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }

typedef struct {
    const char *function;
    sg_dtype dtype;
    bool in_f64, beyond;
    size_t length;           /* of a row, or 1 */
    const double *arguments; /* one after another, each with all its components */
    double parameters[MAX_PARAMETERS];
} hard_case;

static const hard_case cases[] = {
    {"beta_grad_a", SG_F64, .length = 1,
     ARGUMENTS(5.053636929856583e-65, 88.90008169603713, 1.778368106431422e+66)},
    {"stanh_grad", SG_F32, .length = 1, ARGUMENTS(-1.5185698),
     .parameters = {4.9820876, 1.0225492e+20}},
    {"swish_grad2", SG_F32, .length = 1, ARGUMENTS(-8.240111e+22), .parameters = {-4.8607277e-23}},
    {"tanhshrink_grad", SG_F64, .length = 1, ARGUMENTS(-2.9859574437810497)},
};

static void check_case(const hard_case *c)
{
    subject s = subject_named(c->function, c->dtype);
    s.beyond = c->beyond;
    if (is_activation(&s)) {
        memcpy(s.act.param, c->parameters, sizeof s.act.param);
        s.act.accumulate = c->in_f64 ? SG_F64 : SG_F32;
    }
    column_set in = allocate_columns(c->length);
    const double *next = c->arguments;
    for (int k = 0; k < argument_count(&s); k++) {
        for (size_t i = 0; i < in.length; i++) {
            in.at[k][i] = format_round(s.format, *next++);
        }
    }
    tally t = measure_input(&s, &in);
    char where[sizeof(label) + 8];
    snprintf(where, sizeof where, "at %s", input_label(&s, &t.worst).text);
    check_bound(&s, &t.worst, where);
    free_columns(&in);
}

int main(void)
{
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        check_case(&cases[k]);
    }
    return tap_finish();
}
