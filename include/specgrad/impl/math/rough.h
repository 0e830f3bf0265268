/* Sums that keep a running check of their cancellation (Wilkinson's running error analysis).
 *
 * A textbook formula is a sum of terms that are each good to a few roundings. Its error is then a
 * few roundings of the sum of their sizes, and that is harmless unless they have cancelled. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_MATH_ROUGH_H)
#define SG_IMPL_MATH_ROUGH_H
#include "binary.h"

typedef struct {
    real value;
    real size;
} FN(rough);

SG_IMPL_FN FN(rough) FN(rough_with_size)(real value, real size)
{
    FN(rough) sum = {value, size};
    return sum;
}

SG_IMPL_FN FN(rough) FN(rough_of)(real term)
{
    return FN(rough_with_size)(term, abs(term));
}

SG_IMPL_FN FN(rough) FN(rough_sum)(FN(rough) a, FN(rough) b)
{
    return FN(rough_with_size)(a.value + b.value, a.size + b.size);
}

SG_IMPL_FN FN(rough) FN(rough_difference)(FN(rough) a, FN(rough) b)
{
    return FN(rough_with_size)(a.value - b.value, a.size + b.size);
}

/* The difference of two terms. */
SG_IMPL_FN FN(rough) FN(rough_gap)(real a, real b)
{
    return FN(rough_difference)(FN(rough_of)(a), FN(rough_of)(b));
}

/* factor a + b */
SG_IMPL_FN FN(rough) FN(rough_fma)(real factor, FN(rough) a, FN(rough) b)
{
    return FN(rough_with_size)(fma(factor, a.value, b.value), fma(abs(factor), a.size, b.size));
}

/* For an error that the term's size does not show. Eight roundings are a doubt of 1. */
SG_IMPL_FN FN(rough) FN(rough_with_doubt)(real term, real doubt)
{
    return FN(rough_with_size)(term, abs(term) + doubt);
}

SG_IMPL_FN FN(rough) FN(rough_if)(mask valid, FN(rough) sum)
{
    return FN(rough_with_size)(sum.value, select(valid, sum.size, K(NAN)));
}

/* How many times a result its terms may be. Eight roundings of them are then a quarter of an f32's
 * ULP in f64, and 3e-5 in f32. */
#define SG_IMPL_CANCELLATION_ALLOWED BY_FORMAT(62, 0x1p24)

SG_IMPL_FN real FN(vouched_at_scale)(FN(rough) sum, real scale)
{
    real allowed = mul(scale, K(SG_IMPL_CANCELLATION_ALLOWED));
    return select(sum.size < allowed, sum.value, K(NAN));
}

/* The value, if it is finite and can be trusted as an f32 result; else NaN. */
SG_IMPL_FN real FN(vouched)(FN(rough) sum)
{
    return FN(vouched_at_scale)(sum, abs(sum.value));
}

/* The same for a result with a window in the manual, which is at least `window`. Default accuracy
 * gets too little of a window to be worth computing it. */
#define SG_IMPL_VOUCHED_IN_WINDOW(sum, window)                                                     \
    BY_FORMAT(FN(vouched_at_scale)(sum, max(window, abs((sum).value))), FN(vouched)(sum))
#endif
