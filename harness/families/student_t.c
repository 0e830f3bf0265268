/* The standard inputs of Student's t. A regime's `a` is for df. Its x is for (x - loc) / scale, or
 * that over sqrt(df) if `b` is set; or for a quantile's p. */
#include "harness/families.h"
#include "harness/shorthand.h"

#include <float.h>

#define SMALLEST_DF 0.05
#define LARGEST_DF 1e15

/* clang-format off */
#define DFS LOG(SMALLEST_DF, LARGEST_DF)
#define FEW LOG(SMALLEST_DF, 2)
#define USUAL LOG(0.5, 100)
#define BY_ROOT_DF UNIFORM(1, 1)

static const regime placed[] = {
    {"everyday",  UNIFORM(-5, 5),                    USUAL,           NONE,       0},
    {"everyday",  UNIFORM(-5, 5),                    DFS,             NONE,       0},
    {"everyday",  SIGNED_LOG(1e-2, 1e3),             FEW,             NONE,       0},
    {"tails",     UNIFORM(-40, 40),                  DFS,             NONE,       0},
    {"tails",     SIGNED_LOG(1, 1e12),               DFS,             NONE,       0},
    {"tails",     SIGNED_LOG(1, 1e12),               USUAL,           NONE,       0},
    {"extremes",  SIGNED_LOG(DBL_TRUE_MIN, DBL_MAX), DFS,             NONE,       0},
    {"extremes",  SIGNED_LOG(1e10, DBL_MAX),         FEW,             NONE,       0},
    {"landmarks", SIGNED_LOG(1e-20, 1e-2),           DFS,             NONE,       0},
    {"landmarks", UNIFORM(0, 0),                     DFS,             NONE,       0},
    {"landmarks", AROUND(1),                         DFS,             NONE,       0},
    {"switches",  UNIFORM(-2, 2),                    UNIFORM(15, 25), BY_ROOT_DF, 0},
    {"switches",  UNIFORM(-3, 3),                    DFS,             BY_ROOT_DF, 0},
    {"switches",  UNIFORM(-5, 5),                    FEW,             BY_ROOT_DF, 0},
};

/* A negative p is a log. */
static const regime levels[] = {
    {"everyday",  UNIFORM(0, 1),                USUAL,           NONE, 0},
    {"everyday",  UNIFORM(0, 1),                DFS,             NONE, 0},
    {"everyday",  UNIFORM(0, 1),                FEW,             NONE, 0},
    {"tails",     LOG(DBL_TRUE_MIN, 1),         DFS,             NONE, 0},
    {"tails",     LOG(1e-12, 1),                USUAL,           NONE, 0},
    {"tails",     {RANGE_BELOW_ONE, 1e-17, 1},  DFS,             NONE, 0},
    {"tails",     LOG(-1e4, -1e-20),            DFS,             NONE, 0},
    {"extremes",  LOG(-1e18, -1),               DFS,             NONE, 0},
    {"extremes",  LOG(-DBL_MAX, -DBL_TRUE_MIN), DFS,             NONE, 0},
    {"landmarks", AROUND(0.5),                  DFS,             NONE, 0},
    {"landmarks", AROUND(-0.6931471805599453),  DFS,             NONE, 0},
    {"switches",  UNIFORM(0.4, 0.6),            FEW,             NONE, 0},
    {"switches",  UNIFORM(-3, 0),               UNIFORM(15, 25), NONE, 0},
};

static const regime unplaced[] = {
    {"everyday", NONE, USUAL,           NONE, 0},
    {"extremes", NONE, DFS,             NONE, 0},
    {"extremes", NONE, FEW,             NONE, 0},
    {"switches", NONE, UNIFORM(15, 25), NONE, 0},
};
/* clang-format on */

static regime_list regimes(const subject *s)
{
    if (takes_probability(call_of(s))) {
        return REGIMES_OF(levels);
    }
    return takes_draw(call_of(s)) ? REGIMES_OF(placed) : REGIMES_OF(unplaced);
}

static void draw(const subject *s, const regime *r, random_state *rng, const column_set *in)
{
    const sg_impl_call *c = call_of(s);
    double df = draw_from_range(&r->a, s->format, rng);
    double x = draw_from_range(&r->x, s->format, rng) * (r->b.kind != RANGE_UNSET ? sqrt(df) : 1);
    location_and_scale at = {0, 1};
    if (input_of_domain(c, SG_IMPL_DOMAIN_SCALE) >= 0) {
        at = draw_location_and_scale(s, r, rng);
    }
    for (int k = 0; k < c->input_count; k++) {
        switch (c->inputs[k].domain) {
        case SG_IMPL_DOMAIN_DEGREES:
            in->at[k][0] = df;
            break;
        case SG_IMPL_DOMAIN_LOCATION:
            in->at[k][0] = at.loc;
            break;
        case SG_IMPL_DOMAIN_SCALE:
            in->at[k][0] = at.scale;
            break;
        default:
            in->at[k][0] = takes_probability(c) ? x : fma(x, at.scale, at.loc);
        }
    }
}

const family student_t_family = {"student-t", {"student_t_"}, SMALLEST_DF, LARGEST_DF,
                                 regimes,     draw,           NULL};
