/* The Hessians of Gamma's CDF, draw and quantile. */
#include "quantile.h" /* outside the guard, for the wide form of the gradient */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_GAMMA_TAIL_HESSIANS_H)
#define SG_IMPL_GAMMA_TAIL_HESSIANS_H
#include "../special/tail_hessians.h"
#include "density.h"

SG_IMPL_FN FN(shapes) FN(gamma_shapes)(real a)
{
    FN(shapes) of = {{a, K(1)}, 1};
    return of;
}

SG_IMPL_FN FN(hessian) FN(gamma_cdf_hessian)(real x, real a, sg_impl_request request)
{
    mask valid = FN(is_gamma_draw)(x, request.variate) & FN(is_positive_finite)(a);
    return FN(cdf_hessian)(x, FN(gamma_shapes)(a), request, valid);
}

SG_IMPL_FN FN(hessian) FN(gamma_sample_hessian)(real x, real a, sg_impl_request request)
{
    mask valid = FN(is_gamma_draw)(x, request.variate) & FN(is_positive_finite)(a);
    return FN(sample_hessian)(x, FN(gamma_shapes)(a), request.variate, valid);
}

SG_IMPL_FN FN(hessian) FN(gamma_quantile_hessian)(real p, real a, sg_impl_request request)
{
    FN(gamma_root) root = FN(gamma_root_of)(p, a, FN(request_for_root)(request));
    return FN(quantile_hessian)(p, root.place.at.rough_log, FN(gamma_shapes)(a), request,
                                root.valid);
}
#endif
