/* The error of the calls of calls.h. */
#ifndef ORACLE_CALL_MEASURE_H
#define ORACLE_CALL_MEASURE_H

#include "oracle/evaluate.h"
#include "oracle/measure.h"

typedef struct {
    size_t count;
    sample *at; /* the caller frees it */
} sample_list;

/* One sample for each tail and output that the subject selects, of each element or component. */
sample_list measure_call(const subject *s, const column_set *in);

/* judge, for an elementwise subject with one tail and one output. */
void judge_call(const subject *s, sample *p);

/* sweep_sampled. `count` is of elements, or of components, each of which gives several samples. */
tally sweep_call(const subject *s, const regime_list *regimes, uint64_t count, uint64_t seed,
                 const observer *watcher);

#endif
