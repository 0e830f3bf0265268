/* Runs a kernel on elements sorted into groups that take the same path through its formula. */
#ifndef SG_IMPL_LIB_CPU_GROUPING_H
#define SG_IMPL_LIB_CPU_GROUPING_H

#include "lib/cpu/kernels.h"

enum { GROUP_BITS = 3, GROUPS = 1 << GROUP_BITS, MAX_GROUPED_INPUTS = 5 };

/* planes[b] holds bit b of each element's group. */
typedef struct {
    uint64_t planes[GROUP_BITS][BLOCK / 64];
} group_census;

/* These move the elements whose bits are set in `members` to or from consecutive places, and return
 * the end of those. They may touch a vector's worth of places beyond it. */
typedef struct {
    void *(*pack)(const uint64_t *members, int count, const void *from, void *to);
    const void *(*unpack)(const uint64_t *members, int count, const void *from, void *to);
} group_packer;

typedef struct {
    kernel *run;
    void (*take_census)(int count, const void *const *in, group_census *census);
    int inputs;
    int lanes;
    size_t size;                /* of an element */
    const group_packer *packer; /* may be NULL */
} grouped_kernel;

void sg_impl_run_grouped(const grouped_kernel *parts, int64_t count, const void *const *in,
                         void *out, const kernel_settings *settings);

#endif
