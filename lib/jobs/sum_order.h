/* The order of every sum, which depends on its length alone, so that all back ends and thread
 * counts give the same bits.
 *
 * The terms are cut into chunks. Within a chunk, term i goes to partial sum i mod 32, in order;
 * then the upper half of the partial sums is added to the lower half until one is left. The
 * chunks are the leaves of a binary tree whose left branches are complete. So any aligned span of
 * 2^k chunks is a subtree, and can be summed apart from the others. */
#ifndef SG_IMPL_LIB_JOBS_SUM_ORDER_H
#define SG_IMPL_LIB_JOBS_SUM_ORDER_H

#include <specgrad/impl/base.h>

enum { SUM_PARTIALS = 32, SUM_CHUNK = 512 };

/* The least span that cuts `length` terms into at most `parts` subtrees. */
SG_IMPL_FN int64_t sum_span(int64_t length, int64_t parts)
{
    int64_t span = SUM_CHUNK;
    while (span * parts < length)
        span *= 2;
    return span;
}

#endif
