#include "harness/evaluate.h"

#include "harness/fail.h"
#include "harness/labels.h"

#include <stdlib.h>

column_set allocate_columns(size_t length)
{
    column_set c = {length, {harness_allocate(length, MAX_CALL_OUTPUTS * sizeof(double))}};
    for (int k = 1; k < MAX_CALL_OUTPUTS; k++) {
        c.at[k] = c.at[k - 1] + length;
    }
    return c;
}

void free_columns(column_set *c)
{
    free(c->at[0]);
}

static sg_status dispatch(const subject *s, const sg_tensor *views, const sg_tensor *const *out)
{
    const sg_tensor *in[MAX_ARGUMENTS] = {NULL};
    for (int k = 0; k < argument_count(s); k++) {
        in[k] = &views[k];
    }
    if (!is_activation(s)) {
        sg_context *ctx = s->in_f32 ? new_context_in_f32(NULL) : NULL;
        sg_status status =
            make_call(s->call, ctx, (call_options){s->tail, s->variate, NULL}, in, out);
        sg_context_destroy(ctx);
        return status;
    }
    /* The narrowest dtype, so that dy never promotes the call. */
    const uint16_t f16_one = 0x3c00;
    sg_tensor dy = sg_tensor_vector(&f16_one, SG_F16, 1);
    in[1] = &dy;
    return make_pass(s->pass, NULL, &s->act, in, out[0]);
}

bool is_supported(const subject *s)
{
    if (s->pass != PASS_SLOPE_FROM_OUTPUT) {
        return true;
    }
    double storage[2] = {0};
    sg_tensor y = sg_tensor_vector(&storage[0], s->format->dtype, 1);
    sg_tensor dx = sg_tensor_vector(&storage[1], s->format->dtype, 1);
    return dispatch(s, &y, (const sg_tensor *[]){&dx}) != SG_UNSUPPORTED;
}

static void require_success(const subject *s, sg_status status)
{
    if (status != SG_OK) {
        harness_fail("the library refused %s: %s", subject_label(s).text, sg_last_error());
    }
}

void call_library(const subject *s, const sg_tensor *arguments, const sg_tensor *out)
{
    const sg_tensor *outputs[MAX_CALL_OUTPUTS] = {NULL};
    outputs[s->output] = out;
    require_success(s, dispatch(s, arguments, outputs));
}

column_set evaluate_rows(const subject *s, const column_set *in, size_t rows)
{
    enum { VIEWS = MAX_ARGUMENTS + MAX_CALL_OUTPUTS };
    const float_format *f = s->format;
    const int64_t shape[] = {(int64_t)rows, (int64_t)(in->length / rows)};
    char *storage = harness_allocate(in->length, VIEWS * f->size);
    sg_tensor views[VIEWS];
    for (int k = 0; k < VIEWS; k++) {
        int ndim = has_row_value(call_of(s)) && k == MAX_ARGUMENTS ? 1 : 2;
        views[k] =
            sg_tensor_dense(storage + (size_t)k * in->length * f->size, f->dtype, ndim, shape);
    }
    for (int k = 0; k < argument_count(s); k++) {
        for (size_t i = 0; i < in->length; i++) {
            format_store(f, views[k].data, i, in->at[k][i]);
        }
    }
    const sg_tensor *outputs[MAX_CALL_OUTPUTS] = {NULL};
    for (int k = 0; k < call_of(s)->output_count; k++) {
        outputs[k] = s->output == EVERY_OUTPUT || s->output == k ? &views[MAX_ARGUMENTS + k] : NULL;
    }
    require_success(s, dispatch(s, views, outputs));

    column_set out = allocate_columns(in->length);
    for (int k = 0; k < MAX_CALL_OUTPUTS; k++) {
        for (size_t i = 0; outputs[k] != NULL && i < in->length; i++) {
            out.at[k][i] = format_load(f, outputs[k]->data, i);
        }
    }
    free(storage);
    return out;
}

column_set evaluate_call(const subject *s, const column_set *in)
{
    return evaluate_rows(s, in, 1);
}

void evaluate(const subject *s, sample *samples, size_t count)
{
    column_set in = allocate_columns(count);
    for (int k = 0; k < MAX_ARGUMENTS; k++) {
        for (size_t i = 0; i < count; i++) {
            in.at[k][i] = samples[i].arg[k];
        }
    }
    column_set out = evaluate_call(s, &in);
    for (size_t i = 0; i < count; i++) {
        samples[i].result = out.at[s->output][i];
    }
    free_columns(&in);
    free_columns(&out);
}
