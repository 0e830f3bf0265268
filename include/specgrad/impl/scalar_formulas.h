/* A body for instantiate.h: every formula, on scalars. */

#include "one_lane.h"

#include "formulas.h"
