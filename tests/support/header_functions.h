/* The functions of <specgrad/scalar.h> behind one signature per format. Each returns
 * f(arguments...) + addend: an addend of -0 changes nothing, and any other shows whether the
 * compiler has fused the caller's addition into the formula. */
#ifndef SPECGRAD_TESTS_HEADER_FUNCTIONS_H
#define SPECGRAD_TESTS_HEADER_FUNCTIONS_H

#include "tests/support/operations.h"

enum { MAX_ARGUMENTS = 5 }; /* x and four parameters */

typedef struct {
    float (*f32)(const float *arguments, float addend);
    double (*f64)(const double *arguments, double addend);
} header_function;

#ifdef __cplusplus
extern "C" {
#endif

/* The function behind an operation's output operand, or NULL if the header has none. */
const header_function *header_function_of(const operation *op, int operand);

/* What the header gives for each output operand of an elementwise call, plus that operand's
 * addend. An activation gives its value or derivative alone. */
void header_results(const operation *op, bool wide, const double arguments[MAX_ARGUMENTS],
                    const double *addends, double *results);

#ifdef __cplusplus
}
#endif

/* Calls the f64 function, or the f32 function on rounded arguments. */
static inline double header_call(const header_function *function, bool wide,
                                 const double arguments[MAX_ARGUMENTS], double addend)
{
    if (wide)
        return function->f64(arguments, addend);
    float rounded[MAX_ARGUMENTS];
    for (int i = 0; i < MAX_ARGUMENTS; i++)
        rounded[i] = (float)arguments[i];
    return (double)function->f32(rounded, (float)addend);
}

#endif
