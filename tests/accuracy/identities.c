/* Identities between the library's results, and closed forms. They need no MPFR, and so can afford
 * far more points than the sweeps. */
#include "harness/evaluate.h"
#include "harness/inputs.h"
#include "tests/accuracy/checks.h"

#include <float.h>

enum { COUNT = 20000 };

static const range shapes = {RANGE_LOG, 1e-3, 1e6};
static const range fractions[] = {
    {RANGE_DRAW, 0, 0},
    {RANGE_UNIFORM, 0, 1},
    {RANGE_LOG, 1e-30, 1},
    {RANGE_BELOW_ONE, 1e-16, 1},
};

static sample samples[COUNT], others[COUNT];

static void draw_samples(const subject *s, range a, range b)
{
    random_state rng = random_seeded(s->format->dtype);
    for (size_t i = 0; i < COUNT; i++) {
        regime r = {.x = fractions[i % COUNT_OF(fractions)], .a = a, .b = b};
        samples[i] = draw_sample(s, &r, &rng);
    }
}

/* Compares each result with the reference that the caller has put beside it. */
static void check_agreement(const subject *s, double tolerance, const char *identity)
{
    evaluate(s, samples, COUNT);
    const sample *worst = samples;
    for (sample *p = samples; p < samples + COUNT; p++) {
        double ulps = fabs(p->result - p->reference) / format_ulp(s->format, p->reference);
        p->error = p->result == format_round(s->format, p->reference) ? 0 : fmin(ulps, INFINITY);
        worst = p->error > worst->error ? p : worst;
    }
    if (!tap_ok(worst->error <= tolerance, "%s, in %s", identity, s->format->name)) {
        show_sample(s, worst);
    }
}

/* A closed form takes a few roundings in f64, and libm's log is within 1 ULP. */
static double closed_form_tolerance(const subject *s)
{
    return bound_of(s) + 4 * DBL_EPSILON / format_ulp(s->format, 1);
}

static void check_reflection(sg_dtype dtype)
{
    subject by_a = subject_named("beta_grad_a", dtype);
    subject by_b = subject_named("beta_grad_b", dtype);
    draw_samples(&by_b, shapes, shapes);
    for (size_t i = 0; i < COUNT; i++) {
        /* After this round trip, x and y are both exact. */
        double y = format_round(by_b.format, 1 - samples[i].arg[0]);
        samples[i].arg[0] = 1 - y;
        others[i] = (sample){.arg = {y, samples[i].arg[2], samples[i].arg[1]}};
    }
    evaluate(&by_a, others, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        samples[i].reference = -others[i].result;
    }
    check_agreement(&by_b, 2 * bound_of(&by_b), "dx/db(x, a, b) = -dx/da(1 - x, b, a)");
}

static void check_power_laws(sg_dtype dtype)
{
    const range one = {RANGE_UNIFORM, 1, 1};
    subject s = subject_named("beta_grad_a", dtype);
    draw_samples(&s, shapes, one);
    for (sample *p = samples; p < samples + COUNT; p++) {
        double x = p->arg[0];
        p->reference = x == 0 ? 0 : -log(x) / p->arg[1] * x;
    }
    check_agreement(&s, closed_form_tolerance(&s), "Beta(a, 1) has dx/da = -x log(x) / a");

    s = subject_named("beta_grad_b", dtype);
    draw_samples(&s, one, shapes);
    for (sample *p = samples; p < samples + COUNT; p++) {
        double x = p->arg[0];
        p->reference = x == 1 ? 0 : (1 - x) * log1p(-x) / p->arg[2];
    }
    check_agreement(&s, closed_form_tolerance(&s), "Beta(1, b) has dx/db = (1 - x) log(1 - x) / b");
}

/* b x tends to a Gamma(a) draw as b grows, with relative corrections of order (x + a) / b. */
static void check_gamma_limit(void)
{
    const double b = 0x1p200;
    subject gamma = subject_named("gamma_grad", SG_F64);
    subject beta = subject_named("beta_grad_a", SG_F64);
    regime r = {.x = {RANGE_RATIO, 0.01, 100}, .a = shapes};
    random_state rng = random_seeded(1);
    for (size_t i = 0; i < COUNT; i++) {
        samples[i] = draw_sample(&gamma, &r, &rng);
        others[i] = (sample){.arg = {samples[i].arg[0] / b, samples[i].arg[1], b}};
    }
    evaluate(&beta, others, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        samples[i].reference = b * others[i].result;
    }
    check_agreement(&gamma, 2 * bound_of(&gamma), "Gamma is the limit of b Beta(a, b)");
}

int main(void)
{
    for (sg_dtype dtype = SG_F16; dtype <= SG_F64; dtype++) {
        check_reflection(dtype);
        check_power_laws(dtype);
    }
    check_gamma_limit();
    return tap_finish();
}
