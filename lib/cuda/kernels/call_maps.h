#ifndef SG_IMPL_LIB_CUDA_KERNELS_CALL_MAPS_H
#define SG_IMPL_LIB_CUDA_KERNELS_CALL_MAPS_H

#include "lib/cuda/call_kernels.h"
#include "lib/cuda/kernels/elements.h"

#define SG_IMPL_BODY "lib/cuda/kernels/call_body.h"
#include <specgrad/impl/lanes/instantiate.h>

#endif
