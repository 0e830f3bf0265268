/* The second derivatives of the Dirichlet's log density, entropy and divergence, in the T, Q and E
 * of special/curvature.h. With n and m for the sums of the shapes p_i and q_i,
 *
 *               within component i                       between components
 *   log B(p)    T(p_i) - T(n)                            -T(n)
 *   KL, in p    [q_i Q(p_i) - E(p_i)] - [m Q(n) - E(n)]  -[m Q(n) - E(n)]
 *
 * In p and q, KL has that of -log B(p), and in q that of log B(q). Where a component dominates, the
 * two terms within it nearly cancel, so they are taken as drops from p_i to n. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_DIRICHLET_HESSIAN_H)
#define SG_IMPL_DIRICHLET_HESSIAN_H
#include "../gamma/hessian.h"
#include "../math/all.h"
#include "../math/hessian.h"
#include "../special/curvature.h"
#include "../special/trigamma.h"
#include "density.h"
#include "totals.h"

/* One shape in its row. */
typedef struct {
    real own, others, total;
} FN(place);

SG_IMPL_FN FN(place) FN(place_in_row)(real shape, FN(pair) total)
{
    real own = FN(row_shape)(shape);
    FN(place) made = {own, FN(total_without)(total, FN(pair_of)(own, K(0))).high,
                      FN(pair_value)(total)};
    return made;
}

SG_IMPL_FN FN(block) FN(log_beta_block)(FN(place) p)
{
    return FN(block_of)(FN(trigamma_drop)(p.own, p.others), -FN(trigamma_of_positive)(p.total));
}

SG_IMPL_SHARED_FN FN(block) FN(kl_block_in_p)(FN(place) p, FN(place) q)
{
    FN(curvatures) drops = FN(curvature_drops)(p.own, p.others);
    FN(curvatures) at_total = FN(curvatures_at)(p.total);
    real share = p.own / p.total;
    real change_of_units = mul(share, min(K(1), p.own) / min(K(1), p.total));
    real of_others = mul(mul(mul(q.others, share), at_total.q), change_of_units);
    real within = FN(from_units_of)(p.own, fma(q.own, drops.q, -drops.e) - of_others);
    return FN(block_of)(within, -FN(bregman_curvature)(p.total, q.total, at_total));
}

SG_IMPL_FN FN(block) FN(block_unless_bad_row)(FN(pair) sum_of_shapes, FN(block) b)
{
    return FN(block_of)(FN(unless_bad_row)(sum_of_shapes, b.within),
                        FN(unless_bad_row)(sum_of_shapes, b.between));
}

/* A bad value makes the first NaN. */
typedef struct {
    FN(pair) p, q;
} FN(shape_totals);

typedef FN(shape_totals) FN(dirichlet_kl_hessian_summary);

SG_IMPL_FN FN(shape_totals)
    FN(dirichlet_kl_hessian_summarise)(real p, real q, SG_IMPL_UNUSED sg_impl_request request)
{
    real unless_bad = select(FN(both_positive_finite)(p, q), FN(row_shape)(p), K(NAN));
    FN(shape_totals) row = {{unless_bad, K(0)}, {FN(row_shape)(q), K(0)}};
    return row;
}

SG_IMPL_FN FN(shape_totals)
    FN(dirichlet_kl_hessian_merge)(FN(shape_totals) earlier, FN(shape_totals) later)
{
    FN(shape_totals) row = {FN(pair_sum)(earlier.p, later.p), FN(pair_sum)(earlier.q, later.q)};
    return row;
}

SG_IMPL_FN void FN(dirichlet_kl_hessian_component)(real p_alpha, real q_alpha, FN(shape_totals) row,
                                                   sg_impl_request request, FN(block) *blocks)
{
    enum { P_P, P_Q, Q_Q };
    FN(place) p = FN(place_in_row)(p_alpha, row.p);
    FN(place) q = FN(place_in_row)(q_alpha, row.q);
    if (SG_IMPL_WANTS_BLOCK(request, P_P))
        blocks[P_P] = FN(kl_block_in_p)(p, q);
    if (SG_IMPL_WANTS_BLOCK(request, P_Q))
        blocks[P_Q] = FN(block_negated)(FN(log_beta_block)(p));
    if (SG_IMPL_WANTS_BLOCK(request, Q_Q))
        blocks[Q_Q] = FN(log_beta_block)(q);
    for (int i = P_P; i <= Q_Q; i++)
        blocks[i] = FN(block_unless_bad_row)(row.p, blocks[i]);
}

/* The entropy is a constant less the divergence from the uniform distribution. */

typedef FN(shape_totals) FN(dirichlet_entropy_hessian_summary);

SG_IMPL_FN FN(shape_totals)
    FN(dirichlet_entropy_hessian_summarise)(real alpha, sg_impl_request request)
{
    return FN(dirichlet_kl_hessian_summarise)(alpha, K(1), request);
}

SG_IMPL_FN FN(shape_totals)
    FN(dirichlet_entropy_hessian_merge)(FN(shape_totals) earlier, FN(shape_totals) later)
{
    return FN(dirichlet_kl_hessian_merge)(earlier, later);
}

SG_IMPL_FN void FN(dirichlet_entropy_hessian_component)(real alpha, FN(shape_totals) row,
                                                        SG_IMPL_UNUSED sg_impl_request request,
                                                        FN(block) *blocks)
{
    FN(block) of_divergence =
        FN(kl_block_in_p)(FN(place_in_row)(alpha, row.p), FN(place_in_row)(K(1), row.q));
    blocks[0] = FN(block_unless_bad_row)(row.p, FN(block_negated)(of_divergence));
}

/* The log density is the sum of (alpha_i - order) log x_i, less log B(alpha). */

typedef FN(pair) FN(dirichlet_log_prob_hessian_summary);

SG_IMPL_FN FN(pair)
    FN(dirichlet_log_prob_hessian_summarise)(real held, real alpha, sg_impl_request request)
{
    request.wanted = 0;
    return FN(dirichlet_log_prob_summarise)(held, alpha, request).alpha;
}

SG_IMPL_FN FN(pair) FN(dirichlet_log_prob_hessian_merge)(FN(pair) earlier, FN(pair) later)
{
    return FN(pair_sum)(earlier, later);
}

SG_IMPL_FN void FN(dirichlet_log_prob_hessian_component)(real held, real alpha, FN(pair) total,
                                                         sg_impl_request request, FN(block) *blocks)
{
    enum { X_X, X_ALPHA, ALPHA_ALPHA };
    bool plain = request.variate == SG_X;
    blocks[X_X].within = plain ? FN(curvature_of_times_log)(alpha, held) : K(0);
    blocks[X_ALPHA].within = plain ? K(1) / abs(held) : K(1);
    if (SG_IMPL_WANTS_BLOCK(request, ALPHA_ALPHA))
        blocks[ALPHA_ALPHA] = FN(block_negated)(FN(log_beta_block)(FN(place_in_row)(alpha, total)));
    for (int i = X_X; i <= ALPHA_ALPHA; i++)
        blocks[i] = FN(block_unless_bad_row)(total, blocks[i]);
}
#endif
