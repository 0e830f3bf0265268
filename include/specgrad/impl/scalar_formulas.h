/* A body for instantiate.h: every formula, on scalars. */

#include "one_lane.h"

#include "cores.h"

#include "activations/all.h"
#include "distributions/all.h"
#include "draws/all.h"

#include "draws/one_draw.h"
