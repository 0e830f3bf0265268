/* A textbook formula is at its worst just before its check refuses it. So this bisects between an
 * input that the check accepts and one that it refuses, or that lies across a zero, and measures
 * the library on both sides of the switch that it finds, in both arithmetics. */
#include "oracle/measure.h"
#include "tests/accuracy/checks.h"

#include <specgrad/scalar.h>

enum { ROW_LENGTH = 2, SWITCHES = 8, MAX_ATTEMPTS = 4000, HALVINGS = 34 };

/* The textbook's result for the subject's output, of an element or of a row's first component. */
typedef double estimator(const subject *s, const column_set *in);

/* clang-format off */
#define IS_LOG(topic) SG_IMPL_IF_DENSITY(topic, , takes_logs(s))
#define READ(type, given, index) \
    type given[MAX_ARGUMENTS]; \
    for (int k = 0; k < MAX_ARGUMENTS; k++) \
        (given)[k] = (type)in->at[k][index];
#define BEGIN(name, pass, type) \
    static double estimate_##name##_##pass(const subject *s, const column_set *in) \
    { \
        sg_impl_request request = {1U << s->output, SG_CDF, s->variate, true}; \
        READ(type, first, 0)

#define OF_ELEMENT(name, topic, inputs, pass, type) \
    BEGIN(name, pass, type) \
        sg_impl_graded_##pass f = sg_impl_##name##_textbook_##pass( \
            SG_IMPL_MEMBERS(first, inputs) IS_LOG(topic), \
            sg_impl_##name##_constants_of_##pass(first + SG_IMPL_FIRST_PARAMETER_##topic(inputs), request), \
            request); \
        return (double)(s->output == 0 ? f.value : f.slope[s->output - 1]); \
    }

#define ARGUMENTS(name, topic, inputs, pass, given) \
    SG_IMPL_MEMBERS(given, inputs) IS_LOG(topic), \
    sg_impl_##name##_constant_##pass((given)[SG_IMPL_LENGTH(inputs) - 1], request)
/* Declares `row`, the sums of both components' terms. */
#define SUM_TERMS(name, topic, inputs, pass, type, ...) \
    union { \
        sg_impl_##name##_sums_##pass sums; \
        type at[sizeof(sg_impl_##name##_sums_##pass) / sizeof(type)]; \
    } row = {sg_impl_##name##_textbook_terms_##pass(ARGUMENTS(name, topic, inputs, pass, first), __VA_ARGS__)}, \
      more = {sg_impl_##name##_textbook_terms_##pass(ARGUMENTS(name, topic, inputs, pass, second), __VA_ARGS__)}; \
    for (size_t k = 0; k < COUNT_OF(row.at); k++) \
        row.at[k] += more.at[k];
#define VALUE_OF_DENSITY(name, topic, inputs, pass, type) \
    sg_impl_pair_##pass total = sg_impl_exact_sum_##pass(first[SG_IMPL_LENGTH(inputs) - 1], \
                                                         second[SG_IMPL_LENGTH(inputs) - 1]); \
    SUM_TERMS(name, topic, inputs, pass, type, sg_impl_##name##_scale_of_##pass(total, request), request) \
    return (double)sg_impl_##name##_textbook_value_##pass(total, row.sums, request);
#define VALUE_OF_ENTROPY VALUE_OF_KL
#define VALUE_OF_KL(name, topic, inputs, pass, type) \
    SUM_TERMS(name, topic, inputs, pass, type, request) \
    return (double)sg_impl_##name##_textbook_value_##pass(row.sums);

#define OF_ROW(name, topic, inputs, pass, type) \
    BEGIN(name, pass, type) \
        READ(type, second, 1) \
        if (s->output == 0) { \
            VALUE_OF_##topic(name, topic, inputs, pass, type) \
        } \
        type slopes[MAX_ARGUMENTS]; \
        sg_impl_##name##_summary_##pass row = sg_impl_##name##_merge_##pass( \
            sg_impl_##name##_summarise_##pass(SG_IMPL_MEMBERS(first, inputs), request), \
            sg_impl_##name##_summarise_##pass(SG_IMPL_MEMBERS(second, inputs), request)); \
        sg_impl_##name##_textbook_slopes_##pass(ARGUMENTS(name, topic, inputs, pass, first), \
            sg_impl_##name##_totals_of_##pass(row, request), request, slopes); \
        return (double)slopes[s->output - 1]; \
    }

#define IF_CHECKED_checked(...) __VA_ARGS__
#define IF_CHECKED_f64(...)
#define DEFINE(OF_KIND, name, topic, precision, inputs) \
    IF_CHECKED_##precision(OF_KIND(name, topic, inputs, f64, double) \
                           OF_KIND(name, topic, inputs, f32, float))
#define ELEMENTWISE(name, topic, options, precision, methods, inputs, outputs) \
    DEFINE(OF_ELEMENT, name, topic, precision, inputs)
#define ALONG_ROWS(name, topic, options, precision, methods, inputs, outputs) \
    DEFINE(OF_ROW, name, topic, precision, inputs)
SG_IMPL_GRADED_CALLS(ELEMENTWISE)
SG_IMPL_ROW_GRADED_CALLS(ALONG_ROWS)

#define ENTRY(name, topic, options, precision, ...) \
    IF_CHECKED_##precision([SG_IMPL_CALL_##name] = {estimate_##name##_f64, estimate_##name##_f32},)
static estimator *const estimators[SG_IMPL_CALL_END][2] = {
    SG_IMPL_GRADED_CALLS(ENTRY) SG_IMPL_ROW_GRADED_CALLS(ENTRY)
};
/* clang-format on */

static double estimate(const subject *s, const column_set *in)
{
    return estimators[s->call][s->in_f32](s, in);
}

/* Geometric between numbers of one sign. A row keeps its first x, and so stays on the simplex. */
static void interpolate(const subject *s, const column_set *ends, double t, const column_set *in)
{
    for (int k = 0; k < argument_count(s); k++) {
        bool stays = call_of(s)->inputs[k].domain == SG_IMPL_DOMAIN_SIMPLEX_DRAW;
        for (size_t i = 0; i < in->length; i++) {
            double from = ends[0].at[k][i];
            double to = stays ? from : ends[1].at[k][i];
            double value = from * to > 0 ? from * pow(to / from, t) : from + t * (to - from);
            in->at[k][i] = format_round(s->format, value);
        }
    }
}

/* Leaves in sides[0] the last input that the check accepts with the sign of ends[0], and in
 * sides[1] the next. False if the far end is accepted with that sign too. */
static bool bisect(const subject *s, const column_set *ends, const column_set *sides)
{
    double start = estimate(s, &ends[0]);
    double t[] = {0, 1};
    interpolate(s, ends, 1, &sides[1]);
    if (!(fabs(start) > 0) || estimate(s, &sides[1]) / start > 0) {
        return false;
    }
    for (int step = 0; step < HALVINGS; step++) {
        double middle = (t[0] + t[1]) / 2;
        interpolate(s, ends, middle, &sides[0]);
        t[!(estimate(s, &sides[0]) / start > 0)] = middle;
    }
    interpolate(s, ends, t[0], &sides[0]);
    interpolate(s, ends, t[1], &sides[1]);
    return true;
}

/* Returns how many of the switches were to the careful formula. */
static int measure_switches(const subject *s, random_state *rng, tally *all)
{
    regime_list regimes = standard_regimes(s);
    column_set inputs[4]; /* two ends, and two sides */
    for (size_t k = 0; k < COUNT_OF(inputs); k++) {
        inputs[k] = allocate_columns(is_by_rows(s) ? ROW_LENGTH : 1);
    }
    int found = 0;
    int refusals = 0;
    for (int attempt = 0; attempt < MAX_ATTEMPTS && found < SWITCHES; attempt++) {
        const regime *r = &regimes.at[random_bits(rng) % regimes.count];
        if (!draw_input(s, &regimes.at[0], rng, &inputs[0], 0) ||
            !draw_input(s, r, rng, &inputs[1], 0) || !bisect(s, inputs, inputs + 2)) {
            continue;
        }
        found++;
        refusals += isnan(estimate(s, &inputs[3])) != 0;
        for (int side = 2; side < 4; side++) {
            tally t = measure_input(s, &inputs[side]);
            tally_add(all, &t.worst, 1);
        }
    }
    for (size_t k = 0; k < COUNT_OF(inputs); k++) {
        free_columns(&inputs[k]);
    }
    return refusals;
}

static void check_function(const subject *function, random_state *rng)
{
    tally t = {0};
    int refusals = 0;
    subject s = *function;
    for (s.output = 0; s.output < call_of(&s)->output_count; s.output++) {
        refusals += measure_switches(&s, rng, &t);
    }
    tap_ok(refusals > 0, "%s has inputs on both sides of its check", subject_label(function).text);
    check_bound(function, &t.worst, "there");
}

int main(void)
{
    random_state rng = random_seeded(1);
    subject s;
    for (int cursor = 0; next_function(&cursor, &s) && !is_activation(&s);) {
        for (int in_f32 = 0; in_f32 < 2 && estimators[s.call][in_f32] != NULL; in_f32++) {
            s.in_f32 = in_f32;
            check_function(&s, &rng);
        }
    }
    return tap_finish();
}
