/* The standard inputs of the von Mises distribution. The range x gives x - loc, or a quantile's p;
 * a gives the concentration, and b gives loc. */
#include "harness/families.h"
#include "harness/shorthand.h"

#include <float.h>

#define HALF_TURN 0x1.921fb54442d18p+1
#define LEAST 1e-6
#define GREATEST 1e6

/* clang-format off */
#define EVERYDAY LOG(0.1, 100)
#define BOUNDED LOG(LEAST, GREATEST)
#define ZERO UNIFORM(0, 0)
#define TURN UNIFORM(-HALF_TURN, HALF_TURN)

/* NEAR places x by its distance from the antipode. At the "switches", the Bessel functions change
 * polynomials, the quadrature changes arcs, or its arc just reaches the antipode. */
static const regime angles[] = {
    {"draws",     DRAW,                        EVERYDAY,         TURN, 0},
    {"draws",     DRAW,                        BOUNDED,          ZERO, 0},
    {"draws",     SCORE(4),                    BOUNDED,          TURN, 0},
    {"tails",     SCORE(12),                   BOUNDED,          ZERO, 0},
    {"tails",     SCORE(40),                   BOUNDED,          TURN, 0},
    {"tails",     NEAR(1e-3, 3),               BOUNDED,          TURN, 0},
    {"tails",     NEAR(1e-16, 1),              BOUNDED,          ZERO, 0},
    {"switches",  SCORE(1.5),                  UNIFORM(0, 30),   ZERO, 0},
    {"switches",  NEAR(0.1, 3),                UNIFORM(5, 60),   ZERO, 0},
    {"switches",  SCORE(3),                    AROUND(20.0 / 3), TURN, 0},
    {"landmarks", SCORE(2),                    ZERO,             TURN, 0},
};
static const regime plain_angles[] = {
    {"tails",     UNIFORM(-20, 20),            BOUNDED,  UNIFORM(-20, 20),        0},
    {"extremes",  SIGNED_LOG(DBL_TRUE_MIN, 1), BOUNDED,  ZERO,                    0},
    {"extremes",  SIGNED_LOG(1, 1e20),         EVERYDAY, SIGNED_LOG(1e-20, 1e20), 0},
    {"extremes",  ANY,                         BOUNDED,  ANY,                     0},
    {"landmarks", AROUND(HALF_TURN / 2),       BOUNDED,  SIGNED_LOG(1e-20, 1e-15), 0},
    {"landmarks", AROUND(-HALF_TURN),          EVERYDAY, SIGNED_LOG(1e-20, 1e-15), 0},
    {"landmarks", AROUND(2 * HALF_TURN),       BOUNDED,  TURN,                    0},
};

/* A negative p is a log. */
static const regime probabilities[] = {
    {"everyday",  UNIFORM(0, 1),                BOUNDED, TURN, 0},
    {"tails",     LOG(DBL_TRUE_MIN, 1),         BOUNDED, ZERO, 0},
    {"tails",     {RANGE_BELOW_ONE, 1e-17, 1},  BOUNDED, ZERO, 0},
    {"tails",     LOG(-1e7, -1e-20),            BOUNDED, ZERO, 0},
    {"extremes",  LOG(-DBL_MAX, -DBL_TRUE_MIN), BOUNDED, ANY,  0},
    {"landmarks", AROUND(0.5),                  BOUNDED, ZERO, 0},
    {"landmarks", AROUND(-0.6931471805599453),  BOUNDED, ZERO, 0},
};
/* clang-format on */

#define COUNT(table) (sizeof(table) / sizeof *(table))
_Static_assert(COUNT(plain_angles) == COUNT(probabilities), "either follows the angles");

static regime_list regimes(const subject *s)
{
    const regime *more = takes_probability(call_of(s)) ? probabilities : plain_angles;
    regime_list list = regimes_from(angles, COUNT(angles));
    for (size_t k = 0; k < COUNT(probabilities); k++) {
        list.at[list.count++] = more[k];
    }
    return list;
}

static double place_angle(const range *r, double k, random_state *rng)
{
    if (r->kind == RANGE_NEAR) {
        double x = HALF_TURN - random_log_uniform(rng, r->low, r->high);
        return random_one_in(rng, 2) ? x : -x;
    }
    double score =
        r->kind == RANGE_DRAW ? random_normal(rng) : random_uniform(rng, r->low, r->high);
    return remainder(score / sqrt(k + 0.25), 2 * HALF_TURN);
}

/* About the log of the mass between x and the antipode. */
static double rough_log_tail(double x, double k)
{
    double y = HALF_TURN - fabs(x);
    double peak = sqrt(1 + 2 * HALF_TURN * k) / (2 * HALF_TURN);
    return log(peak * y / (1 + y * (sqrt(k) * y / 4 + k * sin(y)))) - 2 * k * pow(sin(x / 2), 2);
}

static void draw(const subject *s, const regime *r, random_state *rng, const column_set *in)
{
    const sg_impl_call *c = call_of(s);
    double k = in->at[c->input_count - 1][0] = draw_from_range(&r->a, s->format, rng);
    if (c->input_count == 1) {
        return;
    }
    double loc = 0;
    if (input_of_domain(c, SG_IMPL_DOMAIN_LOCATION) >= 0) {
        loc = in->at[1][0] = draw_from_range(&r->b, s->format, rng);
    }
    bool is_placed = needs_shapes(&r->x);
    double x = is_placed ? place_angle(&r->x, k, rng) : draw_from_range(&r->x, s->format, rng);
    if (!takes_probability(c)) {
        in->at[0][0] = r->x.kind == RANGE_ANY ? x : loc + x;
    } else if (is_placed) {
        double log_p = rough_log_tail(x, k);
        in->at[0][0] = random_one_in(rng, 2) ? log_p : exp(log_p);
    } else {
        in->at[0][0] = x;
    }
}

const family von_mises_family = {"von-mises", {"von_mises_"}, LEAST, GREATEST, regimes, draw, NULL};
