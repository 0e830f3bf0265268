#include "oracle/measure.h"

#include "harness/fail.h"
#include "harness/labels.h"
#include "oracle/bounds.h"
#include "oracle/reference/activations.h"
#include "oracle/reference/distributions.h"
#include "oracle/windows.h"

#include <float.h>
#include <stdlib.h>

enum {
    TAIL_SLOTS = SG_LOG_SF + 1,
    /* Two vectors of the widest kind, so that lanes of different regimes meet. */
    ELEMENTS_PER_GROUP = 16,
    GROUPS_PER_BATCH = 32,
    WORTH_THREADS = 1024 /* samples of an activation */
};

static double error_in(double unit, const float_format *f, double result, mpfr_srcptr reference)
{
    if (isnan(result) || mpfr_nan_p(reference)) {
        return isnan(result) && mpfr_nan_p(reference) ? 0 : INFINITY;
    }
    MPFR_DECL_INIT(error, REFERENCE_BITS);
    if (isinf(result)) {
        mpfr_set_si_2exp(error, result > 0 ? 1 : -1, f->max_exponent + 1, MPFR_RNDN);
        if (result > 0 ? mpfr_greater_p(reference, error) : mpfr_less_p(reference, error)) {
            return 0;
        }
    } else {
        mpfr_set_d(error, result, MPFR_RNDN);
    }
    mpfr_sub(error, error, reference, MPFR_RNDN);
    mpfr_div_d(error, error, unit, MPFR_RNDN);
    return fabs(mpfr_get_d(error, MPFR_RNDN));
}

/* Toward zero, so that a value just under a power of two keeps its binade. */
static double size_of(mpfr_srcptr reference, double floor)
{
    return fmax(fabs(mpfr_get_d(reference, MPFR_RNDZ)), floor);
}

double ulp_error(const float_format *f, double result, mpfr_srcptr reference, double floor)
{
    return error_in(format_ulp(f, size_of(reference, floor)), f, result, reference);
}

double relative_error(const float_format *f, double result, mpfr_srcptr reference, double floor)
{
    double size = size_of(reference, fmax(floor, format_smallest_normal(f)));
    return error_in(fmin(size, format_largest(f)), f, result, reference);
}

static bool is_possible(const subject *s, const answer *a, double result)
{
    bool winds = call_of(s)->inputs[0].domain == SG_IMPL_DOMAIN_CIRCLE_DRAW; /* past 0 and 1 */
    if (a->output != 0 || is_hessian(call_of(s)) || winds) {
        return true;
    }
    switch (call_of(s)->topic) {
    case SG_IMPL_TOPIC_TAIL:
        return a->tail == SG_CDF || a->tail == SG_SF ? result >= 0 && result <= 1 : result <= 0;
    case SG_IMPL_TOPIC_KL:
        return result >= 0;
    default:
        return true;
    }
}

static double error_of(const subject *s, const answer *a, double result)
{
    double floor = 0;
    if (a->window != NULL) {
        if (!is_activation(s) && !has_window(s, a->output)) {
            harness_fail("the reference of %s has a window for %s that oracle/windows/ lacks",
                         function_label(s).text, call_of(s)->outputs[a->output]);
        }
        floor = mpfr_get_d(big_times(window_share(s), a->window), MPFR_RNDZ);
    }
    if (!has_relative_bound(s)) {
        return ulp_error(s->format, result, a->value, floor);
    }
    double log_tail = a->log_tail != NULL ? mpfr_get_d(a->log_tail, MPFR_RNDN) : 0;
    double log_draw = a->log_draw != NULL ? mpfr_get_d(a->log_draw, MPFR_RNDN) : 0;
    return relative_error(s->format, result, a->value, floor) /
           (tail_allowance(log_tail) * quantile_allowance(s, a->output, log_draw));
}

/* Whether a share of a KL's first distribution underflows, and with it a term of the slopes. */
static bool has_vanishing_share(const subject *s, const question *q)
{
    const sg_impl_call *c = call_of(s);
    double least = INFINITY;
    double most = 0;
    for (int k = 0; c->topic == SG_IMPL_TOPIC_KL && k < c->input_count / 2; k++) {
        for (size_t i = 0; is_shape_domain(c->inputs[k].domain) && i < q->length; i++) {
            least = fmin(least, q->arg[k][i]);
            most = fmax(most, q->arg[k][i]);
        }
    }
    return most * format_smallest_normal(s->format) > least;
}

/* Whether the f64 path gives a normal f32 of one sign, however one argument moves by a few ULPs.
 * At huge shapes, a density's zero can lie closer than f32 arithmetic sees. */
static bool has_firm_sign(const subject *s, const question *q, const answer *a)
{
    enum { STEPS = 4 };
    subject precise = call_subject(s->call, s->variate, SG_F64);
    column_set in = allocate_columns(q->length);
    size_t count = (size_t)argument_count(s) * q->length;
    double *values = in.at[0];
    for (size_t i = 0; i < count; i++) {
        values[i] = q->arg[i / q->length][i % q->length];
    }
    double right = mpfr_get_d(a->value, MPFR_RNDN);
    bool is_firm = fabs(right) >= format_smallest_normal(s->format);
    for (size_t i = 0; is_firm && i < 2 * count; i++) {
        double given = values[i / 2];
        values[i / 2] = format_step(s->format, given, i % 2 ? STEPS : -STEPS);
        column_set out = evaluate_call(&precise, &in);
        is_firm = !(out.at[a->output][a->component] * right <= 0);
        free_columns(&out);
        values[i / 2] = given;
    }
    free_columns(&in);
    return is_firm;
}

/* An error is infinite for what no shape excuses: a NaN, an impossible value, or a wrong sign away
 * from a zero. */
static void compare(const subject *s, const question *q, const answer *a, sample *p)
{
    p->reference = mpfr_get_d(a->value, MPFR_RNDN);
    p->error = fmin(error_of(s, a, p->result), DBL_MAX);
    bool is_reversed = p->result != 0 && (p->result > 0 ? p->reference < 0 : p->reference > 0);
    is_reversed &= a->jitter == NULL || mpfr_cmpabs(a->value, a->jitter) > 0;
    is_reversed &= p->error > plain_bound(s);
    if (is_reversed && s->beyond && is_value_in_f32(s)) {
        is_reversed = !has_vanishing_share(s, q) && has_firm_sign(s, q, a);
    }
    if (isnan(p->result) != isnan(p->reference) || !is_possible(s, a, p->result) || is_reversed) {
        p->error = INFINITY;
    }
}

static bool is_selected(const subject *s, const answer *a)
{
    return (s->tail == EVERY_TAIL || s->tail == a->tail) &&
           (s->output == EVERY_OUTPUT || s->output == a->output);
}

void tally_add(tally *t, const sample *samples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (t->count++ == 0 || samples[i].error > t->worst.error) {
            t->worst = samples[i];
        }
        t->total_error += samples[i].error;
    }
}

static void ask(const subject *s, const question *q)
{
    is_activation(s) ? answer_activation(s, q) : answer_call(s->call, q);
}

static double sum_of_others(const column_set *in, int argument, size_t component)
{
    double sum = 0;
    for (size_t i = 0; i < in->length; i++) {
        sum += i == component ? 0 : in->at[argument][i];
    }
    return sum;
}

typedef struct {
    size_t count;
    sample *at;
} sample_list;

typedef struct {
    const subject *subject;
    const column_set *in;
    const question *question;
    column_set results[TAIL_SLOTS];
    size_t element; /* 0 for a row */
    sample_list samples;
} measurement;

static void record_answer(void *listener, const answer *a)
{
    measurement *m = listener;
    const subject *s = m->subject;
    if (!is_selected(s, a)) {
        return;
    }
    size_t index = m->element + a->component;
    sample *p = &m->samples.at[m->samples.count++];
    *p = (sample){.result = m->results[a->tail].at[a->output][index],
                  .tail = a->tail,
                  .output = a->output,
                  .component = a->component,
                  .row_length = is_by_rows(s) ? m->in->length : 0};
    for (int k = 0; k < argument_count(s); k++) {
        p->arg[k] =
            reports_other_shapes(s, k) ? sum_of_others(m->in, k - 1, index) : m->in->at[k][index];
    }
    int mark = big_mark();
    compare(s, m->question, a, p);
    big_release(mark);
}

/* One sample for each tail and output that the subject selects, of each element or component. */
static sample_list measure_results(const subject *s, const column_set *in)
{
    measurement m = {.subject = s, .in = in};
    subject one_tail = *s;
    size_t tails = 0;
    for (int cursor = 0; next_tail(s, &cursor, &one_tail.tail); tails++) {
        m.results[one_tail.tail] = evaluate_call(&one_tail, in);
    }
    size_t outputs = (size_t)call_of(s)->output_count;
    m.samples.at = harness_allocate(tails * outputs * in->length, sizeof *m.samples.at);

    question q = {s->variate, is_by_rows(s) ? in->length : 1, {NULL}, record_answer, &m, s->output};
    m.question = &q;
    for (m.element = 0; m.element < in->length; m.element += q.length) {
        for (int k = 0; k < argument_count(s); k++) {
            q.arg[k] = in->at[k] + m.element;
        }
        ask(s, &q);
    }
    for (int tail = 0; tail < TAIL_SLOTS; tail++) {
        free_columns(&m.results[tail]);
    }
    return m.samples;
}

tally measure_input(const subject *s, const column_set *in)
{
    sample_list samples = measure_results(s, in);
    tally t = {0};
    tally_add(&t, samples.at, samples.count);
    free(samples.at);
    return t;
}

typedef struct {
    const subject *subject;
    const question *question;
    sample *sample;
} verdict;

static void judge_answer(void *listener, const answer *a)
{
    const verdict *v = listener;
    if (is_selected(v->subject, a)) {
        compare(v->subject, v->question, a, v->sample);
    }
}

void judge(const subject *s, sample *p)
{
    verdict v = {.subject = s, .sample = p};
    question q = {s->variate, 1, {NULL}, judge_answer, &v, s->output};
    v.question = &q;
    for (int k = 0; k < argument_count(s); k++) {
        q.arg[k] = &p->arg[k];
    }
    p->tail = s->tail;
    p->output = s->output;
    p->error = INFINITY;
    ask(s, &q);
}

tally measure(const subject *s, sample *samples, size_t count)
{
    evaluate(s, samples, count);
#pragma omp parallel for schedule(dynamic) if (!is_activation(s) || count >= WORTH_THREADS)
    for (size_t i = 0; i < count; i++) {
        judge(s, &samples[i]);
    }
    tally t = {0};
    tally_add(&t, samples, count);
    return t;
}

/* Deals out the regimes in turn. */
typedef struct {
    const subject *subject;
    const regime_list *regimes;
    random_state rng;
    size_t turn;
} dealer;

static const regime *next_regime(dealer *d)
{
    return &d->regimes->at[d->turn++ % d->regimes->count];
}

/* One row, or some elements. A narrow dtype may leave a regime with no valid input. */
static column_set deal_group(dealer *d, uint64_t wanted)
{
    const subject *s = d->subject;
    size_t failures = 0;
    size_t filled = 0;
    column_set in =
        allocate_columns(wanted < ELEMENTS_PER_GROUP ? (size_t)wanted : ELEMENTS_PER_GROUP);
    while (filled < in.length) {
        const regime *r = next_regime(d);
        if (is_by_rows(s)) {
            free_columns(&in);
            in = allocate_columns(r->row_length);
        }
        if (draw_input(s, r, &d->rng, &in, filled)) {
            filled += is_by_rows(s) ? in.length : 1;
            failures = 0;
        } else if (++failures > MAX_REGIMES) {
            harness_fail("the ranges are outside the domain of %s", subject_label(s).text);
        }
    }
    return in;
}

static size_t measured_count(const subject *s, size_t length)
{
    bool is_backward = is_by_rows(s) && gives_gradients(call_of(s));
    return is_backward && length > COMPONENTS_PER_BACKWARD ? COMPONENTS_PER_BACKWARD : length;
}

tally sweep_sampled(const subject *s, const regime_list *regimes, uint64_t count, uint64_t seed,
                    const observer *watcher)
{
    dealer d = {s, regimes, random_seeded(seed), 0};
    tally t = {0};
    for (uint64_t dealt = 0; dealt < count;) {
        column_set groups[GROUPS_PER_BATCH];
        sample_list samples[GROUPS_PER_BATCH];
        size_t size = 0;
        for (; size < GROUPS_PER_BATCH && dealt < count; size++) {
            groups[size] = deal_group(&d, count - dealt);
            dealt += measured_count(s, groups[size].length);
        }
#pragma omp parallel for schedule(dynamic)
        for (size_t k = 0; k < size; k++) {
            samples[k] = measure_results(s, &groups[k]);
        }
        for (size_t k = 0; k < size; k++) {
            tally_add(&t, samples[k].at, samples[k].count);
            if (watcher != NULL) {
                double done = fmin((double)dealt / (double)count, 1);
                watcher->notify(watcher->context, s, samples[k].at, samples[k].count, done);
            }
            free(samples[k].at);
            free_columns(&groups[k]);
        }
    }
    return t;
}
