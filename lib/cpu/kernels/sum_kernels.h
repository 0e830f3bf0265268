/* Part of activation_body.h: the inner loop of a sum, which is always in f64. */

SG_IMPL_FN void FN(add_vector)(sum_term term, const void *first, const void *second, int index,
                               double *totals)
{
    real other = term != TERM_ALONE ? FN(load)(second, index, STORED_SIZE) : K(0);
    real added = FN(term_of)(term, FN(load)(first, index, STORED_SIZE), other);
    FN(store)(totals, index, sizeof(double), FN(load)(totals, index, sizeof(double)) + added);
}

static void FN(kernel_add_terms)(sum_term term, int count, const void *first, const void *second,
                                 double *totals)
{
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        FN(add_vector)(term, first, second, i, totals);

    typedef BY_RESULT(float, double) stored;
    for (; i < count; i++) {
        real other = K(term != TERM_ALONE ? ((const stored *)second)[i] : 0);
        real added = FN(term_of)(term, K(((const stored *)first)[i]), other);
        double first_lane;
        memcpy(&first_lane, &added, sizeof first_lane);
        totals[i] += first_lane;
    }
}
