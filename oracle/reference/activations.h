/* References for the activations. Each family is a file in activations/. */
#ifndef ORACLE_ACTIVATIONS_H
#define ORACLE_ACTIVATIONS_H

#include "harness/subject.h"
#include "oracle/reference/answer.h"

enum { MAX_LANDMARKS = 6, MAX_HARD_INPUTS = 1024 };

/* Closed. */
typedef struct {
    double low, high;
} interval;

/* For low <= x <= high, error counts in ULPs of max(|f|, floor), as f has a root nearby. */
typedef struct {
    double low, high, floor;
} root_window;

/* Where an activation deserves attention. Members left at zero are harmless. */
typedef struct {
    double scale;                    /* the unit of x, such as 1 / |beta|; 0 stands for 1 */
    double landmarks[MAX_LANDMARKS]; /* kinks and roots, besides 0 */
    interval domain;         /* every pass is NaN for another x; {0, 0} stands for the whole line */
    interval range;          /* the same for y in a backward from the output */
    bool range_is_unchecked; /* except that the formula applies outside it too */
    root_window windows[PASS_COUNT];
} activation_map;

/* x is in the domain, and the parameters are valid. A zero at an end of the domain has the sign of
 * the inside, which gives the one-sided limit. An infinite x arrives as a finite one far beyond
 * f64, which gives the limit and is on the near side of an infinite bound. The precision makes a
 * product of two doubles exact, but does not allow for cancellation in the tails. */
typedef big activation_formula(big x, const double *param);

/* Parameters to test besides the defaults. Any that f32 makes invalid are tried in f64 alone. */
typedef double trial[MAX_PARAMETERS];

typedef struct {
    const char *name;
    /* Indexed by pass. The last is NULL where the output does not determine the slope. */
    activation_formula *formulas[PASS_COUNT];
    /* The rest are optional. */
    bool (*accepts)(const double *param); /* a NaN is never accepted */
    activation_map (*map)(const double *param);
    const trial *trials;
    size_t trial_count;
    bool cancels_near_zero; /* adds the bits that x - tanh x and its like lose: those of x^2 */
    bool adds_exactly;      /* adds the bits that make a sum of doubles exact */
    bool takes_infinity;    /* as it is, since the limit is absent or approached too slowly */
    /* Fills in up to MAX_HARD_INPUTS inputs that sampling would not find; returns their number. */
    size_t (*hard_inputs)(const float_format *f, double *x);
} activation_reference;

/* Each family ends with an entry that has no name. */
extern const activation_reference exponential_family[];
extern const activation_reference hyperbolic_family[];
extern const activation_reference linear_family[];
extern const activation_reference logarithm_family[];
extern const activation_reference power_family[];
extern const activation_reference rounding_family[];
extern const activation_reference self_gated_family[];
extern const activation_reference sigmoid_family[];
extern const activation_reference softplus_family[];
extern const activation_reference trigonometric_family[];

/* NULL if the oracle has none. */
const activation_reference *find_activation_reference(sg_activation_kind kind);

/* Whether the parameters are valid once rounded. */
bool has_valid_parameters(const subject *s);

activation_map map_of(const subject *s);

/* The domain, or for a backward from the output the range. */
interval inputs_of(const subject *s);

/* The size below which error at x is counted as absolute; 0 outside the root windows. */
double error_floor(const subject *s, double x);

/* NaN for a NaN x or an invalid parameter. */
void answer_activation(const subject *s, const question *q);

/* The same within an expression: it leaves the pool and the precision as they are. */
big big_activation(const subject *s, big x);

#endif
