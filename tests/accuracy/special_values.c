/* What the gradients promise outside their accuracy bounds: limits at the ends of the support, NaN
 * for a bad value and for nothing near it, and the right sign at any shape. */
#include "harness/evaluate.h"
#include "harness/inputs.h"
#include "harness/labels.h"
#include "tests/accuracy/checks.h"

#include <float.h>

enum { LANES = 67, WILD_COUNT = 100000 };

static bool same(double left, double right)
{
    return left == right || (isnan(left) && isnan(right));
}

static bool all_as_expected(const subject *s, const sample *samples, size_t count)
{
    for (const sample *p = samples; p < samples + count; p++) {
        if (!same(p->result, p->reference)) {
            tap_diag("%s at %s gives %.17g, not %.17g", subject_label(s).text,
                     input_label(s, p).text, p->result, p->reference);
            return false;
        }
    }
    return true;
}

static void draw_everyday(const subject *s, sample *samples)
{
    const regime everyday = {
        .x = {RANGE_DRAW, 0, 0}, .a = {RANGE_LOG, 0.01, 1000}, .b = {RANGE_LOG, 0.01, 1000}};
    random_state rng = random_seeded(1);
    for (size_t i = 0; i < LANES; i++) {
        samples[i] = draw_sample(s, &everyday, &rng);
    }
    evaluate(s, samples, LANES);
    for (size_t i = 0; i < LANES; i++) {
        samples[i].reference = samples[i].result;
    }
}

/* Puts `value` into one argument of every third sample, a step that visits each lane of a vector.
 * Those must give `expected`, and the others what they gave before. */
static bool gives_alone(const subject *s, int argument, double value, double expected)
{
    sample samples[LANES];
    draw_everyday(s, samples);
    for (size_t i = 0; i < LANES; i += 3) {
        samples[i].arg[argument] = value;
        samples[i].reference = expected;
    }
    evaluate(s, samples, LANES);
    return all_as_expected(s, samples, LANES);
}

static void check_ends(const subject *s)
{
    bool held = gives_alone(s, 0, 0.0, 0) && gives_alone(s, 0, -0.0, 0);
    if (s->call == SG_IMPL_CALL_gamma_grad) {
        held = held && gives_alone(s, 0, INFINITY, INFINITY);
    } else if (s->call != SG_IMPL_CALL_dirichlet_grad) {
        held = held && gives_alone(s, 0, 1, 0);
    }
    tap_ok(held, "%s gives its limits at the ends of the support", subject_label(s).text);
}

static void check_bad_values(const subject *s)
{
    const float_format *f = s->format;
    const double bad_anywhere[] = {NAN, -INFINITY, -1, -format_smallest(f)};
    bool held = true;
    for (int argument = 0; argument < argument_count(s); argument++) {
        for (size_t k = 0; k < COUNT_OF(bad_anywhere); k++) {
            held = held && gives_alone(s, argument, bad_anywhere[k], NAN);
        }
        if (argument > 0) {
            held =
                held && gives_alone(s, argument, 0, NAN) && gives_alone(s, argument, INFINITY, NAN);
        }
    }
    if (s->call != SG_IMPL_CALL_gamma_grad) {
        held = held && gives_alone(s, 0, format_step(f, 1, 1), NAN) &&
               gives_alone(s, 0, INFINITY, NAN);
    }
    if (s->call == SG_IMPL_CALL_dirichlet_grad) {
        held = held && gives_alone(s, 2, format_smallest(f), NAN); /* total < alpha */
    }
    tap_ok(held, "%s gives NaN for a bad value, in that element alone", subject_label(s).text);
}

enum { ROWS = 3, LENGTH = 37, CELLS = ROWS * LENGTH };

/* Puts `value` into one cell of the middle row of x, alpha or grad_x. */
static bool spoils_its_row_alone(const float_format *f, int tensor, size_t column, double value)
{
    const regime r = {.x = {RANGE_DRAW, 0, 0}, .a = {RANGE_LOG, 0.1, 10}, .row_length = LENGTH};
    random_state rng = random_seeded(1);
    subject s = subject_named("dirichlet_backward", f->dtype);
    column_set in = allocate_columns(CELLS);
    for (size_t start = 0; start < CELLS; start += LENGTH) {
        column_set row = {LENGTH, {in.at[0] + start, in.at[1] + start, in.at[2] + start}};
        draw_input(&s, &r, &rng, &row, 0);
    }
    column_set before = evaluate_rows(&s, &in, ROWS);
    in.at[tensor][LENGTH + column] = value;
    column_set after = evaluate_rows(&s, &in, ROWS);
    bool held = true;
    for (size_t i = 0; held && i < CELLS; i++) {
        double expected = i / LENGTH == 1 ? NAN : before.at[0][i];
        held = !isnan(before.at[0][i]) && same(after.at[0][i], expected);
        if (!held) {
            tap_diag("with %g in column %zu of input %d, cell %zu went from %g to %g, not to %g",
                     value, column, tensor, i, before.at[0][i], after.at[0][i], expected);
        }
    }
    free_columns(&in);
    free_columns(&before);
    free_columns(&after);
    return held;
}

static void check_bad_rows(const float_format *f)
{
    static const struct {
        int tensor;
        double value;
    } faults[] = {{0, NAN}, {0, -0.25}, {0, 1.5},      {0, INFINITY}, {1, NAN},
                  {1, 0},   {1, -1},    {1, INFINITY}, {2, NAN}};
    bool held = true;
    for (size_t k = 0; k < COUNT_OF(faults); k++) {
        for (size_t column = 0; column < LENGTH; column += 9) {
            held = held && spoils_its_row_alone(f, faults[k].tensor, column, faults[k].value);
        }
    }
    tap_ok(held, "dirichlet_backward %s gives NaN for a bad value, in that row alone", f->name);
}

/* A 0 is allowed, as the right value may underflow. */
static void check_sign_at_any_shape(const char *name)
{
    static const range shapes[] = {
        {RANGE_LOG, DBL_TRUE_MIN, SMALLEST_BOUNDED_SHAPE},
        {RANGE_LOG, LARGEST_BOUNDED_SHAPE, DBL_MAX},
        {RANGE_LOG, 1e-3, 1e3},
        {RANGE_UNIFORM, DBL_MAX / 4, DBL_MAX},
        {RANGE_UNIFORM, DBL_MAX, DBL_MAX},
        {RANGE_UNIFORM, DBL_TRUE_MIN, DBL_TRUE_MIN},
    };
    static const range places[] = {
        {RANGE_LOG, DBL_TRUE_MIN, 1}, {RANGE_LOG, DBL_TRUE_MIN, DBL_MAX}, {RANGE_UNIFORM, 0, 1},
        {RANGE_BELOW_ONE, 1e-17, 1},  {RANGE_DEVIATIONS, -3, 3},          {RANGE_RATIO, 0.1, 10},
    };
    static sample samples[WILD_COUNT];
    subject s = subject_named(name, SG_F64);
    random_state rng = random_seeded(s.call);
    for (size_t i = 0; i < WILD_COUNT;) {
        regime r = {.x = places[random_bits(&rng) % COUNT_OF(places)],
                    .a = shapes[random_bits(&rng) % COUNT_OF(shapes)],
                    .b = shapes[random_bits(&rng) % COUNT_OF(shapes)]};
        samples[i] = draw_sample(&s, &r, &rng);
        const double *arg = samples[i].arg;
        i += arg[0] >= 0 && arg[0] <= (s.call == SG_IMPL_CALL_gamma_grad ? DBL_MAX : 1) &&
             isfinite(arg[2]);
    }
    evaluate(&s, samples, WILD_COUNT);

    double sign = s.output == 1 ? -1 : 1;
    size_t i = 0;
    while (i < WILD_COUNT && sign * samples[i].result >= 0) {
        i++;
    }
    if (!tap_ok(i == WILD_COUNT, "%s has the right sign and no NaN, out to the ends of f64",
                function_label(&s).text)) {
        tap_diag("at %s it gives %g", input_label(&s, &samples[i]).text, samples[i].result);
    }
}

int main(void)
{
    static const char *const names[] = {"gamma_grad", "beta_grad_a", "beta_grad_b",
                                        "dirichlet_grad"};
    for (size_t k = 0; k < COUNT_OF(names); k++) {
        for (sg_dtype dtype = SG_F16; dtype <= SG_F64; dtype++) {
            subject s = subject_named(names[k], dtype);
            check_ends(&s);
            check_bad_values(&s);
        }
        check_sign_at_any_shape(names[k]);
    }
    for (sg_dtype dtype = SG_F16; dtype <= SG_F64; dtype++) {
        check_bad_rows(format_of(dtype));
    }
    return tap_finish();
}
