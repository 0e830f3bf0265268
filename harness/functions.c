#include "harness/functions.h"

#include "harness/evaluate.h"
#include "harness/labels.h"

#include <string.h>

/* A call is a function in each of its variates. A plain gradient is one in each of its outputs. */
enum { FORMS_PER_CALL = SG_LOG_X, FIRST_ACTIVATION = SG_IMPL_CALL_END * FORMS_PER_CALL };

static bool has_own_variate(const subject *s)
{
    if (call_of(s)->topic == SG_IMPL_TOPIC_LOG_GRADIENT) {
        return s->variate == SG_X_FROM_LOG;
    }
    if (!takes_variate(call_of(s))) {
        return s->variate == SG_X;
    }
    switch (call_of(s)->topic) {
    case SG_IMPL_TOPIC_TAIL:
    case SG_IMPL_TOPIC_PATH:
        return s->variate != SG_LOG_X;
    case SG_IMPL_TOPIC_QUANTILE:
        return s->variate != SG_X_FROM_LOG;
    default:
        return true;
    }
}

static bool select_form(int call, int form, subject *s)
{
    *s = call_subject(call, SG_X, SG_F32);
    if (is_gradient(s)) {
        s->output = form;
        return form < call_of(s)->output_count;
    }
    s->variate = (sg_variate)(SG_X + form);
    return has_own_variate(s);
}

bool next_function(int *cursor, subject *s)
{
    while (*cursor < FIRST_ACTIVATION) {
        int call = *cursor / FORMS_PER_CALL;
        int form = *cursor % FORMS_PER_CALL + 1;
        if (call == 0 || form == FORMS_PER_CALL) {
            call = next_call(call, is_function);
            form = 0;
        }
        *cursor = call == 0 ? FIRST_ACTIVATION : call * FORMS_PER_CALL + form;
        if (call != 0 && select_form(call, form, s)) {
            return true;
        }
    }
    do {
        int index = (*cursor)++ - FIRST_ACTIVATION;
        sg_activation_kind kind = (sg_activation_kind)(1 + index / PASS_COUNT);
        if (sg_activation_name(kind) == NULL) {
            return false;
        }
        *s = activation_subject(kind, (activation_pass)(index % PASS_COUNT), SG_F32);
    } while (!is_supported(s));
    return true;
}

/* Tries the subject, and then each selection of its tails and outputs. */
static bool select_named(const char *name, subject *s)
{
    int first_output = s->output;
    int outputs = first_output == EVERY_OUTPUT ? call_of(s)->output_count : first_output + 1;
    for (int tail = EVERY_TAIL; tail <= (has_tails(s) ? SG_LOG_SF : 0); tail++) {
        s->tail = (sg_tail)tail;
        for (s->output = first_output; s->output < outputs; s->output++) {
            if (strcmp(function_label(s).text, name) == 0) {
                return true;
            }
        }
    }
    return false;
}

bool function_named(const char *name, subject *s)
{
    for (int cursor = 0; next_function(&cursor, s);) {
        if (select_named(name, s)) {
            return true;
        }
    }
    return false;
}
