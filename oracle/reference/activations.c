#include "oracle/reference/activations.h"

#include "oracle/fail.h"

#include <math.h>
#include <string.h>

static const activation_reference *const families[] = {softplus_family, NULL};

/* A product of doubles takes 106 bits, and an exponential loses 11 to a large argument. */
enum { BASE_BITS = 128 };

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
    if (entry == NULL || entry->formulas[s->op] == NULL) {
        oracle_fail("the oracle has no reference for %s", function_label(s).text);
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

activation_map map_of(const subject *s)
{
    const activation_reference *entry = entry_of(s);
    sg_activation act = rounded_activation(s);
    activation_map map = entry->map != NULL ? entry->map(act.param) : (activation_map){0};
    map.scale = map.scale > 0 ? map.scale : 1;
    return map;
}

void reference_activation(mpfr_ptr out, const subject *s, double x)
{
    const activation_reference *entry = entry_of(s);
    sg_activation act = rounded_activation(s);
    if (isnan(x) || !accepts(entry, &act)) {
        mpfr_set_nan(out);
        return;
    }
    int leading_zeros = entry->cancels_near_zero && x != 0 && fabs(x) < 1 ? -ilogb(x) : 0;
    big_begin(BASE_BITS + 2L * leading_zeros);
    mpfr_set(out, entry->formulas[s->op](big_of(x), act.param), MPFR_RNDN);
}
