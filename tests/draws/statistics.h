/* What the statistical tests of draws share. */
#ifndef SPECGRAD_TESTS_DRAWS_STATISTICS_H
#define SPECGRAD_TESTS_DRAWS_STATISTICS_H

#include "tests/support/draws.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <math.h>
#include <stdlib.h>

enum { DRAWS = 10000 };

/* Limits on sqrt(n) times the Kolmogorov-Smirnov distance, and on a count of standard errors. */
static const double DISTANCE_LIMIT = 2.23;
static const double ERRORS_LIMIT = 3.9;

static inline void must(sg_status status)
{
    if (status != SG_OK)
        tap_bail_out("%s", sg_last_error());
}

static inline sg_tensor one(const double *value)
{
    return sg_tensor_dense(value, SG_F64, 0, NULL);
}

static inline sg_tensor all(const double *values)
{
    return sg_tensor_vector(values, SG_F64, DRAWS);
}

static inline sg_generator fresh_generator(void)
{
    static uint64_t seed;
    return (sg_generator){.seed = seed++};
}

static inline draw_call draw(sampler kind, sg_dtype dtype, int64_t count, double a, double b,
                             sg_generator generator)
{
    draw_call call = draws_new(kind, dtype, 1, count);
    call.generator = generator;
    draws_set_shapes(&call, a, b);
    draws_run(&call, draws_context);
    return call;
}

/* Frees the call. */
static inline void take(draw_call call, int operand, double *values)
{
    for (int i = 0; i < DRAWS; i++)
        values[i] = tensor_get(&call.tensors[operand], &call.tensors[operand], i);
    draws_free(&call);
}

static inline int compare(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Sorts its argument. */
static inline double distance_from_uniform(double *ranks)
{
    for (int i = 0; i < DRAWS; i++)
        if (isnan(ranks[i]))
            return NAN;
    qsort(ranks, DRAWS, sizeof *ranks, compare);
    double distance = 0;
    for (int i = 0; i < DRAWS; i++) {
        double here = fmax(ranks[i] * DRAWS - i, i + 1 - ranks[i] * DRAWS);
        distance = here > distance ? here : distance; /* GCC 12 for AArch64 crashes on fmax */
    }
    return distance / sqrt(DRAWS);
}

/* The standard error must be small too, or any mean would pass. */
static inline bool has_mean(const char *name, const double *values, int stride, double closed_form)
{
    double sum = 0, squares = 0;
    for (int64_t i = 0; i < DRAWS; i++) {
        double difference = values[i * stride] - closed_form;
        sum += difference;
        squares += difference * difference;
    }
    double bias = sum / DRAWS, error = sqrt((squares / DRAWS - bias * bias) / DRAWS);
    bool agrees = fabs(bias) < ERRORS_LIMIT * error && error < fabs(closed_form) / 8;
    if (!agrees)
        tap_diag("the mean of %s is %g +- %g, and should be %g", name, closed_form + bias, error,
                 closed_form);
    return agrees;
}

#endif
