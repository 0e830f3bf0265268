/* One input of any subject: an element, or a row. */
#ifndef ORACLE_PROBE_H
#define ORACLE_PROBE_H

#include "oracle/evaluate.h"
#include "oracle/measure.h"

argument_kind kind_of_argument(const subject *s, int index);
call_family family_of(const subject *s);

/* False if the regime has no valid input in this dtype. The caller frees the columns either way. */
bool draw_input(const subject *s, const regime *r, random_state *rng, column_set *in);

/* Over every result that the subject selects. */
tally measure_input(const subject *s, const column_set *in);

#endif
