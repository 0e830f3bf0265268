/* The standard inputs of the truncated normal distribution. In standard units, the range a gives
 * the low end and b the width, and half of the intervals are then reflected. The range x gives a
 * quantile's p, or places x. */
#include "harness/families.h"
#include "harness/shorthand.h"

#include <float.h>

/* Where the bounds hold. The scales are all those of f32. */
#define LEAST_SCALE 1e-46
#define GREATEST_SCALE 1e39
#define LEAST_WIDTH 1e-24
#define FARTHEST_MODE 1e12

/* clang-format off */
#define CENTRAL UNIFORM(-4, 4)
#define FAR LOG(1, 1e6)
#define ENDLESS UNIFORM(INFINITY, INFINITY)
#define NO_LOW UNIFORM(-INFINITY, -INFINITY)
#define WIDTHS LOG(1e-12, 100)
#define SYMMETRIC NEAR(1e-17, 1)

/* NEAR places x by its distance from an end, or the interval by how far it is from symmetric about
 * loc. Without a low end, b gives the high one. At the "switches", the method changes. */
static const regime intervals[] = {
    {"draws",     DRAW,            CENTRAL,          LOG(0.1, 10),     0},
    {"draws",     DRAW,            CENTRAL,          ENDLESS,          0},
    {"draws",     DRAW,            UNIFORM(-12, 12), WIDTHS,           0},
    {"draws",     DRAW,            FAR,              WIDTHS,           0},
    {"tails",     SCORE(40),       FAR,              ENDLESS,          0},
    {"tails",     SCORE(40),       UNIFORM(-45, 45), LOG(1, 200),      0},
    {"tails",     SCORE(12),       NO_LOW,           ENDLESS,          0},
    {"tails",     SCORE(40),       NO_LOW,           UNIFORM(-45, 45), 0},
    {"tails",     NEAR(1e-17, 1),  UNIFORM(-40, 40), LOG(1e-3, 100),   0},
    {"extremes",  NEAR(1e-320, 1), FAR,              WIDTHS,           0},
    {"extremes",  SCORE(1e6),      SIGNED_LOG(1e-20, 1e12), LOG(1e-24, 1e12), 0},
    {"landmarks", DRAW,            SYMMETRIC,        LOG(1e-9, 3),     0},
    {"landmarks", SCORE(8),        SYMMETRIC,        UNIFORM(1, 90),   0},
    {"switches",  DRAW,            UNIFORM(-1.5, 2), UNIFORM(1, 3),    0},
    {"switches",  NEAR(0.01, 1),   UNIFORM(0, 12),   UNIFORM(0.05, 1), 0},
};

/* A negative p is a log. */
static const regime probabilities[] = {
    {"tails",     LOG(DBL_TRUE_MIN, 1),         UNIFORM(-45, 45), LOG(1e-3, 200), 0},
    {"tails",     {RANGE_BELOW_ONE, 1e-17, 1},  CENTRAL,          WIDTHS,         0},
    {"tails",     LOG(-1e7, -1e-20),            FAR,              ENDLESS,        0},
    {"extremes",  LOG(-DBL_MAX, -DBL_TRUE_MIN), CENTRAL,          ENDLESS,        0},
    {"landmarks", AROUND(0.5),                  SYMMETRIC,        WIDTHS,         0},
};
/* clang-format on */

static regime_list regimes(const subject *s)
{
    regime_list list = REGIMES_OF(intervals);
    size_t more = takes_probability(call_of(s)) ? sizeof probabilities / sizeof(regime) : 0;
    for (size_t k = 0; k < more; k++) {
        list.at[list.count++] = probabilities[k];
    }
    return list;
}

typedef struct {
    double loc, scale, low, high;
} parameters;

static double draw_or_infinity(const range *r, random_state *rng)
{
    return isinf(r->low) ? r->low : draw_from_range(r, format_of(SG_F64), rng);
}

/* Half of the time, a finite low end is 0 and loc makes way, so that narrow intervals survive the
 * rounding. */
static parameters draw_parameters(const subject *s, const regime *r, random_state *rng)
{
    location_and_scale own = draw_location_and_scale(s, r, rng);
    double b = draw_or_infinity(&r->b, rng);
    double a = r->a.kind == RANGE_NEAR ? -b / 2 * (1 + random_log_uniform(rng, r->a.low, r->a.high))
                                       : draw_or_infinity(&r->a, rng);
    if (isinf(a)) {
        return (parameters){own.loc, own.scale, a, own.loc + b * own.scale};
    }
    double loc = random_one_in(rng, 2) ? -a * own.scale : own.loc;
    double low = format_round(s->format, loc + a * own.scale);
    return (parameters){loc, own.scale, low, low + b * own.scale};
}

/* A score of z places x where the density has fallen by about e^(-z^2 / 2), or else anywhere. */
static double place_x(const range *r, const parameters *p, random_state *rng)
{
    double width = p->high - p->low;
    double mode = fmin(fmax(p->loc, p->low), p->high);
    double c = (mode - p->loc) / p->scale;
    if (r->kind == RANGE_NEAR) {
        double gap = random_log_uniform(rng, r->low, r->high) * fmin(width, p->scale);
        return random_one_in(rng, 3) ? p->high - gap : p->low + gap;
    }
    double z = r->kind == RANGE_DRAW ? random_normal(rng) : random_uniform(rng, r->low, r->high);
    double x = mode + p->scale * (c == 0 ? z : z * z / (c + copysign(hypot(c, z), c)));
    return x > p->low && x < p->high ? x : p->low + random_unit(rng) * width;
}

static double place_p(const range *r, random_state *rng)
{
    if (r->kind == RANGE_DRAW) {
        return random_one_in(rng, 2) ? random_unit(rng) : log(random_unit(rng));
    }
    double log_p = r->kind == RANGE_NEAR ? log(random_log_uniform(rng, r->low, r->high))
                                         : -pow(random_uniform(rng, r->low, r->high), 2) / 2;
    return random_one_in(rng, 2) ? log_p : exp(log_p);
}

static void draw(const subject *s, const regime *r, random_state *rng, const column_set *in)
{
    int first = input_of_domain(call_of(s), SG_IMPL_DOMAIN_LOCATION);
    parameters p = draw_parameters(s, r, rng);
    double sign = random_one_in(rng, 2) ? 1 : -1;
    if (first > 0 && !needs_shapes(&r->x)) {
        in->at[0][0] = draw_from_range(&r->x, s->format, rng);
    } else if (first > 0) {
        in->at[0][0] =
            takes_probability(call_of(s)) ? place_p(&r->x, rng) : sign * place_x(&r->x, &p, rng);
    }
    in->at[first][0] = sign * p.loc;
    in->at[first + 1][0] = p.scale;
    in->at[first + 2][0] = sign > 0 ? p.low : -p.high;
    in->at[first + 3][0] = sign > 0 ? p.high : -p.low;
}

static bool admits(const subject *s, const column_set *in)
{
    int k = input_of_domain(call_of(s), SG_IMPL_DOMAIN_LOCATION);
    bool all = true;
    for (size_t i = 0; i < in->length; i++) {
        parameters p = {in->at[k][i], in->at[k + 1][i], in->at[k + 2][i], in->at[k + 3][i]};
        double x = in->at[0][i];
        all &= p.scale >= LEAST_SCALE && p.scale <= GREATEST_SCALE && fabs(p.loc) <= 1e300;
        all &= p.high - p.low >= LEAST_WIDTH * p.scale;
        all &= fmax(p.low - p.loc, p.loc - p.high) <= FARTHEST_MODE * p.scale;
        all &= !takes_draw(call_of(s)) ||
               (x > p.low && x < p.high && fabs(x - p.loc) <= 1e150 * p.scale);
    }
    return all;
}

/* It has no shapes, and its scales stand in for them in the manual. */
const family truncated_normal_family = {
    "truncated-normal", {"truncated_normal_"}, LEAST_SCALE, GREATEST_SCALE, regimes, draw, admits};
