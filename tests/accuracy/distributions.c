/* The special functions, CDFs, densities, entropies, divergences and log-space gradients against
 * MPFR: seeded sweeps of every output in every dtype, and all 16-bit inputs where that is possible.
 */
#include "harness/evaluate.h"
#include "harness/labels.h"
#include "oracle/exhaustive.h"
#include "oracle/measure.h"
#include "tests/accuracy/checks.h"

/* A reference takes about 1 ms. f64 has the least room under its bound, so it gets the most. */
static const uint64_t counts[] = {[SG_F16] = 32, [SG_BF16] = 32, [SG_F32] = 96, [SG_F64] = 256};

enum { BEYOND_COUNT = 32, ONE_ARGUMENT_FACTOR = 4 };

static void check_sweep(const subject *s, uint64_t count, uint64_t seed)
{
    regime_list regimes = standard_regimes(s);
    tally t = sweep_sampled(s, &regimes, count, seed, NULL);
    check_bound(s, &t.worst, "over its standard inputs");
}

static void check_function(subject s, uint64_t seed)
{
    uint64_t count = counts[s.format->dtype];
    bool is_narrow = s.format->size == 2;
    if (has_one_real_argument(&s) && is_narrow) {
        tally t = sweep_exhaustive(&s, NULL);
        check_bound(&s, &t.worst, "on every input");
        return;
    }
    if (takes_probability(call_of(&s))) {
        count /= 2; /* each input has two roots to find */
    }
    if (is_hessian(call_of(&s))) {
        count /= is_tail_hessian(call_of(&s)) ? 4 : 2; /* their references keep more digits */
    }
    if (is_narrow && (s.in_f32 || is_hessian(call_of(&s)) || takes_probability(call_of(&s)))) {
        count /= 4; /* they only round wider results */
    }
    check_sweep(&s, has_one_real_argument(&s) ? ONE_ARGUMENT_FACTOR * count : count, seed);
    if (has_beyond(&s) && !is_narrow) {
        s.beyond = true;
        check_sweep(&s, count / 2 < BEYOND_COUNT ? count / 2 : BEYOND_COUNT, seed);
    }
}

/* Long enough for the sums to be taken in parts. */
static void check_long_row(const char *name, bool in_f32)
{
    subject s = subject_named(name, in_f32 ? SG_F32 : SG_F64);
    s.in_f32 = in_f32;
    regime_list regimes = standard_regimes(&s);
    regimes.count = 1;
    regimes.at[0].row_length = 300;
    tally t = sweep_sampled(&s, &regimes, 1, 1, NULL);
    check_bound(&s, &t.worst, "on a long row");
}

/* Like components make like errors, which add up. In each of these rows every component's density
 * is near 1, so its log is far smaller than its parts. Components take the two x in turn. */
static const struct {
    const char *name;
    size_t length;
    double alpha, x[2];
} like_components[] = {
    {"dirichlet_log_prob", 10000, 1.0003e-4, {1e-4, 1e-4}},
    {"dirichlet_log_prob_from_log", 2000, 5.01e-4, {-7.600902459542082, -7.600902459542082}},
    {"dirichlet_log_prob_of_log", 2000, 6.4476, {-7.600902459542082, -7.600902459542082}},
    {"dirichlet_log_prob_of_log", 2000, 1000, {-7.674647823547487, -7.532223954841977}},
};

static void check_like_components(size_t index, bool in_f32)
{
    subject s = subject_named(like_components[index].name, in_f32 ? SG_F32 : SG_F64);
    s.in_f32 = in_f32;
    s.output = 0;
    column_set in = allocate_columns(like_components[index].length);
    for (size_t i = 0; i < in.length; i++) {
        in.at[0][i] = format_round(s.format, like_components[index].x[i % 2]);
        in.at[1][i] = format_round(s.format, like_components[index].alpha);
    }
    tally t = measure_input(&s, &in);
    check_bound(&s, &t.worst, "on a long row of like components");
    free_columns(&in);
}

/* Near a whole number or anywhere, and tiny or huge. */
static double draw_signed_shape(const float_format *f, random_state *rng)
{
    double size = random_log_uniform(rng, 1e-8, 1e9);
    if (random_one_in(rng, 2)) {
        double offset = random_log_uniform(rng, 1e-14, 0.5);
        size = (double)random_integer(rng, 0, 6) + (random_one_in(rng, 2) ? offset : -offset);
    }
    return format_round(f, random_one_in(rng, 3) ? size : -size);
}

static void check_negative_lbeta(sg_dtype dtype)
{
    subject s = subject_named("lbeta", dtype);
    random_state rng = random_seeded(1);
    column_set in = allocate_columns(1000);
    for (size_t i = 0; i < in.length;) {
        double a = in.at[0][i] = draw_signed_shape(s.format, &rng);
        double b = in.at[1][i] = draw_signed_shape(s.format, &rng);
        bool is_pole = (a <= 0 && a == rint(a)) || (b <= 0 && b == rint(b));
        i += fmin(a, b) < 0 && !is_pole;
    }
    tally t = measure_input(&s, &in);
    check_bound(&s, &t.worst, "at negative arguments");
    free_columns(&in);
}

int main(void)
{
    uint64_t seed = 0;
    subject s;
    for (int function = 0; next_function(&function, &s);) {
        for (int precision = 0; is_distribution_function(&s) && next_arithmetic(&precision, &s);) {
            check_function(s, ++seed);
        }
    }
    for (int in_f32 = 0; in_f32 < 2; in_f32++) {
        check_long_row("dirichlet_log_backward", in_f32);
        check_long_row("dirichlet_log_prob_from_log", in_f32);
        check_long_row("dirichlet_entropy", in_f32);
        check_long_row("dirichlet_kl", in_f32);
    }
    for (size_t k = 0; k < COUNT_OF(like_components); k++) {
        check_like_components(k, false);
        if (like_components[k].alpha > 1) {
            check_like_components(k, true);
        }
    }
    check_negative_lbeta(SG_F32);
    check_negative_lbeta(SG_F64);
    return tap_finish();
}
