/* Moving consecutive elements of a plan between an operand and a dense buffer. */
#ifndef SG_IMPL_LIB_CPU_BLOCKS_H
#define SG_IMPL_LIB_CPU_BLOCKS_H

#include "lib/cpu/kernels.h"
#include "lib/plan/plan.h"

/* Elements that are consecutive in a plan's order. */
typedef struct {
    const iteration_plan *plan;
    int64_t index[MAX_DIMS]; /* of the first */
    int64_t count;           /* at most BLOCK, to read or write them */
} block;

void sg_impl_locate_block(block *place, const iteration_plan *plan, int64_t start, int64_t count);

/* Where the operand holds the block's first element, and whether the rest follow it. */
char *sg_impl_block_address(const block *place, const operand *held);
bool sg_impl_is_dense(const block *place, const operand *held);

/* `dtype` is the buffer's: the operand's own, or f32 or f64 and no narrower. */
void sg_impl_read_block(const block *place, const operand *source, sg_dtype dtype, void *buffer);
void sg_impl_write_block(const block *place, const operand *target, sg_dtype dtype,
                         const void *buffer);

/* Repeats the first `period` elements of a buffer, until there are `count`. */
void sg_impl_repeat(void *buffer, size_t size, int period, int count);

#endif
