#include "oracle/bounds.h"

typedef struct {
    double sixteen_bits, f32, f32_in_f64, f64;
} bound_row;

/* clang-format off */
static const bound_row gradient =       {0.51,  1,    1, 64};
static const bound_row tight[] = {
    [OP_VALUE] =                        {0.51,  2, 0.51,  2},
    [OP_SLOPE] =                        {0.51,  4, 0.51,  4},
    [OP_CURVATURE] =                    {0.51, 16, 0.51, 16},
};
static const bound_row ordinary[] = {
    [OP_VALUE] =                        {0.51,  4, 0.51,  4},
    [OP_SLOPE] =                        {0.51,  8, 0.51,  8},
    [OP_CURVATURE] =                    {0.51, 16, 0.51, 16},
};
/* clang-format on */

/* In ULPs of the sum of the terms' sizes. */
static const double sum_of_products_factor = 2;

static bool has_tight_bounds(const subject *s)
{
    return s->act.kind == SG_ACT_LOG_SIGMOID ||
           (s->act.kind == SG_ACT_SOFTPLUS && rounded_activation(s).param[0] == 1);
}

static const bound_row *row_of(const subject *s)
{
    if (!is_activation(s)) {
        return &gradient;
    }
    operation pass = s->op == OP_SLOPE_FROM_OUTPUT ? OP_SLOPE : s->op;
    return has_tight_bounds(s) ? &tight[pass] : &ordinary[pass];
}

static double plain_bound(const subject *s)
{
    const bound_row *row = row_of(s);
    switch (s->format->dtype) {
    case SG_F64:
        return row->f64;
    case SG_F32:
        return is_f32_in_f64(s) ? row->f32_in_f64 : row->f32;
    default:
        return row->sixteen_bits;
    }
}

double sum_of_products_bound(const subject *term)
{
    return sum_of_products_factor * plain_bound(term);
}

double bound_of(const subject *s)
{
    return s->op == OP_DIRICHLET_BACKWARD ? sum_of_products_bound(s) : plain_bound(s);
}
