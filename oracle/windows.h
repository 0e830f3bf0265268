/* The results of the distribution functions that cross zero, and so have a window: a size below
 * which their error counts as absolute. The references compute it, and the manual prints this. */
#ifndef ORACLE_WINDOWS_H
#define ORACLE_WINDOWS_H

#include "harness/subject.h"

enum { MAX_WINDOWED_RESULTS = 6 };

typedef struct {
    /* As the sweep names them. A name without a variate stands for all three. The rule is printed
     * on the page of the first. */
    const char *results[MAX_WINDOWED_RESULTS];
    const char *formula; /* in Markdown and TeX */
    /* For the first result; a Dirichlet's has two components. The manual prints the reference's
     * window there, so that cannot change while the page stays the same. */
    double example[2 * MAX_ARGUMENTS];
} window_rule;

/* NULL precedes the first and follows the last. A family's rules are NAME_windows in windows/, a
 * table that ends with a rule that has no formula. */
const window_rule *next_window_rule(const window_rule *rule);

/* Whether a rule names this output of the subject's call. */
bool has_window(const subject *s, int output);

#endif
