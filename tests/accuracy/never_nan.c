/* Valid arguments never give NaN, however extreme: every gradient and distribution function, in
 * every dtype and output, on the crossings of values from the least subnormal to the largest. */
#include "harness/evaluate.h"
#include "harness/random.h"
#include "tests/accuracy/checks.h"

#include <math.h>

enum {
    MAX_VALUES = 48,
    LONGEST_ROW = 4,
    ROWS = 12000,
    MOST_CROSSINGS = 100000,
    SAMPLED_CROSSINGS = 20000
};

typedef struct {
    size_t count;
    double at[MAX_VALUES];
} value_list;

/* Their products and quotients fall on both sides of the ends of the range. */
static value_list positive_values(const float_format *f)
{
    double least = format_smallest_normal(f);
    double most = format_largest(f);
    const double values[] = {format_smallest(f),
                             least / 64,
                             least,
                             least * 0x1p8,
                             sqrt(least) / 64,
                             sqrt(least) * 64,
                             0x1p-9,
                             0.25,
                             format_step(f, 1, -1),
                             1,
                             2,
                             720,
                             sqrt(most) / 64,
                             sqrt(most) * 64,
                             most / 0x1p8,
                             most * 0.45,
                             most};
    value_list list = {COUNT_OF(values), {0}};
    for (size_t i = 0; i < list.count; i++) {
        list.at[i] = format_round(f, values[i]);
    }
    return list;
}

/* The extreme values from `low` to `high`. */
static value_list values_between(const float_format *f, double low, double high)
{
    value_list sizes = positive_values(f);
    sizes.at[sizes.count++] = 0;
    sizes.at[sizes.count++] = INFINITY;
    value_list list = {0};
    for (size_t i = 0; i < 2 * sizes.count; i++) {
        double value = i % 2 ? -sizes.at[i / 2] : sizes.at[i / 2];
        if (value >= low && value <= high) {
            list.at[list.count++] = value;
        }
    }
    if (list.count == 0) {
        tap_bail_out("no extreme value lies between %g and %g", low, high);
    }
    return list;
}

/* The poles of a function of one argument are tested with its limits. */
static value_list values_of(const subject *s, int index)
{
    const float_format *f = s->format;
    double most = format_largest(f);
    switch (call_of(s)->inputs[index].domain) {
    case SG_IMPL_DOMAIN_PROBABILITY:
        return is_log_tail(s->tail) ? values_between(f, -INFINITY, 0) : values_between(f, 0, 1);
    case SG_IMPL_DOMAIN_POSITIVE_DRAW:
        return values_between(f, takes_logs(s) ? -INFINITY : 0, INFINITY);
    case SG_IMPL_DOMAIN_UNIT_DRAW:
        return takes_logs(s) ? values_between(f, -INFINITY, INFINITY) : values_between(f, 0, 1);
    case SG_IMPL_DOMAIN_SIMPLEX_DRAW:
        return takes_logs(s) ? values_between(f, gives_gradients(call_of(s)) ? -most : -INFINITY, 0)
                             : values_between(f, 0, 1);
    case SG_IMPL_DOMAIN_UPSTREAM:
    case SG_IMPL_DOMAIN_LOCATION:
    case SG_IMPL_DOMAIN_CIRCLE_DRAW:
        return values_between(f, -most, most);
    case SG_IMPL_DOMAIN_LINE_DRAW:
    case SG_IMPL_DOMAIN_LOGIT:
    case SG_IMPL_DOMAIN_HIGH_END:
        return values_between(f, -INFINITY, INFINITY);
    case SG_IMPL_DOMAIN_LOW_END:
        return values_between(f, -INFINITY, most);
    case SG_IMPL_DOMAIN_DEGREES:
        return values_between(f, format_smallest(f), INFINITY);
    case SG_IMPL_DOMAIN_COUNT_DRAW:
    case SG_IMPL_DOMAIN_REAL:
    case SG_IMPL_DOMAIN_SHAPE_OR_ZERO:
        return values_between(f, 0, most);
    case SG_IMPL_DOMAIN_SHAPE:
    case SG_IMPL_DOMAIN_SHAPE_OR_END:
    case SG_IMPL_DOMAIN_ANY_SHAPE:
    case SG_IMPL_DOMAIN_RATE:
    case SG_IMPL_DOMAIN_TOTAL:
    case SG_IMPL_DOMAIN_SCALE:
        return positive_values(f);
    default:
        fail_on_domain(call_of(s), index, __FILE__);
    }
}

static sample sample_at(const column_set *in, size_t index)
{
    sample p = {0};
    for (int k = 0; k < MAX_ARGUMENTS; k++) {
        p.arg[k] = in->at[k][index];
    }
    return p;
}

/* specgrad.h says where a distribution on an interval gives NaN instead. */
static bool is_past_limits(const subject *s, const column_set *in, size_t i)
{
    int low = input_of_domain(call_of(s), SG_IMPL_DOMAIN_LOW_END);
    if (low < 0) {
        return false;
    }
    double loc = in->at[low - 2][i];
    double scale = in->at[low - 1][i];
    double mode = fmin(fmax(loc, in->at[low][i]), in->at[low + 1][i]);
    double steepness = fabs(mode - loc) / scale / fmin(1, scale);
    return fmax(fmax(fmax(fabs(loc), fabs(mode)), fmax(scale, 1 / scale)), steepness) > 0x1p1000;
}

static bool gives_numbers(const subject *s, const column_set *in)
{
    column_set out = evaluate_call(s, in);
    size_t first = 0;
    size_t count = MAX_CALL_OUTPUTS * out.length;
    while (first < count && (!isnan(out.at[first / out.length][first % out.length]) ||
                             is_past_limits(s, in, first % out.length))) {
        first++;
    }
    for (size_t i = 0; first < count && i < in->length; i++) {
        if (is_by_rows(s) || i == first % out.length) {
            sample p = sample_at(in, i);
            tap_diag("output %zu of %s is NaN with %s", first / out.length, subject_label(s).text,
                     input_label(s, &p).text);
        }
    }
    free_columns(&out);
    return first == count;
}

/* Of the input at `index`, where the one before it is `previous`. */
static double least_allowed(const subject *s, int index, double previous)
{
    switch (call_of(s)->inputs[index].domain) {
    case SG_IMPL_DOMAIN_TOTAL:
        return previous;
    case SG_IMPL_DOMAIN_HIGH_END:
        return previous == format_largest(s->format) ? INFINITY
               : isinf(previous)                     ? -format_largest(s->format)
                                                     : format_step(s->format, previous, 1);
    default:
        return -INFINITY;
    }
}

/* Where there are too many crossings, on a sample of them. */
static bool holds_on_every_crossing(const subject *s)
{
    size_t count = 1;
    for (int k = 0; k < argument_count(s); k++) {
        count *= values_of(s, k).count;
    }
    bool is_sampled = count > MOST_CROSSINGS;
    column_set in = allocate_columns(is_sampled ? SAMPLED_CROSSINGS : count);
    random_state rng = random_seeded(1);
    size_t stride = 1;
    for (int k = 0; k < argument_count(s); k++) {
        value_list values = values_of(s, k);
        for (size_t i = 0; i < in.length; i++) {
            size_t place = (is_sampled ? random_bits(&rng) : i / stride) % values.count;
            in.at[k][i] = fmax(values.at[place], least_allowed(s, k, k > 0 ? in.at[k - 1][i] : 0));
        }
        stride *= values.count;
    }
    bool holds = gives_numbers(s, &in);
    free_columns(&in);
    return holds;
}

/* One x is anywhere. The others leave it room, and are not 0: a density has no limit where one
 * factor goes to 0 and another to infinity. */
static bool fits_beside_another(const subject *s, double x)
{
    return takes_logs(s) ? isfinite(x) && x <= log(1.0 / LONGEST_ROW)
                         : x > 0 && x <= 1.0 / LONGEST_ROW;
}

static bool holds_on_rows(const subject *s)
{
    random_state rng = random_seeded(1);
    int arguments = argument_count(s);
    value_list lists[MAX_ARGUMENTS];
    for (int k = 0; k < arguments; k++) {
        lists[k] = values_of(s, k);
    }
    bool holds = true;
    for (int row = 0; holds && row < ROWS; row++) {
        column_set in = allocate_columns((size_t)random_integer(&rng, 1, LONGEST_ROW));
        for (int k = 0; k < arguments; k++) {
            const value_list *values = &lists[k];
            size_t unconfined = (size_t)row % in.length;
            for (size_t i = 0; i < in.length;) {
                double value = values->at[random_integer(&rng, 0, (int64_t)values->count - 1)];
                in.at[k][i] = value;
                i += call_of(s)->inputs[k].domain != SG_IMPL_DOMAIN_SIMPLEX_DRAW ||
                     i == unconfined || fits_beside_another(s, value);
            }
        }
        holds = gives_numbers(s, &in);
        free_columns(&in);
    }
    return holds;
}

int main(void)
{
    subject function;
    for (int cursor = 0; next_function(&cursor, &function) && !is_activation(&function);) {
        subject s = function;
        bool holds = true;
        for (int precision = 0; next_arithmetic(&precision, &s);) {
            if (is_tail_hessian(call_of(&s)) && s.format->size == 2) {
                continue; /* they are slow, and compute in f64, where these values are tame */
            }
            for (int tail = 0; next_tail(&function, &tail, &s.tail);) {
                holds &= is_by_rows(&s) ? holds_on_rows(&s) : holds_on_every_crossing(&s);
            }
        }
        tap_ok(holds, "%s is never NaN at extreme valid arguments", function_label(&function).text);
    }
    return tap_finish();
}
