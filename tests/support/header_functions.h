/* The functions of <specgrad/scalar.h> behind one signature. Unless `wide`, those in f32 are called
 * on rounded arguments. An activation's are x and its parameters. */
#ifndef SPECGRAD_TESTS_HEADER_FUNCTIONS_H
#define SPECGRAD_TESTS_HEADER_FUNCTIONS_H

#include "tests/support/operations.h"

#ifdef __cplusplus
extern "C" {
#endif

bool header_has(const operation *op);

/* What the header gives for each output operand of an elementwise call, plus that operand's addend
 * if there are any. They show whether the compiler has fused the caller's addition into the
 * formula. An activation gives its value or derivative alone. */
void header_results(const operation *op, bool wide, const double arguments[MAX_ARGUMENTS],
                    const double *addends, double *results);

/* The first output. */
double header_result(const operation *op, bool wide, const double arguments[MAX_ARGUMENTS]);

#ifdef __cplusplus
}
#endif

#endif
