#include "harness/labels.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *argument_name(const subject *s, int index)
{
    const sg_impl_call *c = call_of(s);
    if (s->pass == PASS_SLOPE_FROM_OUTPUT) {
        return "y";
    }
    if (index == 0 && takes_logs(s) && !takes_probability(c)) {
        return c->inputs[0].domain == SG_IMPL_DOMAIN_UNIT_DRAW ? "logit_x" : "log_x";
    }
    return reports_other_shapes(s, index) ? "other_alphas" : c->inputs[index].name;
}

bool reports_other_shapes(const subject *s, int index)
{
    return is_gradient(s) && call_of(s)->inputs[index].domain == SG_IMPL_DOMAIN_UPSTREAM;
}

void label_append(label *l, const char *pattern, ...)
{
    size_t used = strlen(l->text);
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(l->text + used, sizeof l->text - used, pattern, arguments);
    va_end(arguments);
}

label number_label(double value, const float_format *f)
{
    label l;
    for (int digits = 6; digits <= 17; digits++) {
        snprintf(l.text, sizeof l.text, "%.*g", digits, value);
        if (format_round(f, strtod(l.text, NULL)) == value) {
            break;
        }
    }
    return l;
}

static void append_setting(label *l, const char *name, double value, const float_format *f)
{
    label_append(l, "%s%s = %s", l->text[0] ? ", " : "", name, number_label(value, f).text);
}

label output_label(const subject *s, int output)
{
    const sg_impl_call *c = call_of(s);
    label l = {""};
    c->kind == SG_IMPL_KIND_TWIN ? label_append(&l, "d_d%s", c->inputs[1 + output].name)
                                 : label_append(&l, "%s", c->outputs[output]);
    return l;
}

static label call_label(const subject *s)
{
    static const char *const tails[] = {"_tails", "_cdf", "_sf", "_log_cdf", "_log_sf"};
    static const char *const variates[] = {
        [SG_X] = "", [SG_X_FROM_LOG] = "_from_log", [SG_LOG_X] = "_of_log"};
    const sg_impl_call *c = call_of(s);
    label l = {""};
    bool is_cdf = c->topic == SG_IMPL_TOPIC_TAIL && !is_hessian(c);
    int stem = (int)(strlen(c->name) - (is_cdf ? strlen(tails[SG_CDF]) : 0));
    label_append(&l, "%.*s%s%s", stem, c->name,
                 is_cdf || s->tail != EVERY_TAIL ? tails[s->tail] : "",
                 gives_gradients(c) ? "" : variates[s->variate]);
    if (s->output != EVERY_OUTPUT && c->output_count > 1) {
        is_gradient(s) ? label_append(&l, "_%s", argument_name(s, 1 + s->output))
                       : label_append(&l, ".%s", output_label(s, s->output).text);
    }
    return l;
}

label function_label(const subject *s)
{
    static const char *const passes[PASS_COUNT] = {"", "_grad", "_grad2", "_grad_from_output"};
    if (!is_activation(s)) {
        return call_label(s);
    }
    label l = {""};
    label_append(&l, "%s%s", sg_activation_name(s->act.kind), passes[s->pass]);
    return l;
}

label precision_label(const subject *s)
{
    label l = {""};
    bool widened = s->format->dtype != SG_F64 && s->act.accumulate == SG_F64;
    label_append(&l, "%s%s", s->format->name, widened ? " in f64" : s->in_f32 ? " in f32" : "");
    return l;
}

label parameter_label(const subject *s)
{
    label settings = {""};
    if (is_activation(s)) {
        subject defaults = activation_subject(s->act.kind, s->pass, SG_F64);
        for (int k = 0; k < MAX_PARAMETERS; k++) {
            const char *name = sg_activation_param_name(s->act.kind, k);
            if (name != NULL && s->act.param[k] != defaults.act.param[k]) {
                append_setting(&settings, name, s->act.param[k], defaults.format);
            }
        }
    }
    label l = {""};
    if (settings.text[0]) {
        label_append(&l, "(%s)", settings.text);
    }
    label_append(&l, "%s", s->beyond ? " (beyond)" : "");
    return l;
}

label subject_label(const subject *s)
{
    label l = function_label(s);
    label_append(&l, "%s %s", parameter_label(s).text, precision_label(s).text);
    return l;
}

label input_label(const subject *s, const sample *p)
{
    label l = {""};
    for (int k = 0; k < argument_count(s); k++) {
        append_setting(&l, argument_name(s, k), p->arg[k], s->format);
    }
    if (p->row_length > 0) {
        label_append(&l, " (component %zu of %zu)", p->component + 1, p->row_length);
    }
    return l;
}
