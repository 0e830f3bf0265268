/* A body for instantiate.h: the kernels of the elementwise Hessians. */

#include "lib/cpu/kernels/maps.h"

#include "lib/jobs/packing.h"

#include "lib/jobs/apply_hessians.h"

#define HESSIAN_KERNELS(name, topic, options, precision, methods, inputs, outputs)                 \
    IF_COMPUTED_IN(precision,                                                                      \
                   IN_BOTH_FORMATS(name, SG_IMPL_LENGTH(inputs), SG_IMPL_LENGTH(outputs)))

SG_IMPL_HESSIAN_CALLS(HESSIAN_KERNELS)
