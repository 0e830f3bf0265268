/* The steps of a climb: random changes to an input that keep it where the bound applies. */
#ifndef ORACLE_MOVES_H
#define ORACLE_MOVES_H

#include "harness/inputs.h"

/* One element or one row, and a subject that holds an activation's parameters. */
typedef struct {
    subject subject;
    column_set in;
} position;

/* Whether the parameters are valid, x is inside its support, and the shapes are bounded ones. */
bool is_in_bounded_domain(const position *p);

/* The caller frees its columns. */
position copy_of(const position *p);

/* A position near `from`, on a scale from one ULP to the whole format. It may be outside the
 * bounded domain. The caller frees its columns. */
position moved(const position *from, random_state *rng);

/* For an f64 element. Over a short line the right value is straight, so the library alone can show
 * where its roundings add up most, at a thousandth of a reference's cost. Shifts the position
 * there, judging by the tail and output of `result`. */
void shift_to_roughest(position *p, const sample *result, random_state *rng);

#endif
