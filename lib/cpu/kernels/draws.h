/* What the samplers' kernels give the row kernels of the same instruction set. */
#ifndef SG_IMPL_LIB_CPU_KERNELS_DRAWS_H
#define SG_IMPL_LIB_CPU_KERNELS_DRAWS_H

#include "lib/cpu/kernels.h"
#include "lib/cpu/kernels/isa.h"

/* A row draw's prepare step on a block, retrying only the variates that were rejected. */
#define DECLARE_PREPARERS(name, ...)                                                               \
    row_preparer OF_ISA(prepare_##name##_f32), OF_ISA(prepare_##name##_wide),                      \
        OF_ISA(prepare_##name##_f64);
SG_IMPL_ROW_DRAW_CALLS(DECLARE_PREPARERS)

#endif
