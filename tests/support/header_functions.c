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

const header_function *header_function_of(const operation *op, int output)
{
    call_form form = op->form;
    if (form == CALL_BETA_GRAD)
        form = output == 0 ? CALL_BETA_GRAD_A : CALL_BETA_GRAD_B;
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        if (rows[i].form == form && rows[i].kind == (int)op->act.kind)
            return &rows[i].function;
    return NULL;
}
