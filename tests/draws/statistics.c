/* Draws have their distributions, are independent, and give unbiased pathwise gradients. Every seed
 * is fixed, and right draws would fail a check for about one seed in 10^4. */
#include "tests/draws/statistics.h"
#include "harness/format.h"

#include <inttypes.h>

/* `width` components, whose concentrations repeat the `period` given. */
static draw_call draw_dirichlet(sg_dtype dtype, int width, const double *alpha, int period)
{
    draw_call call = draws_new(SG_IMPL_CALL_dirichlet_sample, dtype, DRAWS, width);
    call.generator = fresh_generator();
    const sg_tensor *shapes = &call.tensors[SHAPE_A];
    for (int i = 0; i < width; i++)
        tensor_set(shapes, shapes, i, alpha[i % period]);
    tensor_tile(shapes, width);
    draws_run(&call, draws_context);
    return call;
}

/* Distributions ----------------------------------------------------------------------------- */

static void tail_of(sampler kind, sg_tail tail, sg_tensor logs, double a, double b, sg_tensor out)
{
    sg_tensor a_view = one(&a), b_view = one(&b);
    if (kind == SG_IMPL_CALL_gamma_sample)
        must(sg_gamma_cdf(NULL, tail, SG_LOG_X, &logs, &a_view, &out, NULL, NULL));
    else
        must(sg_beta_cdf(NULL, tail, SG_LOG_X, &logs, &a_view, &b_view, &out, NULL, NULL, NULL));
}

static double distance_from(sampler kind, const double *logs, double a, double b)
{
    static double ranks[DRAWS];
    tail_of(kind, SG_CDF, all(logs), a, b, all(ranks));
    return distance_from_uniform(ranks);
}

static void test_fit(sampler kind, sg_dtype dtype, double a, double b)
{
    static double logs[DRAWS];
    a = element_round(dtype, a);
    b = element_round(dtype, b);
    take(draw(kind, dtype, DRAWS, a, b, fresh_generator()), DRAWN_LOG, logs);
    double distance = distance_from(kind, logs, a, b);

    /* The control moves the smaller shape by a quarter of the draws' spread. */
    bool moves_b = kind == SG_IMPL_CALL_beta_sample && b < a;
    double least = moves_b ? b : a, step = fmin(least, sqrt(least)) / 4;
    double control = distance_from(kind, logs, moves_b ? a : a + step, moves_b ? b + step : b);

    char shapes[40];
    snprintf(shapes, sizeof shapes, kind == SG_IMPL_CALL_beta_sample ? "%g, %g" : "%g", a, b);
    if (!tap_ok(distance < DISTANCE_LIMIT && control > DISTANCE_LIMIT,
                "%s(%s) in %s fits its CDF, and not a nearby shape's", sampler_name(kind), shapes,
                draws_format_name(dtype)))
        tap_diag("the distances are %g and %g", distance, control);
}

static void test_marginals(sg_dtype dtype, int width, double first, double second, double third)
{
    static double logits[DRAWS];
    const double alpha[] = {element_round(dtype, first), element_round(dtype, second),
                            element_round(dtype, third)};
    draw_call call = draw_dirichlet(dtype, width, alpha, LENGTH(alpha));
    const sg_tensor *logs = &call.tensors[DRAWN_LOG];

    bool fits = true;
    for (int component = width - (int)LENGTH(alpha); component < width; component++) {
        double others = 0;
        for (int j = 0; j < width; j++)
            others += j == component ? 0 : alpha[j % LENGTH(alpha)];

        /* At tiny shapes even log x underflows near 1, so 1 - x comes from the other logs. */
        for (int64_t i = 0; i < DRAWS; i++) {
            double top = -INFINITY, sum = 0;
            for (int j = 0; j < width; j++)
                top = j == component ? top : fmax(top, tensor_get(logs, logs, i * width + j));
            for (int j = 0; j < width; j++)
                sum += j == component ? 0 : exp(tensor_get(logs, logs, i * width + j) - top);
            logits[i] = tensor_get(logs, logs, i * width + component) - top - log(sum);
        }
        double distance = distance_from(SG_IMPL_CALL_beta_sample, logits,
                                        alpha[component % LENGTH(alpha)], others);
        if (!(distance < DISTANCE_LIMIT)) {
            tap_diag("component %d is at distance %g", component, distance);
            fits = false;
        }
    }
    tap_ok(fits, "dirichlet_sample(%g, %g, %g), %d wide, in %s has Beta marginals", first, second,
           third, width, draws_format_name(dtype));
    draws_free(&call);
}

/* The skew is below 10^-5 here, so the normal law is an independent reference. */
static void test_normal_limit(sampler kind, sg_dtype dtype, double a)
{
    static double values[DRAWS];
    bool is_gamma = kind == SG_IMPL_CALL_gamma_sample;
    take(draw(kind, dtype, DRAWS, a, a, fresh_generator()), is_gamma ? DRAWN_X : DRAWN_LOG, values);
    for (int i = 0; i < DRAWS; i++) {
        double z = is_gamma ? (values[i] - a) / sqrt(a) : values[i] * sqrt(a / 2);
        values[i] = erfc(-z / sqrt(2)) / 2;
    }
    double distance = distance_from_uniform(values);
    if (!tap_ok(distance < DISTANCE_LIMIT, "%s at %g in %s is normal", sampler_name(kind), a,
                draws_format_name(dtype)))
        tap_diag("the distance is %g", distance);
}

static bool count_is_likely(int64_t count, int64_t trials, double probability)
{
    double mean = (double)trials * probability;
    bool likely = fabs((double)count - mean) < ERRORS_LIMIT * sqrt(mean * (1 - probability));
    if (!likely)
        tap_diag("the count is %" PRId64 ", and its mean %g", count, mean);
    return likely;
}

/* The logs overflow here, but the draw is still 1 with probability a / (a + b). */
static void test_subnormal_shapes(sg_dtype dtype, double a)
{
    static double x[DRAWS];
    take(draw(SG_IMPL_CALL_beta_sample, dtype, DRAWS, a, 3 * a, fresh_generator()), DRAWN_X, x);
    draw_call rows = draw_dirichlet(dtype, 2, (double[]){a, 3 * a}, 2);
    int64_t of_beta = 0, of_dirichlet = 0;
    for (int64_t i = 0; i < DRAWS; i++) {
        of_beta += x[i] > 0.9;
        of_dirichlet += tensor_get(&rows.tensors[DRAWN_X], &rows.tensors[DRAWN_X], 2 * i) > 0.9;
    }
    tap_ok(count_is_likely(of_beta, DRAWS, 0.25) && count_is_likely(of_dirichlet, DRAWS, 0.25),
           "subnormal shapes in %s choose an end with the right odds", draws_format_name(dtype));
    draws_free(&rows);
}

/* Kolmogorov and Smirnov's distance is blind to tails. Each of these holds about 10^-4. */
static void test_tails(double a, double low, double high)
{
    enum { MANY = 1500000 };
    a = (float)a;
    draw_call call = draw(SG_IMPL_CALL_gamma_sample, SG_F32, MANY, a, 0, fresh_generator());
    const float *logs = call.tensors[DRAWN_LOG].data;
    int64_t below = 0, above = 0;
    for (int i = 0; i < MANY; i++) {
        below += logs[i] < low;
        above += logs[i] > high;
    }
    double lower = 0, upper = 0;
    tail_of(SG_IMPL_CALL_gamma_sample, SG_CDF, one(&low), a, 0, one(&lower));
    tail_of(SG_IMPL_CALL_gamma_sample, SG_SF, one(&high), a, 0, one(&upper));
    tap_ok(count_is_likely(below, MANY, lower) && count_is_likely(above, MANY, upper),
           "gamma_sample(%g) in %s has its tails of %.1e and %.1e", a, draws_format_name(SG_F32),
           lower, upper);
    draws_free(&call);
}

/* Independence ------------------------------------------------------------------------------ */

/* Pearson's statistic for two lists of Gamma logs on a grid of equal odds, in standard errors. */
static double dependence(const double *first, const double *second, double a)
{
    enum { SIDE = 16, CELLS = SIDE * SIDE };
    static double u[DRAWS], v[DRAWS];
    tail_of(SG_IMPL_CALL_gamma_sample, SG_CDF, all(first), a, 0, all(u));
    tail_of(SG_IMPL_CALL_gamma_sample, SG_CDF, all(second), a, 0, all(v));
    int counts[CELLS] = {0};
    for (int i = 0; i < DRAWS; i++)
        counts[SIDE * (int)fmin(SIDE - 1, SIDE * u[i]) + (int)fmin(SIDE - 1, SIDE * v[i])]++;
    double mean = (double)DRAWS / CELLS, statistic = 0;
    for (int i = 0; i < CELLS; i++)
        statistic += (counts[i] - mean) * (counts[i] - mean) / mean;
    return (statistic - (CELLS - 1)) / sqrt(2 * (CELLS - 1));
}

static void test_independence(sg_dtype dtype, double a)
{
    static const struct {
        const char *name;
        sg_generator other;
    } pairs[] = {
        {"its neighbour", {.offset = 1}},
        {"the one 8 further on", {.offset = 8}},
        {"the one 2^32 further on", {.offset = UINT64_C(1) << 32}},
        {"the next seed's", {.seed = 1}},
        {"that of the seed 2^32 higher", {.seed = UINT64_C(1) << 32}},
    };
    static double first[DRAWS], second[DRAWS];
    const sg_generator base = {0};
    take(draw(SG_IMPL_CALL_gamma_sample, dtype, DRAWS, a, 0, base), DRAWN_LOG, first);
    for (int i = 0; i < LENGTH(pairs); i++) {
        take(draw(SG_IMPL_CALL_gamma_sample, dtype, DRAWS, a, 0, pairs[i].other), DRAWN_LOG,
             second);
        tap_ok(fabs(dependence(first, second, a)) < ERRORS_LIMIT,
               "a Gamma(%g) draw in %s is independent of %s", a, draws_format_name(dtype),
               pairs[i].name);
    }

    /* A Beta's logit is the log of the Gamma draw, less that of the second substream's. */
    take(draw(SG_IMPL_CALL_beta_sample, dtype, DRAWS, a, a, base), DRAWN_LOG, second);
    for (int i = 0; i < DRAWS; i++)
        second[i] = first[i] - second[i];
    tap_ok(fabs(dependence(first, second, a)) < ERRORS_LIMIT,
           "a Gamma(%g) draw in %s is independent of the next substream's", a,
           draws_format_name(dtype));

    for (int i = 0; i < DRAWS; i += 20)
        second[i] = first[i];
    tap_ok(dependence(first, second, a) > ERRORS_LIMIT, "one shared draw in 20 would show");
}

/* Gradients --------------------------------------------------------------------------------- */

static double trigamma(double a)
{
    double value = 0;
    sg_tensor a_view = one(&a), value_view = one(&value);
    must(sg_trigamma(NULL, &a_view, &value_view));
    return value;
}

static void test_gamma_gradients(sg_dtype dtype, double a)
{
    static double of_x[DRAWS], of_log[DRAWS];
    draw_call call = draw(SG_IMPL_CALL_gamma_sample, dtype, DRAWS, a, 0, fresh_generator());
    const sg_tensor *t = call.tensors;
    sg_tensor dx = sg_tensor_dense(of_x, SG_F64, 2, t[DRAWN_X].shape), dlog = dx;
    dlog.data = of_log;
    must(sg_gamma_grad(NULL, &t[DRAWN_X], &t[SHAPE_A], &dx));
    must(sg_gamma_log_grad(NULL, &t[DRAWN_LOG], &t[SHAPE_A], &dlog));
    tap_ok(has_mean("dx/da", of_x, 1, 1) && has_mean("d(log x)/da", of_log, 1, trigamma(a)),
           "Gamma(%g) in %s: the gradients of E[x] and E[log x] have their closed forms", a,
           draws_format_name(dtype));
    draws_free(&call);
}

static void test_beta_gradients(sg_dtype dtype, double a, double b)
{
    static double values[4][DRAWS];
    draw_call call = draw(SG_IMPL_CALL_beta_sample, dtype, DRAWS, a, b, fresh_generator());
    const sg_tensor *t = call.tensors;
    sg_tensor out[LENGTH(values)];
    for (int i = 0; i < LENGTH(values); i++)
        out[i] = sg_tensor_dense(values[i], SG_F64, 2, t[DRAWN_X].shape);
    must(sg_beta_grad(NULL, &t[DRAWN_X], &t[SHAPE_A], &t[SHAPE_B], &out[0], &out[1]));
    must(sg_beta_logit_grad(NULL, &t[DRAWN_LOG], &t[SHAPE_A], &t[SHAPE_B], &out[2], &out[3]));
    for (int i = 0; i < DRAWS; i++) {
        double y = 1 / (1 + exp(tensor_get(&t[DRAWN_LOG], &t[DRAWN_LOG], i)));
        values[2][i] *= y;
        values[3][i] *= y;
    }
    double n = a + b;
    tap_ok(has_mean("dx/da", values[0], 1, b / (n * n)) &&
               has_mean("dx/db", values[1], 1, -a / (n * n)) &&
               has_mean("d(log x)/da", values[2], 1, trigamma(a) - trigamma(n)) &&
               has_mean("d(log x)/db", values[3], 1, -trigamma(n)),
           "Beta(%g, %g) in %s: the gradients of E[x] and E[log x] have their closed forms", a, b,
           draws_format_name(dtype));
    draws_free(&call);
}

/* Of the first component, in every concentration. */
static void test_dirichlet_gradients(sg_dtype dtype, double scale)
{
    enum { WIDTH = 3 };
    static double of_x[DRAWS * WIDTH], of_log[DRAWS * WIDTH];
    const double alpha[WIDTH] = {2 * scale, scale, 3 * scale}, n = 6 * scale;
    draw_call call = draw_dirichlet(dtype, WIDTH, alpha, WIDTH);
    const sg_tensor *t = call.tensors;
    const double first[WIDTH] = {1};
    sg_tensor upstream = sg_tensor_vector(first, SG_F64, WIDTH);
    sg_tensor dx = sg_tensor_dense(of_x, SG_F64, 2, t[DRAWN_X].shape), dlog = dx;
    dlog.data = of_log;
    must(sg_dirichlet_backward(NULL, &t[DRAWN_X], &t[SHAPE_A], &upstream, &dx));
    must(sg_dirichlet_log_backward(NULL, &t[DRAWN_LOG], &t[SHAPE_A], &upstream, &dlog));
    bool agree = true;
    for (int j = 0; j < WIDTH; j++)
        agree =
            agree && has_mean("dx", of_x + j, WIDTH, (first[j] * n - alpha[0]) / (n * n)) &&
            has_mean("d(log x)", of_log + j, WIDTH, first[j] * trigamma(alpha[0]) - trigamma(n));
    tap_ok(agree,
           "Dirichlet(%g, %g, %g) in %s: the gradients of E[x] and E[log x] have their "
           "closed forms",
           alpha[0], alpha[1], alpha[2], draws_format_name(dtype));
    draws_free(&call);
}

static void test_format(sg_dtype dtype)
{
    const double shapes[] = {1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 0.5, 0.999, 1,
                             1.5,  4,    10,   100,  1e3,  1e4, 1e5, 1e6};
    for (int i = 0; i < LENGTH(shapes); i++)
        test_fit(SG_IMPL_CALL_gamma_sample, dtype, shapes[i], 0);
    const double coarse[] = {1e-6, 1e-3, 0.7, 30, 1e6};
    for (int i = 0; i < LENGTH(coarse); i++)
        for (int j = 0; j < LENGTH(coarse); j++)
            test_fit(SG_IMPL_CALL_beta_sample, dtype, coarse[i], coarse[j]);
    test_marginals(dtype, 3, 1e-6, 2e-6, 1e-5);
    test_marginals(dtype, 3, 1e6, 1e-3, 1);
    test_marginals(dtype, 3, 1e6, 2e5, 1e4);
    test_marginals(dtype, 40, 0.01, 0.5, 3);

    test_normal_limit(SG_IMPL_CALL_beta_sample, dtype, 0x1p40);
    test_normal_limit(SG_IMPL_CALL_beta_sample, dtype, format_largest(format_of(dtype)));
    test_subnormal_shapes(dtype, dtype == SG_F64 ? 0x1p-1074 : 0x1p-149);
    test_independence(dtype, dtype == SG_F64 ? 0.25 : 2);

    const double scales[] = {0x1p-7, 0.5, 3, 1000};
    for (int i = 0; i < LENGTH(scales); i++) {
        test_gamma_gradients(dtype, scales[i]);
        test_beta_gradients(dtype, scales[i], 2 * scales[i]);
        test_dirichlet_gradients(dtype, scales[i]);
    }
}

static void test_f32(void)
{
    test_format(SG_F32);
    test_tails(1e-4, -92000, -1.3);
    test_tails(1, -9.2, 2.22);
    test_tails(400, 5.8, 6.17);
    test_fit(SG_IMPL_CALL_gamma_sample, SG_F32, 1e7, 0);
    test_fit(SG_IMPL_CALL_beta_sample, SG_F32, 1e7, 3e6);
}

int main(void)
{
    test_f32();
    test_format(SG_F64);
    test_fit(SG_IMPL_CALL_gamma_sample, SG_F64, 1e9, 0);
    test_fit(SG_IMPL_CALL_beta_sample, SG_F64, 1e9, 3e9);
    test_normal_limit(SG_IMPL_CALL_gamma_sample, SG_F64, 0x1p40);
    test_normal_limit(SG_IMPL_CALL_gamma_sample, SG_F64, 0x1p85);
    draws_with_f32_accumulation(test_f32);
    return tap_finish();
}
