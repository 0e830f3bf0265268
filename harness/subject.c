#include "harness/subject.h"

#include "harness/fail.h"

subject call_subject(int call, sg_variate variate, sg_dtype dtype)
{
    int output = sg_impl_describe(call)->output_count > 1 ? EVERY_OUTPUT : 0;
    return (subject){
        .format = format_of(dtype), .call = call, .variate = variate, .output = output};
}

subject subject_of_sample(const subject *s, const sample *p)
{
    subject narrowed = *s;
    narrowed.tail = p->tail;
    narrowed.output = p->output;
    return narrowed;
}

subject activation_subject(sg_activation_kind kind, activation_pass pass, sg_dtype dtype)
{
    subject s = {.pass = pass, .format = format_of(dtype)};
    if (sg_activation_by_kind(kind, &s.act) != SG_OK) {
        harness_fail("%s", sg_last_error());
    }
    return s;
}

bool is_activation(const subject *s)
{
    return s->act.kind != 0;
}

bool is_gradient(const subject *s)
{
    return call_of(s)->topic == SG_IMPL_TOPIC_GRADIENT && !is_hessian(call_of(s));
}

bool is_distribution_function(const subject *s)
{
    return !is_activation(s) && !is_gradient(s);
}

bool takes_logs(const subject *s)
{
    return s->variate == SG_X_FROM_LOG || s->variate == SG_LOG_X;
}

bool is_by_rows(const subject *s)
{
    return is_along_rows(call_of(s));
}

bool has_one_real_argument(const subject *s)
{
    return argument_count(s) == 1 && call_of(s)->inputs[0].domain == SG_IMPL_DOMAIN_REAL;
}

const sg_impl_call *call_of(const subject *s)
{
    static const sg_impl_call activation = {.name = "",
                                            .kind = SG_IMPL_KIND_SINGLE,
                                            .input_count = 1,
                                            .output_count = 1,
                                            .inputs = {{"x", SG_IMPL_DOMAIN_REAL}},
                                            .outputs = {"value"}};
    return is_activation(s) ? &activation : sg_impl_describe(s->call);
}

bool is_f32_in_f64(const subject *s)
{
    return s->format->dtype == SG_F32 && s->act.accumulate == SG_F64;
}

bool is_value_in_f32(const subject *s)
{
    return s->in_f32 && !gives_gradients(call_of(s));
}

bool has_tails(const subject *s)
{
    return takes_tail(call_of(s));
}

bool next_tail(const subject *s, int *cursor, sg_tail *tail)
{
    bool takes_all = has_tails(s) && s->tail == EVERY_TAIL;
    *tail = takes_all ? (sg_tail)(SG_CDF + *cursor) : s->tail;
    return (*cursor)++ < (takes_all ? SG_LOG_SF : 1);
}

static const struct {
    sg_dtype storage, accumulate;
} precisions[] = {
    {SG_F16, SG_F32}, {SG_BF16, SG_F32}, {SG_F32, SG_F32}, {SG_F32, SG_F64}, {SG_F64, SG_F32},
};

enum { PRECISION_COUNT = sizeof precisions / sizeof *precisions };

bool next_precision(int *cursor, subject *s)
{
    while (*cursor < PRECISION_COUNT) {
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

bool next_arithmetic(int *cursor, subject *s)
{
    s->in_f32 = false;
    if (next_precision(cursor, s)) {
        return true;
    }
    sg_dtype dtype = (sg_dtype)(SG_F16 + (*cursor)++ - PRECISION_COUNT);
    if (dtype < SG_F64 && can_accumulate_in_f32(call_of(s))) {
        s->format = format_of(dtype);
        s->in_f32 = true;
    }
    return s->in_f32;
}

int argument_count(const subject *s)
{
    return call_of(s)->input_count;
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
