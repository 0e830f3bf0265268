#include "harness/inputs.h"

#include "harness/families.h"

enum { MAX_ATTEMPTS = 64 };

static bool is_in_domain(const subject *s, int input, double value, double previous)
{
    switch (call_of(s)->inputs[input].domain) {
    case SG_IMPL_DOMAIN_REAL:
    case SG_IMPL_DOMAIN_UPSTREAM:
        return true;
    case SG_IMPL_DOMAIN_PROBABILITY:
        return isfinite(value) && value != 0 && value < 1 &&
               (s->tail == EVERY_TAIL || can_be_tail(value, s->tail));
    case SG_IMPL_DOMAIN_SHAPE:
        if (is_tail_hessian(call_of(s))) {
            return value >= SMALLEST_SIGNED_SHAPE_OF_TAIL_HESSIAN &&
                   value <= LARGEST_SIGNED_SHAPE_OF_TAIL_HESSIAN;
        }
        return is_value_in_f32(s)
                   ? value >= SMALLEST_SIGNED_SHAPE_IN_F32 && value <= LARGEST_SIGNED_SHAPE_IN_F32
                   : is_shape(value);
    case SG_IMPL_DOMAIN_SHAPE_OR_END:
    case SG_IMPL_DOMAIN_ANY_SHAPE:
    case SG_IMPL_DOMAIN_RATE:
    case SG_IMPL_DOMAIN_DEGREES:
    case SG_IMPL_DOMAIN_SCALE:
        return is_shape(value);
    case SG_IMPL_DOMAIN_LOCATION:
    case SG_IMPL_DOMAIN_LOGIT:
    case SG_IMPL_DOMAIN_LINE_DRAW:
    case SG_IMPL_DOMAIN_CIRCLE_DRAW:
        return isfinite(value);
    case SG_IMPL_DOMAIN_LOW_END:
        return value < INFINITY;
    case SG_IMPL_DOMAIN_HIGH_END:
        return value > previous;
    case SG_IMPL_DOMAIN_COUNT_DRAW:
        return isfinite(value) && value >= 0;
    case SG_IMPL_DOMAIN_SHAPE_OR_ZERO:
        return is_shape(value) || value == 0;
    case SG_IMPL_DOMAIN_TOTAL:
        return is_shape(value) && value >= previous;
    case SG_IMPL_DOMAIN_POSITIVE_DRAW:
        return takes_logs(s) ? isfinite(value) : is_shape(value);
    case SG_IMPL_DOMAIN_UNIT_DRAW:
        return takes_logs(s) ? isfinite(value) : value > 0 && value < 1;
    case SG_IMPL_DOMAIN_SIMPLEX_DRAW:
        return takes_logs(s) ? isfinite(value) && value <= 0 : value >= 0 && value <= 1;
    default:
        fail_on_domain(call_of(s), input, __FILE__);
    }
}

bool is_valid_input(const subject *s, const column_set *in)
{
    bool valid = true;
    for (int k = 0; k < argument_count(s); k++) {
        for (size_t i = 0; i < in->length; i++) {
            valid &= is_in_domain(s, k, in->at[k][i], k > 0 ? in->at[k - 1][i] : NAN);
        }
    }
    const family *own = call_family(call_of(s));
    return valid && (own == NULL || own->admits == NULL || own->admits(s, in));
}

void normalise_log_weights(const subject *s, size_t length, double *x)
{
    /* A plain x that underflows would put a density at its limit. */
    double least = is_gradient(s) ? 0 : format_smallest(s->format);
    size_t top = 0;
    for (size_t i = 0; i < length; i++) {
        top = x[i] > x[top] ? i : top;
    }
    double largest = x[top];
    double rest = 0;
    for (size_t i = 0; i < length; i++) {
        rest += i == top ? 0 : exp(x[i] - largest);
    }
    for (size_t i = 0; i < length; i++) {
        double log_x = x[i] - largest - log1p(rest);
        x[i] = format_round(s->format, takes_logs(s) ? log_x : exp(log_x));
        x[i] = !takes_logs(s) && x[i] == 0 ? least : x[i];
    }
}

/* What one input is drawn from. */
typedef struct {
    const subject *subject;
    const regime *regime;
    random_state *rng;
} source;

/* In this and the next, a plain gradient's x does not go through its log, which is too coarse to
 * hit the bulk at that function's largest shapes. */
static double draw_positive(const source *from, double a, double rate)
{
    const subject *s = from->subject;
    const range *r = &from->regime->x;
    if (!needs_shapes(r) || is_gradient(s)) {
        return place_gamma(r, a, s->format, from->rng);
    }
    double log_x = place_log(r, a, s->format, from->rng) - log(rate);
    return takes_logs(s) ? log_x : exp(log_x);
}

static double draw_fraction(const source *from, double a, double b)
{
    const subject *s = from->subject;
    const range *r = &from->regime->x;
    if (!needs_shapes(r) || is_gradient(s)) {
        return place_beta(r, a, b, s->format, from->rng);
    }
    double logit = place_logit(r, a, b, s->format, from->rng);
    double smaller = exp(-fabs(logit)) / (1 + exp(-fabs(logit)));
    double x = logit < 0 ? smaller : 1 - smaller;
    return takes_logs(s) ? logit : x;
}

/* Through logs, since every Gamma of a sparse row may underflow. */
static void draw_simplex(const source *from, size_t length, const double *alpha, double *x)
{
    const subject *s = from->subject;
    const range *r = &from->regime->x;
    for (size_t i = 0; i < length; i++) {
        x[i] = needs_shapes(r) || !takes_logs(s) ? place_log(r, alpha[i], s->format, from->rng)
                                                 : draw_from_range(r, s->format, from->rng);
    }
    normalise_log_weights(s, length, x);
}

/* A range that needs shapes places the quantile, and p is any tail of the library's CDF there. */
static double draw_probability(const source *from, const column_set *in)
{
    const subject *s = from->subject;
    const range *r = &from->regime->x;
    if (!needs_shapes(r)) {
        return draw_from_range(r, s->format, from->rng);
    }
    subject cdf = call_subject(cdf_of(call_of(s)), SG_LOG_X, SG_F64);
    cdf.tail = (sg_tail)random_integer(from->rng, SG_CDF, SG_LOG_SF);
    cdf.output = 0;
    sample p = {.arg = {0, in->at[1][0], in->at[2][0]}};
    p.arg[0] = call_of(&cdf)->inputs[0].domain == SG_IMPL_DOMAIN_UNIT_DRAW
                   ? place_logit(r, p.arg[1], p.arg[2], s->format, from->rng)
                   : place_log(r, p.arg[1], s->format, from->rng);
    evaluate(&cdf, &p, 1);
    return p.result;
}

/* `place` counts from the first parameter of its distribution. */
static void draw_parameter(const source *from, int place, size_t length, double *values)
{
    const regime *r = from->regime;
    bool by_rows = is_by_rows(from->subject);
    size_t odd_one = by_rows ? (size_t)random_integer(from->rng, 0, (int64_t)length - 1) : 0;
    for (size_t i = 0; i < length; i++) {
        bool takes_b = by_rows ? i == odd_one && r->b.kind != RANGE_UNSET : place > 0;
        values[i] = draw_from_range(takes_b ? &r->b : &r->a, from->subject->format, from->rng);
    }
}

/* Returns the number of arguments that it has filled in from `first`. A KL has two distributions.
 */
static int draw_parameters(const source *from, int first, const column_set *in)
{
    const sg_impl_call *c = call_of(from->subject);
    const range *x = &from->regime->x;
    int count = 0;
    while (first + count < MAX_ARGUMENTS && is_parameter(c->inputs[first + count].domain)) {
        count++;
    }
    int each = c->topic == SG_IMPL_TOPIC_KL ? count / 2 : count;
    for (int k = 0; k < each; k++) {
        draw_parameter(from, k, in->length, in->at[first + k]);
    }
    if (count > each && (x->kind == RANGE_NEAR || x->kind == RANGE_RATIO)) {
        place_partner(x, from->subject->format, from->rng, (size_t)each * in->length, in->at[first],
                      in->at[first + each]);
        return count;
    }
    for (int k = each; k < count; k++) {
        draw_parameter(from, k - each, in->length, in->at[first + k]);
    }
    return count;
}

/* One element or row, whose columns follow one another. Parameters come first, as they place x. */
static void draw_arguments(const source *from, const column_set *in)
{
    const subject *s = from->subject;
    int parameters = draw_parameters(from, first_parameter(call_of(s)), in);
    for (int k = 0; k < argument_count(s); k++) {
        double *values = in->at[k];
        switch (call_of(s)->inputs[k].domain) {
        case SG_IMPL_DOMAIN_SHAPE:
        case SG_IMPL_DOMAIN_SHAPE_OR_ZERO:
        case SG_IMPL_DOMAIN_SHAPE_OR_END:
        case SG_IMPL_DOMAIN_ANY_SHAPE:
        case SG_IMPL_DOMAIN_RATE:
            break;
        case SG_IMPL_DOMAIN_TOTAL:
            values[0] += in->at[k - 1][0];
            break;
        case SG_IMPL_DOMAIN_REAL:
            values[0] = draw_from_range(&from->regime->x, s->format, from->rng);
            break;
        case SG_IMPL_DOMAIN_UPSTREAM:
            for (size_t i = 0; i < in->length; i++) {
                values[i] = random_normal(from->rng);
            }
            break;
        case SG_IMPL_DOMAIN_PROBABILITY:
            values[0] = draw_probability(from, in);
            break;
        case SG_IMPL_DOMAIN_POSITIVE_DRAW:
            values[0] = draw_positive(from, in->at[1][0], parameters > 1 ? in->at[2][0] : 1);
            break;
        case SG_IMPL_DOMAIN_UNIT_DRAW:
            values[0] = draw_fraction(from, in->at[1][0], in->at[2][0]);
            break;
        case SG_IMPL_DOMAIN_SIMPLEX_DRAW:
            draw_simplex(from, in->length, in->at[1], values);
            break;
        default:
            fail_on_domain(call_of(s), k, __FILE__);
        }
        for (size_t i = 0; i < in->length; i++) {
            values[i] = format_round(s->format, values[i]);
        }
    }
}

static void draw_by_family(const family *own, const source *from, const column_set *in)
{
    const subject *s = from->subject;
    own->draw(s, from->regime, from->rng, in);
    for (int k = 0; k < argument_count(s); k++) {
        for (size_t i = 0; i < in->length; i++) {
            in->at[k][i] = format_round(s->format, in->at[k][i]);
        }
    }
}

static bool draw_valid(const source *from, const column_set *in)
{
    const family *own = call_family(call_of(from->subject));
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        own != NULL ? draw_by_family(own, from, in) : draw_arguments(from, in);
        if (is_valid_input(from->subject, in)) {
            return true;
        }
    }
    return false;
}

static bool draw_element(const source *from, sample *p)
{
    column_set in = {.length = 1};
    for (int k = 0; k < MAX_ARGUMENTS; k++) {
        in.at[k] = &p->arg[k];
    }
    return draw_valid(from, &in);
}

bool draw_input(const subject *s, const regime *r, random_state *rng, column_set *in, size_t index)
{
    if (is_by_rows(s)) {
        return draw_valid(&(source){s, r, rng}, in);
    }
    sample p = {0};
    bool valid = draw_element(&(source){s, r, rng}, &p);
    for (int k = 0; k < MAX_ARGUMENTS; k++) {
        in->at[k][index] = p.arg[k];
    }
    return valid;
}

sample draw_sample(const subject *s, const regime *r, random_state *rng)
{
    sample p = {.result = NAN};
    draw_element(&(source){s, r, rng}, &p);
    return p;
}
