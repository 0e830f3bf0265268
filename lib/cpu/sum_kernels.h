/* Part of activation_body.h: the inner loop of a sum, which is always in f64. */

SG_IMPL_FN void FN(add_vector)(const void *x, const void *dy, int index, double *totals)
{
    real term = FN(load)(x, index, STORED_SIZE);
    if (dy != NULL)
        term = FN(prelu_slope_term)(term, FN(load)(dy, index, STORED_SIZE));
    FN(store)(totals, index, sizeof(double), FN(load)(totals, index, sizeof(double)) + term);
}

static void FN(kernel_add_terms)(int count, const void *x, const void *dy, double *totals)
{
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        FN(add_vector)(x, dy, i, totals);

    typedef BY_RESULT(float, double) stored;
    for (; i < count; i++) {
        double term = (double)((const stored *)x)[i];
        if (dy != NULL)
            term = term > 0 ? 0 : term * (double)((const stored *)dy)[i];
        totals[i] += term;
    }
}
