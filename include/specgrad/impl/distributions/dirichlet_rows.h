/* The Dirichlet's density, divergence and entropy, in the four steps that a row driver takes:
 *
 *   summands   the `totals` of a row of one component, as pairs
 *   merge      joins the totals of two parts of a row
 *   component  its slopes, and `terms` that the driver adds over the row
 *   value      of the row
 *
 * A bad value makes the sum of the shapes NaN. */

/* A total less one of its summands. The pair holds what a dominant summand would round away. */
SG_IMPL_FN FN(pair) FN(total_without)(FN(pair) total, FN(pair) own)
{
    return FN(pair_normalised)(FN(pair_sum)(total, FN(pair_times_power)(own, K(-1))));
}

SG_IMPL_FN real FN(unless_bad_row)(FN(pair) sum_of_shapes, real result)
{
    return select(sum_of_shapes.high < K(INFINITY), result, K(NAN));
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

SG_IMPL_FN void FN(dirichlet_log_prob_merge)(FN(pair) *earlier, const FN(pair) *later)
{
    earlier[0] = FN(pair_sum)(earlier[0], later[0]);
    earlier[1] = FN(pair_sum)(earlier[1], later[1]);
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
    out[0] = request.variate == SG_X ? FN(slope_of_times_log)(in[1], order, x).high : in[1] - order;
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        out[1] =
            FN(score_of_share)(&at, FN(total_without)(totals[0], FN(pair_of)(alpha, K(0))).high);
    out[0] = FN(unless_bad_row)(totals[0], out[0]);
    out[1] = FN(unless_bad_row)(totals[0], out[1]);
}

/* Each Gamma density has brought a term -n x, which the last term here takes back. */
SG_IMPL_FN real FN(dirichlet_log_prob_value)(const FN(pair) *totals, const real *term_totals,
                                             SG_IMPL_UNUSED sg_impl_request request)
{
    real n = FN(pair_value)(totals[0]);
    real excess = FN(pair_difference)(totals[1], FN(pair_of)(K(1), K(0)));
    return FN(unless_bad_row)(totals[0], fma(n, excess, term_totals[0] + FN(lgamma_remainder)(n)));
}

/* Inputs p and q. The first total holds the p and the q of the component with the greatest p, and
 * the next three sum p, q and q - p over the others. That component's slopes need those sums to
 * more digits than it would leave them in a pair. */

SG_IMPL_FN FN(shape_sums) FN(dirichlet_kl_shapes)(const real *in)
{
    return FN(shape_sums_of)(FN(bounded_shape)(in[0]), FN(bounded_shape)(in[1]));
}

SG_IMPL_FN void FN(dirichlet_kl_summands)(const real *in, FN(pair) *summands,
                                          SG_IMPL_UNUSED sg_impl_request request)
{
    FN(shape_sums) own = FN(dirichlet_kl_shapes)(in);
    summands[0] = FN(pair_of)(own.p.high, own.q.high);
    summands[1] = summands[2] = summands[3] = FN(pair_of)(K(0), K(0));
    summands[1].high = select(FN(both_positive_finite)(in[0], in[1]), K(0), K(NAN));
}

/* The sums over the others, and over one more component. */
SG_IMPL_FN FN(shape_sums) FN(others_with)(const FN(pair) *totals, FN(pair) shapes)
{
    FN(shape_sums) one = FN(shape_sums_of)(shapes.high, shapes.low);
    FN(shape_sums) sums = {FN(pair_sum)(totals[1], one.p), FN(pair_sum)(totals[2], one.q),
                           FN(pair_sum)(totals[3], one.step)};
    return sums;
}

SG_IMPL_FN void FN(dirichlet_kl_merge)(FN(pair) *earlier, const FN(pair) *later)
{
    mask overtaken = later[0].high > earlier[0].high;
    FN(shape_sums) joined =
        FN(others_with)(earlier, FN(pair_select)(overtaken, earlier[0], later[0]));
    earlier[0] = FN(pair_select)(overtaken, later[0], earlier[0]);
    earlier[1] = FN(pair_sum)(joined.p, later[1]);
    earlier[2] = FN(pair_sum)(joined.q, later[2]);
    earlier[3] = FN(pair_sum)(joined.step, later[3]);
}

SG_IMPL_FN void FN(dirichlet_kl_component)(const real *in, const FN(pair) *totals, real *terms,
                                           real *out, sg_impl_request request)
{
    FN(shape_sums) own = FN(dirichlet_kl_shapes)(in);
    FN(shape_sums) all = FN(others_with)(totals, totals[0]);
    mask greatest = (own.p.high == totals[0].high) & (own.q.high == totals[0].low);
    FN(shape_sums) rest = {
        FN(pair_select)(greatest, FN(pair_normalised)(totals[1]), FN(total_without)(all.p, own.p)),
        FN(pair_select)(greatest, FN(pair_normalised)(totals[2]), FN(total_without)(all.q, own.q)),
        FN(pair_select)(greatest, FN(pair_normalised)(totals[3]),
                        FN(total_without)(all.step, own.step))};
    FN(kl_part) part = FN(kl_part_of)(own.p.high, own.q.high, &rest, request);
    terms[0] = part.term;
    terms[1] = part.counts_sum;
    out[0] = FN(unless_bad_row)(all.p, part.d_dp);
    out[1] = FN(unless_bad_row)(all.p, part.d_dq);
}

SG_IMPL_FN real FN(dirichlet_kl_value)(const FN(pair) *totals, const real *term_totals,
                                       SG_IMPL_UNUSED sg_impl_request request)
{
    FN(shape_sums) all = FN(others_with)(totals, totals[0]);
    FN(move) sum =
        FN(move_of)(FN(pair_value)(all.p), FN(pair_value)(all.q), FN(pair_value)(all.step));
    return FN(unless_bad_row)(all.p, FN(kl_of_parts)(term_totals[0], term_totals[1], sum));
}

/* Input alpha. The entropy is that of the uniform distribution, less the divergence from it. */

SG_IMPL_FN void FN(dirichlet_entropy_summands)(const real *in, FN(pair) *summands,
                                               sg_impl_request request)
{
    real shapes[] = {in[0], K(1)};
    FN(dirichlet_kl_summands)(shapes, summands, request);
}

SG_IMPL_FN void FN(dirichlet_entropy_merge)(FN(pair) *earlier, const FN(pair) *later)
{
    FN(dirichlet_kl_merge)(earlier, later);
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
    real length = totals[0].low + totals[2].high;
    return (K(0) - FN(shared_lgamma)(length)) -
           FN(dirichlet_kl_value)(totals, term_totals, request);
}
