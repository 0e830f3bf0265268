/* What a sampler's kernels need besides their operands, on any back end. */
#ifndef SG_IMPL_LIB_JOBS_DRAWS_H
#define SG_IMPL_LIB_JOBS_DRAWS_H

#include <specgrad/impl/random/support.h>

/* At most the draw and its log. */
enum { DRAW_OUTPUTS = 2 };

typedef struct {
    uint64_t seed;
    uint64_t offset;
    const uint64_t *extra_offset; /* in the tensors' memory, or NULL */
    sg_impl_clamps clamps;
} draw_settings;

/* The generator's index for a plan's element. It wraps at 2^64. */
SG_IMPL_FN uint64_t draw_index(const draw_settings *settings, int64_t element)
{
    uint64_t extra = settings->extra_offset != NULL ? *settings->extra_offset : 0;
    return settings->offset + extra + (uint64_t)element;
}

#endif
