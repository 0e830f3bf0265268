/* Runs a kernel on elements sorted into groups that take the same path through its formula. */
#ifndef SG_IMPL_LIB_CPU_GROUPING_H
#define SG_IMPL_LIB_CPU_GROUPING_H

#include "lib/cpu/kernels.h"

enum { GROUPS = 4, MAX_GROUPED_INPUTS = 5 };

typedef struct {
    uint64_t members[GROUPS][BLOCK / 64]; /* a bit for each element, set in exactly one group */
    int mixed_elements;                   /* those in vectors that hold several groups */
} group_census;

typedef struct {
    kernel *run;
    void (*take_census)(int count, const void *const *in, group_census *census);
    int inputs;
    size_t size; /* of an element */
} grouped_kernel;

void sg_impl_run_grouped(const grouped_kernel *parts, int64_t count, const void *const *in,
                         void *out, const kernel_settings *settings);

#endif
