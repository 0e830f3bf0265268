/* Seeded inputs. Every value is exact in the subject's dtype. */
#ifndef ORACLE_INPUTS_H
#define ORACLE_INPUTS_H

#include "oracle/subject.h"
#include "tests/support/random.h"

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

/* A part of a function's domain. dirichlet_grad gets alpha = a and total = a + b, rounded. b is a
 * Gamma's rate. */
typedef struct {
    const char *name;
    range x, a, b;
    size_t row_length; /* for the Dirichlet functions */
} regime;

bool is_shape(double a);
bool needs_shapes(const range *r);

double draw_from_range(const range *r, const float_format *f, random_state *rng);

/* A plain x, which may be left to round. */
double place_gamma(const range *r, double a, const float_format *f, random_state *rng);
double place_beta(const range *r, double a, double b, const float_format *f, random_state *rng);

/* The arguments of an elementwise function. Those of a gradient are drawn again, a bounded number
 * of times, while x is outside the open support or a shape is not valid. */
sample draw_sample(const subject *s, const regime *r, random_state *rng);

/* Turns the logs of weights into a point of the simplex, or into its logs. A plain x that
 * underflows becomes the smallest positive one. */
void normalise_log_weights(const float_format *f, bool to_plain, size_t length, double *x);

/* A row for dirichlet_backward: x is scaled to sum to 1, and grad_x is standard normal. */
void draw_row(const float_format *f, const regime *r, random_state *rng, double *x, double *alpha,
              double *grad_x);

#endif
