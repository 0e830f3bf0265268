/* A truncated normal draw is the quantile at a uniform probability. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_TRUNCATED_NORMAL_DRAW_H)
#define SG_IMPL_TRUNCATED_NORMAL_DRAW_H
#include "quantile.h"

/* The parameters are loc, scale, low and high. */
SG_IMPL_FN real FN(truncated_normal_sample_x)(const real *parameters, const real *log_p)
{
    FN(inversion) v = FN(inversion_of)(*log_p, parameters[0], parameters[1], parameters[2],
                                       parameters[3], SG_LOG_CDF);
    return select(v.frame.valid, FN(inversion_value)(&v), K(NAN));
}

SG_IMPL_FN real FN(truncated_normal_sample_log_p)(const real *parameters, const real *log_p)
{
    FN(frame) f = FN(frame_of)(parameters[0], parameters[1], parameters[2], parameters[3]);
    return select(f.valid, *log_p, K(NAN));
}
#endif
