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

SG_IMPL_FN FN(rough) FN(rough_over)(FN(rough) a, real divisor)
{
    real factor = K(1) / divisor;
    return FN(rough_with_size)(mul(a.value, factor), mul(a.size, abs(factor)));
}

/* How many times a result its terms may be. In f64, eight roundings of them are then a quarter of
 * an f32's ULP. In f32, four are 3e-5. */
#define SG_IMPL_CANCELLATION_ALLOWED BY_FORMAT(120, 0x1p24)

/* The value, if it is finite and can be trusted as an f32 result; else NaN. `window` is at most the
 * result's in the manual. Only f32 arithmetic needs one. */
SG_IMPL_FN real FN(vouched)(FN(rough) sum, SG_IMPL_UNUSED real window)
{
    real scale = BY_FORMAT(max(window, abs(sum.value)), abs(sum.value));
    real allowed = min(K(SG_IMPL_LARGEST), mul(scale, K(SG_IMPL_CANCELLATION_ALLOWED)));
    return select(sum.size <= allowed, sum.value, K(NAN));
}
#endif
