#include "oracle/bounds.h"

#include "harness/families.h"

#include <float.h>
#include <math.h>

typedef struct {
    double sixteen_bits, f32, f32_in_f64, f64;
} bound_row;

/* clang-format off */
static const bound_row gradient =       {0.51,  1,    1, 64};
static const bound_row special =        {0.51,  2,    2,  8};
static const bound_row distribution =   {0.51,  2,    2, 1e-13}; /* relative in f64 */
static const bound_row quantile =       {0.51,  2,    2, 5e-14}; /* relative in f64 */
static const bound_row hessian =        {0.51,  2,    2, 1e-12}; /* relative in f64 */
static const bound_row tight[] = {
    [PASS_VALUE] =                        {0.51,  2, 0.51,  2},
    [PASS_SLOPE] =                        {0.51,  4, 0.51,  4},
    [PASS_CURVATURE] =                    {0.51, 16, 0.51, 16},
};
static const bound_row ordinary[] = {
    [PASS_VALUE] =                        {0.51,  4, 0.51,  4},
    [PASS_SLOPE] =                        {0.51,  8, 0.51,  8},
    [PASS_CURVATURE] =                    {0.51, 16, 0.51, 16},
};

/* With f32 accumulation, which f64 ignores. 3e-5 is up to 0.07 of an f16's ULP. */
static const bound_row gradient_in_f32 =     {.sixteen_bits = 0.51, .f32 = 32};
static const bound_row special_in_f32 =      {.sixteen_bits = 0.51, .f32 = 8};
static const bound_row distribution_in_f32 = {.sixteen_bits = 0.57, .f32 = 3e-5}; /* relative */
/* clang-format on */

/* Of a quantile's derivatives, in f64. */
static const double quantile_slope_bound = 1e-12;

/* In ULPs of the sum of the terms' sizes. */
static const double sum_of_products_factor = 2;

static bool has_tight_bounds(const subject *s)
{
    return s->act.kind == SG_ACT_LOG_SIGMOID ||
           (s->act.kind == SG_ACT_SOFTPLUS && rounded_activation(s).param[0] == 1);
}

static const bound_row *row_of(const subject *s)
{
    if (is_hessian(call_of(s))) {
        return &hessian;
    }
    if (gives_gradients(call_of(s))) {
        return s->in_f32 ? &gradient_in_f32 : &gradient;
    }
    if (call_of(s)->topic == SG_IMPL_TOPIC_SPECIAL) {
        return s->in_f32 ? &special_in_f32 : &special;
    }
    if (call_of(s)->topic == SG_IMPL_TOPIC_QUANTILE) {
        return &quantile;
    }
    if (!is_activation(s)) {
        return s->in_f32 ? &distribution_in_f32 : &distribution;
    }
    activation_pass pass = s->pass == PASS_SLOPE_FROM_OUTPUT ? PASS_SLOPE : s->pass;
    return has_tight_bounds(s) ? &tight[pass] : &ordinary[pass];
}

double plain_bound(const subject *s)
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
    if (s->beyond) {
        return DBL_MAX;
    }
    return is_by_rows(s) && row_of(s) == &gradient ? sum_of_products_bound(s) : plain_bound(s);
}

bool has_relative_bound(const subject *s)
{
    if (row_of(s) == &hessian || row_of(s) == &quantile) {
        return s->format->dtype == SG_F64;
    }
    return (row_of(s) == &distribution && s->format->dtype == SG_F64) ||
           (row_of(s) == &distribution_in_f32 && s->format->dtype == SG_F32);
}

bool has_beyond(const subject *s)
{
    return row_of(s) != &gradient && !has_one_real_argument(s) && !is_of_family(call_of(s));
}

double smallest_bounded_shape(const subject *s)
{
    if (call_family(call_of(s)) != NULL) {
        return call_family(call_of(s))->smallest_shape;
    }
    if (s->in_f32) {
        return SMALLEST_SHAPE_IN_F32;
    }
    return has_beyond(s) ? SMALLEST_USUAL_SHAPE : SMALLEST_BOUNDED_SHAPE;
}

double largest_bounded_shape(const subject *s)
{
    if (call_family(call_of(s)) != NULL) {
        return call_family(call_of(s))->largest_shape;
    }
    if (s->in_f32) {
        return LARGEST_SHAPE_IN_F32;
    }
    return has_beyond(s) ? LARGEST_USUAL_SHAPE : LARGEST_BOUNDED_SHAPE;
}

/* The narrow formats are mostly computed in f64, which leaves digits to spare near a zero. */
double window_share(const subject *s)
{
    if (s->format->dtype == SG_F64 || s->in_f32 || row_of(s) == &gradient || is_activation(s)) {
        return 1;
    }
    bool is_fast = s->call == SG_IMPL_CALL_lgamma || s->call == SG_IMPL_CALL_digamma;
    return is_fast && s->format->dtype == SG_F32 ? 0x1p-4 : 0x1p-20;
}

/* An exponential turns its argument's relative error into |log t| times as much. Past e^-1500 every
 * result that it enters has underflowed, so the others get no more. */
double tail_allowance(double log_tail)
{
    return fmax(1, fmin(-log_tail, 1500) / 10);
}

double quantile_allowance(const subject *s, int output, double log_draw)
{
    if (row_of(s) != &quantile) {
        return 1;
    }
    return output > 0 ? quantile_slope_bound / quantile.f64 : fmax(1, fmin(fabs(log_draw), 1500));
}
