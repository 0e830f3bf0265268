/* Every pass of every activation that the library lists, in every dtype, with its default
 * parameters and with each set that its reference proposes. */
#include "oracle/reference/activations.h"
#include "harness/evaluate.h"
#include "oracle/exhaustive.h"
#include "tests/accuracy/checks.h"

#include <string.h>

enum {
    DEFAULT_COUNT = 1500,
    TRIAL_COUNT = 250,
    NEIGHBOURS = 2,
    MAX_SPECIAL = 16 + (MAX_LANDMARKS + 2) * (2 * NEIGHBOURS + 1) + MAX_HARD_INPUTS
};

static sample *add_neighbourhood(sample *next, const float_format *f, double landmark)
{
    double centre = format_round(f, landmark);
    for (int step = -NEIGHBOURS; centre != 0 && isfinite(centre) && step <= NEIGHBOURS; step++) {
        next++->arg[0] = format_step(f, centre, step);
    }
    return next;
}

static sample *add_hard_inputs(sample *next, const subject *s)
{
    const activation_reference *entry = find_activation_reference(s->act.kind);
    double hard[MAX_HARD_INPUTS];
    size_t count = entry->hard_inputs != NULL ? entry->hard_inputs(s->format, hard) : 0;
    for (size_t k = 0; k < count; k++) {
        next++->arg[0] = k % 2 ? -hard[k] : hard[k];
    }
    return next;
}

/* The ends of the format and of the domain, the landmarks, and the known hard inputs. */
static tally measure_special_points(const subject *s)
{
    const float_format *f = s->format;
    const double sizes[] = {
        0, format_smallest(f), format_smallest_normal(f), 1, format_largest(f), INFINITY, NAN,
    };
    static sample points[MAX_SPECIAL];
    sample *next = points;
    for (size_t k = 0; k < COUNT_OF(sizes); k++) {
        next++->arg[0] = sizes[k];
        next++->arg[0] = -sizes[k];
    }
    activation_map map = map_of(s);
    for (size_t k = 0; k < MAX_LANDMARKS; k++) {
        next = add_neighbourhood(next, f, map.landmarks[k]);
    }
    next = add_neighbourhood(next, f, inputs_of(s).low);
    next = add_neighbourhood(next, f, inputs_of(s).high);
    next = add_hard_inputs(next, s);
    return measure(s, points, (size_t)(next - points));
}

/* Every subject has the same seed, so that adding an activation changes no other's samples. */
static void check_subject(const subject *s, bool is_trial)
{
    bool exhaustive = s->format->size == 2 && !is_trial;
    regime_list regimes = standard_regimes(s);
    tally t = exhaustive
                  ? sweep_exhaustive(s, NULL)
                  : sweep_sampled(s, &regimes, is_trial ? TRIAL_COUNT : DEFAULT_COUNT, 1, NULL);
    tally special = measure_special_points(s);
    tally_add(&t, &special.worst, 1);
    check_bound(s, &t.worst, exhaustive ? "on all 65,536 inputs" : "on samples and special points");
}

static void check_pass(subject s, bool is_trial)
{
    for (int precision = 0; next_precision(&precision, &s);) {
        if (has_valid_parameters(&s) && is_supported(&s)) {
            check_subject(&s, is_trial);
        }
    }
}

/* Sums, products and quotients of these fall on both sides of the ends of the range. */
enum { EXTREMES = 16 };

static double extreme_value(const float_format *f, size_t index)
{
    double most = format_largest(f);
    const double sizes[EXTREMES / 2] = {3 * format_smallest(f),
                                        1.3 * format_smallest_normal(f),
                                        0.7 / sqrt(most),
                                        0.3,
                                        5.5,
                                        1.9 * sqrt(most),
                                        0.53 * most,
                                        most};
    return format_round(f, index % 2 ? -sizes[index / 2] : sizes[index / 2]);
}

/* No step may overflow or underflow on the way to a result that is in range. */
static void check_extreme_parameters(subject s)
{
    size_t crossings = 1;
    for (int k = 0; sg_activation_param_name(s.act.kind, k) != NULL; k++) {
        crossings *= EXTREMES;
    }
    sample worst = {0};
    subject at_worst = s;
    for (size_t crossing = 0; crossing < crossings; crossing++) {
        size_t digits = crossing;
        for (int k = 0; sg_activation_param_name(s.act.kind, k) != NULL; k++, digits /= EXTREMES) {
            s.act.param[k] = extreme_value(s.format, digits % EXTREMES);
        }
        if (!has_valid_parameters(&s) || !is_supported(&s)) {
            continue;
        }
        sample points[EXTREMES];
        for (size_t i = 0; i < EXTREMES; i++) {
            points[i] = (sample){.arg = {extreme_value(s.format, i)}};
        }
        tally t = measure(&s, points, EXTREMES);
        if (t.worst.error > worst.error) {
            worst = t.worst;
            at_worst = s;
        }
    }
    check_bound(&at_worst, &worst, "at the worst crossing of extreme parameters and inputs");
}

static void check_activation(sg_activation_kind kind)
{
    const char *name = sg_activation_name(kind);
    const activation_reference *entry = find_activation_reference(kind);
    if (!tap_ok(entry != NULL, "the oracle has a reference for %s", name) || entry == NULL) {
        return;
    }
    subject from_output = activation_subject(kind, PASS_SLOPE_FROM_OUTPUT, SG_F32);
    tap_ok(is_supported(&from_output) == (entry->formulas[PASS_SLOPE_FROM_OUTPUT] != NULL),
           "the library and the oracle agree on whether %s has a backward from its output", name);

    for (int pass = 0; pass < PASS_COUNT && entry->formulas[pass] != NULL; pass++) {
        subject s = activation_subject(kind, (activation_pass)pass, SG_F32);
        check_pass(s, false);
        for (size_t k = 0; k < entry->trial_count; k++) {
            memcpy(s.act.param, entry->trials[k], sizeof s.act.param);
            check_pass(s, true);
        }
        if (sg_activation_param_name(kind, 0) != NULL) {
            check_extreme_parameters(activation_subject(kind, (activation_pass)pass, SG_F32));
            check_extreme_parameters(activation_subject(kind, (activation_pass)pass, SG_F64));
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
