/* The like of kernels.h for the catalogue's calls. */
#ifndef SG_IMPL_LIB_CUDA_CALL_KERNELS_H
#define SG_IMPL_LIB_CUDA_CALL_KERNELS_H

#include "lib/cuda/kernels.h"
#include "lib/jobs/row_operations.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Elementwise calls, on any layout. A thread takes one element. */

typedef struct {
    kernel_settings settings;
    layout tensors;
} call_arguments;

kernel sg_impl_cuda_call_kernel(elementwise_op op, bool in_f64);

/* Elementwise draws, on any layout. A thread takes one element. */

typedef struct {
    draw_settings settings;
    layout tensors;
} draw_arguments;

kernel sg_impl_cuda_draw_kernel(sg_impl_call_id id, bool in_f64);

/* Operations on rows. A team takes a tile. */

typedef enum {
    ROW_WHOLE,           /* every step, on tiles that are rows; or else */
    ROW_SUMMARISE_SPANS, /* on subtrees of the rows, then */
    ROW_MERGE_SPANS,     /* on rows, then */
    ROW_COMPONENTS,      /* on any tiles, or for a value on the same subtrees, and then */
    ROW_VALUES           /* on rows */
} row_stage;

typedef struct {
    row_stage stage;
    tiling tiles;
    int spans; /* the subtrees of a row */
    bool in_f64;
    bool wants_value;
    double *of_spans; /* their summaries, and later the sums of their terms */
    double *of_rows;
    kernel_settings settings;
    layout tensors;
} row_arguments;

kernel sg_impl_cuda_row_kernel(sg_impl_call_id id, bool estimates, bool in_f64, row_counts *counts);

#ifdef __cplusplus
}
#endif

#endif
