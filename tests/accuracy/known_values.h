/* Tables of f64 results that are known without the oracle. */
#ifndef TESTS_ACCURACY_KNOWN_VALUES_H
#define TESTS_ACCURACY_KNOWN_VALUES_H

#include "harness/evaluate.h"
#include "tests/accuracy/checks.h"

#include <math.h>

typedef struct {
    const char *name; /* as in the sweep, less a prefix */
    double arg[MAX_ARGUMENTS], right;
} known_value;

static inline void check_known_values(const char *prefix, const known_value *known, size_t count,
                                      double tolerance)
{
    for (size_t k = 0; k < count; k++) {
        label name = {""};
        label_append(&name, "%s%s", prefix, known[k].name);
        subject s = subject_named(name.text, SG_F64);
        sample p = {.reference = known[k].right};
        for (int i = 0; i < MAX_ARGUMENTS; i++) {
            p.arg[i] = known[k].arg[i];
        }
        evaluate(&s, &p, 1);
        bool holds = p.result == p.reference || (isnan(p.result) && isnan(p.reference)) ||
                     (tolerance > 0 && fabs(p.result / p.reference - 1) <= tolerance);
        if (!tap_ok(holds, "%s is right at %s", name.text, input_label(&s, &p).text)) {
            tap_diag("it gives %.17g, and should give %.17g", p.result, p.reference);
        }
    }
}

#endif
