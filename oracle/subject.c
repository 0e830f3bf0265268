#include "oracle/subject.h"

#include "oracle/evaluate.h"
#include "oracle/fail.h"
#include "oracle/labels.h"

#include <string.h>

enum { VARIATE_COUNT = SG_LOG_X };

subject call_subject(call_id call, sg_variate variate, sg_dtype dtype)
{
    int output = call_output_count(describe_call(call)) > 1 ? EVERY_OUTPUT : 0;
    return (subject){.op = OP_CALL,
                     .format = format_of(dtype),
                     .call = call,
                     .variate = variate,
                     .output = output};
}

subject subject_of_sample(const subject *s, const sample *p)
{
    subject narrowed = *s;
    narrowed.tail = p->tail;
    narrowed.output = p->output;
    return narrowed;
}

subject gradient_subject(operation op, sg_dtype dtype)
{
    return (subject){.op = op, .format = format_of(dtype)};
}

subject activation_subject(sg_activation_kind kind, operation pass, sg_dtype dtype)
{
    subject s = {.op = pass, .format = format_of(dtype)};
    if (sg_activation_by_kind(kind, &s.act) != SG_OK) {
        oracle_fail("%s", sg_last_error());
    }
    return s;
}

bool is_activation(const subject *s)
{
    return (int)s->op < PASS_COUNT;
}

bool is_gradient(const subject *s)
{
    return !is_activation(s) && s->op != OP_CALL;
}

bool is_by_rows(const subject *s)
{
    return s->op == OP_DIRICHLET_BACKWARD ||
           (s->op == OP_CALL && call_of(s)->family == FAMILY_DIRICHLET);
}

bool has_one_real_argument(const subject *s)
{
    return is_activation(s) || (s->op == OP_CALL && call_of(s)->family == FAMILY_NONE);
}

const call_description *call_of(const subject *s)
{
    return describe_call(s->call);
}

bool is_f32_in_f64(const subject *s)
{
    return s->format->dtype == SG_F32 && s->act.accumulate == SG_F64;
}

static bool has_own_variate(const subject *s)
{
    switch (call_of(s)->topic) {
    case TOPIC_LOG_GRADIENT:
        return s->variate == SG_X_FROM_LOG;
    case TOPIC_TAIL:
        return s->variate != SG_LOG_X;
    case TOPIC_DENSITY:
        return true;
    default:
        return s->variate == SG_X;
    }
}

bool next_function(int *cursor, subject *s)
{
    const int first_activation = GRADIENT_COUNT + CALL_COUNT * VARIATE_COUNT;
    if (*cursor < GRADIENT_COUNT) {
        *s = gradient_subject((operation)(PASS_COUNT + (*cursor)++), SG_F32);
        return true;
    }
    while (*cursor < first_activation) {
        int index = (*cursor)++ - GRADIENT_COUNT;
        sg_variate variate = (sg_variate)(SG_X + index % VARIATE_COUNT);
        *s = call_subject((call_id)(index / VARIATE_COUNT), variate, SG_F32);
        if (has_own_variate(s)) {
            return true;
        }
    }
    do {
        int index = (*cursor)++ - first_activation;
        sg_activation_kind kind = (sg_activation_kind)(1 + index / PASS_COUNT);
        if (sg_activation_name(kind) == NULL) {
            return false;
        }
        *s = activation_subject(kind, (operation)(index % PASS_COUNT), SG_F32);
    } while (!is_supported(s));
    return true;
}

bool has_tails(const subject *s)
{
    return s->op == OP_CALL && call_of(s)->topic == TOPIC_TAIL;
}

bool next_tail(const subject *s, int *cursor, sg_tail *tail)
{
    bool takes_all = has_tails(s) && s->tail == EVERY_TAIL;
    *tail = takes_all ? (sg_tail)(SG_CDF + *cursor) : s->tail;
    return (*cursor)++ < (takes_all ? SG_LOG_SF : 1);
}

/* Tries the subject, and then each selection of its tails and outputs. */
static bool select_named(const char *name, subject *s)
{
    int outputs = s->output == EVERY_OUTPUT ? call_output_count(call_of(s)) : 1;
    int first_output = s->output;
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

bool next_precision(int *cursor, subject *s)
{
    static const struct {
        sg_dtype storage, accumulate;
    } precisions[] = {
        {SG_F16, SG_F32}, {SG_BF16, SG_F32}, {SG_F32, SG_F32}, {SG_F32, SG_F64}, {SG_F64, SG_F32},
    };
    while (*cursor < (int)(sizeof precisions / sizeof *precisions)) {
        int index = (*cursor)++;
        s->format = format_of(precisions[index].storage);
        if (is_activation(s)) {
            s->act.accumulate = precisions[index].accumulate;
            return true;
        }
        if (precisions[index].accumulate == SG_F32) {
            return true;
        }
    }
    return false;
}

int argument_count(const subject *s)
{
    int count = 0;
    while (count < MAX_ARGUMENTS && argument_name(s, count) != NULL) {
        count++;
    }
    return count;
}

const float_format *parameter_format(const subject *s)
{
    return format_of(s->format->dtype == SG_F64 ? SG_F64 : s->act.accumulate);
}

sg_activation rounded_activation(const subject *s)
{
    sg_activation act = s->act;
    for (int k = 0; k < MAX_PARAMETERS; k++) {
        act.param[k] = format_round(parameter_format(s), act.param[k]);
    }
    return act;
}
