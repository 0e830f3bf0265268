#include "harness/regimes.h"

#include "harness/fail.h"
#include "harness/families.h"
#include "harness/shorthand.h"

#include <float.h>
#include <string.h>

/* clang-format off */
#define SHAPES {RANGE_SHAPES, SMALLEST_USUAL_SHAPE, LARGEST_USUAL_SHAPE}
#define EVERYDAY LOG(0.1, 100)
#define TINY LOG(SMALLEST_USUAL_SHAPE, 1e-4)
#define SPARSE LOG(SMALLEST_USUAL_SHAPE, 1)
#define LARGE LOG(100, LARGEST_USUAL_SHAPE)
#define VAST LOG(1e7, LARGEST_USUAL_SHAPE)
#define UNIT LOG(0.25, 4)
#define MIDDLING UNIFORM(1, 16)
#define BRIDGED UNIFORM(48, 160)
#define ONE UNIFORM(1, 1)
#define RATES LOG(1e-3, 1e3)
#define NEAR_OVERFLOW SIGNED_LOG(1e295, DBL_MAX)
#define POSITIVE LOG(DBL_TRUE_MIN, DBL_MAX)
#define SMALL LOG(1e-4, 1)
#define WIDE LOG(1e-4, 1e6)
#define EXTREME LOG(SMALLEST_BOUNDED_SHAPE, LARGEST_BOUNDED_SHAPE)

static const regime gamma_gradients[] = {
    {"draws",    DRAW,                        EVERYDAY, NONE, 0},
    {"draws",    DRAW,                        SMALL,    NONE, 0},
    {"draws",    DRAW,                        LARGE,    NONE, 0},
    {"tails",    {RANGE_DEVIATIONS, -40, 40}, WIDE,     NONE, 0},
    {"tails",    {RANGE_RATIO, 0.1, 10},      WIDE,     NONE, 0},
    {"tails",    LOG(1e-3, 1e3),              WIDE,     NONE, 0},
    {"tails",    LOG(0.1, 10),                SMALL,    NONE, 0},
    {"extremes", LOG(DBL_TRUE_MIN, DBL_MAX),  EXTREME,  NONE, 0},
    {"extremes", LOG(DBL_TRUE_MIN, DBL_MAX),  EVERYDAY, NONE, 0},
    {"extremes", LOG(1e-3, 1e3),              EXTREME,  NONE, 0},
    {"extremes", {RANGE_DEVIATIONS, -3, 3},   EXTREME,  NONE, 0},
    {"extremes", {RANGE_RATIO, 0.1, 10},      EXTREME,  NONE, 0},
};

static const regime beta_gradients[] = {
    {"draws",    DRAW,                        EVERYDAY, EVERYDAY, 0},
    {"draws",    DRAW,                        SMALL,    SMALL ,   0},
    {"draws",    DRAW,                        LARGE,    LARGE,    0},
    {"draws",    DRAW,                        EVERYDAY, LARGE,    0},
    {"draws",    DRAW,                        LARGE,    EVERYDAY, 0},
    {"draws",    DRAW,                        WIDE,     WIDE,     0},
    {"tails",    {RANGE_UNIFORM, 0, 1},       WIDE,     WIDE,     0},
    {"tails",    {RANGE_DEVIATIONS, -40, 40}, WIDE,     WIDE,     0},
    {"tails",    {RANGE_RATIO, 1e-3, 1e3},    WIDE,     WIDE,     0},
    {"tails",    LOG(1e-8, 1),                WIDE,     WIDE,     0},
    {"tails",    {RANGE_BELOW_ONE, 1e-8, 1},  WIDE,     WIDE,     0},
    {"extremes", LOG(DBL_TRUE_MIN, 1),        EXTREME,  EXTREME,  0},
    {"extremes", LOG(DBL_TRUE_MIN, 1),        EVERYDAY, EXTREME,  0},
    {"extremes", {RANGE_BELOW_ONE, 1e-17, 1}, EXTREME,  EXTREME,  0},
    {"extremes", {RANGE_BELOW_ONE, 1e-17, 1}, EXTREME,  EVERYDAY, 0},
    {"extremes", {RANGE_DEVIATIONS, -3, 3},   EXTREME,  EXTREME,  0},
    {"extremes", {RANGE_RATIO, 0.1, 10},      EXTREME,  EXTREME,  0},
};

static const regime simplex_gradients[] = {
    {"draws",    DRAW,                 EVERYDAY,         NONE, 10},
    {"draws",    DRAW,                 WIDE,             NONE, 2},
    {"draws",    DRAW,                 LARGE,            NONE, 37},
    {"draws",    DRAW,                 LOG(1e-3, 0.1),   NONE, 3},
    {"draws",    DRAW,                 LOG(1e-3, 0.1),   NONE, 100},
    {"tails",    LOG(1e-30, 1),        WIDE,             NONE, 5},
    {"extremes", LOG(DBL_TRUE_MIN, 1), LOG(1e-99, 1e99), NONE, 4},
};

/* Those named "switches" straddle the places where a formula changes its method. */

static const regime one_argument[] = {
    {"everyday",  UNIFORM(0, 20),              NONE, NONE, 0},
    {"everyday",  UNIFORM(0, 3),               NONE, NONE, 0},
    {"everyday",  SHAPES,                      NONE, NONE, 0},
    {"negative",  UNIFORM(-5, 0),              NONE, NONE, 0},
    {"negative",  UNIFORM(-200, 0),            NONE, NONE, 0},
    {"negative",  LOG(-1e16, -1e-8),           NONE, NONE, 0},
    {"extremes",  ANY,                         NONE, NONE, 0},
    {"switches",  AROUND(8),                   NONE, NONE, 0},
    {"switches",  AROUND(-7),                  NONE, NONE, 0},
    /* The zeros of lgamma and digamma, and poles. */
    {"landmarks", AROUND(1),                   NONE, NONE, 0},
    {"landmarks", AROUND(2),                   NONE, NONE, 0},
    {"landmarks", AROUND(1.4616321449683623),  NONE, NONE, 0},
    {"landmarks", AROUND(-0.5040830082644554), NONE, NONE, 0},
    {"landmarks", AROUND(-2.4570247382208006), NONE, NONE, 0},
    {"landmarks", AROUND(0),                   NONE, NONE, 0},
    {"landmarks", AROUND(-1),                  NONE, NONE, 0},
    {"landmarks", AROUND(-17),                 NONE, NONE, 0},
    {"landmarks", AROUND(-17.5),               NONE, NONE, 0},
};

static const regime two_shapes[] = {
    {"everyday",  NONE, EVERYDAY,  EVERYDAY,  0},
    {"everyday",  NONE, SHAPES,    SHAPES,    0},
    {"everyday",  NONE, SHAPES,    SHAPES,    0},
    {"extremes",  NONE, SPARSE,    LARGE,     0},
    {"extremes",  NONE, LARGE,     SPARSE,    0},
    {"switches",  NONE, UNIT,      UNIT,      0},
    {"landmarks", NONE, AROUND(1), AROUND(1), 0},
    {"landmarks", NONE, AROUND(1), SHAPES,    0},
    {"landmarks", NONE, SHAPES,    AROUND(1), 0},
};

static const regime zero_increment[] = {
    {"landmarks", NONE, SHAPES, UNIFORM(0, 0), 0},
};

static const regime shape_and_rate[] = {
    {"everyday", NONE, SHAPES, RATES,    0},
    {"everyday", NONE, SHAPES, ONE,      0},
    {"extremes", NONE, SHAPES, POSITIVE, 0},
};

/* b is the rate, if there is one. */
static const regime gamma_placed[] = {
    {"draws",    DRAW,       EVERYDAY, RATES,    0},
    {"draws",    DRAW,       SHAPES,   RATES,    0},
    {"draws",    DRAW,       SHAPES,   POSITIVE, 0},
    {"draws",    SCORE(4),   SHAPES,   ONE,      0},
    {"draws",    SCORE(4),   SPARSE,   RATES,    0},
    {"draws",    SCORE(4),   LARGE,    RATES,    0},
    {"tails",    SCORE(12),  SHAPES,   RATES,    0},
    {"tails",    SCORE(40),  SHAPES,   RATES,    0},
    {"tails",    RATIO(4),   SHAPES,   RATES,    0},
    {"extremes", RATIO(1e9), SHAPES,   RATES,    0},
    {"switches", SCORE(4),   BRIDGED,  RATES,    0},
    {"switches", RATIO(1.7), LARGE,    RATES,    0},
    {"switches", SCORE(2),   MIDDLING, RATES,    0},
    {"switches", SCORE(2.5), UNIT,     RATES,    0},
};
static const regime gamma_plain[] = {
    {"tails",    LOG(1e-3, 1e3), SHAPES, RATES,    0},
    {"extremes", POSITIVE,       SHAPES, POSITIVE, 0},
    {"switches", UNIFORM(1, 2),  SPARSE, ONE,      0},
};
static const regime gamma_logs[] = {
    {"tails",    UNIFORM(-8, 8),                 SHAPES, RATES,    0},
    {"extremes", UNIFORM(-1500, 1500),           SHAPES, POSITIVE, 0},
    {"extremes", SIGNED_LOG(1e-9, 1e12),         SHAPES, RATES,    0},
    {"extremes", ANY,                            SHAPES, POSITIVE, 0},
    {"extremes", NEAR_OVERFLOW,                  SHAPES, RATES,    0},
    {"switches", UNIFORM(0, 0.7),                SPARSE, ONE,      0},
    {"switches", SIGNED_LOG(40, 110),            SHAPES, RATES,    0},
    {"switches", SIGNED_LOG(400, 760),           SHAPES, RATES,    0},
};

static const regime beta_placed[] = {
    {"draws",    DRAW,       EVERYDAY, EVERYDAY, 0},
    {"draws",    DRAW,       SHAPES,   SHAPES,   0},
    {"draws",    SCORE(4),   SHAPES,   SHAPES,   0},
    {"draws",    SCORE(4),   SPARSE,   SHAPES,   0},
    {"draws",    SCORE(4),   SHAPES,   SPARSE,   0},
    {"draws",    SCORE(4),   LARGE,    LARGE,    0},
    {"draws",    SCORE(4),   EVERYDAY, LARGE,    0},
    {"draws",    SCORE(4),   LARGE,    EVERYDAY, 0},
    {"tails",    SCORE(12),  SHAPES,   SHAPES,   0},
    {"tails",    SCORE(40),  SHAPES,   SHAPES,   0},
    {"tails",    SCORE(40),  LARGE,    LARGE,    0},
    {"tails",    RATIO(4),   SHAPES,   SHAPES,   0},
    {"extremes", RATIO(1e9), SHAPES,   SHAPES,   0},
    {"switches", SCORE(4),   BRIDGED,  SHAPES,   0},
    {"switches", SCORE(4),   LARGE,    BRIDGED,  0},
    {"switches", RATIO(1.7), LARGE,    LARGE,    0},
    {"switches", SCORE(2),   MIDDLING, MIDDLING, 0},
    {"switches", SCORE(2.5), UNIT,     UNIT,     0},
    {"switches", SCORE(2.5), SPARSE,   MIDDLING, 0},
};
static const regime beta_plain[] = {
    {"tails",    UNIFORM(0, 1),               SHAPES, SHAPES, 0},
    {"extremes", LOG(DBL_TRUE_MIN, 1),        SHAPES, SHAPES, 0},
    {"extremes", {RANGE_BELOW_ONE, 1e-17, 1}, SHAPES, SHAPES, 0},
};
static const regime beta_logs[] = {
    {"tails",    UNIFORM(-8, 8),                 SHAPES, SHAPES, 0},
    {"tails",    UNIFORM(-50, 50),               SHAPES, SHAPES, 0},
    {"extremes", UNIFORM(-1500, 1500),           SHAPES, SHAPES, 0},
    {"extremes", SIGNED_LOG(1e-9, 1e12),         SHAPES, SHAPES, 0},
    {"extremes", ANY,                            SHAPES, SHAPES, 0},
    {"extremes", NEAR_OVERFLOW,                  SHAPES, SHAPES, 0},
    {"switches", SIGNED_LOG(40, 110),            SHAPES, SHAPES, 0},
    {"switches", SIGNED_LOG(400, 760),           SHAPES, SHAPES, 0},
};

/* A quantile has these besides those that place its CDF's x. A negative p is a log. */
static const regime probabilities[] = {
    {"everyday",  UNIFORM(0, 1),               EVERYDAY, EVERYDAY, 0},
    {"everyday",  UNIFORM(0, 1),               SHAPES,   SHAPES,   0},
    {"tails",     LOG(DBL_TRUE_MIN, 1),        SHAPES,   SHAPES,   0},
    {"tails",     {RANGE_BELOW_ONE, 1e-17, 1}, SHAPES,   SHAPES,   0},
    {"tails",     LOG(-1e4, -1e-20),           SHAPES,   SHAPES,   0},
    {"extremes",  LOG(-1e12, -1),              SHAPES,   SHAPES,   0},
    {"extremes",  LOG(-DBL_MAX, -DBL_TRUE_MIN), SHAPES,  SHAPES,   0},
    {"extremes",  RATIO(1e300),                SHAPES,   SHAPES,   0},
    {"extremes",  RATIO(1e300),                SPARSE,   SPARSE,   0},
    {"landmarks", RATIO(100),                  SPARSE,   SPARSE,   0},
    {"landmarks", AROUND(0.5),                 SHAPES,   SHAPES,   0},
};

/* One component comes from b, if that is set. */
static const regime simplex_placed[] = {
    {"draws", DRAW,      EVERYDAY, NONE,  10},
    {"draws", DRAW,      SHAPES,   NONE,  2},
    {"draws", DRAW,      SHAPES,   NONE,  3},
    {"draws", DRAW,      LARGE,    NONE,  4},
    {"draws", DRAW,      SPARSE,   NONE,  3},
    {"draws", DRAW,      SPARSE,   LARGE, 3},
    {"draws", DRAW,      SHAPES,   NONE,  37},
    {"tails", SCORE(12), SHAPES,   NONE,  3},
    {"tails", RATIO(4),  SHAPES,   NONE,  2},
};
static const regime simplex_plain[] = {
    {"tails",    LOG(1e-3, 1),         SHAPES, NONE, 5},
    {"extremes", LOG(DBL_TRUE_MIN, 1), SHAPES, NONE, 3},
};
static const regime simplex_logs[] = {
    {"tails",    UNIFORM(-8, 0),     SHAPES, NONE, 5},
    {"extremes", UNIFORM(-1500, 0),  SHAPES, NONE, 3},
    {"extremes", LOG(-DBL_MAX, -1),  SHAPES, NONE, 3},
};

static const regime concentrations[] = {
    {"everyday",  NONE, EVERYDAY,  NONE, 10},
    {"everyday",  NONE, SHAPES,    NONE, 2},
    {"everyday",  NONE, SHAPES,    NONE, 3},
    {"everyday",  NONE, SHAPES,    NONE, 37},
    {"extremes",  NONE, TINY,      VAST, 3},
    {"extremes",  NONE, LARGE,     NONE, 4},
    {"extremes",  NONE, SPARSE,    NONE, 4},
    {"switches",  NONE, UNIT,      NONE, 3},
    {"landmarks", NONE, AROUND(1), NONE, 2},
    {"landmarks", NONE, AROUND(1), NONE, 5},
};

/* For a KL, x places q by p. */
static const regime gamma_pairs[] = {
    {"apart",        DRAW,              EVERYDAY, RATES,    0},
    {"apart",        DRAW,              SHAPES,   RATES,    0},
    {"apart",        DRAW,              SHAPES,   POSITIVE, 0},
    {"near",         NEAR(1e-16, 1e-3), SHAPES,   RATES,    0},
    {"near",         NEAR(1e-16, 1),    SHAPES,   POSITIVE, 0},
    {"near",         NEAR(1e-3, 1),     SHAPES,   RATES,    0},
    {"proportional", RATIO(4),          SHAPES,   RATES,    0},
    {"proportional", RATIO(1e6),        SHAPES,   RATES,    0},
    {"switches",     RATIO(1.7),        SHAPES,   RATES,    0},
};

/* The lengths serve the Dirichlet. */
static const regime simplex_pairs[] = {
    {"apart",        DRAW,              EVERYDAY, EVERYDAY, 10},
    {"apart",        DRAW,              SHAPES,   SHAPES,   2},
    {"apart",        DRAW,              SHAPES,   SHAPES,   3},
    {"apart",        DRAW,              TINY,     VAST,     3},
    {"near",         NEAR(1e-16, 1e-3), SHAPES,   SHAPES,   3},
    {"near",         NEAR(1e-16, 1),    SPARSE,   LARGE,    3},
    {"near",         NEAR(1e-16, 1),    LARGE,    LARGE,    4},
    {"near",         NEAR(1e-16, 1),    SPARSE,   SPARSE,   2},
    {"near",         NEAR(1e-8, 1),     SHAPES,   SHAPES,   37},
    {"near",         NEAR(1e-3, 1),     SHAPES,   SHAPES,   2},
    {"proportional", RATIO(4),          SHAPES,   SHAPES,   3},
    {"proportional", RATIO(4),          LARGE,    LARGE,    4},
    {"proportional", RATIO(4),          TINY,     VAST,     3},
    {"proportional", RATIO(1e6),        SHAPES,   SHAPES,   2},
    {"switches",     RATIO(1.7),        SHAPES,   SHAPES,   2},
    {"switches",     NEAR(0.3, 1),      UNIT,     UNIT,     2},
};

typedef struct {
    const regime *at;
    size_t count;
} table;

#define TABLE(name) {name, sizeof(name) / sizeof *(name)}

static const struct {
    sg_impl_domain domain;
    table gradients, placed, plain, logs;
} of_draws[] = {
    {SG_IMPL_DOMAIN_POSITIVE_DRAW,
     TABLE(gamma_gradients), TABLE(gamma_placed), TABLE(gamma_plain), TABLE(gamma_logs)},
    {SG_IMPL_DOMAIN_UNIT_DRAW,
     TABLE(beta_gradients), TABLE(beta_placed), TABLE(beta_plain), TABLE(beta_logs)},
    {SG_IMPL_DOMAIN_SIMPLEX_DRAW,
     TABLE(simplex_gradients), TABLE(simplex_placed), TABLE(simplex_plain), TABLE(simplex_logs)},
};

#define REAL SG_IMPL_DOMAIN_REAL
#define SHAPE SG_IMPL_DOMAIN_SHAPE
#define SHAPE_OR_ZERO SG_IMPL_DOMAIN_SHAPE_OR_ZERO
#define RATE SG_IMPL_DOMAIN_RATE

/* A call that takes no draw gets every row that matches. SHAPE matches any domain of shapes. */
static const struct {
    bool along_rows;
    sg_impl_domain domains[MAX_ARGUMENTS];
    table regimes;
} of_parameters[] = {
    {false, {REAL},                       TABLE(one_argument)},
    {false, {SHAPE, SHAPE},               TABLE(two_shapes)},
    {false, {SHAPE, SHAPE_OR_ZERO},       TABLE(zero_increment)},
    {false, {SHAPE, RATE},                TABLE(shape_and_rate)},
    {false, {SHAPE, RATE, SHAPE, RATE},   TABLE(gamma_pairs)},
    {false, {SHAPE, SHAPE, SHAPE, SHAPE}, TABLE(simplex_pairs)},
    {true,  {SHAPE},                      TABLE(concentrations)},
    {true,  {SHAPE, SHAPE},               TABLE(simplex_pairs)},
};
/* clang-format on */

static void add_regimes(regime_list *list, table t)
{
    for (size_t k = 0; k < t.count; k++) {
        list->at[list->count++] = t.at[k];
    }
}

/* The gradients add a copy of each regime at most. */
_Static_assert(2 * (sizeof beta_placed + sizeof beta_logs) <= sizeof(regime[MAX_REGIMES]),
               "the longest list must fit");

static bool takes_only_parameters(const sg_impl_call *c)
{
    bool only = true;
    for (int k = 0; k < c->input_count; k++) {
        only &= is_parameter(c->inputs[k].domain);
    }
    return only;
}

regime_list regimes_for_domains(const sg_impl_call *c, bool of_logs)
{
    regime_list list = {0};
    const sg_impl_call *of_draw = takes_probability(c) ? sg_impl_describe(cdf_of(c)) : c;
    for (size_t k = 0; k < sizeof of_draws / sizeof *of_draws; k++) {
        if (of_draws[k].domain != of_draw->inputs[0].domain) {
            continue;
        }
        if (c->topic == SG_IMPL_TOPIC_GRADIENT) {
            add_regimes(&list, of_draws[k].gradients);
        } else if (takes_probability(c)) {
            add_regimes(&list, (table)TABLE(probabilities));
            add_regimes(&list, of_draws[k].placed);
        } else {
            add_regimes(&list, of_draws[k].placed);
            add_regimes(&list, of_logs ? of_draws[k].logs : of_draws[k].plain);
        }
    }
    for (size_t k = 0; k < sizeof of_parameters / sizeof *of_parameters; k++) {
        bool matches = of_parameters[k].along_rows == is_along_rows(c);
        for (int j = 0; j < MAX_ARGUMENTS; j++) {
            sg_impl_domain wanted = of_parameters[k].domains[j];
            matches &= wanted == SHAPE ? is_shape_domain(c->inputs[j].domain)
                                       : wanted == c->inputs[j].domain;
        }
        if (matches) {
            add_regimes(&list, of_parameters[k].regimes);
        }
    }
    if (list.count == 0 && !is_along_rows(c) && takes_only_parameters(c)) {
        add_regimes(&list, (table)TABLE(two_shapes)); /* b serves all but the first */
    }
    return list;
}

static range widened(range r)
{
    return r.kind == RANGE_SHAPES ? (range){r.kind, SMALLEST_BOUNDED_SHAPE, LARGEST_BOUNDED_SHAPE}
                                  : r;
}

/* Adds each regime that spans the usual shapes, spanning the gradients' instead. */
static void add_widened(regime_list *list, const regime_list *usual)
{
    for (const regime *r = usual->at; r < usual->at + usual->count; r++) {
        if (r->a.kind == RANGE_SHAPES) {
            list->at[list->count++] =
                (regime){"extremes", r->x, widened(r->a), widened(r->b), r->row_length};
        }
    }
}

/* What lies above `most` becomes the last two decades below it. */
static range narrowed(range r, double least, double most)
{
    if (r.kind == RANGE_LOG || r.kind == RANGE_SHAPES) {
        r.low = fmin(fmax(r.low, least), most / 100);
        r.high = fmin(r.high, most);
    }
    return r;
}

static void narrow_shapes(regime_list *list, const sg_impl_call *c, double least, double most)
{
    bool b_is_rate = c->inputs[c->input_count - 1].domain == SG_IMPL_DOMAIN_RATE;
    for (regime *r = list->at; r < list->at + list->count; r++) {
        r->a = narrowed(r->a, least, most);
        r->b = b_is_rate ? r->b : narrowed(r->b, least, most);
    }
}

regime_list call_regimes(const subject *s)
{
    const sg_impl_call *c = call_of(s);
    if (call_family(c) != NULL) {
        return call_family(c)->regimes(s);
    }
    regime_list usual = regimes_for_domains(c, takes_logs(s));
    if (usual.count == 0) {
        harness_fail("harness/regimes.c has no inputs for the arguments of %s", c->name);
    }
    if (s->in_f32 && !s->beyond) {
        narrow_shapes(&usual, c, SMALLEST_SHAPE_IN_F32, LARGEST_SHAPE_IN_F32);
        return usual;
    }
    if (s->beyond && is_gradient(s)) {
        return regimes_named(&usual, "extremes");
    }
    regime_list list = s->beyond ? (regime_list){0} : usual;
    if (s->beyond || c->topic == SG_IMPL_TOPIC_LOG_GRADIENT) {
        add_widened(&list, &usual);
    }
    if (is_value_in_f32(s)) {
        narrow_shapes(&list, c, SMALLEST_SIGNED_SHAPE_IN_F32, LARGEST_SIGNED_SHAPE_IN_F32);
    }
    if (is_tail_hessian(c)) {
        narrow_shapes(&list, c, SMALLEST_SIGNED_SHAPE_OF_TAIL_HESSIAN,
                      LARGEST_SIGNED_SHAPE_OF_TAIL_HESSIAN);
    }
    return list;
}

regime_list regimes_from(const regime *first, size_t count)
{
    if (count > MAX_REGIMES) {
        harness_fail("a list has room for %d regimes, not %zu", MAX_REGIMES, count);
    }
    regime_list list = {0};
    add_regimes(&list, (table){first, count});
    return list;
}

regime_list regimes_named(const regime_list *list, const char *name)
{
    regime_list chosen = {0};
    for (size_t k = 0; k < list->count; k++) {
        if (strcmp(list->at[k].name, name) == 0) {
            chosen.at[chosen.count++] = list->at[k];
        }
    }
    return chosen;
}
