/* The regimes of any subject. An activation's follow from the map that its reference gives. */
#ifndef ORACLE_STANDARD_INPUTS_H
#define ORACLE_STANDARD_INPUTS_H

#include "harness/regimes.h"

regime_list standard_regimes(const subject *s);

#endif
