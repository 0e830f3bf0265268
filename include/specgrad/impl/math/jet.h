/* A value with its first and second derivatives in one or two shapes, each carried as a pair. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_MATH_JET_H)
#define SG_IMPL_MATH_JET_H
#include "fine.h"

typedef struct {
    FN(pair) value;
    FN(pair) first[2];
    FN(pair) second[3]; /* in shapes i and j, at i + j */
    int shapes;         /* the members of any other are not read */
} FN(jet);

SG_IMPL_FN FN(jet) FN(jet_constant)(real value, int shapes)
{
    FN(pair) zero = {K(0), K(0)};
    FN(jet) f = {{value, K(0)}, {zero, zero}, {zero, zero, zero}, shapes};
    return f;
}

/* Copying a jet costs more than most operations on it. So each writes its result to `h`, which may
 * be `f`. */

SG_IMPL_SHARED_FN void FN(jet_select)(FN(jet) *h, mask condition, const FN(jet) *f,
                                      const FN(jet) *otherwise)
{
    int shapes = h->shapes = f->shapes;
    h->value = FN(pair_select)(condition, f->value, otherwise->value);
    for (int i = 0; i < shapes; i++)
        h->first[i] = FN(pair_select)(condition, f->first[i], otherwise->first[i]);
    for (int k = 0; k < 2 * shapes - 1; k++)
        h->second[k] = FN(pair_select)(condition, f->second[k], otherwise->second[k]);
}

SG_IMPL_SHARED_FN void FN(jet_plus)(FN(jet) *h, const FN(jet) *f, real term)
{
    h->shapes = f->shapes;
    h->value = FN(pair_plus)(f->value, term);
    h->first[0] = f->first[0];
    h->second[0] = f->second[0];
    if (f->shapes == 2) {
        h->first[1] = f->first[1];
        h->second[1] = f->second[1];
        h->second[2] = f->second[2];
    }
}

SG_IMPL_SHARED_FN void FN(jet_add)(FN(jet) *h, const FN(jet) *f, const FN(jet) *g)
{
    int shapes = h->shapes = f->shapes;
    h->value = FN(pair_add)(f->value, g->value);
    for (int i = 0; i < shapes; i++)
        h->first[i] = FN(pair_add)(f->first[i], g->first[i]);
    for (int k = 0; k < 2 * shapes - 1; k++)
        h->second[k] = FN(pair_add)(f->second[k], g->second[k]);
}

SG_IMPL_SHARED_FN void FN(jet_times)(FN(jet) *h, const FN(jet) *f, FN(pair) factor)
{
    int shapes = h->shapes = f->shapes;
    h->value = FN(pair_product)(f->value, factor);
    for (int i = 0; i < shapes; i++)
        h->first[i] = FN(pair_product)(f->first[i], factor);
    for (int k = 0; k < 2 * shapes - 1; k++)
        h->second[k] = FN(pair_product)(f->second[k], factor);
}

SG_IMPL_FN void FN(jet_scaled)(FN(jet) *h, const FN(jet) *f, real factor)
{
    FN(jet_times)(h, f, FN(pair_of)(factor, K(0)));
}

/* The terms of Leibniz's rule for second[k] of f g, but for that in which f takes both
 * derivatives. */
SG_IMPL_FN FN(pair) FN(jet_cross_terms)(const FN(jet) *f, const FN(jet) *g, int k)
{
    int i = k / 2, j = k - i;
    FN(pair) mixed = FN(pair_sum)(FN(pair_product)(f->first[i], g->first[j]),
                                  FN(pair_product)(f->first[j], g->first[i]));
    return FN(pair_sum)(mixed, FN(pair_product)(f->value, g->second[k]));
}

SG_IMPL_SHARED_FN void FN(jet_mul)(FN(jet) *h, const FN(jet) *f, const FN(jet) *g)
{
    int shapes = h->shapes = f->shapes;
    for (int k = 0; k < 2 * shapes - 1; k++)
        h->second[k] = FN(pair_fma)(f->second[k], g->value, FN(jet_cross_terms)(f, g, k));
    for (int i = 0; i < shapes; i++)
        h->first[i] = FN(pair_fma)(f->first[i], g->value, FN(pair_product)(f->value, g->first[i]));
    h->value = FN(pair_product)(f->value, g->value);
}

/* Leibniz's rule for f = h g, solved for h. */
SG_IMPL_SHARED_FN void FN(jet_div)(FN(jet) *h, const FN(jet) *f, const FN(jet) *g)
{
    int shapes = h->shapes = f->shapes;
    FN(pair) over = FN(pair_quotient)(FN(pair_of)(K(1), K(0)), g->value);
    h->value = FN(pair_product)(f->value, over);
    for (int i = 0; i < shapes; i++) {
        FN(pair) rest = FN(pair_fma)(FN(pair_negated)(h->value), g->first[i], f->first[i]);
        h->first[i] = FN(pair_product)(rest, over);
    }
    for (int k = 0; k < 2 * shapes - 1; k++) {
        FN(pair) known = FN(jet_cross_terms)(h, g, k);
        h->second[k] = FN(pair_product)(FN(pair_add)(f->second[k], FN(pair_negated)(known)), over);
    }
}

/* The same as fine numbers. */
typedef struct {
    FN(fine) value;
    FN(fine) first[2];
    FN(fine) second[3];
} FN(fine_jet);

/* log(1 + factor f). The derivatives keep their digits however small the factor is. */
SG_IMPL_SHARED_FN FN(fine_jet) FN(jet_log1p)(FN(fine) factor, const FN(jet) *f)
{
    FN(fine) excess = FN(fine_mul)(factor, FN(fine_of_pair)(f->value));
    FN(fine) weight = FN(fine_div)(factor, FN(fine_plus)(excess, K(1)));
    FN(fine) value = FN(fine_log1p)(excess);
    FN(fine_jet) l = {value, {value, value}, {value, value, value}};
    for (int i = 0; i < f->shapes; i++)
        l.first[i] = FN(fine_mul)(weight, FN(fine_of_pair)(f->first[i]));
    for (int k = 0; k < 2 * f->shapes - 1; k++)
        l.second[k] = FN(fine_sub)(FN(fine_mul)(weight, FN(fine_of_pair)(f->second[k])),
                                   FN(fine_mul)(l.first[k / 2], l.first[k - k / 2]));
    return l;
}
#endif
