/* A user's program, written for release 0.1.0. It passes or reads every member of every struct. */
#include <specgrad/specgrad.h>
#ifndef ARRAYS_ONLY
#include <specgrad/scalar.h>
#endif

#include <math.h>
#include <stdio.h>
#include <string.h>

static int failures;

#define EXPECT(result, right) expect(#result, (double)(result), right)

static void expect(const char *what, double result, double right)
{
    if (!(fabs(result - right) <= 1e-13 * fabs(right))) {
        printf("%s is %.17g, not %.17g\n", what, result, right);
        failures++;
    }
}

static sg_tensor number(const double *value)
{
    return sg_tensor_vector(value, SG_F64, 1);
}

static void activation(const sg_context *ctx)
{
    float x[] = {-2, 0, 3}, y[] = {10, 20};
    sg_tensor ends = {x, SG_F32, 1, {2}, {2}}, out = sg_tensor_dense(y, SG_F32, 1, ends.shape);
    sg_activation act;
    EXPECT(sg_activation_by_name("leaky_relu", &act), SG_OK);
    EXPECT(act.kind, SG_ACT_LEAKY_RELU);
    EXPECT(act.nan_policy, SG_NAN_PROPAGATE);
    EXPECT(act.accumulate, SG_F32);
    act.param[0] = 0.25;
    act.result_scale = 2;
    act.prior_scale = 3;
    EXPECT(sg_activation_forward(ctx, &act, &ends, &out), SG_OK);
    EXPECT(y[0], 29);
    EXPECT(y[1], 66);

    ends.shape[0] = 3;
    EXPECT(sg_activation_forward(ctx, &act, &ends, &out), SG_BAD_SHAPE);
    EXPECT(strlen(sg_last_error()) > 0, 1);
}

/* Beta(a, 1) has the CDF x^a. */
static void distribution(const sg_context *ctx)
{
    double x = 0.5, a = 3, b = 1, value = 0, d_dx = 0, d_da = 0;
    sg_tensor in[] = {number(&x), number(&a), number(&b)};
    sg_tensor out[] = {number(&value), number(&d_dx), number(&d_da)};
    EXPECT(sg_beta_grad(ctx, &in[0], &in[1], &in[2], &out[0], NULL), SG_OK);
    EXPECT(value, -x * log(x) / a);
    EXPECT(sg_beta_cdf(ctx, SG_SF, SG_X, &in[0], &in[1], &in[2], &out[0], &out[1], &out[2], NULL),
           SG_OK);
    EXPECT(value, 0.875);
    EXPECT(d_dx, -0.75);
    EXPECT(d_da, -0.125 * log(x));
}

/* Of Gamma(3, 1), at seed 7 and index 11. */
static const double RELEASED_DRAW = 3.3202273279772538;

static void draw(const sg_context *ctx)
{
    double a = 3, x = 0, log_x = 0;
    uint64_t extra_offset = 6;
    sg_generator generator = {.seed = 7, .offset = 5, .extra_offset = &extra_offset};
    sg_tensor views[] = {number(&a), number(&x), number(&log_x)};
    EXPECT(sg_gamma_sample(ctx, &generator, &views[0], &views[1], &views[2]), SG_OK);
    EXPECT(x, RELEASED_DRAW);
    EXPECT(log_x, log(RELEASED_DRAW));
}

int main(void)
{
    sg_context *ctx = NULL;
    EXPECT(sg_cpu_context_create(1, &ctx), SG_OK);
    activation(ctx);
    distribution(ctx);
    draw(ctx);
    sg_context_destroy(ctx);

#ifndef ARRAYS_ONLY
    double grad[3];
    EXPECT(sg_beta_cdf_with_grad_f64(0.5, 3, 1, SG_SF, SG_X, grad), 0.875);
    EXPECT(grad[0], -0.75);
    EXPECT(sg_gamma_sample_f64(3, 7, 11, NULL), RELEASED_DRAW);
    EXPECT(sg_hardtanh_f32(5, -1, 2), 2);
    EXPECT(sg_f16_from_f32(1).bits, 0x3c00);
#endif
    return failures != 0;
}
