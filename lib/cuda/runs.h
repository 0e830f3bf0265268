/* A plan whose elements can move in aligned packets: one dtype, and an axis along which each
 * operand is contiguous or repeats one element. Offsets are found as in layout.h, but with a fixed
 * number of axes and in 32 bits, so that the quotients are shared and nothing loops. */
#ifndef SG_IMPL_LIB_CUDA_RUNS_H
#define SG_IMPL_LIB_CUDA_RUNS_H

#include "lib/cuda/layout.h"

/* Three axes hold an image's positions, its channels and the batch. */
enum { PACKET_BYTES = 16, RUN_AXES = 3 };

typedef struct {
    char *data; /* NULL if the operand is absent */
    uint32_t steps[RUN_AXES];
    bool repeats;
} run_view;

typedef struct {
    uint32_t size;
    sg_dtype dtype;
    bool has_repeats;
    divider dividers[RUN_AXES - 1];
    run_view views[MAX_OPERANDS];
} run_layout;

/* False if the plan has no such runs along `axis`. */
bool sg_impl_cuda_find_runs(const iteration_plan *plan, int axis, run_layout *runs);

#endif
