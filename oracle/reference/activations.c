#include "oracle/reference/activations.h"

#include "harness/fail.h"
#include "harness/labels.h"

#include <math.h>
#include <string.h>

static const activation_reference *const families[] = {
    exponential_family,
    hyperbolic_family,
    linear_family,
    logarithm_family,
    power_family,
    rounding_family,
    self_gated_family,
    sigmoid_family,
    softplus_family,
    trigonometric_family,
    NULL,
};

/* A product of doubles takes 106 bits, and an exponential loses 11 to a large argument. */
enum { BASE_BITS = 128 };

/* From the top of f64 to its last subnormal. */
enum { SPAN_OF_DOUBLES = 2100 };

/* No product of parameters and roots brings 2 to this power back into f64's range. */
enum { FAR_EXPONENT = 8192 };

const activation_reference *find_activation_reference(sg_activation_kind kind)
{
    const char *name = sg_activation_name(kind);
    for (size_t k = 0; name != NULL && families[k] != NULL; k++) {
        for (const activation_reference *entry = families[k]; entry->name != NULL; entry++) {
            if (strcmp(entry->name, name) == 0) {
                return entry;
            }
        }
    }
    return NULL;
}

static const activation_reference *entry_of(const subject *s)
{
    const activation_reference *entry = find_activation_reference(s->act.kind);
    if (entry == NULL || entry->formulas[s->pass] == NULL) {
        harness_fail("the oracle has no reference for %s", function_label(s).text);
    }
    return entry;
}

static bool accepts(const activation_reference *entry, const sg_activation *act)
{
    for (int k = 0; k < MAX_PARAMETERS; k++) {
        if (sg_activation_param_name(act->kind, k) != NULL && isnan(act->param[k])) {
            return false;
        }
    }
    return entry->accepts == NULL || entry->accepts(act->param);
}

bool has_valid_parameters(const subject *s)
{
    sg_activation act = rounded_activation(s);
    return accepts(entry_of(s), &act);
}

static interval whole_line_if_unset(interval span)
{
    return span.low == span.high ? (interval){-INFINITY, INFINITY} : span;
}

static activation_map map_with(const activation_reference *entry, const double *param)
{
    activation_map map = entry->map != NULL ? entry->map(param) : (activation_map){0};
    map.scale = map.scale > 0 ? map.scale : 1;
    map.domain = whole_line_if_unset(map.domain);
    map.range = whole_line_if_unset(map.range);
    return map;
}

activation_map map_of(const subject *s)
{
    return map_with(entry_of(s), rounded_activation(s).param);
}

interval inputs_of(const subject *s)
{
    activation_map map = map_of(s);
    return s->pass == PASS_SLOPE_FROM_OUTPUT ? map.range : map.domain;
}

double error_floor(const subject *s, double x)
{
    root_window window = map_of(s).windows[s->pass];
    return x >= window.low && x <= window.high ? window.floor : 0;
}

/* x as a formula takes it, or NaN. */
static big admit(const activation_reference *entry, interval span, big x)
{
    if (big_below(x, span.low) || big_above(x, span.high)) {
        return big_of(NAN);
    }
    if (mpfr_zero_p(x) && (span.low == 0 || span.high == 0)) {
        return big_of(span.low == 0 ? 0.0 : -0.0);
    }
    if (mpfr_inf_p(x) && !entry->takes_infinity) {
        return big_scaled(big_of(big_above(x, 0) ? 1 : -1), FAR_EXPONENT);
    }
    return x;
}

static big apply(const activation_reference *entry, const subject *s, big x)
{
    sg_activation act = rounded_activation(s);
    if (!accepts(entry, &act)) {
        return big_of(NAN);
    }
    activation_map map = map_with(entry, act.param);
    interval checked_range = map.range_is_unchecked ? (interval){-INFINITY, INFINITY} : map.range;
    big admitted = admit(entry, s->pass == PASS_SLOPE_FROM_OUTPUT ? checked_range : map.domain, x);
    return mpfr_nan_p(admitted) ? admitted : entry->formulas[s->pass](admitted, act.param);
}

big big_activation(const subject *s, big x)
{
    return apply(entry_of(s), s, x);
}

void answer_activation(const subject *s, const question *q)
{
    const activation_reference *entry = entry_of(s);
    double x = q->arg[0][0];
    int leading_zeros = entry->cancels_near_zero && x != 0 && fabs(x) < 1 ? -ilogb(x) : 0;
    big_begin(BASE_BITS + 2L * leading_zeros + (entry->adds_exactly ? SPAN_OF_DOUBLES : 0));
    double floor = error_floor(s, x);
    answer a = {.value = apply(entry, s, big_of(x)), .window = floor > 0 ? big_of(floor) : NULL};
    q->hear(q->listener, &a);
}
