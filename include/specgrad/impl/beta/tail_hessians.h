/* The Hessians of Beta's CDF, draw and quantile. */
#include "quantile.h" /* outside the guard, for the wide form of the gradient */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_BETA_TAIL_HESSIANS_H)
#define SG_IMPL_BETA_TAIL_HESSIANS_H
#include "../special/tail_hessians.h"
#include "density.h"

SG_IMPL_FN FN(shapes) FN(beta_shapes)(real a, real b)
{
    FN(shapes) of = {{a, b}, 2};
    return of;
}

SG_IMPL_FN FN(hessian) FN(beta_cdf_hessian)(real x, real a, real b, sg_impl_request request)
{
    mask valid = FN(is_beta_draw)(x, request.variate) & FN(both_positive_finite)(a, b);
    return FN(cdf_hessian)(x, FN(beta_shapes)(a, b), request, valid);
}

SG_IMPL_FN FN(hessian) FN(beta_sample_hessian)(real x, real a, real b, sg_impl_request request)
{
    mask valid = FN(is_beta_draw)(x, request.variate) & FN(both_positive_finite)(a, b);
    return FN(sample_hessian)(x, FN(beta_shapes)(a, b), request.variate, valid);
}

SG_IMPL_FN FN(hessian) FN(beta_quantile_hessian)(real p, real a, real b, sg_impl_request request)
{
    FN(beta_root) root = FN(beta_root_of)(p, a, b, FN(request_for_root)(request));
    return FN(quantile_hessian)(p, root.place.logit, FN(beta_shapes)(a, b), request, root.valid);
}
#endif
