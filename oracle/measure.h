/* The library's error against the references. */
#ifndef ORACLE_MEASURE_H
#define ORACLE_MEASURE_H

#include "oracle/reference/gradients.h"
#include "oracle/standard_inputs.h"

typedef struct {
    uint64_t count;
    double total_error;
    sample worst; /* the first of equals */
} tally;

/* Hears of each batch of samples, on the calling thread. `done` runs up to 1. */
typedef struct {
    void (*notify)(void *context, const subject *s, const sample *batch, size_t count, double done);
    void *context;
} observer;

/* |result - reference| in ULPs of max(|reference|, floor). An infinite result stands for every
 * value beyond the format's range. A NaN on one side only is infinitely wrong. */
double ulp_error(const float_format *f, double result, mpfr_srcptr reference, double floor);

/* The same, as a share of max(|reference|, floor, the smallest normal number). */
double relative_error(const float_format *f, double result, mpfr_srcptr reference, double floor);

/* Fills in the reference and the error of one sample that has its result. Here and in the next,
 * the subject is elementwise and selects one result. */
void judge(const subject *s, sample *p);

/* Evaluates and judges. */
tally measure(const subject *s, sample *samples, size_t count);

void tally_add(tally *t, const sample *samples, size_t count);

/* Over every result that the subject selects, of some elements or of one row. */
tally measure_input(const subject *s, const column_set *in);

/* Measures `count` elements or components, taken from the regimes in turn. Each may give several
 * samples. The observer may be NULL. */
tally sweep_sampled(const subject *s, const regime_list *regimes, uint64_t count, uint64_t seed,
                    const observer *watcher);

#endif
