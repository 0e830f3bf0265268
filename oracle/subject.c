#include "oracle/subject.h"

#include "oracle/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name; /* for a pass, what follows the activation's name */
    const char *arguments[MAX_ARGUMENTS];
} operations[OP_CALL] = {
    [OP_VALUE] = {"", {"x"}},
    [OP_SLOPE] = {"_grad", {"x"}},
    [OP_CURVATURE] = {"_grad2", {"x"}},
    [OP_SLOPE_FROM_OUTPUT] = {"_grad_from_output", {"y"}},
    [OP_GAMMA_GRAD] = {"gamma_grad", {"x", "a"}},
    [OP_BETA_GRAD_A] = {"beta_grad_a", {"x", "a", "b"}},
    [OP_BETA_GRAD_B] = {"beta_grad_b", {"x", "a", "b"}},
    [OP_DIRICHLET_GRAD] = {"dirichlet_grad", {"x", "alpha", "total"}},
    [OP_DIRICHLET_BACKWARD] = {"dirichlet_backward", {"x", "alpha", "other_alphas"}},
};

enum { VARIATE_COUNT = SG_LOG_X };

static sg_status dispatch(const subject *s, const sg_tensor *in, const sg_tensor *out)
{
    /* The narrowest dtype, so that dy never promotes the call. */
    const uint16_t f16_one = 0x3c00;
    sg_tensor dy = sg_tensor_vector(&f16_one, SG_F16, 1);
    switch (s->op) {
    case OP_VALUE:
        return sg_activation_forward(NULL, &s->act, in, out);
    case OP_SLOPE:
        return sg_activation_backward(NULL, &s->act, in, NULL, &dy, out);
    case OP_CURVATURE:
        return sg_activation_backward2(NULL, &s->act, in, &dy, out);
    case OP_SLOPE_FROM_OUTPUT:
        return sg_activation_backward(NULL, &s->act, NULL, in, &dy, out);
    case OP_GAMMA_GRAD:
        return sg_gamma_grad(NULL, &in[0], &in[1], out);
    case OP_BETA_GRAD_A:
        return sg_beta_grad(NULL, &in[0], &in[1], &in[2], out, NULL);
    case OP_BETA_GRAD_B:
        return sg_beta_grad(NULL, &in[0], &in[1], &in[2], NULL, out);
    case OP_DIRICHLET_GRAD:
        return sg_dirichlet_grad(NULL, &in[0], &in[1], &in[2], out);
    case OP_DIRICHLET_BACKWARD:
        return sg_dirichlet_backward(NULL, &in[0], &in[1], &in[2], out);
    case OP_CALL: {
        const sg_tensor *outputs[MAX_OUTPUTS] = {NULL};
        outputs[s->output] = out;
        return make_call(s->call, s->tail, s->variate, in, outputs);
    }
    }
    return SG_BAD_ARGUMENT;
}

static void require_success(const subject *s, sg_status status)
{
    if (status != SG_OK) {
        oracle_fail("the library refused %s: %s", subject_label(s).text, sg_last_error());
    }
}

void call_library(const subject *s, const sg_tensor *arguments, const sg_tensor *out)
{
    require_success(s, dispatch(s, arguments, out));
}

void evaluate(const subject *s, sample *samples, size_t count)
{
    const float_format *f = s->format;
    int arity = argument_count(s);
    char *storage = oracle_allocate(count * (MAX_ARGUMENTS + 1), f->size);
    sg_tensor views[MAX_ARGUMENTS + 1];
    for (size_t k = 0; k <= MAX_ARGUMENTS; k++) {
        views[k] = sg_tensor_vector(storage + k * count * f->size, f->dtype, (int64_t)count);
    }
    for (int k = 0; k < arity; k++) {
        for (size_t i = 0; i < count; i++) {
            format_store(f, views[k].data, i, samples[i].arg[k]);
        }
    }
    call_library(s, views, &views[MAX_ARGUMENTS]);
    for (size_t i = 0; i < count; i++) {
        samples[i].result = format_load(f, views[MAX_ARGUMENTS].data, i);
    }
    free(storage);
}

void evaluate_rows(const float_format *f, size_t rows, size_t length, const double *x,
                   const double *alpha, const double *grad_x, double *grad_alpha)
{
    size_t count = rows * length;
    int64_t shape[] = {(int64_t)rows, (int64_t)length};
    char *storage = oracle_allocate(count * 4, f->size);
    sg_tensor views[4];
    for (size_t k = 0; k < 4; k++) {
        views[k] = sg_tensor_dense(storage + k * count * f->size, f->dtype, 2, shape);
    }
    for (size_t i = 0; i < count; i++) {
        format_store(f, views[0].data, i, x[i]);
        format_store(f, views[1].data, i, alpha[i]);
        format_store(f, views[2].data, i, grad_x[i]);
    }
    subject s = gradient_subject(OP_DIRICHLET_BACKWARD, f->dtype);
    call_library(&s, views, &views[3]);
    for (size_t i = 0; i < count; i++) {
        grad_alpha[i] = format_load(f, views[3].data, i);
    }
    free(storage);
}

column_set allocate_columns(size_t length)
{
    column_set c = {length, {oracle_allocate(length, MAX_OUTPUTS * sizeof(double))}};
    for (int k = 1; k < MAX_OUTPUTS; k++) {
        c.at[k] = c.at[k - 1] + length;
    }
    return c;
}

void free_columns(column_set *c)
{
    free(c->at[0]);
}

column_set evaluate_call(const subject *s, const column_set *in)
{
    enum { VIEWS = MAX_ARGUMENTS + MAX_OUTPUTS };
    const float_format *f = s->format;
    char *storage = oracle_allocate(in->length, VIEWS * f->size);
    sg_tensor views[VIEWS];
    for (size_t k = 0; k < VIEWS; k++) {
        views[k] =
            sg_tensor_vector(storage + k * in->length * f->size, f->dtype, (int64_t)in->length);
    }
    for (int k = 0; k < argument_count(s); k++) {
        for (size_t i = 0; i < in->length; i++) {
            format_store(f, views[k].data, i, in->at[k][i]);
        }
    }
    const sg_tensor *outputs[MAX_OUTPUTS] = {NULL};
    for (int k = 0; k < call_output_count(call_of(s)); k++) {
        sg_tensor *view = &views[MAX_ARGUMENTS + k];
        view->ndim = is_row_total(call_of(s), k) ? 0 : 1;
        outputs[k] = s->output == EVERY_OUTPUT || s->output == k ? view : NULL;
    }
    require_success(s, make_call(s->call, s->tail, s->variate, views, outputs));

    column_set out = allocate_columns(in->length);
    for (int k = 0; k < MAX_OUTPUTS; k++) {
        for (size_t i = 0; i < in->length; i++) {
            out.at[k][i] = format_load(f, views[MAX_ARGUMENTS + k].data, i);
        }
    }
    free(storage);
    return out;
}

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

bool is_supported(const subject *s)
{
    if (s->op != OP_SLOPE_FROM_OUTPUT) {
        return true;
    }
    double storage[2] = {0};
    sg_tensor y = sg_tensor_vector(&storage[0], s->format->dtype, 1);
    sg_tensor dx = sg_tensor_vector(&storage[1], s->format->dtype, 1);
    return dispatch(s, &y, &dx) != SG_UNSUPPORTED;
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

static bool has_tails(const subject *s)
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

const char *argument_name(const subject *s, int index)
{
    if (s->op != OP_CALL) {
        return operations[s->op].arguments[index];
    }
    const call_description *c = call_of(s);
    if (c->arguments[index].kind == ARGUMENT_DRAW && s->variate != SG_X) {
        return c->family == FAMILY_BETA ? "logit_x" : "log_x";
    }
    return c->arguments[index].name;
}

sg_activation rounded_activation(const subject *s)
{
    sg_activation act = s->act;
    const float_format *accumulation =
        format_of(s->format->dtype == SG_F64 ? SG_F64 : act.accumulate);
    for (int k = 0; k < MAX_PARAMETERS; k++) {
        act.param[k] = format_round(accumulation, act.param[k]);
    }
    return act;
}

__attribute__((format(printf, 2, 3))) static void append(label *l, const char *pattern, ...)
{
    size_t used = strlen(l->text);
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(l->text + used, sizeof l->text - used, pattern, arguments);
    va_end(arguments);
}

/* In the fewest digits, from 6 up, that give the value back. */
static void append_setting(label *l, const char *name, double value, const float_format *f)
{
    char number[32];
    for (int digits = 6; digits <= 17; digits++) {
        snprintf(number, sizeof number, "%.*g", digits, value);
        if (format_round(f, strtod(number, NULL)) == value) {
            break;
        }
    }
    append(l, "%s%s = %s", l->text[0] ? ", " : "", name, number);
}

static label call_label(const subject *s)
{
    static const char *const tails[] = {"_tails", "_cdf", "_sf", "_log_cdf", "_log_sf"};
    static const char *const variates[] = {
        [SG_X] = "", [SG_X_FROM_LOG] = "_from_log", [SG_LOG_X] = "_of_log"};
    const call_description *c = call_of(s);
    label l = {""};
    append(&l, "%s%s%s", c->name, has_tails(s) ? tails[s->tail] : "",
           c->topic == TOPIC_LOG_GRADIENT ? "" : variates[s->variate]);
    if (s->output != EVERY_OUTPUT && call_output_count(c) > 1) {
        append(&l, ".%s", c->outputs[s->output]);
    }
    return l;
}

label function_label(const subject *s)
{
    if (s->op == OP_CALL) {
        return call_label(s);
    }
    label l = {""};
    append(&l, "%s%s", is_activation(s) ? sg_activation_name(s->act.kind) : "",
           operations[s->op].name);
    return l;
}

label precision_label(const subject *s)
{
    label l = {""};
    bool widened = s->format->dtype != SG_F64 && s->act.accumulate == SG_F64;
    append(&l, "%s%s", s->format->name, widened ? " in f64" : "");
    return l;
}

label parameter_label(const subject *s)
{
    label settings = {""};
    if (is_activation(s)) {
        subject defaults = activation_subject(s->act.kind, s->op, SG_F64);
        for (int k = 0; k < MAX_PARAMETERS; k++) {
            const char *name = sg_activation_param_name(s->act.kind, k);
            if (name != NULL && s->act.param[k] != defaults.act.param[k]) {
                append_setting(&settings, name, s->act.param[k], defaults.format);
            }
        }
    }
    label l = {""};
    if (settings.text[0]) {
        append(&l, "(%s)", settings.text);
    }
    append(&l, "%s", s->beyond ? " (beyond)" : "");
    return l;
}

label subject_label(const subject *s)
{
    label l = function_label(s);
    append(&l, "%s %s", parameter_label(s).text, precision_label(s).text);
    return l;
}

label input_label(const subject *s, const sample *p)
{
    label l = {""};
    for (int k = 0; k < argument_count(s); k++) {
        append_setting(&l, argument_name(s, k), p->arg[k], s->format);
    }
    if (p->row_length > 0) {
        append(&l, " (component %zu of %zu)", p->component + 1, p->row_length);
    }
    return l;
}
