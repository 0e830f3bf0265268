/* The data that the benchmarks run on, and their clock. */
#ifndef SPECGRAD_BENCH_WORKLOADS_H
#define SPECGRAD_BENCH_WORKLOADS_H

#include "tests/support/operations.h"

double nanoseconds_now(void);

typedef struct {
    char name[32];
    bool is_gamma;
    double a[2], b[2]; /* ranges of the shapes */
} regime;

/* Reads regimes.tsv, and returns how many it holds. Ends the program if it cannot. */
int regimes_read(const char *path, regime *regimes, int capacity);

/* Fills dense f64 inputs with shapes from a regime and draws from those shapes, or uniform
 * probabilities. In a Dirichlet row, each concentration is an `a` of the regime. */
void draw_call_inputs(const operation *op, const regime *shapes, const sg_tensor *operands);

/* Fills dense f64 inputs with x from Normal(0, 2), folded into the function's domain. */
void draw_activation_inputs(const operation *op, const sg_tensor *operands);

#endif
