/* The library's error against the references. */
#ifndef ORACLE_MEASURE_H
#define ORACLE_MEASURE_H

#include "oracle/reference/gradients.h"
#include "oracle/regimes.h"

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

/* Fills in the reference and the error of one sample that has its result. */
void judge(const subject *s, sample *p);

void tally_add(tally *t, const sample *samples, size_t count);

/* Evaluates and judges samples of an elementwise function. */
tally measure(const subject *s, sample *samples, size_t count);

/* Measures `count` components of a row of dirichlet_backward: the largest, and others at even
 * steps from it. */
tally measure_row(const float_format *f, const dirichlet_row *row, sample *samples, size_t count);

/* Measures `count` samples, taken from the regimes in turn. The observer may be NULL. */
tally sweep_sampled(const subject *s, const regime_list *regimes, uint64_t count, uint64_t seed,
                    const observer *watcher);

#endif
