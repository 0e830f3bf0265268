/* Memory for the drivers' buffers, which would not fit a small stack. A thread that calls the
 * library owns the workspaces of its whole team, and keeps them until it ends. */
#ifndef SG_IMPL_LIB_CPU_WORKSPACE_H
#define SG_IMPL_LIB_CPU_WORKSPACE_H

#include "lib/cpu/kernels.h"

/* The longest sums set this number. Other calls touch only the first few pages. */
enum { WORKSPACE_BUFFERS = 64 };

typedef struct {
    block_buffer buffers[WORKSPACE_BUFFERS];
} workspace;

/* At least `count` workspaces, or NULL without the memory. What they held is lost. Once a thread
 * has been given a count, it is never refused it again. */
workspace *sg_impl_workspaces(int count);

/* One, or a refusal. */
sg_status sg_impl_own_workspace(workspace **space);

#endif
