/* Presents a plan's operands to kernels, which see only dense arrays of one dtype, in whole
 * vectors. An operand that is anything else passes through a buffer. */
#ifndef SG_IMPL_LIB_CPU_OPERANDS_H
#define SG_IMPL_LIB_CPU_OPERANDS_H

#include "lib/cpu/kernels.h"
#include "lib/jobs/backend.h"

/* Computes `count` elements. `in` and `out` follow the plan's operands. */
typedef void block_task(const void *job, int64_t count, const void *const *in, void *const *out);

/* The same, given the number in the plan of the first element. */
typedef void numbered_block_task(const void *job, int64_t first, int64_t count,
                                 const void *const *in, void *const *out);

typedef struct {
    const iteration_plan *plan;
    sg_dtype dtype;       /* of the task's arrays */
    bool has_scratch;     /* the task takes at most BLOCK elements */
    bool reads_prior;     /* the first output is also passed as one more input */
    bool is_even;         /* all elements cost the same */
    bool takes_any_count; /* if its arrays are padded */
    int64_t grain;
    block_task *task; /* one of these two */
    numbered_block_task *numbered_task;
    const void *job;
} block_walk;

sg_status sg_impl_walk_blocks(const sg_context *ctx, const block_walk *walk);

#endif
