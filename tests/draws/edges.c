/* Draws at the ends of the formats: clamps, bad shapes, and the digits of x and of its log. */
#include "harness/format.h"
#include "tests/support/draws.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <specgrad/scalar.h>

#include <float.h>
#include <inttypes.h>

static double drawn(const draw_call *call, int operand, int64_t index)
{
    return tensor_get(&call->tensors[operand], &call->tensors[DRAWN_X], index);
}

static bool complain(const draw_call *call, int64_t index, const char *fault)
{
    tap_diag("element %" PRId64 " %s: shape %a, x %a, log %a", index, fault,
             drawn(call, SHAPE_A, index), drawn(call, DRAWN_X, index),
             drawn(call, sampler_last_output(call->kind), index));
    draws_describe(call);
    return false;
}

static double least_positive(sg_dtype dtype)
{
    return format_smallest(format_of(dtype));
}

enum { EXTREMES = 5, EXTREME_ROWS = EXTREMES * EXTREMES * 20 };

/* Rows of two, with every pair of extreme shapes both in a row and in a Beta. */
static draw_call with_extreme_shapes(sampler kind, sg_dtype dtype)
{
    const double shapes[EXTREMES] = {least_positive(dtype), 1e-4, 1, 6e4,
                                     format_largest(format_of(dtype))};
    draw_call call = draws_new(kind, dtype, EXTREME_ROWS, 2);
    for (int operand = 0; operand < DRAWN_X; operand++) {
        const sg_tensor *shape = &call.tensors[operand];
        for (int i = 0; shape->dtype && i < 2 * EXTREME_ROWS; i++)
            tensor_set(shape, shape, i,
                       shapes[i / ((i + operand) % 2 ? 2 : 2 * EXTREMES) % EXTREMES]);
    }
    return call;
}

/* The shapes are f64 in the second pass, to go beyond the output's range. */
static void test_clamps(sampler kind, sg_dtype dtype)
{
    double floor = draws_clamp(kind, dtype, -INFINITY),
           ceiling = draws_clamp(kind, dtype, INFINITY);
    double lowest = INFINITY, highest = 0, lowest_log = 0;
    bool inside = isfinite(element_round(dtype, 1 / floor));
    for (int pass = 0; pass < 2; pass++) {
        draw_call source = with_extreme_shapes(kind, pass ? SG_F64 : dtype);
        draw_call call = draws_new(kind, dtype, EXTREME_ROWS, 2);
        for (int k = 0; k < DRAWN_X; k++)
            call.tensors[k] = source.tensors[k];
        draws_run(&call, draws_context);
        for (int i = 0; inside && i < 2 * EXTREME_ROWS; i++) {
            double x = drawn(&call, DRAWN_X, i), log_x = drawn(&call, DRAWN_LOG, i);
            if (!(x >= floor && x <= ceiling) || isnan(log_x) ||
                (sampler_is_on_rows(kind) && log_x > 0))
                inside = complain(&call, i, "is outside the support");
            lowest = fmin(lowest, x);
            highest = fmax(highest, x);
            lowest_log = isfinite(log_x) ? fmin(lowest_log, log_x) : lowest_log;
        }
        draws_free(&call);
        draws_free(&source);
    }
    if (!tap_ok(inside && lowest == floor && highest == ceiling && lowest_log < -1e4,
                "%s in %s reaches its clamps and stays within them, and the log goes beyond",
                sampler_name(kind), draws_format_name(dtype)))
        tap_diag("x ran from %a to %a, and the log down to %g", lowest, highest, lowest_log);
}

static void test_bad_shapes(sampler kind, sg_dtype dtype, int64_t width)
{
    const double bad[] = {NAN, 0, -0.0, -0.5, -3, INFINITY, -INFINITY};
    draw_call call = draws_new(kind, dtype, 2 * LENGTH(bad), width);
    draws_set_shapes(&call, 0.5, 2);
    const sg_impl_call *c = sg_impl_describe(kind);
    int64_t places[LENGTH(bad)];
    for (int i = 0; i < LENGTH(bad); i++) {
        int input = i % c->input_count;
        sg_impl_domain domain = c->inputs[input].domain;
        const sg_tensor *shape = &call.tensors[input];
        places[i] = 2 * width * i + (width - 1) * i / (LENGTH(bad) - 1);
        tensor_set(shape, shape, places[i],
                   domain == SG_IMPL_DOMAIN_SHAPE || domain == SG_IMPL_DOMAIN_RATE ? bad[i] : NAN);
    }
    draws_run(&call, draws_context);

    bool right = true;
    for (int64_t i = 0; right && i < 2 * LENGTH(bad) * width; i++) {
        int64_t place = places[i / width / 2];
        bool spoilt = sampler_is_on_rows(kind) ? i / width == place / width : i == place;
        if ((isnan(drawn(&call, DRAWN_X, i)) != 0) != spoilt ||
            (isnan(drawn(&call, sampler_last_output(kind), i)) != 0) != spoilt)
            right = complain(&call, i, spoilt ? "should be NaN" : "should be a number");
    }
    tap_ok(right, "%s in %s, %" PRId64 " wide: a bad shape gives NaN in its own %s alone",
           sampler_name(kind), draws_format_name(dtype), width,
           sampler_is_on_rows(kind) ? "row" : "element");
    draws_free(&call);
}

static double epsilon(sg_dtype dtype)
{
    return dtype == SG_F64 ? DBL_EPSILON : FLT_EPSILON;
}

static draw_call drawn_at_ordinary_shapes(sampler kind, sg_dtype dtype, int64_t rows, int64_t width,
                                          double least, double most)
{
    random_state rng = random_seeded((uint64_t)width);
    draw_call call = draws_new(kind, dtype, rows, width);
    call.generator.seed = 11;
    for (const sg_tensor *shape = call.tensors; shape < &call.tensors[DRAWN_X]; shape++)
        for (int64_t i = 0; shape->dtype && i < rows * width; i++)
            tensor_set(shape, shape, i, (float)random_log_uniform(&rng, least, most));
    draws_run(&call, draws_context);
    return call;
}

static void test_x_matches_log(sampler kind, sg_dtype dtype)
{
    enum { ROWS = 2000, WIDTH = 5 };
    draw_call call = drawn_at_ordinary_shapes(kind, dtype, ROWS, WIDTH, 1e-3, 1e3);
    bool right = true;
    for (int i = 0; right && i < ROWS * WIDTH; i++) {
        double log_x = drawn(&call, DRAWN_LOG, i);
        double x = sg_impl_describe(kind)->support == SG_IMPL_DOMAIN_UNIT_DRAW
                       ? 1 / (1 + exp(-log_x))
                       : exp(log_x);
        x = draws_clamp(kind, dtype, x);
        if (!(fabs(drawn(&call, DRAWN_X, i) / x - 1) <= (4 + 2 * fabs(log_x)) * epsilon(dtype)))
            right = complain(&call, i, "differs from its log");
    }
    tap_ok(right, "%s in %s: x and its log are the same draw", sampler_name(kind),
           draws_format_name(dtype));
    draws_free(&call);
}

/* How far an f32 draw may be from the f64 one. Refining the angle moves the threshold, and a small
 * shape magnifies that, as it does the threshold's rounding in f32 arithmetic. */
static double gap_between_formats(const draw_call *call, int64_t index)
{
    int64_t width = sampler_is_on_rows(call->kind) ? call->tensors[DRAWN_X].shape[1] : 1;
    double least = call->tensors[SHAPE_B].dtype ? drawn(call, SHAPE_B, index) : INFINITY;
    for (int64_t j = 0; j < width; j++)
        least = fmin(least, drawn(call, SHAPE_A, index - index % width + j));
    return draws_context == NULL ? FLT_EPSILON + 0x1p-28 / least : 0x1p-15 * (1 + 1 / least);
}

/* f64 refines the same uniforms by 32 bits each. If f32's were too coarse, or its arithmetic, the
 * two would differ. */
static void test_f32_is_rounded_f64(sampler kind)
{
    enum { ROWS = 4000, WIDTH = 5 };
    draw_call narrow = drawn_at_ordinary_shapes(kind, SG_F32, ROWS, WIDTH, 1e-6, 1e9);
    draw_call wide = drawn_at_ordinary_shapes(kind, SG_F64, ROWS, WIDTH, 1e-6, 1e9);
    bool right = true;
    for (int i = 0; right && i < ROWS * WIDTH; i++) {
        double x = fmax(draws_clamp(kind, SG_F32, -INFINITY), drawn(&wide, DRAWN_X, i));
        double log_x = drawn(&wide, DRAWN_LOG, i);
        double slack = gap_between_formats(&wide, i);
        double of_log = slack + (draws_context == NULL ? 1.0 : 4.0) * FLT_EPSILON * fabs(log_x);
        double of_x = draws_context == NULL ? slack : expm1(of_log);
        if (!(fabs(drawn(&narrow, DRAWN_X, i) / x - 1) <= of_x &&
              fabs(drawn(&narrow, DRAWN_LOG, i) - log_x) <= of_log))
            right = complain(&narrow, i, "differs from f64's");
    }
    tap_ok(right, "%s makes the same draws in f64 and in %s", sampler_name(kind),
           draws_format_name(SG_F32));
    draws_free(&narrow);
    draws_free(&wide);
}

/* log x_i = -log(1 + the sum of g_j / g_i), which has no cancellation for any i. The bound allows
 * for the rounding of the Gamma draws' logs. */
static void test_dirichlet_normalises_gammas(sg_dtype dtype, int64_t rows, int64_t width)
{
    draw_call gammas =
        drawn_at_ordinary_shapes(SG_IMPL_CALL_gamma_sample, SG_F64, rows, width, 2e-3, 3);
    draw_call call =
        drawn_at_ordinary_shapes(SG_IMPL_CALL_dirichlet_sample, dtype, rows, width, 2e-3, 3);
    const double *log_g = gammas.tensors[DRAWN_LOG].data;
    bool right = true;
    for (int64_t first = 0; right && first < rows * width; first += width) {
        int64_t top = first;
        for (int64_t i = first; i < first + width; i++)
            top = log_g[i] > log_g[top] ? i : top;
        double rest = 0, slack = dtype == SG_F64 ? DBL_EPSILON : gap_between_formats(&call, first);
        for (int64_t i = first; i < first + width; i++)
            rest += i == top ? 0 : exp(log_g[i] - log_g[top]);

        for (int64_t i = first; right && i < first + width; i++) {
            double log_x = log_g[i] - log_g[top] - log1p(rest);
            double growth = 8 + fabs(log_g[top]) + (rest > 0 ? fabs(log(rest)) : 0);
            double bound = fabs(log_x) * (slack + 4 * growth * DBL_EPSILON);
            if (!(fabs(drawn(&call, DRAWN_LOG, i) - log_x) <= bound + least_positive(dtype))) {
                right = complain(&call, i, "has the wrong log");
                tap_diag("it should be %a", log_x);
            }
        }
    }
    tap_ok(right,
           "dirichlet_sample in %s, %" PRId64 " wide, normalises the Gamma draws at its indices, "
           "and a dominant component's log keeps its digits",
           draws_format_name(dtype), width);
    draws_free(&gammas);
    draws_free(&call);
}

/* A Gamma(a) draw at a tiny shape is large only if its uniform number is within about a of 1. */
static void test_uniforms_keep_their_digits_at_both_ends(void)
{
    bool right = true;
    for (int shift = 0; shift < 32; shift++) {
        for (int is_near_one = 0; is_near_one < 2; is_near_one++) {
            uint32_t bits = (0x9e3779b9U >> shift) ^ (is_near_one ? UINT32_MAX : 0), more = 0x7f4c;
            double u = (bits + (more + 2) * 0x1p-16) * 0x1p-32;
            float got = sg_impl_log_of_uniform_f32(sg_impl_unit_uniform_f32(bits, more, 0.5F));
            if (!(fabs(got / log(u) - 1) < 2 * FLT_EPSILON)) {
                tap_diag("the log of %a is %a, and should be %a", u, got, log(u));
                right = false;
            }
        }
    }
    tap_ok(right, "in f32 arithmetic, the log of a uniform number keeps its digits near 0 and 1");
}

/* The library's clamps, also on the supports that no draw has yet. */
static void test_clamps_of_supports(sg_dtype dtype)
{
    static const sg_impl_limits limits[] = {[SG_F16] = SG_IMPL_LIMITS_F16,
                                            [SG_BF16] = SG_IMPL_LIMITS_BF16,
                                            [SG_F32] = SG_IMPL_LIMITS_F32,
                                            [SG_F64] = SG_IMPL_LIMITS_F64};
    for (sg_impl_domain on = SG_IMPL_DOMAIN_POSITIVE_DRAW; on <= SG_IMPL_DOMAIN_CIRCLE_DRAW; on++) {
        sg_impl_clamps got = sg_impl_clamps_of(on, limits[dtype]), right = clamps_on(on, dtype);
        if (!tap_ok(got.least == right.least && got.greatest == right.greatest,
                    "%s is clamped from %a to %a on support %d", draws_format_name(dtype),
                    right.least, right.greatest, (int)on))
            tap_diag("the clamps are %a and %a", got.least, got.greatest);
    }
}

static void test_sampler(sampler kind, sg_dtype widest)
{
    for (sg_dtype dtype = SG_F16; dtype <= widest; dtype++)
        test_bad_shapes(kind, dtype, 5);
    if (sampler_is_on_rows(kind)) {
        test_bad_shapes(kind, SG_F32, 1);
        test_bad_shapes(kind, SG_F32, 1100);
    }
    if (is_of_family(sg_impl_describe(kind))) /* its draws have no log */
        return;
    for (sg_dtype dtype = SG_F16; dtype <= widest; dtype++)
        test_clamps(kind, dtype);
    for (sg_dtype dtype = SG_F32; dtype <= widest; dtype++)
        test_x_matches_log(kind, dtype);
    test_f32_is_rounded_f64(kind);
}

static void test_samplers(void)
{
    sg_dtype widest = draws_context == NULL ? SG_F64 : SG_F32;
    for (sampler kind = 0; (kind = next_call(kind, is_draw));)
        test_sampler(kind, widest);
    const int64_t widths[] = {1, 2, 3, 33, 512, 513, 5000, (1 << 18) + 3};
    for (sg_dtype dtype = SG_F32; dtype <= widest; dtype++)
        for (int i = 0; i < LENGTH(widths); i++)
            test_dirichlet_normalises_gammas(dtype, 1 + 10000 / widths[i], widths[i]);
}

int main(void)
{
    for (sg_dtype dtype = SG_F16; dtype <= SG_F64; dtype++)
        test_clamps_of_supports(dtype);
    test_uniforms_keep_their_digits_at_both_ends();
    test_samplers();
    draws_with_f32_accumulation(test_samplers);
    return tap_finish();
}
