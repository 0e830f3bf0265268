/* What the samplers' kernels give the row kernels of the same instruction set. */
#ifndef SG_IMPL_LIB_CPU_DRAW_KERNELS_H
#define SG_IMPL_LIB_CPU_DRAW_KERNELS_H

#include "lib/cpu/isa.h"
#include "lib/cpu/kernels.h"

/* prepare_dirichlet_sample on a block, retrying only the draws that were rejected. */
row_preparer OF_ISA(prepare_draws_wide);
row_preparer OF_ISA(prepare_draws_f64);

#endif
