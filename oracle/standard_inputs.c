#include "oracle/standard_inputs.h"

#include "oracle/reference/activations.h"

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
    regime_list list = {0};
    add_regime(&list, "everyday", (range){RANGE_UNIFORM, -8 * map.scale, 8 * map.scale});
    add_regime(&list, "everyday", (range){RANGE_SIGNED_LOG, 1e-4 * map.scale, 50 * map.scale});
    add_regime(&list, "tails", (range){RANGE_UNIFORM, -reach, reach});
    add_regime(&list, "extremes", (range){RANGE_ANY, 0, 0});
    add_regime(&list, "landmarks", (range){RANGE_AROUND, 0, 0});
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
    return is_activation(s) ? activation_regimes(s) : call_regimes(s);
}
