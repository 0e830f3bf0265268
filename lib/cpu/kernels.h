/* What one instruction set provides. */
#ifndef SG_IMPL_LIB_CPU_KERNELS_H
#define SG_IMPL_LIB_CPU_KERNELS_H

#include "lib/jobs/composite.h"
#include "lib/jobs/draws.h"
#include "lib/jobs/operations.h"
#include "lib/jobs/row_operations.h"

#include <specgrad/specgrad.h>

/* Work that needs scratch memory goes in blocks, so that all its operands stay in L1. */
enum { BLOCK = 512, CACHE_LINE = 64 };

/* A vector may overhang the block. An odd number of cache lines keeps neighbouring buffers out of
 * each other's cache sets. */
typedef union {
    _Alignas(64) double f64[BLOCK + 24];
    float f32[BLOCK];
    uint16_t bits16[BLOCK];
} block_buffer;

static inline int block_length(int64_t remaining)
{
    return remaining < BLOCK ? (int)remaining : BLOCK;
}

/* Runs over dense arrays of floats or of doubles, whose length is a multiple of the table's
 * granule. An output may be an input. Those of the distributions may be given a count that ends
 * before the arrays do, and then save whole vectors of work. */
typedef void kernel(int64_t count, const void *const *in, void *const *out,
                    const kernel_settings *settings);

/* The same on arrays that are all f16 or all bf16, computing in f32. */
typedef void half_kernel(bool is_f16, int64_t count, const void *const *in, void *const *out,
                         const kernel_settings *settings);

/* Runs over dense arrays of any length up to BLOCK. */
typedef void converter(int count, const void *from, void *to);

/* Draws at most BLOCK elements, from the generator's index `first` on. An output may be NULL. */
typedef void draw_kernel(int count, const void *const *in, void *const *out,
                         const draw_settings *settings, uint64_t first);

/* Pairs of kernels are indexed by whether the call computes in f64. */

/* The most numbers in a vector, and in a granule. Kernels that take any count need room for whole
 * vectors. */
enum { MAX_LANES = 16, MAX_GRANULE = 32 };

/* The steps of apply_calls.h, on floats. Constants, and the careful step's arrays, hold numbers of
 * the arithmetic. */
typedef struct {
    int first_parameter;
    int constants;
    size_t number_size;
    kernel *find_constants;
    /* Lists the elements that have a NaN among their wanted outputs, and returns how many. */
    int (*estimate)(int count, const void *const *in, void *const *out, uint16_t *unsettled,
                    const kernel_settings *settings);
    kernel *careful;
} checked_steps;

/* An operation has a kernel in each arithmetic, or else checked steps. */
typedef struct {
    kernel *elementwise[OP_END_OF_FIRST_ORDER][ARITHMETICS];
    checked_steps checked[OP_END_OF_FIRST_ORDER][ARITHMETICS];
} distribution_table;

/* On floats, and on doubles. */
typedef struct {
    kernel *elementwise[OP_END_OF_DISTRIBUTIONS][2];
} hessian_table;

/* The steps of row_operations.h run on columns of doubles, in every arithmetic. */

/* The component step's outputs and terms are followed by this many columns for its own use. */
enum { SPARE_ROW_COLUMNS = 7 };

/* Merges each of the first `count` summaries with the one that lies `distance` further on. */
typedef void row_merger(int count, int distance, void *const *columns);

/* `first` is the first component's number in the plan. */
typedef void row_preparer(int count, int64_t first, void *const *held,
                          const kernel_settings *settings);

/* What a row's prepare step depends on. The last two are costly. */
typedef enum { FROM_INPUTS, FROM_LAST_PARAMETER, FROM_GENERATOR } preparation;

typedef struct {
    row_counts counts;
    preparation source;
    row_preparer *prepare;
    kernel *summarise;
    row_merger *merge;
    kernel *conclude;
    kernel *component;
    kernel *value;
    row_merger *add_terms; /* on one column */
} row_steps;

typedef struct {
    row_steps steps[SG_IMPL_CALL_END][ARITHMETICS];
    row_steps estimates[SG_IMPL_CALL_END][ARITHMETICS];
    /* From `lines` runs of `length` to `length` runs of `lines`. */
    void (*transpose)(const double *from, int lines, int length, double *to);
} row_table;

typedef struct {
    draw_kernel *elementwise[SG_IMPL_CALL_END][ARITHMETICS];
} draw_table;

typedef struct {
    const char *name;
    int granule; /* a power of two that divides BLOCK */
    const distribution_table *distributions;
    const hessian_table *hessians;
    const draw_table *draws;
    const row_table *rows;
    kernel *elementwise[OP_COUNT][2]; /* the other operations */
    half_kernel *on_halves[OP_COUNT]; /* may be NULL */
    kernel *streaming[OP_COUNT];      /* may be NULL; for f32 outputs that begin a cache line */
    kernel *blend[2];                 /* takes the results and the prior outputs */
    kernel *before[COMPOSITE_COUNT][2];
    kernel *after[COMPOSITE_COUNT][2];
    /* Adds terms to the totals, on arrays of any length. `second` is NULL for TERM_ALONE. */
    void (*add_terms[2])(sum_term term, int count, const void *first, const void *second,
                         double *totals);
    /* By dtype, from and to. The wider of the two is f32 or f64. */
    converter *convert[SG_F64 + 1][SG_F64 + 1];
} kernel_table;

extern const kernel_table sg_impl_scalar_kernels;
extern const kernel_table sg_impl_avx2_kernels;
extern const kernel_table sg_impl_avx512_kernels;
extern const kernel_table sg_impl_neon_kernels;

/* The table that this process uses. */
const kernel_table *sg_impl_kernels(void);

#endif
