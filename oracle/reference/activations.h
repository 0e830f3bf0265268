/* References for the activations. Each family is a file in activations/. */
#ifndef ORACLE_ACTIVATIONS_H
#define ORACLE_ACTIVATIONS_H

#include "oracle/reference/big.h"
#include "oracle/subject.h"

enum { MAX_LANDMARKS = 6 };

/* For low <= x <= high, error counts in ULPs of max(|f|, floor), as f has a root nearby. */
typedef struct {
    double low, high, floor;
} root_window;

/* Where an activation deserves attention. Members left at zero are harmless. */
typedef struct {
    double scale;                    /* the unit of x, such as 1 / |beta|; 0 stands for 1 */
    double landmarks[MAX_LANDMARKS]; /* kinks, roots and ends of the domain, besides 0 */
    root_window windows[PASS_COUNT];
} activation_map;

/* x is never NaN, and the parameters are valid. The precision makes a product of two doubles
 * exact, but does not allow for cancellation in the tails. */
typedef big activation_formula(big x, const double *param);

typedef struct {
    const char *name;
    /* Indexed by pass. The last is NULL where the output does not determine the slope. */
    activation_formula *formulas[PASS_COUNT];
    /* The rest are optional. */
    bool (*accepts)(const double *param); /* a NaN is never accepted */
    activation_map (*map)(const double *param);
    const double (*trials)[MAX_PARAMETERS]; /* parameters to test besides the defaults */
    size_t trial_count;
    bool cancels_near_zero; /* adds the bits that x - tanh x and its like lose: those of x^2 */
} activation_reference;

/* Each family ends with an entry that has no name. */
extern const activation_reference softplus_family[];

/* NULL if the oracle has none. */
const activation_reference *find_activation_reference(sg_activation_kind kind);

/* Whether the parameters are valid once rounded. */
bool has_valid_parameters(const subject *s);

activation_map map_of(const subject *s);

/* NaN for a NaN x or an invalid parameter. */
void reference_activation(mpfr_ptr out, const subject *s, double x);

#endif
