/* Continued fractions H = d0 + n1 / (d1 + n2 / (d2 + ...)), with their derivative in a shape.
 *
 * Steed's algorithm sums the differences of the convergents. They shrink, so rounding errors do
 * not pile up, nothing needs rescaling, and the last one measures convergence. Near the mean of a
 * large shape a they alternate, and the first are sqrt a times H, so they are added in twos. */
#ifndef SG_IMPL_MATH_FRACTION_H
#define SG_IMPL_MATH_FRACTION_H

/* A sum stops at terms of this relative size. The slowest fractions then leave a tail of about
 * five such terms. */
#define SG_IMPL_TOLERANCE BY_FORMAT(0x1p-24, BY_RESULT(0x1p-29, 0x1p-54))

/* A series in anything smaller ends with its first term, and may take it for 0. That keeps its
 * powers out of the subnormal range, where Intel's processors take a hundred cycles a product. */
#define SG_IMPL_VANISHING_ARGUMENT BY_FORMAT(0x1p-32, 0x1p-100)

/* No loop runs longer than this. The slowest valid input takes half as many steps. */
#define SG_IMPL_STEP_CAP BY_RESULT(64, 200)
#ifndef SG_IMPL_STEP_LIMIT /* a test varies it */
#define SG_IMPL_STEP_LIMIT SG_IMPL_STEP_CAP
#endif

/* A value and its derivative. */
typedef struct {
    real value;
    real slope;
} FN(dual);

SG_IMPL_FN FN(dual) FN(dual_of)(real value, real slope)
{
    FN(dual) pair = {value, slope};
    return pair;
}

SG_IMPL_FN FN(dual) FN(dual_add)(FN(dual) a, FN(dual) b)
{
    return FN(dual_of)(a.value + b.value, a.slope + b.slope);
}

SG_IMPL_FN FN(dual) FN(dual_negate)(FN(dual) a)
{
    return FN(dual_of)(-a.value, -a.slope);
}

SG_IMPL_FN FN(dual) FN(dual_mul)(FN(dual) a, FN(dual) b)
{
    return FN(dual_of)(mul(a.value, b.value), fma(a.value, b.slope, mul(a.slope, b.value)));
}

SG_IMPL_FN FN(dual) FN(dual_fma)(FN(dual) a, FN(dual) b, FN(dual) c)
{
    return FN(dual_of)(fma(a.value, b.value, c.value),
                       fma(a.value, b.slope, fma(a.slope, b.value, c.slope)));
}

SG_IMPL_FN FN(dual) FN(dual_reciprocal)(FN(dual) a)
{
    real value = K(1) / a.value;
    return FN(dual_of)(value, -mul(mul(value, a.slope), value));
}

/* d + n / (d + n / (d + ...)), for d > 0 and d^2 + 4 n > 0. */
SG_IMPL_FN FN(dual) FN(periodic_fraction)(FN(dual) d, FN(dual) n)
{
    real half = mul(K(0.5), d.value);
    real root = FN(lane_sqrt)(fma(half, half, n.value));
    real value = half + root;
    return FN(dual_of)(value, fma(value, d.slope, n.slope) / (root + root));
}

typedef struct {
    FN(dual) sum;   /* the latest even convergent */
    FN(dual) term;  /* the difference of the last two convergents */
    FN(dual) ratio; /* the quotient of their denominators */
    real offset;    /* the caller wants offset + H' / H */
    mask live;      /* the lanes that have not converged */
} FN(fraction);

/* Takes the first odd step. */
SG_IMPL_FN FN(fraction)
    FN(fraction_start)(FN(dual) d0, FN(dual) n1, FN(dual) d1, real offset, mask live)
{
    FN(dual) ratio = FN(dual_reciprocal)(d1);
    FN(fraction) f = {d0, FN(dual_mul)(n1, ratio), ratio, offset, live};
    return f;
}

SG_IMPL_FN void FN(fraction_step)(FN(fraction) *f, FN(dual) n, FN(dual) d)
{
    FN(dual) carried = FN(dual_mul)(f->ratio, n);
    f->ratio = FN(dual_reciprocal)(FN(dual_add)(d, carried));
    f->term = FN(dual_mul)(FN(dual_mul)(f->ratio, FN(dual_negate)(carried)), f->term);
}

/* Adds this step's term and the one before. Their sum is the earlier times d times the new ratio.
 */
SG_IMPL_FN void FN(fraction_even_step)(FN(fraction) *f, FN(dual) n, FN(dual) d)
{
    FN(dual) odd_term = f->term;
    FN(fraction_step)(f, n, d);
    FN(dual) sum = FN(dual_add)(f->sum, FN(dual_mul)(FN(dual_mul)(f->ratio, d), odd_term));
    f->sum.value = select(f->live, sum.value, f->sum.value);
    f->sum.slope = select(f->live, sum.slope, f->sum.slope);

    /* Both parts are tested: at a whole shape the fraction ends, but its derivative goes on. */
    real wanted = fma(f->offset, sum.value, sum.slope);
    f->live &= (abs(f->term.value) > mul(K(SG_IMPL_TOLERANCE), abs(sum.value))) |
               (abs(f->term.slope) > mul(K(SG_IMPL_TOLERANCE), abs(wanted)));

    /* A finished lane's terms would shrink on, into the subnormal range. */
    f->term.value = select(f->live, f->term.value, K(0));
    f->term.slope = select(f->live, f->term.slope, K(0));
}

/* (offset + H' / H) / H */
SG_IMPL_FN real FN(fraction_result)(const FN(fraction) *f)
{
    real reciprocal = K(1) / f->sum.value;
    return mul(fma(f->sum.slope, reciprocal, f->offset), reciprocal);
}

/* The same for H = u / v, and divided by `divisor`. */
SG_IMPL_FN real FN(convergent_result)(FN(dual) u, FN(dual) v, real offset, real divisor)
{
    real slope = fma(fma(offset, v.value, -v.slope), u.value, mul(u.slope, v.value));
    return slope / mul(mul(divisor, u.value), u.value);
}
#endif
