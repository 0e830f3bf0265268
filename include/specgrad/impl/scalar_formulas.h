/* A body for instantiate.h: every formula, on scalars. */
#include "lanes/one_lane.h"

#include "activations/all.h"
#include "checked.h"
#include "distributions.h"
#include "hessians.h"
#include "random/one_draw.h"
