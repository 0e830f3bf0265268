/* An iteration plan in the form that a thread can turn into addresses with no state of its own.
 *
 * With q_0 the element's number and q_k = q_(k-1) / shape_(k-1), the index along axis k is
 * q_k - q_(k+1) shape_k. An offset is therefore the sum of q_k step_k, where
 * step_k = stride_k - stride_(k-1) shape_(k-1). The terms may wrap, since their sum fits. */
#ifndef SG_IMPL_LIB_CUDA_LAYOUT_H
#define SG_IMPL_LIB_CUDA_LAYOUT_H

#include "lib/plan/plan.h"

typedef struct {
    char *data;
    sg_dtype dtype;
    uint64_t steps[MAX_DIMS];
} view;

/* For n below 2^31, n / d = (n + (n multiplier >> 32)) >> shift (Granlund and Montgomery, 1994). */
typedef struct {
    uint32_t multiplier;
    uint32_t shift;
} divider;

typedef struct {
    int64_t size;
    int ndim;
    bool fits_32_bits; /* every element's number and offset; else there are no dividers */
    int64_t shape[MAX_DIMS];
    divider dividers[MAX_DIMS];
    view views[MAX_OPERANDS];
} layout;

layout sg_impl_cuda_layout(const iteration_plan *plan);

#endif
