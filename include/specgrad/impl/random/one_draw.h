/* Part of a body for instantiate.h, on scalars: a whole draw for each of the catalogue's. */
#ifndef SG_IMPL_RANDOM_ONE_DRAW_H
#define SG_IMPL_RANDOM_ONE_DRAW_H
#include "../calls.h"
#include "../distributions.h"
#include "uniforms.h"

#define SG_IMPL_DRAW_OUTPUT(name, i, output) out[i] = FN(name##_##output)(in, variates)

#define SG_IMPL_WHOLE_DRAW(name, method, inputs, outputs)                                          \
    SG_IMPL_FN void FN(name)(const real *in, uint64_t seed, uint64_t index, sg_impl_clamps clamps, \
                             real *out)                                                            \
    {                                                                                              \
        real variates[SG_IMPL_VARIATE_COUNT(method, inputs)];                                      \
        SG_IMPL_UNROLL                                                                             \
        for (int i = 0; i < SG_IMPL_COUNT(variates); i++)                                          \
            variates[i] =                                                                          \
                FN(method##_variate)(in[i], seed, FN(indices_from)(index), SG_IMPL_SUBSTREAM(i));  \
        SG_IMPL_MAP(SG_IMPL_DRAW_OUTPUT, name, outputs);                                           \
        out[0] = FN(clamp_draw)(out[0], clamps);                                                   \
    }
#define SG_IMPL_ONE_DRAW(name, support, options, precision, method, inputs, outputs)               \
    SG_IMPL_IF_DRAWN_IN(precision, SG_IMPL_WHOLE_DRAW(name, method, inputs, outputs))
SG_IMPL_DRAW_CALLS(SG_IMPL_ONE_DRAW)
#endif
