/* The activations, in order of dependence. cores.h comes before this file. */

#include "../coefficients/activations.h"
#include "../reduce_angle.h"

#include "pieces.h"

#include "exponential.h"
#include "hyperbolic.h"
#include "linear.h"
#include "logarithm.h"
#include "power.h"
#include "rounding.h"
#include "sigmoid.h"
#include "trigonometric.h"

#include "self_gated.h"
#include "softplus.h"
