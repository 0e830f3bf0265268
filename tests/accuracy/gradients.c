/* Seeded sweeps of every gradient, in every dtype, over each of its standard regimes. */
#include "harness/labels.h"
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
    subject s = subject_named("dirichlet_grad", dtype);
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
static void check_shoulder(const char *name)
{
    enum { COUNT = 600 };
    const regime shapes = {
        .x = {RANGE_UNIFORM, 0.5, 0.5}, .a = {RANGE_LOG, 1e-4, 1}, .b = {RANGE_LOG, 3, 1e7}};
    subject s = subject_named(name, SG_F64);
    random_state rng = random_seeded(s.call);
    sample samples[COUNT];
    for (sample *p = samples; p < samples + COUNT; p++) {
        *p = draw_sample(&s, &shapes, &rng);
        p->arg[0] =
            random_uniform(&rng, 0.1, 2) / (s.call == SG_IMPL_CALL_gamma_grad ? 1 : p->arg[2]);
    }
    tally t = measure(&s, samples, COUNT);
    check_bound(&s, &t.worst, "on the shoulder of a small shape's density");
}

/* A series takes its argument for 0 somewhere in this range. In Beta's, the shapes multiply x. */
static void check_vanishing_argument(const char *name)
{
    enum { COUNT = 200 };
    const regime shapes = {
        .x = {RANGE_UNIFORM, 0.5, 0.5}, .a = {RANGE_LOG, 1e-6, 1e6}, .b = {RANGE_LOG, 1e-6, 1e60}};
    subject s = subject_named(name, SG_F64);
    random_state rng = random_seeded(s.call);
    sample samples[COUNT];
    for (sample *p = samples; p < samples + COUNT; p++) {
        *p = draw_sample(&s, &shapes, &rng);
        double scale = s.call == SG_IMPL_CALL_gamma_grad ? 1 : p->arg[1] + p->arg[2] + 1;
        p->arg[0] = random_log_uniform(&rng, 0x1p-120, 0x1p-20) / scale;
    }
    tally t = measure(&s, samples, COUNT);
    check_bound(&s, &t.worst, "where x vanishes from the series");
}

static void check_beyond(subject s, uint64_t seed)
{
    s.beyond = true;
    regime_list regimes = standard_regimes(&s);
    tally t = sweep_sampled(&s, &regimes, counts[SG_F16], seed, NULL);
    check_bound(&s, &t.worst, "over the whole of f32");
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
        for (int precision = 0; next_arithmetic(&precision, &s);) {
            regime_list all = standard_regimes(&s);
            /* The 16-bit dtypes only round the f32 results. */
            uint64_t count = counts[s.format->dtype] / (s.in_f32 && s.format->size == 2 ? 6 : 1);
            for (size_t k = 0; k < COUNT_OF(parts); k++) {
                regime_list regimes = regimes_named(&all, parts[k].regime);
                tally t = sweep_sampled(&s, &regimes, count, ++seed, NULL);
                check_bound(&s, &t.worst, parts[k].where);
            }
            if (has_beyond(&s) && s.format->dtype == SG_F32) {
                check_beyond(s, ++seed);
            }
        }
    }
    for (sg_dtype dtype = SG_F16; dtype <= SG_F64; dtype++) {
        check_dirichlet_edges(dtype);
    }
    check_shoulder("gamma_grad");
    check_shoulder("beta_grad_a");
    check_vanishing_argument("gamma_grad");
    check_vanishing_argument("beta_grad_a");
    check_vanishing_argument("beta_grad_b");
    return tap_finish();
}
