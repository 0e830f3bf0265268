/* The standard inputs of the counts. The range `a` is for a Poisson's rate, a negative binomial's
 * total count or concentration, or a shape; `b` is for its mean, or for the total of the counts.
 * The range `x` gives the count, or places it about its mean. */
#include "harness/families.h"
#include "harness/shorthand.h"

#include <string.h>

#define SMALLEST_PARAMETER 1e-8
#define LARGEST_PARAMETER 1e15

/* Besides 0. They keep the references' precision within reach. */
#define SMALLEST_COUNT 1e-30
#define LARGEST_COUNT 1e30

/* clang-format off */
#define WHOLE_RANGE {RANGE_SHAPES, SMALLEST_PARAMETER, LARGEST_PARAMETER}
#define VAST LOG(1e6, LARGEST_PARAMETER)
#define COUNTS LOG(SMALLEST_COUNT, LARGEST_COUNT)

static const regime regimes[] = {
    {"everyday", DRAW,           LOG(0.1, 100),  LOG(0.5, 100), 5},
    {"draws",    DRAW,           WHOLE_RANGE,    WHOLE_RANGE,   3},
    {"draws",    DRAW,           VAST,           LOG(0.1, 1e3), 8},
    {"draws",    DRAW,           VAST,           VAST,          2},
    {"tails",    SCORE(40),      WHOLE_RANGE,    WHOLE_RANGE,   4},
    {"tails",    SCORE(5),       LOG(0.5, 1e3),  LOG(1, 1e4),   17},
    {"tails",    RATIO(10),      WHOLE_RANGE,    WHOLE_RANGE,   2},
    {"extremes", COUNTS,         WHOLE_RANGE,    WHOLE_RANGE,   3},
    {"switches", UNIFORM(0, 3),  WHOLE_RANGE,    WHOLE_RANGE,   2},
    {"switches", UNIFORM(0, 8),  UNIFORM(0.5, 4), LOG(0.1, 30), 3},
    {"switches", NEAR(1e-16, 1e-3), WHOLE_RANGE, WHOLE_RANGE,   2},
};
/* clang-format on */

static regime_list regimes_of_counts(const subject *s)
{
    (void)s;
    return REGIMES_OF(regimes);
}

typedef struct {
    const subject *subject;
    const regime *regime;
    random_state *rng;
} source;

static double draw_parameter(const source *from, const range *r)
{
    return draw_from_range(r, from->subject->format, from->rng);
}

/* A count of this mean and variance is placed as a Gamma variable that has them. */
static double place_count(const source *from, double mean, double variance)
{
    const range *r = &from->regime->x;
    double scale = variance / mean;
    if (r->kind == RANGE_NEAR) {
        return mean * (1 + draw_parameter(from, &(range)SIGNED_LOG(r->low, r->high)));
    }
    if (r->kind == RANGE_NORMAL_SCORE) {
        return scale * exp(place_log(r, mean / scale, format_of(SG_F64), from->rng));
    }
    return needs_shapes(r) ? scale * place_gamma(r, mean / scale, format_of(SG_F64), from->rng)
                           : draw_parameter(from, r);
}

static double rounded_count(double k, bool is_whole)
{
    return k < SMALLEST_COUNT ? 0 : is_whole ? rint(k) : k;
}

/* Of a category with a share of the shapes, among `total` trials. */
static double place_category(const source *from, double total, double shape, double shapes)
{
    double share = shape / shapes;
    double spread = fmax(1 - share, 1e-16) * (shapes + total) / (shapes + 1);
    return place_count(from, total * share, total * share * spread);
}

static void draw_row(const source *from, bool is_whole, const column_set *in)
{
    double shapes = 0;
    for (size_t i = 0; i < in->length; i++) {
        shapes += in->at[1][i] = draw_parameter(from, &from->regime->a);
    }
    double total = draw_parameter(from, &from->regime->b);
    for (size_t i = 0; i < in->length; i++) {
        in->at[0][i] = rounded_count(place_category(from, total, in->at[1][i], shapes), is_whole);
    }
}

static void draw_beta_binomial(const source *from, bool is_whole, const column_set *in)
{
    double a = in->at[2][0] = draw_parameter(from, &from->regime->a);
    double b = in->at[3][0] = draw_parameter(from, &from->regime->a);
    double total = draw_parameter(from, &from->regime->b);
    total = in->at[1][0] = is_whole ? ceil(total) : total;
    double rarer = place_category(from, total, fmin(a, b), a + b);
    rarer = fmin(rounded_count(rarer, is_whole), total);
    in->at[0][0] = a < b ? rarer : total - rarer;
}

static void draw_counts(const subject *s, const regime *r, random_state *rng, const column_set *in)
{
    const source from = {s, r, rng};
    const sg_impl_call *c = call_of(s);
    bool is_whole = strcmp(r->name, "everyday") == 0 || !random_one_in(rng, 3);
    if (is_by_rows(s)) {
        draw_row(&from, is_whole, in);
        return;
    }
    if (c->input_count == 4) {
        draw_beta_binomial(&from, is_whole, in);
        return;
    }
    double first = in->at[1][0] = draw_parameter(&from, &r->a);
    double mean = first;
    double variance = first;
    if (c->input_count == 3) {
        mean = draw_parameter(&from, &r->b);
        if (c->inputs[2].domain == SG_IMPL_DOMAIN_LOGIT) {
            bool is_far = strcmp(r->name, "extremes") == 0;
            in->at[2][0] = format_round(s->format, log(mean / first) * (is_far ? 20 : 1));
            mean = first * exp(in->at[2][0]);
        } else {
            in->at[1][0] = mean;
            in->at[2][0] = first;
        }
        variance = mean + mean * mean / first;
    }
    in->at[0][0] = rounded_count(place_count(&from, mean, variance), is_whole);
}

/* The limits at parameters of 0 have tests of their own. */
static bool admits_counts(const subject *s, const column_set *in)
{
    bool admits = call_of(s)->input_count < 4 || in->at[0][0] <= in->at[1][0];
    for (size_t i = 0; i < in->length; i++) {
        double k = in->at[0][i];
        admits &= in->at[1][i] > 0 && (k == 0 || (k >= SMALLEST_COUNT && k <= LARGEST_COUNT));
    }
    return admits;
}

const family counts_family = {
    .page = "counts",
    .prefixes = {"poisson_", "negative_binomial", "beta_binomial_", "dirichlet_multinomial_"},
    .smallest_shape = SMALLEST_PARAMETER,
    .largest_shape = LARGEST_PARAMETER,
    .regimes = regimes_of_counts,
    .draw = draw_counts,
    .admits = admits_counts,
};
