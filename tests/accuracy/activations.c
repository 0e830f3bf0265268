/* Every pass of every activation that the library lists, in every dtype, with its default
 * parameters and with each set that its reference proposes. */
#include "oracle/reference/activations.h"
#include "oracle/exhaustive.h"
#include "tests/accuracy/checks.h"

#include <string.h>

enum {
    DEFAULT_COUNT = 3000,
    TRIAL_COUNT = 1000,
    NEIGHBOURS = 2,
    MAX_SPECIAL = 16 + (MAX_LANDMARKS + 1) * (2 * NEIGHBOURS + 1)
};

/* The ends of the format, and each landmark with its neighbours. */
static tally measure_special_points(const subject *s)
{
    const float_format *f = s->format;
    const double sizes[] = {
        0, format_smallest(f), format_smallest_normal(f), 1, format_largest(f), INFINITY, NAN,
    };
    sample points[MAX_SPECIAL] = {0};
    size_t count = 0;
    for (size_t k = 0; k < COUNT_OF(sizes); k++) {
        points[count++].arg[0] = sizes[k];
        points[count++].arg[0] = -sizes[k];
    }
    activation_map map = map_of(s);
    for (size_t k = 0; k < MAX_LANDMARKS; k++) {
        double landmark = format_round(f, map.landmarks[k]);
        if (landmark == 0 || isinf(landmark)) {
            continue;
        }
        for (int step = -NEIGHBOURS; step <= NEIGHBOURS; step++) {
            points[count++].arg[0] = format_step(f, landmark, step);
        }
    }
    return measure(s, points, count);
}

static void check_subject(const subject *s, uint64_t count)
{
    static uint64_t seed;
    bool sixteen_bits = s->format->size == 2;
    regime_list regimes = standard_regimes(s);
    tally t =
        sixteen_bits ? sweep_exhaustive(s, NULL) : sweep_sampled(s, &regimes, count, ++seed, NULL);
    tally special = measure_special_points(s);
    tally_add(&t, &special.worst, 1);
    check_bound(s, &t.worst,
                sixteen_bits ? "on all 65,536 inputs" : "on samples and special points");
}

static void check_pass(subject s, uint64_t count)
{
    for (int precision = 0; next_precision(&precision, &s);) {
        if (has_valid_parameters(&s) && is_supported(&s)) {
            check_subject(&s, count);
        }
    }
}

static void check_activation(sg_activation_kind kind)
{
    const char *name = sg_activation_name(kind);
    const activation_reference *entry = find_activation_reference(kind);
    if (!tap_ok(entry != NULL, "the oracle has a reference for %s", name) || entry == NULL) {
        return;
    }
    subject from_output = activation_subject(kind, OP_SLOPE_FROM_OUTPUT, SG_F32);
    tap_ok(is_supported(&from_output) == (entry->formulas[OP_SLOPE_FROM_OUTPUT] != NULL),
           "the library and the oracle agree on whether %s has a backward from its output", name);

    for (int pass = 0; pass < PASS_COUNT && entry->formulas[pass] != NULL; pass++) {
        subject s = activation_subject(kind, (operation)pass, SG_F32);
        check_pass(s, DEFAULT_COUNT);
        for (size_t k = 0; k < entry->trial_count; k++) {
            memcpy(s.act.param, entry->trials[k], sizeof s.act.param);
            check_pass(s, TRIAL_COUNT);
        }
    }
}

int main(void)
{
    for (sg_activation_kind kind = 1; sg_activation_name(kind) != NULL; kind++) {
        check_activation(kind);
    }
    return tap_finish();
}
