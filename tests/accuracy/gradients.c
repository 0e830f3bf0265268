/* Seeded sweeps of every gradient, in every dtype, over each of its standard regimes. */
#include "oracle/labels.h"
#include "oracle/measure.h"
#include "tests/accuracy/checks.h"

/* A reference takes about 1.5 ms. f64 has the least room under its bound, so it gets the most. */
static const uint64_t counts[] = {[SG_F16] = 60, [SG_BF16] = 60, [SG_F32] = 200, [SG_F64] = 320};

/* Rounding puts users on these edges: a draw at 1, or a total that has absorbed the other shape. */
static void check_dirichlet_edges(sg_dtype dtype)
{
    enum { COUNT = 60 };
    const regime shapes = {
        .x = {RANGE_BELOW_ONE, 1e-9, 1}, .a = {RANGE_LOG, 1e-3, 1e9}, .b = {RANGE_LOG, 1e-3, 1e9}};
    subject s = gradient_subject(OP_DIRICHLET_GRAD, dtype);
    random_state rng = random_seeded(dtype);
    sample samples[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        samples[i] = draw_sample(&s, &shapes, &rng);
        double *arg = samples[i].arg;
        arg[0] = i % 3 == 0 ? arg[0] : 1;
        arg[2] = i % 3 == 1 ? arg[2] : arg[1];
    }
    tally t = measure(&s, samples, COUNT);
    check_bound(&s, &t.worst, "at x = 1, at total = alpha, and at both");
}

/* With a < 1 the density falls off a shoulder near b x = 1 (Gamma: x = 1). There the lower tail's
 * terms cancel and the upper tail's converge slowly, so f64 comes closest to its bound. */
static void check_shoulder(operation op)
{
    enum { COUNT = 600 };
    const regime shapes = {
        .x = {RANGE_UNIFORM, 0.5, 0.5}, .a = {RANGE_LOG, 1e-4, 1}, .b = {RANGE_LOG, 3, 1e7}};
    subject s = gradient_subject(op, SG_F64);
    random_state rng = random_seeded(op);
    sample samples[COUNT];
    for (sample *p = samples; p < samples + COUNT; p++) {
        *p = draw_sample(&s, &shapes, &rng);
        p->arg[0] = random_uniform(&rng, 0.1, 2) / (op == OP_GAMMA_GRAD ? 1 : p->arg[2]);
    }
    tally t = measure(&s, samples, COUNT);
    check_bound(&s, &t.worst, "on the shoulder of a small shape's density");
}

/* A series takes its argument for 0 somewhere in this range. In Beta's, the shapes multiply x. */
static void check_vanishing_argument(operation op)
{
    enum { COUNT = 200 };
    const regime shapes = {
        .x = {RANGE_UNIFORM, 0.5, 0.5}, .a = {RANGE_LOG, 1e-6, 1e6}, .b = {RANGE_LOG, 1e-6, 1e60}};
    subject s = gradient_subject(op, SG_F64);
    random_state rng = random_seeded(op);
    sample samples[COUNT];
    for (sample *p = samples; p < samples + COUNT; p++) {
        *p = draw_sample(&s, &shapes, &rng);
        double scale = op == OP_GAMMA_GRAD ? 1 : p->arg[1] + p->arg[2] + 1;
        p->arg[0] = random_log_uniform(&rng, 0x1p-120, 0x1p-20) / scale;
    }
    tally t = measure(&s, samples, COUNT);
    check_bound(&s, &t.worst, "where x vanishes from the series");
}

/* The worst inputs that long sweeps have found. */
static void check_hard_cases(void)
{
    static const struct {
        operation op;
        sg_dtype dtype;
        double x, a, b;
    } cases[] = {
        {OP_BETA_GRAD_A, SG_F64, 3.2737626078041196e-06, 0.008903321700030076, 353830.5870945774},
        {OP_BETA_GRAD_A, SG_F64, 0.007677152011973174, 0.0012817315480405252, 150.13192605921475},
        {OP_BETA_GRAD_B, SG_F64, 0.9999999988256781, 982342413.9333633, 3.697116336212326e-81},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        subject s = gradient_subject(cases[k].op, cases[k].dtype);
        sample p = {.arg = {cases[k].x, cases[k].a, cases[k].b}};
        measure(&s, &p, 1);
        char where[sizeof(label) + 8];
        snprintf(where, sizeof where, "at %s", input_label(&s, &p).text);
        check_bound(&s, &p, where);
    }
}

int main(void)
{
    static const struct {
        const char *regime, *where;
    } parts[] = {
        {"draws", "on draws"},
        {"tails", "in the tails"},
        {"extremes", "at extreme arguments"},
    };
    uint64_t seed = 0;
    subject s;
    for (int function = 0; next_function(&function, &s) && is_gradient(&s);) {
        for (int precision = 0; next_precision(&precision, &s);) {
            regime_list all = standard_regimes(&s);
            for (size_t k = 0; k < COUNT_OF(parts); k++) {
                regime_list regimes = regimes_named(&all, parts[k].regime);
                tally t = sweep_sampled(&s, &regimes, counts[s.format->dtype], ++seed, NULL);
                check_bound(&s, &t.worst, parts[k].where);
            }
        }
    }
    for (sg_dtype dtype = SG_F16; dtype <= SG_F64; dtype++) {
        check_dirichlet_edges(dtype);
    }
    check_shoulder(OP_GAMMA_GRAD);
    check_shoulder(OP_BETA_GRAD_A);
    check_vanishing_argument(OP_GAMMA_GRAD);
    check_vanishing_argument(OP_BETA_GRAD_A);
    check_vanishing_argument(OP_BETA_GRAD_B);
    check_hard_cases();
    return tap_finish();
}
