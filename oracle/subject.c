#include "oracle/subject.h"

#include "oracle/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name; /* for a pass, what follows the activation's name */
    const char *arguments[MAX_ARGUMENTS];
} operations[OPERATION_COUNT] = {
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
    }
    return SG_BAD_ARGUMENT;
}

void call_library(const subject *s, const sg_tensor *arguments, const sg_tensor *out)
{
    if (dispatch(s, arguments, out) != SG_OK) {
        oracle_fail("the library refused %s: %s", subject_label(s).text, sg_last_error());
    }
}

void evaluate(const subject *s, sample *samples, size_t count)
{
    const float_format *f = s->format;
    int arity = argument_count(s);
    char *columns = oracle_allocate(count * (MAX_ARGUMENTS + 1), f->size);
    sg_tensor views[MAX_ARGUMENTS + 1];
    for (size_t k = 0; k <= MAX_ARGUMENTS; k++) {
        views[k] = sg_tensor_vector(columns + k * count * f->size, f->dtype, (int64_t)count);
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
    free(columns);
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

bool next_function(int *cursor, subject *s)
{
    const int gradient_count = OPERATION_COUNT - PASS_COUNT;
    if (*cursor < gradient_count) {
        *s = gradient_subject((operation)(PASS_COUNT + (*cursor)++), SG_F32);
        return true;
    }
    do {
        int index = (*cursor)++ - gradient_count;
        sg_activation_kind kind = (sg_activation_kind)(1 + index / PASS_COUNT);
        if (sg_activation_name(kind) == NULL) {
            return false;
        }
        *s = activation_subject(kind, (operation)(index % PASS_COUNT), SG_F32);
    } while (!is_supported(s));
    return true;
}

bool function_named(const char *name, subject *s)
{
    for (int cursor = 0; next_function(&cursor, s);) {
        if (strcmp(function_label(s).text, name) == 0) {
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
    return operations[s->op].arguments[index];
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

label function_label(const subject *s)
{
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
    return l;
}
