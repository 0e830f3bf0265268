/* The distributions whose standard inputs do not follow from their domains alone. Each has a file
 * in families/, which defines NAME_family. */
#ifndef HARNESS_FAMILIES_H
#define HARNESS_FAMILIES_H

#include "harness/regimes.h"

enum { MAX_PREFIXES = 4 };

typedef struct {
    const char *page;                   /* in doc/, without .md */
    const char *prefixes[MAX_PREFIXES]; /* of its calls' names */
    /* The bounds hold between these, and a climb stays there. */
    double smallest_shape, largest_shape;
    /* The first is the everyday one. What the ranges x, a and b stand for is up to `draw`. */
    regime_list (*regimes)(const subject *s);
    /* Fills in one element or row. It is then rounded, and drawn again if it is not valid. */
    void (*draw)(const subject *s, const regime *r, random_state *rng, const column_set *in);
    /* What an input must meet besides its domains, such as that x is in the support; or NULL. */
    bool (*admits)(const subject *s, const column_set *in);
} family;

/* NULL for Gamma, Beta, Dirichlet and the special functions. */
const family *call_family(const sg_impl_call *c);

typedef struct {
    double loc, scale;
} location_and_scale;

/* Exact in the format. Standard, everyday or far apart in size; for the regime "everyday" and for
 * "draws", never the last. */
location_and_scale draw_location_and_scale(const subject *s, const regime *r, random_state *rng);

#endif
