/* A body for instantiate.h: the elementwise Hessians, and the tiles that they run on. */

#include "lib/cuda/kernels/call_body.h"

#include "lib/jobs/apply_hessians.h"
