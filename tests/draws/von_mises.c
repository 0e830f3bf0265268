/* Von Mises draws fit their CDF at any concentration, and give unbiased pathwise gradients. */
#include "harness/format.h"
#include "tests/draws/statistics.h"

static void draw_angles(sg_dtype dtype, double k, double *x)
{
    take(draw(SG_IMPL_CALL_von_mises_sample, dtype, DRAWS, k, 0, fresh_generator()), DRAWN_X, x);
}

static double distance_from(const double *x, double k)
{
    static double ranks[DRAWS];
    const double loc = 0;
    sg_tensor xs = all(x), loc_view = one(&loc), k_view = one(&k), out = all(ranks);
    must(sg_von_mises_cdf(NULL, SG_CDF, &xs, &loc_view, &k_view, &out, NULL, NULL, NULL));
    return distance_from_uniform(ranks);
}

static void test_fit(sg_dtype dtype, double k)
{
    static double x[DRAWS];
    k = element_round(dtype, k);
    draw_angles(dtype, k, x);
    double distance = distance_from(x, k), control = distance_from(x, k < 1 ? k + 0.3 : 0.7 * k);
    if (!tap_ok(distance < DISTANCE_LIMIT && control > DISTANCE_LIMIT,
                "von Mises(%g) in %s fits its CDF, and not a nearby concentration's", k,
                draws_format_name(dtype)))
        tap_diag("the distances are %g and %g", distance, control);
}

/* E[cos x] is I_1 / I_0, whose slope is minus the log density's second derivative. */
static void test_gradient(sg_dtype dtype, double k)
{
    static double x[DRAWS], slopes[DRAWS];
    draw_angles(dtype, k, x);
    double second = 0;
    sg_tensor xs = all(x), k_view = one(&k), out = all(slopes), second_view = one(&second);
    must(sg_von_mises_grad(NULL, &xs, &k_view, &out));
    must(sg_von_mises_log_prob_hessian(NULL, &k_view, &k_view, &k_view, NULL, NULL, NULL, NULL,
                                       NULL, &second_view));
    for (int i = 0; i < DRAWS; i++)
        slopes[i] *= -sin(x[i]);
    tap_ok(has_mean("d(cos x)/dk", slopes, 1, -second),
           "von Mises(%g) in %s: the gradient of E[cos x] has its closed form", k,
           draws_format_name(dtype));
}

static void test_format(sg_dtype dtype)
{
    const float_format *f = format_of(dtype);
    const double fitted[] = {0,   format_smallest(f), 1e-6, 0.3, 1, 3, 20, 1e3,
                             1e6, format_largest(f)};
    for (int i = 0; i < LENGTH(fitted); i++)
        test_fit(dtype, fitted[i]);
    const double moved[] = {0x1p-20, 1, 8, 1e6};
    for (int i = 0; i < LENGTH(moved); i++)
        test_gradient(dtype, moved[i]);
}

static void test_f32(void)
{
    test_format(SG_F32);
}

int main(void)
{
    test_f32();
    test_format(SG_F64);
    draws_with_f32_accumulation(test_f32);
    return tap_finish();
}
