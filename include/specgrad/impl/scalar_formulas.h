/* A body for instantiate.h: every formula, on scalars. */

#include "one_lane.h"

#include "cores.h"

#include "activations/all.h"
#include "distributions/all.h"
