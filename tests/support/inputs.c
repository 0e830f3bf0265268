/* No expression here draws twice: C leaves the order of two calls to the compiler. */
#include "tests/support/inputs.h"

#include "tests/support/tensors.h"

#include <specgrad/scalar.h>

#include <float.h>
#include <string.h>

typedef struct {
    int low, high; /* binary exponents, inclusive */
} binades;

static const binades shape_ranges[] = {{-1, 4},   {-10, -1},   {3, 9},       {4, 23},
                                       {-10, 14}, {-149, 127}, {-1022, 1023}};
static const binades magnitude_ranges[] = {{-3, -1},  {-2, 2},     {2, 6},       {6, 10},
                                           {-30, 30}, {-149, 127}, {-1022, 1023}};

typedef enum { ANYWHERE, NEAR_MEAN, AROUND_MEAN, FAR_BELOW, FAR_ABOVE } placement;

/* What a run of neighbouring elements has in common. A kernel skips the methods that no lane
 * needs, so it must meet both uniform vectors and mixed ones. */
typedef struct {
    binades a, b, magnitude;
    placement place;
    bool has_specials;
} regime;

static regime draw_regime(random_state *rng)
{
    regime r;
    r.a = shape_ranges[random_integer(rng, 0, LENGTH(shape_ranges) - 1)];
    r.b = shape_ranges[random_integer(rng, 0, LENGTH(shape_ranges) - 1)];
    r.magnitude = magnitude_ranges[random_integer(rng, 0, LENGTH(magnitude_ranges) - 1)];
    r.place = (placement)random_integer(rng, ANYWHERE, FAR_ABOVE);
    r.has_specials = random_one_in(rng, 6);
    return r;
}

static double draw_magnitude(random_state *rng, binades range)
{
    uint64_t exponent = (uint64_t)(random_integer(rng, range.low, range.high) + 1023);
    uint64_t bits = exponent << 52 | random_bits(rng) >> 12;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double draw_signed(random_state *rng, binades range)
{
    double magnitude = draw_magnitude(rng, range);
    return random_one_in(rng, 2) ? -magnitude : magnitude;
}

static double draw_special(random_state *rng)
{
    static const double specials[] = {0,       0.5,     1,         2,        3,
                                      20,      0x1p-24, 0x1p-149,  FLT_MIN,  FLT_MAX,
                                      DBL_MIN, DBL_MAX, 0x1p-1074, INFINITY, NAN};
    double special = specials[random_integer(rng, 0, LENGTH(specials) - 1)];
    return random_one_in(rng, 4) ? -special : special;
}

double inputs_draw_moderate(random_state *rng, bool with_specials)
{
    if (with_specials && random_one_in(rng, 40))
        return draw_special(rng);
    return draw_signed(rng, random_one_in(rng, 4) ? (binades){-9, 3} : (binades){-2, 0});
}

static double draw_about(random_state *rng, placement place, double mean)
{
    switch (place) {
    case NEAR_MEAN:
        return mean * (1 + draw_signed(rng, (binades){-14, -2}));
    case AROUND_MEAN:
        return mean * draw_magnitude(rng, (binades){-3, 2});
    case FAR_BELOW:
        return mean * draw_magnitude(rng, (binades){-140, -1});
    case FAR_ABOVE:
        return mean * draw_magnitude(rng, (binades){0, 40});
    default:
        return draw_magnitude(rng, (binades){-6, 5});
    }
}

static double draw_fraction(random_state *rng, placement place, double mean)
{
    if (place == FAR_ABOVE)
        return 1 - draw_magnitude(rng, (binades){-30, -2});
    double x = draw_about(rng, place, mean);
    return place != ANYWHERE && x < 1 ? x : random_unit(rng);
}

/* The log or logit of a draw, if the operation takes that. Half of the far ones underflow. */
static double as_variate(const operation *op, placement place, double x, random_state *rng)
{
    if (op->variate == SG_X)
        return x;
    bool is_logit = op->call->inputs[0].domain == SG_IMPL_DOMAIN_UNIT_DRAW;
    if ((place == FAR_BELOW || (place == FAR_ABOVE && is_logit)) && random_one_in(rng, 2))
        return (place == FAR_BELOW ? -1 : 1) * draw_magnitude(rng, (binades){6, 40});
    return sg_log_f64(x) - (is_logit ? sg_log1p_f64(-x) : 0);
}

/* A probability, or its log if the operation takes that. */
static double as_tail(const operation *op, double p)
{
    return is_log_tail(op->tail) ? sg_log_f64(p) : p;
}

static double draw_probability(const operation *op, const regime *r, random_state *rng)
{
    if (is_log_tail(op->tail) && r->place == AROUND_MEAN)
        return -draw_magnitude(rng, r->magnitude);
    return as_tail(op, draw_fraction(rng, r->place, 0.5));
}

/* A divergence cancels most where q is near p. */
static double draw_second_shape(const regime *r, double p, random_state *rng)
{
    if (r->place == ANYWHERE)
        return draw_magnitude(rng, r->b);
    return random_one_in(rng, 8) ? p : draw_about(rng, r->place, p);
}

/* By the location and the scale, if the call has them. */
static double draw_on_line(const operation *op, const regime *r, const double *in,
                           random_state *rng)
{
    int loc = input_of_domain(op->call, SG_IMPL_DOMAIN_LOCATION);
    int scale = input_of_domain(op->call, SG_IMPL_DOMAIN_SCALE);
    double z = draw_signed(rng, r->place == NEAR_MEAN ? (binades){-4, 1} : r->magnitude);
    return fma(z, scale < 0 ? 1 : in[scale], loc < 0 ? 0 : in[loc]);
}

/* Mostly between the ends, if the call has those. */
static double draw_within_ends(const operation *op, const regime *r, const double *in,
                               random_state *rng)
{
    int low = input_of_domain(op->call, SG_IMPL_DOMAIN_LOW_END);
    double x = draw_on_line(op, r, in, rng);
    if (low < 0 || (x > in[low] && x < in[low + 1]) || random_one_in(rng, 8))
        return x;
    double width = fmin(in[low + 1] - in[low], fabs(x));
    return isinf(in[low]) ? in[low + 1] - width : fma(random_unit(rng), width, in[low]);
}

/* Mostly whole. */
static double draw_count(const regime *r, double mean, random_state *rng)
{
    double count = draw_about(rng, r->place, mean);
    return random_one_in(rng, 4) ? count : rint(count);
}

/* Input i of an element, given the parameters before it. */
static double draw_parameter(const operation *op, const regime *r, int i, const double *in,
                             random_state *rng)
{
    sg_impl_domain domain = op->call->inputs[i].domain;
    if (domain == SG_IMPL_DOMAIN_UPSTREAM)
        return draw_signed(rng, (binades){-3, 2});
    if (domain == SG_IMPL_DOMAIN_REAL)
        return r->place == ANYWHERE ? draw_magnitude(rng, r->a) : draw_signed(rng, r->magnitude);
    if (domain == SG_IMPL_DOMAIN_LOCATION || domain == SG_IMPL_DOMAIN_LOGIT)
        return random_one_in(rng, 4) ? 0 : draw_signed(rng, r->magnitude);
    if (domain == SG_IMPL_DOMAIN_SCALE)
        return draw_magnitude(rng, r->b);
    if (domain == SG_IMPL_DOMAIN_LOW_END)
        return random_one_in(rng, 8) ? -INFINITY : draw_on_line(op, r, in, rng);
    if (domain == SG_IMPL_DOMAIN_HIGH_END)
        return random_one_in(rng, 8) ? INFINITY : fmax(in[i - 1], -8) + draw_magnitude(rng, r->a);
    if (!is_parameter(domain))
        fail_on_domain(op->call, i, __FILE__);
    int place = i - first_parameter(op->call);
    double value = place < 2 ? draw_magnitude(rng, place == 0 ? r->a : r->b)
                             : draw_second_shape(r, in[i - 2], rng);
    return domain == SG_IMPL_DOMAIN_TOTAL ? in[i - 1] + value : value;
}

/* The first input, placed by the parameters. A second one that is absent is 1. */
static double draw_variate(const operation *op, const regime *r, const double *in,
                           random_state *rng)
{
    double second = op->inputs > 2 ? in[2] : 1;
    double total = op->call->inputs[2].domain == SG_IMPL_DOMAIN_TOTAL ? second : in[1] + second;
    switch (op->call->inputs[0].domain) {
    case SG_IMPL_DOMAIN_PROBABILITY:
        return draw_probability(op, r, rng);
    case SG_IMPL_DOMAIN_POSITIVE_DRAW:
        return as_variate(op, r->place, draw_about(rng, r->place, in[1] / second), rng);
    case SG_IMPL_DOMAIN_UNIT_DRAW:
        return as_variate(op, r->place, draw_fraction(rng, r->place, in[1] / total), rng);
    case SG_IMPL_DOMAIN_LINE_DRAW:
    case SG_IMPL_DOMAIN_CIRCLE_DRAW:
        return draw_within_ends(op, r, in, rng);
    case SG_IMPL_DOMAIN_COUNT_DRAW:
        return draw_count(r, in[1], rng);
    default:
        fail_on_domain(op->call, 0, __FILE__);
    }
}

static void draw_element(const operation *op, const regime *r, random_state *rng, double *in)
{
    if (operation_is_activation(op)) {
        in[0] = draw_signed(rng, r->magnitude);
        in[1] = draw_signed(rng, (binades){-3, 2});
    } else {
        for (int i = first_parameter(op->call); i < op->inputs; i++)
            in[i] = draw_parameter(op, r, i, in, rng);
        if (first_parameter(op->call) > 0)
            in[0] = draw_variate(op, r, in, rng);
    }
    for (int i = 0; r->has_specials && i < op->inputs; i++)
        if (random_one_in(rng, 3))
            in[i] = draw_special(rng);
}

static void fill_elements(const operation *op, const sg_tensor *operands, random_state *rng)
{
    const sg_tensor *out = &operands[op->inputs];
    int64_t count = tensor_count(out);
    for (int64_t index = 0; index < count;) {
        int64_t run_end = index + random_integer(rng, 1, 128);
        bool mixed = random_one_in(rng, 2);
        regime r = draw_regime(rng);
        for (; index < run_end && index < count; index++) {
            if (mixed)
                r = draw_regime(rng);
            double in[MAX_ARGUMENTS] = {0};
            draw_element(op, &r, rng, in);
            for (int i = 0; i < op->inputs; i++)
                tensor_set(&operands[i], out, index, in[i]);
        }
    }
}

/* The recorded digests count on at least two shapes, or else x, a shape and a gradient. */
static void draw_component(const operation *op, const regime *r, double share, random_state *rng,
                           double *in)
{
    int first = takes_draw(op->call);
    sg_impl_domain spare = first ? SG_IMPL_DOMAIN_UPSTREAM : SG_IMPL_DOMAIN_SHAPE;
    for (int i = 0; i < op->inputs || i < first + 2; i++) {
        sg_impl_domain domain = i < op->inputs ? op->call->inputs[i].domain : spare;
        if (domain == SG_IMPL_DOMAIN_SIMPLEX_DRAW)
            in[i] = as_variate(op, r->place, random_unit(rng) * share, rng);
        else if (domain == SG_IMPL_DOMAIN_COUNT_DRAW)
            in[i] = draw_count(r, 4, rng);
        else if (domain == SG_IMPL_DOMAIN_UPSTREAM || domain == SG_IMPL_DOMAIN_REAL)
            in[i] = draw_signed(rng, (binades){-3, 2});
        else if (is_shape_domain(domain))
            in[i] = i > first ? draw_second_shape(r, in[i - 1], rng) : draw_magnitude(rng, r->a);
        else
            fail_on_domain(op->call, i, __FILE__);
    }
}

/* One bad value hides its whole row, so few rows get one. In half, one x is above 1/2, or one
 * shape outweighs the others. */
static void fill_rows(const operation *op, const sg_tensor *operands, random_state *rng)
{
    const sg_tensor *whole = operands_whole(op, operands);
    int64_t count = tensor_count(whole);
    int64_t length = whole->shape[whole->ndim - 1];
    for (int64_t start = 0; start < count; start += length) {
        regime r = draw_regime(rng);
        if (!random_one_in(rng, 3))
            r.a = r.b = (binades){-7, 7};
        bool dominated = random_one_in(rng, 2);
        for (int64_t index = start; index < start + length; index++) {
            double in[MAX_ARGUMENTS] = {0};
            draw_component(op, &r, (dominated ? 0.25 : 1) / (double)length, rng, in);
            for (int i = 0; i < op->inputs; i++)
                tensor_set(&operands[i], whole, index, in[i]);
        }
        int64_t chosen = start + random_integer(rng, 0, length - 1);
        if (dominated)
            tensor_set(&operands[0], whole, chosen,
                       takes_draw(op->call) ? as_variate(op, ANYWHERE, 0.875, rng) : 60000);
        if (random_one_in(rng, 16)) {
            const sg_tensor *operand = &operands[random_integer(rng, 0, op->inputs - 1)];
            tensor_set(operand, whole, chosen, draw_special(rng));
        }
    }
}

void inputs_fill(const operation *op, const sg_tensor *operands, random_state *rng)
{
    if (operation_is_on_rows(op))
        fill_rows(op, operands, rng);
    else
        fill_elements(op, operands, rng);
}

void inputs_fill_repeating(const operation *op, const sg_tensor *operands, random_state *rng)
{
    sg_tensor first_rows[MAX_TENSORS] = {0};
    for (int i = 0; i < op->operands; i++) {
        first_rows[i] = operands[i];
        first_rows[i].shape[0] = operands[i].shape[0] < 3 ? operands[i].shape[0] : 3;
    }
    inputs_fill(op, first_rows, rng);
    for (int i = 0; i < op->inputs; i++)
        tensor_tile(&operands[i], tensor_count(&first_rows[i]));
}

void inputs_fill_tame(const operation *op, const sg_tensor *operands, random_state *rng)
{
    const sg_tensor *whole = operands_whole(op, operands);
    double length = (double)whole->shape[whole->ndim - 1];
    for (int64_t index = 0; index < tensor_count(whole); index++) {
        for (int i = 0; i < op->inputs; i++) {
            double value = draw_magnitude(rng, (binades){-2, 3});
            sg_impl_domain domain = op->call->inputs[i].domain;
            if (domain == SG_IMPL_DOMAIN_UNIT_DRAW || domain == SG_IMPL_DOMAIN_CIRCLE_DRAW)
                value /= 17;
            if (domain == SG_IMPL_DOMAIN_SIMPLEX_DRAW)
                value /= 16 * length;
            if (domain == SG_IMPL_DOMAIN_TOTAL || domain == SG_IMPL_DOMAIN_HIGH_END)
                value += 16;
            if (domain == SG_IMPL_DOMAIN_LOW_END)
                value /= -128;
            if (domain == SG_IMPL_DOMAIN_COUNT_DRAW)
                value /= 64; /* below every total */
            if (domain == SG_IMPL_DOMAIN_PROBABILITY)
                value = as_tail(op, value / 17);
            else if (i == 0)
                value = as_variate(op, ANYWHERE, value, rng);
            tensor_set(&operands[i], whole, index, value);
        }
    }
}

operation operation_draw_options(const operation *op, random_state *rng)
{
    sg_tail tail = (sg_tail)random_integer(rng, SG_CDF, SG_LOG_SF);
    operation varied =
        operation_with_options(op, tail, (sg_variate)random_integer(rng, SG_X, SG_LOG_X));
    while (operation_has_optional_outputs(op) && random_one_in(rng, 2)) {
        operation fewer =
            operation_with_outputs(&varied, (unsigned)random_integer(rng, 1, op->wanted));
        if (!operand_is_row_value(&fewer, fewer.inputs))
            return fewer;
    }
    return varied;
}

random_state random_named(const char *name)
{
    uint64_t seed = 0;
    for (const char *letter = name; *letter; letter++)
        seed = random_mix(seed + (uint64_t)*letter);
    return random_seeded(seed);
}

random_state random_for(const operation *op)
{
    return random_named(op->name);
}
