/* A body for instantiate.h: the steps of the row operations, on scalars. */

#include <specgrad/impl/scalar_formulas.h>

#include "lib/jobs/chain.h"

#include "lib/jobs/apply_rows.h"
