/* header.sh also builds this file as a user's own, in C and in C++. */
#include "tests/support/header_functions.h"

#include "tests/support/header_wrappers.h"

#define WRAPPER static
WRAP_FUNCTIONS

/* clang-format off */
#define ROW(form, kind, wrapper) {form, kind, {wrapper##_f32, wrapper##_f64, NULL}},
#define CALL_ROW(name, topic, options, precision, ...) \
    {SG_IMPL_CALL_##name, 0, \
     {wrap_##name##_f32, wrap_##name##_f64, SG_IMPL_IF_IN_F32_##precision(wrap_##name##_in_f32)}},
#define PASS_ROWS(KIND, name, precision, source, ...) \
    ROW(CALL_FORWARD, SG_ACT_##KIND, wrap_##name) \
    ROW(CALL_BACKWARD, SG_ACT_##KIND, wrap_##name##_grad) \
    ROW(CALL_BACKWARD2, SG_ACT_##KIND, wrap_##name##_grad2) \
    SG_IMPL_IF_##source(ROW(CALL_BACKWARD_FROM_OUTPUT, SG_ACT_##KIND, wrap_##name##_from_y))

static const struct {
    call_form form;
    int kind; /* of an activation */
    header_wrapper *forms[3]; /* in f32 by default, in f64, and with f32 accumulation */
} rows[] = {
    SG_IMPL_SINGLE_CALLS(CALL_ROW) SG_IMPL_TWIN_CALLS(CALL_ROW) SG_IMPL_GRADED_CALLS(CALL_ROW)
    SG_IMPL_HESSIAN_CALLS(CALL_ROW) SG_IMPL_ACTIVATIONS(PASS_ROWS)
};
/* clang-format on */

static header_wrapper *wrapper_of(const operation *op, bool wide)
{
    int kind = op->form >= CALL_FORWARD ? (int)op->act.kind : 0;
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        if (rows[i].form == op->form && rows[i].kind == kind)
            return rows[i].forms[op->in_f32 && !wide ? 2 : wide];
    return NULL;
}

bool header_has(const operation *op)
{
    return wrapper_of(op, false) != NULL;
}

void header_results(const operation *op, bool wide, const double arguments[MAX_ARGUMENTS],
                    const double *addends, double *results)
{
    double all_addends[MAX_CALL_OUTPUTS] = {0}, all_results[MAX_CALL_OUTPUTS] = {0};
    for (int i = op->inputs; i < op->operands; i++)
        all_addends[operand_output_number(op, i)] = addends ? addends[i] : -0.0;
    header_input given = {arguments, all_addends, op->wanted, op->tail, op->variate, 0, 0};
    wrapper_of(op, wide)(&given, all_results);
    for (int i = op->inputs; i < op->operands; i++)
        results[i] = all_results[operand_output_number(op, i)];
}

double header_result(const operation *op, bool wide, const double arguments[MAX_ARGUMENTS])
{
    double results[MAX_TENSORS] = {0};
    header_results(op, wide, arguments, NULL, results);
    return results[op->inputs];
}
