/* The Dirichlet's density, divergence and entropy, in the three steps that a row driver takes:
 *
 *   summands   of each component, which the driver adds over the row as pairs, giving `totals`
 *   component  its slopes, and `terms` that the driver adds over the row
 *   value      of the row
 *
 * A bad value makes the first summand NaN. */

/* A total less one of its summands. The pair holds what a dominant summand would round away. */
SG_IMPL_FN FN(pair) FN(total_without)(FN(pair) total, FN(pair) own)
{
    return FN(pair_normalised)(FN(pair_sum)(total, FN(pair_times_power)(own, K(-1))));
}

SG_IMPL_FN real FN(unless_bad_row)(const FN(pair) *totals, real result)
{
    return select(totals[0].high < K(INFINITY), result, K(NAN));
}

/* Inputs x and alpha; totals of alpha and x. */

SG_IMPL_FN FN(pair) FN(dirichlet_share)(real held, sg_variate variate)
{
    return variate == SG_X ? FN(pair_of)(abs(held), K(0)) : FN(exponential_pair)(held, K(0));
}

SG_IMPL_FN void FN(dirichlet_log_prob_summands)(const real *in, FN(pair) *summands,
                                                sg_impl_request request)
{
    mask inside = request.variate == SG_X ? (in[0] >= K(0)) & (in[0] <= K(1)) : in[0] <= K(0);
    mask valid = inside & FN(is_positive_finite)(in[1]);
    summands[0] = FN(pair_of)(select(valid, FN(bounded_shape)(in[1]), K(NAN)), K(0));
    summands[1] = FN(dirichlet_share)(in[0], request.variate);
}

SG_IMPL_FN void FN(dirichlet_log_prob_component)(const real *in, const FN(pair) *totals,
                                                 real *terms, real *out, sg_impl_request request)
{
    real alpha = FN(bounded_shape)(in[1]);
    real order = FN(order_of)(request.variate);
    real log_n = FN(shared_log)(FN(pair_value)(totals[0]));
    FN(pair) x = FN(dirichlet_share)(in[0], request.variate);
    FN(point) at = FN(point_of)(alpha, FN(pair_normalised)(FN(pair_product)(totals[0], x)),
                                FN(log_of_draw)(in[0], request.variate) + log_n);

    terms[0] = out[1] = K(0);
    if (SG_IMPL_WANTS_VALUE(request))
        terms[0] = fma(order, log_n, FN(log_density_at)(&at, order));
    out[0] =
        request.variate == SG_X ? FN(slope_of_times_log)(in[1] - order, x).high : in[1] - order;
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        out[1] =
            FN(score_of_share)(&at, FN(total_without)(totals[0], FN(pair_of)(alpha, K(0))).high);
    out[0] = FN(unless_bad_row)(totals, out[0]);
    out[1] = FN(unless_bad_row)(totals, out[1]);
}

/* Each Gamma density has brought a term -n x, which the last term here takes back. */
SG_IMPL_FN real FN(dirichlet_log_prob_value)(const FN(pair) *totals, const real *term_totals,
                                             SG_IMPL_UNUSED sg_impl_request request)
{
    real n = FN(pair_value)(totals[0]);
    real excess = FN(pair_difference)(totals[1], FN(pair_of)(K(1), K(0)));
    return FN(unless_bad_row)(totals, fma(n, excess, term_totals[0] + FN(lgamma_remainder)(n)));
}

/* Inputs p and q; totals of p, q and q - p. */

SG_IMPL_FN FN(shape_sums) FN(dirichlet_kl_shapes)(const real *in)
{
    return FN(shape_sums_of)(FN(bounded_shape)(in[0]), FN(bounded_shape)(in[1]));
}

SG_IMPL_FN void FN(dirichlet_kl_summands)(const real *in, FN(pair) *summands,
                                          SG_IMPL_UNUSED sg_impl_request request)
{
    FN(shape_sums) own = FN(dirichlet_kl_shapes)(in);
    own.p.high = select(FN(both_positive_finite)(in[0], in[1]), own.p.high, K(NAN));
    summands[0] = own.p;
    summands[1] = own.q;
    summands[2] = own.step;
}

SG_IMPL_FN void FN(dirichlet_kl_component)(const real *in, const FN(pair) *totals, real *terms,
                                           real *out, sg_impl_request request)
{
    FN(shape_sums) own = FN(dirichlet_kl_shapes)(in);
    FN(shape_sums) rest = {FN(total_without)(totals[0], own.p), FN(total_without)(totals[1], own.q),
                           FN(total_without)(totals[2], own.step)};
    FN(kl_part) part = FN(kl_part_of)(own.p.high, own.q.high, &rest, request);
    terms[0] = part.term;
    terms[1] = part.counts_sum;
    out[0] = FN(unless_bad_row)(totals, part.d_dp);
    out[1] = FN(unless_bad_row)(totals, part.d_dq);
}

SG_IMPL_FN real FN(dirichlet_kl_value)(const FN(pair) *totals, const real *term_totals,
                                       SG_IMPL_UNUSED sg_impl_request request)
{
    FN(move) sum = FN(move_of)(FN(pair_value)(totals[0]), FN(pair_value)(totals[1]),
                               FN(pair_value)(totals[2]));
    return FN(unless_bad_row)(totals, FN(kl_of_parts)(term_totals[0], term_totals[1], sum));
}

/* Input alpha. The entropy is that of the uniform distribution, less the divergence from it. */

SG_IMPL_FN void FN(dirichlet_entropy_summands)(const real *in, FN(pair) *summands,
                                               sg_impl_request request)
{
    real shapes[] = {in[0], K(1)};
    FN(dirichlet_kl_summands)(shapes, summands, request);
}

SG_IMPL_FN void FN(dirichlet_entropy_component)(const real *in, const FN(pair) *totals, real *terms,
                                                real *out, sg_impl_request request)
{
    real shapes[] = {in[0], K(1)};
    real slopes[2];
    FN(dirichlet_kl_component)(shapes, totals, terms, slopes, request);
    out[0] = K(0) - slopes[0];
}

SG_IMPL_FN real FN(dirichlet_entropy_value)(const FN(pair) *totals, const real *term_totals,
                                            sg_impl_request request)
{
    real length = totals[1].high;
    return (K(0) - FN(shared_lgamma)(length)) -
           FN(dirichlet_kl_value)(totals, term_totals, request);
}
