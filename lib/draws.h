/* What a sampler's kernels need besides their operands, on any back end. */
#ifndef SG_IMPL_LIB_DRAWS_H
#define SG_IMPL_LIB_DRAWS_H

#include <specgrad/impl/base.h>

/* The elementwise samplers. A Dirichlet is an operation on rows. */
typedef enum { DRAW_GAMMA, DRAW_BETA, DRAW_FAMILIES } draw_family;

/* The outputs, which follow the shapes among a plan's operands. */
enum { DRAW_X, DRAW_LOG, DRAW_OUTPUTS };

/* What the row driver holds of a Dirichlet's component. */
enum { DRAW_ALPHA, DRAW_FRACTION, DRAW_EXPONENT, DRAW_HELD };

typedef struct {
    uint64_t seed;
    uint64_t offset;
    const uint64_t *extra_offset; /* in the tensors' memory, or NULL */
    double least;                 /* the clamps on x; both are exact in its dtype */
    double greatest;
} draw_settings;

/* The generator's index for a plan's element. It wraps at 2^64. */
SG_IMPL_FN uint64_t draw_index(const draw_settings *settings, int64_t element)
{
    uint64_t extra = settings->extra_offset != NULL ? *settings->extra_offset : 0;
    return settings->offset + extra + (uint64_t)element;
}

#endif
