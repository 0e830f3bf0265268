#include "oracle/windows.h"

#include "harness/labels.h"

#include <string.h>

/* clang-format off */
#define EACH_FAMILY(X) \
    X(special) \
    X(gamma) \
    X(beta) \
    X(dirichlet) \
    X(tail_hessians) \
    X(student_t) \
    X(truncated_normal) \
    X(counts) \
    X(von_mises)

/* clang-format on */

#define DECLARE(name) extern const window_rule name##_windows[];
#define TABLE(name) name##_windows,
EACH_FAMILY(DECLARE)

const window_rule *next_window_rule(const window_rule *rule)
{
    static const window_rule *const tables[] = {EACH_FAMILY(TABLE) NULL};
    const window_rule *last = NULL;
    for (const window_rule *const *table = tables; *table != NULL; table++) {
        for (const window_rule *next = *table; next->formula != NULL; last = next++) {
            if (last == rule) {
                return next;
            }
        }
    }
    return NULL;
}

bool has_window(const subject *s, int output)
{
    subject result = *s;
    result.output = output;
    result.tail = EVERY_TAIL;
    label own = function_label(&result);
    result.variate = SG_X;
    label general = function_label(&result);
    for (const window_rule *rule = NULL; (rule = next_window_rule(rule)) != NULL;) {
        for (int k = 0; k < MAX_WINDOWED_RESULTS && rule->results[k] != NULL; k++) {
            if (strcmp(rule->results[k], own.text) == 0 ||
                strcmp(rule->results[k], general.text) == 0) {
                return true;
            }
        }
    }
    return false;
}
