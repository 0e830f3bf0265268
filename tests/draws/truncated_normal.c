/* Truncated normal draws fit their CDF, stay within their ends, and give unbiased gradients. */
#include "harness/evaluate.h"
#include "tests/accuracy/checks.h"
#include "tests/draws/statistics.h"

#define INF INFINITY

enum { PARAMETERS = 4 };

/* loc, scale, low and high */
static const double drawn_from[][PARAMETERS] = {
    {-0.5, 2, -1, 3}, {-1000, 1, 0, INF}, {1000, 1, -1, 0},
    {-3, 2, 0, 1e-9}, {1, 3, -2, INF},    {0.25, 1, -INF, 1},
};

static draw_call drawn(const double *parameters, sg_dtype dtype)
{
    draw_call call = draws_new(SG_IMPL_CALL_truncated_normal_sample, dtype, 1, DRAWS);
    call.generator = fresh_generator();
    for (int k = 0; k < PARAMETERS; k++) {
        tensor_set(&call.tensors[k], &call.tensors[k], 0, parameters[k]);
        tensor_tile(&call.tensors[k], 1);
    }
    draws_run(&call, NULL);
    return call;
}

/* A function of the draws' parameters, which one of their outputs may precede. */
static column_set evaluate_at(const char *name, const draw_call *call, int output)
{
    subject s = subject_named(name, call->tensors[0].dtype);
    int first = argument_count(&s) - PARAMETERS;
    column_set in = allocate_columns(first > 0 ? DRAWS : 1);
    for (int k = 0; k < argument_count(&s); k++) {
        const sg_tensor *from = &call->tensors[k < first ? output : k - first];
        for (size_t i = 0; i < in.length; i++) {
            in.at[k][i] = tensor_get(from, from, (int64_t)i);
        }
    }
    column_set out = evaluate_call(&s, &in);
    free_columns(&in);
    return out;
}

static void check_draws(const double *parameters, sg_dtype dtype)
{
    draw_call call = drawn(parameters, dtype);
    column_set ranks = evaluate_at("truncated_normal_cdf", &call, DRAWN_X);
    column_set path = evaluate_at("truncated_normal_quantile_log_cdf", &call, DRAWN_LOG);
    column_set mean = evaluate_at("truncated_normal_mean", &call, DRAWN_X);
    label where = {""};
    label_append(&where, "%s draws at (%g, %g, %g, %g)", format_of(dtype)->name, parameters[0],
                 parameters[1], parameters[2], parameters[3]);

    bool is_same = true;
    for (int i = 0; i < DRAWS; i++) {
        is_same &= path.at[0][i] == tensor_get(&call.tensors[DRAWN_X], &call.tensors[DRAWN_X], i);
    }
    tap_ok(is_same, "%s are the quantiles of their log_p", where.text);

    double distance = distance_from_uniform(ranks.at[0]);
    tap_ok(distance < DISTANCE_LIMIT, "%s fit their CDF (%.2f)", where.text, distance);

    bool is_unbiased = true;
    for (int k = 0; k < PARAMETERS; k++) {
        /* Some vanish, or are as near to constant as rounding lets them be. */
        double right = mean.at[1 + k][0], spread = 0;
        for (int i = 0; i < DRAWS; i++)
            spread += fabs(path.at[2 + k][i] - right);
        is_unbiased &= spread <= 1e-5 * DRAWS * fabs(right) ||
                       has_mean("a gradient", path.at[2 + k], 1, right);
    }
    tap_ok(is_unbiased, "the gradients of %s average to those of the mean", where.text);
    free_columns(&ranks);
    free_columns(&path);
    free_columns(&mean);
    draws_free(&call);
}

static void check_draws_stay_inside(sg_dtype dtype)
{
    const float_format *f = format_of(dtype);
    double most = fmin(format_largest(f), 0x1p1000);
    const double cases[][PARAMETERS] = {
        {0, 1, 1, format_step(f, 1, 1)},
        {-3, 2, 0, format_smallest(f)},
        {most, most, -INF, INF},
        {1024, 0x1p-14, -INF, -1024},
        {-most, 1, 1, 2},
    };
    bool is_inside = true;
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        draw_call call = drawn(cases[k], dtype);
        for (int i = 0; i < DRAWS; i++) {
            double x = tensor_get(&call.tensors[DRAWN_X], &call.tensors[DRAWN_X], i);
            is_inside &= isfinite(x) && x >= cases[k][2] && x <= cases[k][3];
        }
        draws_free(&call);
    }
    tap_ok(is_inside, "%s draws are finite and within their ends", f->name);
}

int main(void)
{
    for (size_t k = 0; k < COUNT_OF(drawn_from); k++) {
        check_draws(drawn_from[k], SG_F32);
        check_draws(drawn_from[k], SG_F64);
    }
    for (sg_dtype dtype = SG_F16; dtype <= SG_F64; dtype++) {
        check_draws_stay_inside(dtype);
    }
    return tap_finish();
}
