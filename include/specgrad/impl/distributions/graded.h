/* What the functions of function_table.h return. */

typedef struct {
    real value;
    real slope[4]; /* in each argument; meaningless unless wanted */
} FN(graded);

SG_IMPL_FN FN(graded) FN(graded_zero)(void)
{
    FN(graded) zero = {K(0), {K(0), K(0), K(0), K(0)}};
    return zero;
}

SG_IMPL_FN FN(graded) FN(graded_if)(mask valid, FN(graded) f)
{
    f.value = select(valid, f.value, K(NAN));
    SG_IMPL_UNROLL
    for (int i = 0; i < SG_IMPL_COUNT(f.slope); i++)
        f.slope[i] = select(valid, f.slope[i], K(NAN));
    return f;
}

SG_IMPL_FN FN(graded) FN(graded_select)(mask condition, FN(graded) chosen, FN(graded) otherwise)
{
    chosen.value = select(condition, chosen.value, otherwise.value);
    SG_IMPL_UNROLL
    for (int i = 0; i < SG_IMPL_COUNT(chosen.slope); i++)
        chosen.slope[i] = select(condition, chosen.slope[i], otherwise.slope[i]);
    return chosen;
}

SG_IMPL_FN mask FN(both_positive_finite)(real a, real b)
{
    return FN(is_positive_finite)(a) & FN(is_positive_finite)(b);
}

/* A shape whose reciprocal is finite. */
SG_IMPL_FN real FN(invertible_shape)(real shape)
{
    return max(K(1 / SG_IMPL_GREATEST_SHAPE), shape);
}

/* A shape whose sum with another is finite too. */
SG_IMPL_FN real FN(summable_shape)(real shape)
{
    return min(K(DBL_MAX / 2), FN(invertible_shape)(shape));
}
