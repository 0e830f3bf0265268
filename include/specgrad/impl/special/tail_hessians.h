/* The Hessians of a CDF, a draw and a quantile, which all follow from one near_tail.
 *
 * A draw z moves with the shapes so that l stays fixed, and a quantile is that draw with the value
 * V of a tail as a further argument. So both come from differentiating l(z, shapes) twice. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_SPECIAL_TAIL_HESSIANS_H)
#define SG_IMPL_SPECIAL_TAIL_HESSIANS_H
#include "../math/fine.h"
#include "../math/hessian.h"
#include "cdf.h"
#include "near_tail.h"

/* The tail that was asked for, as a function V(l): e^l, 1 - e^l, l or log(1 - e^l). */
typedef struct {
    mask is_l;
    FN(fine) slope; /* V' */
    FN(fine) pull;  /* 1 - V'' / V' */
    FN(fine) bend;  /* minus the slope in t of log |dV/dz| */
} FN(tail_form);

SG_IMPL_FN mask FN(asks_for_near)(const FN(near_tail) *near, sg_tail tail)
{
    return FN(is_lower_tail)(tail) ? near->lower : invert(near->lower);
}

SG_IMPL_SHARED_FN FN(tail_form) FN(tail_form_of)(const FN(near_tail) *near, sg_tail tail)
{
    mask is_near = FN(asks_for_near)(near, tail);
    FN(tail_form) v = {K(0) > K(1), FN(fine_select)(is_near, near->mass, FN(fine_neg)(near->mass)),
                       FN(fine_of)(K(0)), FN(fine_neg)(near->lead)};
    if (FN(is_log_tail)(tail)) {
        FN(fine) of_far = FN(fine_div)(v.slope, FN(fine_complement)(near->log.value, near->mass));
        v.is_l = is_near;
        v.slope = v.pull = FN(fine_select)(is_near, FN(fine_pow2)(K(0)), of_far);
        v.bend = FN(fine_select)(is_near, near->bend, FN(fine_fma)(of_far, near->hazard, v.bend));
    }
    return v;
}

/* From the entry in the first argument twice, those in it and a shape, and those in two shapes. */
SG_IMPL_FN FN(hessian) FN(hessian_of_parts)(const FN(fine_jet) *parts, int shapes, mask valid)
{
    FN(hessian) h = FN(hessian_zero)();
    h.second[0] = FN(fine_rounded)(parts->value);
    for (int i = 0; i < shapes; i++)
        h.second[1 + i] = FN(fine_rounded)(parts->first[i]);
    for (int k = 0; k < 2 * shapes - 1; k++)
        h.second[1 + shapes + k] = FN(fine_rounded)(parts->second[k]);
    return FN(hessian_if)(valid, h);
}

SG_IMPL_SHARED_FN FN(fine_jet) FN(cdf_parts)(const FN(near_tail) *near, sg_tail tail)
{
    FN(tail_form) v = FN(tail_form_of)(near, tail);
    const FN(fine_jet) *l = &near->log;

    FN(fine_jet) parts = *l;
    FN(fine) fall = FN(fine_neg)(FN(fine_div)(FN(fine_mul)(v.slope, near->hazard), near->stretch));
    parts.value = FN(fine_div)(FN(fine_mul)(fall, v.bend), near->stretch);
    for (int i = 0; i < near->shapes; i++) {
        FN(fine) rate = FN(fine_fma)(v.pull, l->first[i], FN(fine_neg)(near->score[i]));
        parts.first[i] = FN(fine_mul)(fall, FN(fine_select)(v.is_l, near->hazard_fall[i], rate));
    }
    for (int k = 0; k < 2 * near->shapes - 1; k++) {
        FN(fine) product = FN(fine_mul)(l->first[k / 2], l->first[k - k / 2]);
        FN(fine) curve = FN(fine_fma)(FN(fine_neg)(v.pull), product, near->curve[k]);
        parts.second[k] = FN(fine_select)(v.is_l, l->second[k], FN(fine_mul)(v.slope, curve));
    }
    return parts;
}

SG_IMPL_SHARED_FN FN(hessian)
    FN(cdf_hessian)(real held, FN(shapes) of, sg_impl_request request, mask valid)
{
    FN(site) at = FN(site_of)(held, request.variate, of.count);
    FN(near_tail) near;
    FN(find_near_tail)(&near, &at, of, request.variate, valid);
    FN(fine_jet) parts = FN(cdf_parts)(&near, request.tail);
    return FN(hessian_of_parts)(&parts, of.count, valid);
}

/* With h_i = -l_i / hazard, the pathwise gradient of t, and u_i the hazard's fall, dz/di has the
 * slope k_i = bend h_i + u_i in z. Along the path, z_ij = stretch (k_i h_j + u_j h_i - l_ij /
 * hazard). */
SG_IMPL_SHARED_FN FN(fine_jet) FN(path_parts)(const FN(near_tail) *near)
{
    FN(fine_jet) parts = near->log;
    FN(fine) per_log = FN(fine_div)(FN(fine_of)(K(-1)), near->hazard);
    FN(fine) h[] = {per_log, per_log};
    parts.value = FN(fine_of)(K(0));
    for (int i = 0; i < near->shapes; i++) {
        h[i] = FN(fine_mul)(per_log, near->log.first[i]);
        parts.first[i] = FN(fine_fma)(near->bend, h[i], near->hazard_fall[i]);
    }
    for (int k = 0; k < 2 * near->shapes - 1; k++) {
        int i = k / 2, j = k - i;
        FN(fine) sum =
            FN(fine_fma)(near->hazard_fall[j], h[i], FN(fine_mul)(per_log, near->log.second[k]));
        parts.second[k] = FN(fine_mul)(near->stretch, FN(fine_fma)(parts.first[i], h[j], sum));
    }
    return parts;
}

SG_IMPL_SHARED_FN FN(hessian)
    FN(sample_hessian)(real held, FN(shapes) of, sg_variate variate, mask valid)
{
    FN(site) at = FN(site_of)(held, variate, of.count);
    FN(near_tail) near;
    FN(find_near_tail)(&near, &at, of, variate, valid);
    FN(fine_jet) parts = FN(path_parts)(&near);
    return FN(hessian_of_parts)(&parts, of.count, valid);
}

/* Asks a search for the log or logit, with all of f64's digits. */
SG_IMPL_FN sg_impl_request FN(request_for_root)(sg_impl_request request)
{
    sg_impl_request for_root = {1U, request.tail, SG_LOG_X, false};
    return for_root;
}

/* The l at which the tail that was asked for is `held`. */
SG_IMPL_FN FN(fine) FN(log_tail_sought)(real held, mask is_near, sg_tail tail)
{
    FN(fine) given = FN(fine_of)(held);
    if (!FN(is_log_tail)(tail))
        return FN(fine_select)(is_near, FN(fine_log)(given), FN(fine_log1p)(FN(fine_neg)(given)));
    FN(fine) mass = FN(fine_exp)(given);
    FN(fine) of_far = FN(fine_log_of)(FN(fine_complement)(given, mass), FN(fine_neg)(mass));
    return FN(fine_select)(is_near, given, of_far);
}

/* The true root, by one step of Halley's method from a site beside it. */
SG_IMPL_SHARED_FN FN(site)
    FN(site_of_root)(real held, FN(site) at, const FN(near_tail) *near, sg_tail tail)
{
    FN(fine) sought = FN(log_tail_sought)(held, FN(asks_for_near)(near, tail), tail);
    FN(fine) newton = FN(fine_div)(FN(fine_sub)(sought, near->log.value), near->hazard);
    real curve = FN(fine_rounded)(FN(fine_mul)(newton, near->bend));
    FN(fine) step = FN(fine_fma)(newton, FN(fine_of)(mul(K(0.5), curve)), newton);

    /* Only at shapes far beyond the bounded ones is a rounding too long a step. */
    at.log =
        FN(fine_select)(abs(curve) < K(0.5), FN(fine_fma)(near->stretch, step, at.log), at.log);
    at.odds = FN(fine_exp)(at.log);
    mask empty = held == (FN(is_log_tail)(tail) ? K(-INFINITY) : K(0));
    mask full = held == (FN(is_log_tail)(tail) ? K(0) : K(1));
    return FN(is_lower_tail)(tail) ? FN(site_or_end)(at, empty, full)
                                   : FN(site_or_end)(at, full, empty);
}

SG_IMPL_SHARED_FN FN(fine_jet) FN(quantile_parts)(const FN(near_tail) *near, sg_tail tail)
{
    FN(tail_form) v = FN(tail_form_of)(near, tail);
    FN(fine) steepness = FN(fine_mul)(v.slope, near->hazard); /* dV/dt */
    FN(fine) slope = FN(fine_div)(near->stretch, steepness);

    FN(fine_jet) parts = FN(path_parts)(near);
    parts.value = FN(fine_div)(FN(fine_mul)(slope, v.bend), steepness);
    for (int i = 0; i < near->shapes; i++)
        parts.first[i] = FN(fine_mul)(slope, parts.first[i]);
    return parts;
}

/* `rough` is the quantile's rounded log or logit. That may have overflowed, but then l is straight.
 */
SG_IMPL_SHARED_FN FN(hessian)
    FN(quantile_hessian)(real held, real rough, FN(shapes) of, sg_impl_request request, mask valid)
{
    FN(site) at = FN(site_of)(max(K(-DBL_MAX), min(K(DBL_MAX), rough)), SG_LOG_X, of.count);
    FN(near_tail) near;
    FN(find_near_tail)(&near, &at, of, SG_LOG_X, valid);
    at = FN(site_of_root)(held, at, &near, request.tail);
    FN(find_near_tail)(&near, &at, of, request.variate, valid);
    FN(fine_jet) parts = FN(quantile_parts)(&near, request.tail);
    return FN(hessian_of_parts)(&parts, of.count, valid);
}
#endif
