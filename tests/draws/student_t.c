/* Student's draws have their distribution, and unbiased pathwise gradients. */
#include "tests/draws/statistics.h"

#include <float.h>

static const double zero = 0, unit = 1;

static void draw_at(sg_dtype dtype, double df, double *x)
{
    take(draw(SG_IMPL_CALL_student_t_sample, dtype, DRAWS, df, 0, fresh_generator()), DRAWN_X, x);
}

static void find_cdf(sg_tensor x, double df, sg_tensor value)
{
    sg_tensor df_view = one(&df), loc = one(&zero), scale = one(&unit);
    must(
        sg_student_t_cdf(NULL, SG_CDF, &x, &df_view, &loc, &scale, &value, NULL, NULL, NULL, NULL));
}

static double distance_from(const double *x, double df)
{
    static double ranks[DRAWS];
    find_cdf(all(x), df, all(ranks));
    return distance_from_uniform(ranks);
}

static void test_fit(sg_dtype dtype, double df)
{
    static double x[DRAWS];
    draw_at(dtype, df, x);
    double distance = distance_from(x, df);
    if (!tap_ok(distance < DISTANCE_LIMIT, "draws in %s at df = %g have their distribution",
                draws_format_name(dtype), df))
        tap_diag("the distance is %g", distance);
}

static void test_clamp(void)
{
    static double x[DRAWS], is_clamped[DRAWS];
    const double df = 0.05, least = -FLT_MAX;
    double beyond = 0;
    find_cdf(one(&least), df, one(&beyond));
    draw_at(SG_F32, df, x);
    for (int i = 0; i < DRAWS; i++)
        is_clamped[i] = isfinite(x[i]) ? fabs(x[i]) == FLT_MAX : (double)NAN;
    tap_ok(has_mean("the clamped share", is_clamped, 1, 2 * beyond),
           "draws in %s are clamped as often as they would overflow", draws_format_name(SG_F32));
}

static void test_fits(void)
{
    const double dfs[] = {0.1, 1, 2.5, 30, 1e15, INFINITY};
    for (int i = 0; i < LENGTH(dfs); i++)
        test_fit(SG_F32, dfs[i]);
    test_clamp();
}

/* y = df / (df + x^2) is Beta(df / 2, 1 / 2). Its mean has the slope 1 / (df + 1)^2, of which the
 * mean of y (1 - y) / df, which is 1 / ((df + 1) (df + 3)), comes at a fixed x. The rest is through
 * x. */
static void test_gradient(double df)
{
    static double x[DRAWS], slopes[DRAWS];
    draw_at(SG_F64, df, x);
    sg_tensor x_view = all(x), df_view = one(&df), out = all(slopes);
    must(sg_student_t_grad(NULL, &x_view, &df_view, &out));
    for (int i = 0; i < DRAWS; i++) {
        double y = 1 / (1 + x[i] * x[i] / df);
        slopes[i] = y == 0 ? 0 : -2 * (y * x[i]) * (y * slopes[i]) / df;
    }
    double right = 2 / ((df + 1) * (df + 1) * (df + 3));
    tap_ok(has_mean("the gradient", slopes, 1, right),
           "the pathwise gradient at df = %g is unbiased", df);
}

int main(void)
{
    test_fits();
    draws_with_f32_accumulation(test_fits);
    const double dfs[] = {0.05, 0.5, 3, 25, 1e6, 1e15};
    for (int i = 0; i < LENGTH(dfs); i++) {
        test_fit(SG_F64, dfs[i]);
        test_gradient(dfs[i]);
    }
    static double x[DRAWS];
    draw_at(SG_F64, 1, x);
    tap_ok(distance_from(x, 1.5) > DISTANCE_LIMIT, "control: draws at df = 1 do not fit 1.5");
    return tap_finish();
}
