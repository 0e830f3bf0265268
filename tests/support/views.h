/* Random shapes and layouts. A seed gives the same ones on every platform. */
#ifndef SPECGRAD_TESTS_VIEWS_H
#define SPECGRAD_TESTS_VIEWS_H

#include "harness/random.h"

#include <specgrad/specgrad.h>

/* What surrounds a view, to show a stray write. */
enum { GUARD_ELEMENTS = 40, GUARD_BYTE = 0xa5 };

/* What the operands of a random call may be. */
enum {
    STRIDED = 1 << 0, /* permuted, reversed and spaced axes */
    BROADCAST = 1 << 1,
    MIXED_DTYPES = 1 << 2,
    IN_PLACE = 1 << 3,
    EMPTY = 1 << 4,
    FIRST_OTHER_FEATURE = 1 << 5
};

/* In elements: the memory that a view needs, and where its data pointer goes in that. */
typedef struct {
    int64_t length, first;
} view_span;

/* Sets only ndim and shape. */
sg_tensor view_draw_shape(int ndim, int64_t most_elements, random_state *rng);

/* Drops leading axes and shrinks others to 1, so that the view broadcasts to its old shape. */
void view_shrink(sg_tensor *view, random_state *rng);

/* Row-major unless `strided`. No two elements coincide, unless `may_repeat`. */
view_span view_draw_strides(sg_tensor *view, bool strided, bool may_repeat, random_state *rng);

#endif
