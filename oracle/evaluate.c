#include "oracle/evaluate.h"

#include "oracle/fail.h"
#include "oracle/labels.h"

#include <stdlib.h>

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
