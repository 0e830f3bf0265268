#include "harness/calls.h"

#include "harness/fail.h"

#include <limits.h>
#include <string.h>

bool is_shape_domain(sg_impl_domain domain)
{
    return domain == SG_IMPL_DOMAIN_SHAPE || domain == SG_IMPL_DOMAIN_SHAPE_OR_ZERO ||
           domain == SG_IMPL_DOMAIN_SHAPE_OR_END || domain == SG_IMPL_DOMAIN_ANY_SHAPE ||
           domain == SG_IMPL_DOMAIN_DEGREES;
}

bool is_parameter(sg_impl_domain domain)
{
    return domain >= SG_IMPL_DOMAIN_SHAPE && domain < SG_IMPL_DOMAIN_POSITIVE_DRAW;
}

bool is_end_domain(sg_impl_domain domain)
{
    return domain == SG_IMPL_DOMAIN_LOW_END || domain == SG_IMPL_DOMAIN_HIGH_END;
}

int input_of_domain(const sg_impl_call *c, sg_impl_domain domain)
{
    for (int k = 0; k < c->input_count; k++) {
        if (c->inputs[k].domain == domain) {
            return k;
        }
    }
    return -1;
}

void fail_on_domain(const sg_impl_call *c, int input, const char *where)
{
    harness_fail("%s has no case for the domain of %s in %s", where, c->inputs[input].name,
                 c->name);
}

bool is_draw(const sg_impl_call *c)
{
    return c->topic == SG_IMPL_TOPIC_DRAW;
}

bool is_function(const sg_impl_call *c)
{
    return !is_draw(c);
}

bool is_along_rows(const sg_impl_call *c)
{
    return is_row_function(c) || c->kind == SG_IMPL_KIND_ROW_DRAW;
}

bool is_row_function(const sg_impl_call *c)
{
    return c->kind == SG_IMPL_KIND_ROW_SINGLE || c->kind == SG_IMPL_KIND_ROW_HESSIAN ||
           has_row_value(c);
}

bool has_row_value(const sg_impl_call *c)
{
    return c->kind == SG_IMPL_KIND_ROW_GRADED;
}

bool is_hessian(const sg_impl_call *c)
{
    return c->kind == SG_IMPL_KIND_HESSIAN || c->kind == SG_IMPL_KIND_ROW_HESSIAN;
}

bool is_tail_hessian(const sg_impl_call *c)
{
    return is_hessian(c) && (takes_tail(c) || c->topic == SG_IMPL_TOPIC_PATH);
}

int first_order_of(const sg_impl_call *hessian)
{
    size_t stem = strlen(hessian->name) - strlen("_hessian");
    for (int id = 1; id < SG_IMPL_CALL_END; id++) {
        const char *name = sg_impl_describe(id)->name;
        if (strlen(name) == stem && strncmp(name, hessian->name, stem) == 0) {
            return id;
        }
    }
    harness_fail("the catalogue has no call for %s", hessian->name);
}

bool takes_draw(const sg_impl_call *c)
{
    return c->inputs[0].domain >= SG_IMPL_DOMAIN_POSITIVE_DRAW;
}

bool takes_tail(const sg_impl_call *c)
{
    return c->options == SG_IMPL_OPTIONS_TAIL || c->options == SG_IMPL_OPTIONS_PLAIN_TAIL;
}

bool takes_variate(const sg_impl_call *c)
{
    return c->options == SG_IMPL_OPTIONS_TAIL || c->options == SG_IMPL_OPTIONS_VARIATE;
}

bool takes_probability(const sg_impl_call *c)
{
    return c->inputs[0].domain == SG_IMPL_DOMAIN_PROBABILITY;
}

int first_parameter(const sg_impl_call *c)
{
    return takes_draw(c) || takes_probability(c);
}

int cdf_of(const sg_impl_call *quantile)
{
    size_t family = (size_t)(strstr(quantile->name, "quantile") - quantile->name);
    for (int id = 1; id < SG_IMPL_CALL_END; id++) {
        const char *name = sg_impl_describe(id)->name;
        if (strncmp(name, quantile->name, family) == 0 && strcmp(name + family, "cdf") == 0) {
            return id;
        }
    }
    harness_fail("the catalogue has no CDF for %s", quantile->name);
}

bool is_log_tail(sg_tail tail)
{
    return tail == SG_LOG_CDF || tail == SG_LOG_SF;
}

bool is_upper_tail(sg_tail tail)
{
    return tail == SG_SF || tail == SG_LOG_SF;
}

bool can_be_tail(double p, sg_tail tail)
{
    return (p < 0) == is_log_tail(tail);
}

bool gives_gradients(const sg_impl_call *c)
{
    return c->topic == SG_IMPL_TOPIC_GRADIENT || c->topic == SG_IMPL_TOPIC_LOG_GRADIENT;
}

#define PRECISION_OF(name, topic, options, precision, ...) [SG_IMPL_CALL_##name] = #precision,

bool can_accumulate_in_f32(const sg_impl_call *c)
{
    static const char *const precisions[] = {SG_IMPL_CALLS(PRECISION_OF)};
    for (int id = 1; id < SG_IMPL_CALL_END; id++) {
        if (sg_impl_describe(id) == c) {
            return strcmp(precisions[id], "f64") != 0;
        }
    }
    return false;
}

/* The Hessians last; then by topic, and then from the simple to the compound: elements before rows,
 * fewer inputs before more, and shapes before a total. The sweep lists its functions so. */
static int rank_of(int id)
{
    const sg_impl_call *c = sg_impl_describe(id);
    enum { TOPICS = 32 };
    int rank = 2 * (TOPICS * is_hessian(c) + (int)c->topic) + is_along_rows(c);
    rank = rank * (MAX_ARGUMENTS + 1) + c->input_count;
    rank = 2 * rank + (c->inputs[c->input_count - 1].domain == SG_IMPL_DOMAIN_TOTAL);
    return rank * SG_IMPL_CALL_END + id;
}

int next_call(int id, call_filter *passes)
{
    int after = id == 0 ? 0 : rank_of(id);
    int least = INT_MAX;
    int next = 0;
    for (int other = 1; other < SG_IMPL_CALL_END; other++) {
        int rank = rank_of(other);
        if (rank > after && rank < least && passes(sg_impl_describe(other))) {
            least = rank;
            next = other;
        }
    }
    return next;
}

#define OPTIONS_NONE
#define OPTIONS_VARIATE options.variate,
#define OPTIONS_TAIL options.tail, options.variate,
#define OPTIONS_PLAIN_TAIL options.tail,
#define OPTIONS_GENERATOR options.generator,

#define CASE(name, topic, takes, precision, methods, inputs, outputs)                              \
    case SG_IMPL_CALL_##name:                                                                      \
        return sg_##name(ctx, OPTIONS_##takes SG_IMPL_MEMBERS(in, inputs),                         \
                         SG_IMPL_MEMBERS(out, outputs));

sg_status make_call(int id, const sg_context *ctx, call_options options, const sg_tensor *const *in,
                    const sg_tensor *const *out)
{
    switch (id) {
        SG_IMPL_CALLS(CASE)
    default:
        harness_fail("the catalogue has no call %d", id);
    }
}

sg_context *new_context_in_f32(const sg_context *base)
{
    sg_context *ctx = NULL;
    if (sg_context_accumulating_in(base, SG_F32, &ctx) != SG_OK) {
        harness_fail("%s", sg_last_error());
    }
    return ctx;
}

sg_status make_pass(activation_pass pass, const sg_context *ctx, const sg_activation *act,
                    const sg_tensor *const *in, const sg_tensor *out)
{
    switch (pass) {
    case PASS_VALUE:
        return sg_activation_forward(ctx, act, in[0], out);
    case PASS_SLOPE:
        return sg_activation_backward(ctx, act, in[0], NULL, in[1], out);
    case PASS_CURVATURE:
        return sg_activation_backward2(ctx, act, in[0], in[1], out);
    case PASS_SLOPE_FROM_OUTPUT:
        return sg_activation_backward(ctx, act, NULL, in[0], in[1], out);
    }
    harness_fail("an activation has no pass %d", (int)pass);
}
