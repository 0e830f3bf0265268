#include "oracle/regimes.h"

#include "oracle/bounds.h"
#include "oracle/reference/activations.h"

#include <float.h>
#include <string.h>

/* clang-format off */
#define LOG(low, high) {RANGE_LOG, low, high}
#define DRAW {RANGE_DRAW, 0, 0}
#define NONE {RANGE_UNSET, 0, 0}
#define EVERYDAY LOG(0.1, 100)
#define SPARSE LOG(1e-4, 1)
#define LARGE LOG(100, 1e9)
#define WIDE LOG(1e-4, 1e6)
#define EXTREME LOG(SMALLEST_BOUNDED_SHAPE, LARGEST_BOUNDED_SHAPE)

static const regime gamma_regimes[] = {
    {"draws",    DRAW,                        EVERYDAY, NONE, 0},
    {"draws",    DRAW,                        SPARSE,   NONE, 0},
    {"draws",    DRAW,                        LARGE,    NONE, 0},
    {"tails",    {RANGE_DEVIATIONS, -40, 40}, WIDE,     NONE, 0},
    {"tails",    {RANGE_RATIO, 0.1, 10},      WIDE,     NONE, 0},
    {"tails",    LOG(1e-3, 1e3),              WIDE,     NONE, 0},
    {"tails",    LOG(0.1, 10),                SPARSE,   NONE, 0},
    {"extremes", LOG(DBL_TRUE_MIN, DBL_MAX),  EXTREME,  NONE, 0},
    {"extremes", LOG(DBL_TRUE_MIN, DBL_MAX),  EVERYDAY, NONE, 0},
    {"extremes", LOG(1e-3, 1e3),              EXTREME,  NONE, 0},
    {"extremes", {RANGE_DEVIATIONS, -3, 3},   EXTREME,  NONE, 0},
    {"extremes", {RANGE_RATIO, 0.1, 10},      EXTREME,  NONE, 0},
};

static const regime beta_regimes[] = {
    {"draws",    DRAW,                        EVERYDAY, EVERYDAY, 0},
    {"draws",    DRAW,                        SPARSE,   SPARSE,   0},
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

static const regime row_regimes[] = {
    {"draws",    DRAW,                 EVERYDAY,         NONE, 10},
    {"draws",    DRAW,                 WIDE,             NONE, 2},
    {"draws",    DRAW,                 LARGE,            NONE, 37},
    {"draws",    DRAW,                 LOG(1e-3, 0.1),   NONE, 3},
    {"draws",    DRAW,                 LOG(1e-3, 0.1),   NONE, 100},
    {"tails",    LOG(1e-30, 1),        WIDE,             NONE, 5},
    {"extremes", LOG(DBL_TRUE_MIN, 1), LOG(1e-99, 1e99), NONE, 4},
};
/* clang-format on */

static regime_list list_of(const regime *table, size_t bytes)
{
    regime_list list = {.count = bytes / sizeof *table};
    memcpy(list.at, table, bytes);
    return list;
}

_Static_assert(sizeof beta_regimes <= sizeof(regime[MAX_REGIMES]), "the longest table must fit");

static void add_regime(regime_list *list, const char *name, range x)
{
    list->at[list->count++] = (regime){.name = name, .x = x};
}

static void add_landmark(regime_list *list, double x)
{
    if (x != 0 && isfinite(x)) {
        add_regime(list, "landmarks", (range){RANGE_AROUND, x, 0});
    }
}

static regime_list activation_regimes(const subject *s)
{
    activation_map map = map_of(s);
    /* An exponential has left every format's range, subnormals included, by these arguments. */
    double reach = (s->format->dtype == SG_F64 ? 760 : 110) * map.scale;
    const regime general[] = {
        {.name = "everyday", .x = {RANGE_UNIFORM, -8 * map.scale, 8 * map.scale}},
        {.name = "everyday", .x = {RANGE_SIGNED_LOG, 1e-4 * map.scale, 50 * map.scale}},
        {.name = "tails", .x = {RANGE_UNIFORM, -reach, reach}},
        {.name = "extremes", .x = {RANGE_ANY, 0, 0}},
        {.name = "landmarks", .x = {RANGE_AROUND, 0, 0}},
    };
    regime_list list = list_of(general, sizeof general);
    if (sg_activation_param_name(s->act.kind, 0) != NULL) {
        /* A huge factor lifts a deeper tail into range. */
        add_regime(&list, "tails", (range){RANGE_UNIFORM, -3 * reach, 3 * reach});
    }
    interval inputs = inputs_of(s);
    if (isfinite(inputs.low) || isfinite(inputs.high)) {
        add_regime(&list, "everyday",
                   (range){RANGE_UNIFORM, fmax(inputs.low, -8 * map.scale),
                           fmin(inputs.high, 8 * map.scale)});
    }
    add_landmark(&list, inputs.low);
    add_landmark(&list, inputs.high);
    for (int k = 0; k < MAX_LANDMARKS; k++) {
        add_landmark(&list, map.landmarks[k]);
    }
    return list;
}

regime_list standard_regimes(const subject *s)
{
    switch (s->op) {
    case OP_GAMMA_GRAD:
        return list_of(gamma_regimes, sizeof gamma_regimes);
    case OP_BETA_GRAD_A:
    case OP_BETA_GRAD_B:
    case OP_DIRICHLET_GRAD:
        return list_of(beta_regimes, sizeof beta_regimes);
    case OP_DIRICHLET_BACKWARD:
        return list_of(row_regimes, sizeof row_regimes);
    case OP_CALL:
        return call_regimes(s);
    default:
        return activation_regimes(s);
    }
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
