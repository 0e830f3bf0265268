#include "oracle/moves.h"

#include "harness/fail.h"
#include "oracle/bounds.h"
#include "oracle/reference/activations.h"

#include <stdlib.h>

/* A row grows no longer than this, since its reference takes about 1 ms a component. */
enum { LONGEST_GROWN_ROW = 256 };

/* In ULPs, a line spans at most 2^18. So it bends by about 2^-68 of the result, far below an ULP.
 */
enum { LINE_LENGTH = 512, LONGEST_STRIDE = 512 };

static bool is_bounded_shape(const subject *s, double a)
{
    return s->beyond ? a >= SMALLEST_BOUNDED_SHAPE && a <= LARGEST_BOUNDED_SHAPE
                     : a >= smallest_bounded_shape(s) && a <= largest_bounded_shape(s);
}

static bool is_bounded_argument(const position *p, int index, size_t component)
{
    double value = p->in.at[index][component];
    sg_impl_domain domain = call_of(&p->subject)->inputs[index].domain;
    if (!is_shape_domain(domain) && domain != SG_IMPL_DOMAIN_TOTAL) {
        return isfinite(value) || is_end_domain(domain);
    }
    double shape = domain == SG_IMPL_DOMAIN_TOTAL ? value - p->in.at[index - 1][component] : value;
    return shape == 0 || is_bounded_shape(&p->subject, shape);
}

bool is_in_bounded_domain(const position *p)
{
    const subject *s = &p->subject;
    bool inside = is_valid_input(s, &p->in) &&
                  (!is_activation(s) || (has_valid_parameters(s) && is_supported(s)));
    for (int k = 0; k < argument_count(s); k++) {
        for (size_t i = 0; i < p->in.length; i++) {
            inside &= is_bounded_argument(p, k, i);
        }
    }
    return inside;
}

/* What it means to multiply a coordinate. */
typedef enum { AS_NUMBER, AS_ODDS, AS_EXPONENTIAL } scaling;

/* Numbers that move together: a parameter, or some components of an argument. */
typedef struct {
    double *values;
    size_t count;
    const float_format *format;
    scaling scaling;
} coordinate;

static scaling choose_scaling(const subject *s, int index, random_state *rng)
{
    if (index >= first_parameter(call_of(s)) || random_one_in(rng, 4)) {
        return AS_NUMBER;
    }
    if (takes_probability(call_of(s))) {
        return random_one_in(rng, 2) ? AS_NUMBER : AS_ODDS;
    }
    if (takes_logs(s)) {
        return AS_EXPONENTIAL;
    }
    return call_of(s)->inputs[0].domain == SG_IMPL_DOMAIN_UNIT_DRAW ? AS_ODDS : AS_NUMBER;
}

static int choose_coordinates(position *p, random_state *rng, coordinate *all)
{
    subject *s = &p->subject;
    bool whole_row = random_one_in(rng, 2);
    size_t first = whole_row ? 0 : (size_t)random_integer(rng, 0, (int64_t)p->in.length - 1);
    int count = 0;
    do {
        all[count] = (coordinate){p->in.at[count] + first, whole_row ? p->in.length : 1, s->format,
                                  choose_scaling(s, count, rng)};
    } while (++count < argument_count(s));
    for (int k = 0; is_activation(s) && sg_activation_param_name(s->act.kind, k) != NULL; k++) {
        all[count++] = (coordinate){&s->act.param[k], 1, parameter_format(s), AS_NUMBER};
    }
    return count;
}

/* The factor comes as its log, since it may be beyond the range of a double. */
static double scaled(double value, scaling how, double log_factor)
{
    double root = exp(log_factor / 2);
    switch (how) {
    case AS_ODDS:
        return 1 / (1 + (1 - value) / value / root / root);
    case AS_EXPONENTIAL:
        return value + log_factor;
    default:
        return value * root * root;
    }
}

static void scale(const coordinate *c, double log_factor)
{
    for (double *value = c->values; value < c->values + c->count; value++) {
        *value = format_round(c->format, scaled(*value, c->scaling, log_factor));
    }
}

static void assign(const coordinate *c, double value)
{
    for (size_t i = 0; i < c->count; i++) {
        c->values[i] = format_round(c->format, value);
    }
}

/* Near 1, or where a number, its double or its square leaves the format. */
static double edge_of_format(const float_format *f, random_state *rng)
{
    double top = format_largest(f);
    double bottom = format_smallest_normal(f);
    const double edges[] = {
        top, top, 2 * sqrt(top), 2, 2 * sqrt(bottom), 2 * bottom, 16 * format_smallest(f)};
    return edges[random_bits(rng) % (sizeof edges / sizeof *edges)] * random_uniform(rng, 0.25, 1);
}

/* Errors run along ridges, such as b x = 1 or x = a. So other coordinates may follow the leader,
 * by the same factor or by its inverse. */
static void scale_together(const coordinate *all, int count, const coordinate *leader,
                           double log_factor, random_state *rng)
{
    for (const coordinate *c = all; c < all + count; c++) {
        if (c == leader) {
            scale(c, log_factor);
        } else if (random_one_in(rng, 2)) {
            scale(c, random_one_in(rng, 2) ? log_factor : -log_factor);
        }
    }
}

static void change_values(position *p, random_state *rng)
{
    coordinate all[MAX_ARGUMENTS + MAX_PARAMETERS];
    int count = choose_coordinates(p, rng, all);
    const coordinate *leader = &all[random_integer(rng, 0, count - 1)];
    const float_format *f = leader->format;
    double value = leader->values[0];
    double log_factor = random_one_in(rng, 2) ? 1 : -1;
    switch (random_integer(rng, 0, 15)) {
    case 0:
        assign(leader, -value);
        return;
    case 1:
        assign(leader, all[random_integer(rng, 0, count - 1)].values[0]);
        return;
    case 2:
        assign(leader, edge_of_format(f, rng));
        return;
    case 3:
    case 4:
        log_factor = log(edge_of_format(f, rng)) - log(fabs(value));
        break;
    case 5:
    case 6:
    case 7:
    case 8:
    case 9:
        log_factor *= random_log_uniform(rng, format_ulp(f, 1), 0x1p-6);
        break;
    default:
        log_factor *= random_log_uniform(rng, 0x1p-6, 16);
    }
    scale_together(all, count, leader, log_factor, rng);
}

/* Repeats the row's components, or leaves some out, from the one at `first`. */
static position resized(const position *from, size_t length, size_t first)
{
    position p = {from->subject, allocate_columns(length)};
    for (int k = 0; k < argument_count(&p.subject); k++) {
        for (size_t i = 0; i < length; i++) {
            p.in.at[k][i] = from->in.at[k][(first + i) % from->in.length];
        }
    }
    return p;
}

position copy_of(const position *p)
{
    return resized(p, p->in.length, 0);
}

static position with_other_length(const position *from, random_state *rng)
{
    double length = (double)from->in.length;
    double wanted = rint(length * random_log_uniform(rng, 0.25, 4));
    return resized(from, (size_t)fmin(fmax(wanted, 2), fmax(length, LONGEST_GROWN_ROW)),
                   random_bits(rng) % from->in.length);
}

static void return_to_simplex(position *p)
{
    const subject *s = &p->subject;
    double *x = p->in.at[0];
    for (size_t i = 0; !takes_logs(s) && i < p->in.length; i++) {
        x[i] = log(x[i]);
    }
    normalise_log_weights(s, p->in.length, x);
}

position moved(const position *from, random_state *rng)
{
    const subject *s = &from->subject;
    bool changes_length = is_by_rows(s) && random_one_in(rng, 6);
    position p = changes_length ? with_other_length(from, rng) : copy_of(from);
    if (!changes_length) {
        change_values(&p, rng);
    }
    if (call_of(s)->inputs[0].domain == SG_IMPL_DOMAIN_SIMPLEX_DRAW) {
        return_to_simplex(&p);
    }
    return p;
}

/* The place of the result that is farthest from the least-squares line through them all. */
static size_t farthest_from_line(const sample *line, size_t count)
{
    double middle = (double)(count - 1) / 2;
    double mean = 0;
    double moment = 0;
    double spread = 0;
    for (size_t i = 0; i < count; i++) {
        double rise = line[i].result - line[0].result;
        mean += rise / (double)count;
        moment += rise * ((double)i - middle);
        spread += ((double)i - middle) * ((double)i - middle);
    }
    size_t farthest = 0;
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        double rise = line[i].result - line[0].result;
        double distance = fabs(rise - mean - moment / spread * ((double)i - middle));
        if (distance > largest) {
            farthest = i;
            largest = distance;
        }
    }
    return farthest;
}

void shift_to_roughest(position *p, const sample *result, random_state *rng)
{
    const subject s = subject_of_sample(&p->subject, result);
    sample *line = harness_allocate(LINE_LENGTH, sizeof *line);
    for (int k = 0; k < argument_count(&s); k++) {
        double start = p->in.at[k][0];
        double step = format_ulp(s.format, start) *
                      (double)random_integer(rng, -LONGEST_STRIDE, LONGEST_STRIDE);
        for (size_t i = 0; i < LINE_LENGTH; i++) {
            line[i].arg[k] = isinf(start) ? start : start + (double)i * step;
        }
    }
    evaluate(&s, line, LINE_LENGTH);
    const sample *roughest = &line[farthest_from_line(line, LINE_LENGTH)];
    for (int k = 0; k < argument_count(&s); k++) {
        p->in.at[k][0] = roughest->arg[k];
    }
    free(line);
}
