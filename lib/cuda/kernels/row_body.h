/* A body for instantiate.h: the steps of the row operations, on scalars. */

#include <specgrad/impl/scalar_formulas.h>

#include "lib/row_steps.h"
