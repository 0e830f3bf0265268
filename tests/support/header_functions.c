/* header.sh also builds this file as a user's own, in C and in C++. */
#include "tests/support/header_functions.h"

#include "tests/support/each_header_function.h"

#define HEADER_FUNCTION(form, kind, function, ...)                                                 \
    static float call_##function##_f32(const float *arguments, float addend)                       \
    {                                                                                              \
        return function##_f32(arguments[0] __VA_ARGS__) + addend;                                  \
    }                                                                                              \
    static double call_##function##_f64(const double *arguments, double addend)                    \
    {                                                                                              \
        return function##_f64(arguments[0] __VA_ARGS__) + addend;                                  \
    }
EACH_HEADER_FUNCTION
#undef HEADER_FUNCTION

#define HEADER_FUNCTION(form, kind, function, ...)                                                 \
    {form, kind, {call_##function##_f32, call_##function##_f64}},
static const struct {
    call_form form;
    int kind;
    header_function function;
} rows[] = {EACH_HEADER_FUNCTION};

const header_function *header_function_of(const operation *op, int operand)
{
    call_form form = op->form;
    int kind = form >= CALL_FORWARD ? (int)op->act.kind : operand_output_number(op, operand);
    if (form == CALL_BETA_GRAD) {
        form = kind == 0 ? CALL_BETA_GRAD_A : CALL_BETA_GRAD_B;
        kind = 0;
    }
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        if (rows[i].form == form && rows[i].kind == kind)
            return &rows[i].function;
    return NULL;
}

/* These give all the form's outputs, or the value alone if no other is wanted. */
typedef void graded_function(const operation *op, const double *given, const double *addends,
                             double *results);

#define GRADED_IN(type, suffix, count, function, ...)                                              \
    static void call_##function##suffix(const operation *op, const double *given,                  \
                                        const double *addends, double *results)                    \
    {                                                                                              \
        SG_IMPL_UNUSED sg_tail tail = op->tail;                                                    \
        SG_IMPL_UNUSED sg_variate variate = op->variate;                                           \
        type in[count], grad[count] = {0};                                                         \
        for (int i = 0; i < (count); i++)                                                          \
            in[i] = (type)given[i];                                                                \
        type value =                                                                               \
            op->wanted == 1                                                                        \
                ? function##suffix(SG_IMPL_SPREAD_##count(in) __VA_ARGS__)                         \
                : function##_with_grad##suffix(SG_IMPL_SPREAD_##count(in) __VA_ARGS__, grad);      \
        results[0] = (double)(value + (type)addends[0]);                                           \
        for (int i = 0; i < (count); i++)                                                          \
            results[i + 1] = (double)(grad[i] + (type)addends[i + 1]);                             \
    }
#define GRADED_FUNCTION(form, ...)                                                                 \
    GRADED_IN(float, _f32, __VA_ARGS__) GRADED_IN(double, _f64, __VA_ARGS__)
EACH_GRADED_FUNCTION
#undef GRADED_FUNCTION

static graded_function *graded_function_of(call_form wanted, bool wide)
{
#define GRADED_FUNCTION(form, count, function, ...)                                                \
    {form, {call_##function##_f32, call_##function##_f64}},
    static const struct {
        call_form form;
        graded_function *by_width[2];
    } graded[] = {EACH_GRADED_FUNCTION};
    for (size_t i = 0; i < sizeof graded / sizeof *graded; i++)
        if (graded[i].form == wanted)
            return graded[i].by_width[wide];
    return NULL;
}

void header_results(const operation *op, bool wide, const double arguments[MAX_ARGUMENTS],
                    const double *addends, double *results)
{
    graded_function *graded = graded_function_of(op->form, wide);
    if (graded == NULL) {
        for (int i = op->inputs; i < op->operands; i++)
            results[i] = header_call(header_function_of(op, i), wide, arguments, addends[i]);
        return;
    }
    double all_addends[MAX_OUTPUTS] = {0}, all_results[MAX_OUTPUTS];
    for (int i = op->inputs; i < op->operands; i++)
        all_addends[operand_output_number(op, i)] = addends[i];
    graded(op, arguments, all_addends, all_results);
    for (int i = op->inputs; i < op->operands; i++)
        results[i] = all_results[operand_output_number(op, i)];
}
