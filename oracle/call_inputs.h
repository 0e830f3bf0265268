/* Seeded inputs for the calls of calls.h. Every value is exact in the subject's dtype. */
#ifndef ORACLE_CALL_INPUTS_H
#define ORACLE_CALL_INPUTS_H

#include "oracle/evaluate.h"
#include "oracle/inputs.h"

/* Fills in element `index`, or for a Dirichlet the whole row. It draws again, a bounded number of
 * times, while x is outside the open support or a parameter is not valid; false if it still is. */
bool draw_call_input(const subject *s, const regime *r, random_state *rng, column_set *in,
                     size_t index);

#endif
