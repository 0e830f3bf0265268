/* What the files of the catalogue's elementwise kernels share. */
#ifndef SG_IMPL_LIB_CUDA_KERNELS_CALLS_H
#define SG_IMPL_LIB_CUDA_KERNELS_CALLS_H

#include "lib/cuda/kernels/grouping.h"
#include "lib/cuda/kernels/precisions.h"

/* Declares `columns`, and fills them. */
#define STAGE(pass, inputs)                                                                        \
    enum { SIZE = sizeof(sg_impl_stored_##pass), CAPACITY = TILE_CAPACITY(inputs, SIZE) };         \
    BLOCK_SHARED sg_impl_stored_##pass columns[(inputs)*CAPACITY];                                 \
    stage_inputs(args, inputs, SIZE, CAPACITY, own_tile(args), columns)

static inline call_kernel described(kernel handle, arithmetic in, int inputs, int first_parameter,
                                    int end_of_parameters, bool skips_an_output)
{
    int size = in == IN_F64 ? sizeof(double) : sizeof(float);
    call_kernel made = {handle, TILE_CAPACITY(inputs, size), first_parameter,
                        end_of_parameters - first_parameter, skips_an_output};
    return made;
}

/* In a switch on the operation, for the arithmetic `in`. */
#define CASE(op, name, precision, ...)                                                             \
    case OP_##op:                                                                                  \
        return described(KERNEL_FOR(in, precision, sg_impl_calls_##name), in, __VA_ARGS__);
#endif
