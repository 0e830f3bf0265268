/* Seeded numbers from a range, alone or placed by the shapes of a distribution. */
#ifndef HARNESS_RANGES_H
#define HARNESS_RANGES_H

#include "harness/format.h"
#include "harness/random.h"

/* Ends beyond the dtype's range are moved to its ends. */
typedef enum {
    RANGE_UNSET,
    RANGE_UNIFORM,
    RANGE_LOG,        /* log-uniform between two ends of one sign */
    RANGE_SIGNED_LOG, /* log-uniform, with either sign */
    RANGE_BELOW_ONE,  /* 1 minus a log-uniform */
    RANGE_AROUND,     /* `low` and its neighbours, out to 2^(digits - 2) places */
    RANGE_ANY,        /* every finite bit pattern alike */
    RANGE_SHAPES,     /* log-uniform, mixed with everyday shapes and those where formulas switch */
    /* The rest place a draw by its shapes, or a KL's q by its p. */
    RANGE_DRAW,         /* from the distribution */
    RANGE_DEVIATIONS,   /* the mean, plus a uniform number of standard deviations */
    RANGE_RATIO,        /* a log-uniform multiple of the mean (Beta: of its odds), or of p */
    RANGE_NORMAL_SCORE, /* about as far out in a tail as a standard normal in this range */
    RANGE_NEAR          /* p, moved by a log-uniform share of itself */
} range_kind;

typedef struct {
    range_kind kind;
    double low, high;
} range;

bool is_shape(double a);
bool needs_shapes(const range *r);

/* Exact in the format. */
double draw_from_range(const range *r, const float_format *f, random_state *rng);

/* A Gamma's or a Beta's x, or its log or logit. These are left to round. */
double place_gamma(const range *r, double a, const float_format *f, random_state *rng);
double place_beta(const range *r, double a, double b, const float_format *f, random_state *rng);
double place_log(const range *r, double a, const float_format *f, random_state *rng);
double place_logit(const range *r, double a, double b, const float_format *f, random_state *rng);

/* The parameters of a KL's second distribution, by those of the first. */
void place_partner(const range *r, const float_format *f, random_state *rng, size_t length,
                   const double *p, double *q);

#endif
