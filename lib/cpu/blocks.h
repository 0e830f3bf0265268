/* Moving consecutive elements of a plan between an operand and a dense buffer. */
#ifndef SG_IMPL_LIB_CPU_BLOCKS_H
#define SG_IMPL_LIB_CPU_BLOCKS_H

#include "lib/cpu/kernels.h"
#include "lib/plan.h"

/* Elements that are consecutive in a plan's order. */
typedef struct {
    const iteration_plan *plan;
    int64_t index[MAX_DIMS]; /* of the first */
    int64_t count;           /* at most BLOCK, to read or write them */
} block;

void sg_impl_locate_block(block *place, const iteration_plan *plan, int64_t start, int64_t count);

/* Where the operand holds the block, if it holds it densely; else NULL. */
char *sg_impl_dense_block(const block *place, const operand *held);

/* `dtype` is the buffer's: f32 or f64, and no narrower than the operand's. */
void sg_impl_read_block(const block *place, const operand *source, sg_dtype dtype, void *buffer);
void sg_impl_write_block(const block *place, const operand *target, sg_dtype dtype,
                         const void *buffer);

#endif
