/* The formulas, and what one thread does to map one over tensors, in every precision. */
#ifndef SG_IMPL_LIB_CUDA_KERNELS_MAPS_H
#define SG_IMPL_LIB_CUDA_KERNELS_MAPS_H

#include "lib/cuda/kernels/runs.h"

#define SG_IMPL_BODY "lib/cuda/kernels/map_body.h"
#include <specgrad/impl/lanes/instantiate.h>

#endif
