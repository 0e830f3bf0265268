/* Every function that can be measured, in order and by name. */
#ifndef HARNESS_FUNCTIONS_H
#define HARNESS_FUNCTIONS_H

#include "harness/subject.h"

/* Steps through every function that the library has, in f32: the gradients, then each variate of
 * each call, then the activations. Start with *cursor at 0; false at the end. */
bool next_function(int *cursor, subject *s);

/* Gives f32 and the default parameters; false if the library has no such function. The name may
 * select one tail or output, as beta_log_sf.d_da does. */
bool function_named(const char *name, subject *s);

#endif
