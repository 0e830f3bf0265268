/* What nearly all formulas build on. */
#include "binary.h"
#include "exp.h"
#include "log.h"
#include "pair.h"
#include "polynomial.h"
