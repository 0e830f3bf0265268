/* A warp pays for every method that any of its lanes needs, so a block may first put a tile's
 * elements in the order of their methods. No result depends on that order. */
#ifndef SG_IMPL_LIB_CUDA_KERNELS_GROUPING_H
#define SG_IMPL_LIB_CUDA_KERNELS_GROUPING_H

#include "lib/cuda/kernels/tile.h"

enum { METHODS = 8 };

/* Sorting costs about as much as this many strays among a block's first elements do. */
enum { STRAYS_TOLERATED = 1 };

/* It lies in shared memory. */
typedef struct {
    int counts[METHODS];
    int starts[METHODS];
    uint16_t tickets[MAX_TILE]; /* an element's rank within its method, and that method */
    uint16_t order[MAX_TILE];
} grouping;

typedef int method_finder(const void *source, int element);

/* Gives the element's rank. */
DEVICE_FN int take_ticket(grouping *groups, method_finder *method_of, const void *source, int i)
{
    int method = method_of(source, i);
    int rank = count_in_group(groups->counts, method);
    groups->tickets[i] = (uint16_t)(rank * METHODS + method);
    return rank;
}

/* A counting sort into `order`. Returns false instead if the first elements suggest that one method
 * serves nearly all. The whole block must call it, and it holds a barrier. */
DEVICE_FN bool sort_by_method(grouping *groups, method_finder *method_of, const void *source,
                              int count)
{
    int thread = thread_in_block();
    if (thread < METHODS)
        groups->counts[thread] = 0;
    block_barrier();
    int sampled = count < BLOCK_THREADS ? count : (int)BLOCK_THREADS;
    int rank = thread < count ? take_ticket(groups, method_of, source, thread) : 0;
    if (block_barrier_any(rank + 1 + STRAYS_TOLERATED >= sampled))
        return false;

    FOR_OWN (i, count - BLOCK_THREADS)
        take_ticket(groups, method_of, source, i + BLOCK_THREADS);
    block_barrier();
    if (thread < METHODS) {
        int start = 0;
        SG_IMPL_UNROLL
        for (int method = 0; method < METHODS; method++)
            start += method < thread ? groups->counts[method] : 0;
        groups->starts[thread] = start;
    }
    block_barrier();
    FOR_OWN (i, count) {
        unsigned ticket = groups->tickets[i];
        groups->order[groups->starts[ticket % METHODS] + ticket / METHODS] = (uint16_t)i;
    }
    block_barrier();
    return true;
}

/* The few things of a tile that need more work, packed so that they fill whole warps. It lies in
 * shared memory. */
typedef struct {
    int count;
    uint16_t items[MAX_TILE];
} backlog;

/* The whole block must call it. */
DEVICE_FN void clear_backlog(backlog *pending)
{
    if (thread_in_block() == 0)
        pending->count = 0;
    block_barrier();
}

/* A barrier must come before the backlog is read. */
DEVICE_FN void postpone(backlog *pending, int item)
{
    pending->items[count_one(&pending->count)] = (uint16_t)item;
}

#endif
