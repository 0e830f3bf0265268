/* What all formulas build on. A lane vocabulary comes before this file. */

#include "binary.h"
#include "pair.h"
#include "polynomial.h"

#include "exp.h"
#include "log.h"
