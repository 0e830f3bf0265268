#include "oracle/call_inputs.h"

enum { MAX_ATTEMPTS = 64 };

/* log(x / a) of a Gamma(a) draw that is about as far out as a standard normal at z. */
static double log_excess(double a, double z)
{
    double reach = fabs(z) / sqrt(a) + z * z / (2 * a);
    return z < 0 ? -reach : log1p(reach);
}

static double log_gamma_draw(random_state *rng, double a)
{
    return log(random_gamma_from_one(rng, a + 1)) + random_log_shrink(rng, a);
}

/* For a range that places x by the shapes. */
static double place_log(const range *r, double a, const float_format *f, random_state *rng)
{
    switch (r->kind) {
    case RANGE_DRAW:
        return is_shape(a) ? log_gamma_draw(rng, a) : NAN;
    case RANGE_NORMAL_SCORE:
        return log(a) + log_excess(a, random_uniform(rng, r->low, r->high));
    default:
        return log(place_gamma(r, a, f, rng));
    }
}

static double place_logit(const range *r, double a, double b, const float_format *f,
                          random_state *rng)
{
    switch (r->kind) {
    case RANGE_DRAW:
        return place_log(r, a, f, rng) - place_log(r, b, f, rng);
    case RANGE_NORMAL_SCORE: {
        /* x is a ratio of two Gammas. The one of smaller shape mostly decides where it lies, but
         * the other's shoulder is a hard place too. */
        double z = random_uniform(rng, r->low, r->high);
        bool by_a = (a < b) != random_one_in(rng, 4);
        return log(a) - log(b) + (by_a ? log_excess(a, z) : -log_excess(b, -z));
    }
    case RANGE_RATIO:
        return place_log(r, a, f, rng) - log(b);
    default: {
        double x = place_beta(r, a, b, f, rng);
        return log(x) - log1p(-x);
    }
    }
}

static double place_draw(const subject *s, const range *r, double a, double b, random_state *rng)
{
    const float_format *f = s->format;
    bool is_plain = s->variate == SG_X;
    if (!needs_shapes(r)) {
        return draw_from_range(r, f, rng);
    }
    if (call_of(s)->family == FAMILY_GAMMA) {
        double log_x = place_log(r, a, f, rng) - log(b);
        return format_round(f, is_plain ? exp(log_x) : log_x);
    }
    double logit = place_logit(r, a, b, f, rng);
    double smaller = exp(-fabs(logit)) / (1 + exp(-fabs(logit)));
    double x = logit < 0 ? smaller : 1 - smaller;
    return format_round(f, is_plain ? x : logit);
}

static double random_sign(random_state *rng)
{
    return random_one_in(rng, 2) ? -1 : 1;
}

/* The parameters of a KL's second distribution, by those of the first. */
static void place_partner(const range *r, const float_format *f, random_state *rng, size_t length,
                          const double *p, double *q)
{
    double common = random_log_uniform(rng, r->low, r->high);
    double spread = 0;
    if (r->kind == RANGE_NEAR) {
        /* Each moves alone, or all move alike, or the first two keep their sum. */
        spread = random_one_in(rng, 4) ? 0 : common;
        common = spread == 0 ? 1 + random_sign(rng) * common : 1;
    } else if (random_one_in(rng, 2)) {
        spread = random_log_uniform(rng, 1e-12, 0.5);
    }
    for (size_t i = 0; i < length; i++) {
        double shift = random_one_in(rng, 4) ? 0 : spread * random_uniform(rng, -1, 1);
        q[i] = format_round(f, p[i] * common + p[i] * common * shift);
    }
    if (common == 1 && length > 1 && random_one_in(rng, 4)) {
        double moved = fmin(p[0], p[1]) * spread * random_uniform(rng, -1, 1);
        q[0] = format_round(f, p[0] + moved);
        q[1] = format_round(f, p[1] - moved);
    }
}

static bool is_partner_range(const range *r)
{
    return r->kind == RANGE_NEAR || r->kind == RANGE_RATIO;
}

static void draw_element(const subject *s, const regime *r, random_state *rng, double *arg)
{
    const float_format *f = s->format;
    const call_description *c = call_of(s);
    if (c->family == FAMILY_NONE) {
        arg[0] = draw_from_range(&r->x, f, rng);
        return;
    }
    bool takes_draw = c->arguments[0].kind == ARGUMENT_DRAW;
    double *parameters = arg + takes_draw;
    parameters[0] = draw_from_range(&r->a, f, rng);
    parameters[1] = argument_count(s) - takes_draw > 1 ? draw_from_range(&r->b, f, rng) : 1;
    if (takes_draw) {
        arg[0] = place_draw(s, &r->x, parameters[0], parameters[1], rng);
    } else if (c->topic == TOPIC_KL && is_partner_range(&r->x)) {
        place_partner(&r->x, f, rng, 2, arg, arg + 2);
    } else if (c->topic == TOPIC_KL) {
        arg[2] = draw_from_range(&r->a, f, rng);
        arg[3] = draw_from_range(&r->b, f, rng);
    }
}

/* If the regime has a b, one component comes from that. */
static void draw_concentrations(const regime *r, const float_format *f, random_state *rng,
                                size_t length, double *alpha)
{
    size_t odd_one = (size_t)random_integer(rng, 0, (int64_t)length - 1);
    for (size_t i = 0; i < length; i++) {
        alpha[i] =
            draw_from_range(i == odd_one && r->b.kind != RANGE_UNSET ? &r->b : &r->a, f, rng);
    }
}

static void place_simplex(const subject *s, const range *r, random_state *rng, size_t length,
                          const double *alpha, double *x)
{
    const float_format *f = s->format;
    bool is_plain = s->variate == SG_X;
    for (size_t i = 0; i < length; i++) {
        x[i] = needs_shapes(r) || is_plain ? place_log(r, alpha[i], f, rng)
                                           : draw_from_range(r, f, rng);
    }
    normalise_log_weights(f, is_plain, length, x);
}

static void draw_whole_row(const subject *s, const regime *r, random_state *rng, column_set *in)
{
    const float_format *f = s->format;
    const call_description *c = call_of(s);
    bool takes_draw = c->arguments[0].kind == ARGUMENT_DRAW;
    double *alpha = in->at[takes_draw];
    draw_concentrations(r, f, rng, in->length, alpha);
    if (takes_draw) {
        place_simplex(s, &r->x, rng, in->length, alpha, in->at[0]);
    } else if (c->topic == TOPIC_KL && is_partner_range(&r->x)) {
        place_partner(&r->x, f, rng, in->length, alpha, in->at[1]);
    } else if (c->topic == TOPIC_KL) {
        draw_concentrations(r, f, rng, in->length, in->at[1]);
    }
    for (size_t i = 0; c->topic == TOPIC_LOG_GRADIENT && i < in->length; i++) {
        in->at[2][i] = format_round(f, random_normal(rng));
    }
}

static bool is_inside_support(const subject *s, double x)
{
    call_family family = call_of(s)->family;
    if (s->variate != SG_X) {
        return isfinite(x) && (family != FAMILY_DIRICHLET || x <= 0);
    }
    return is_shape(x) && (family == FAMILY_GAMMA || x < 1 || (family != FAMILY_BETA && x == 1));
}

static bool is_valid(const subject *s, const column_set *in, size_t index)
{
    bool valid = true;
    for (int k = 0; k < argument_count(s); k++) {
        double value = in->at[k][index];
        argument_kind kind = call_of(s)->arguments[k].kind;
        if (kind == ARGUMENT_DRAW) {
            valid &= is_inside_support(s, value);
        } else if (kind != ARGUMENT_REAL) {
            valid &= is_shape(value) || (kind == ARGUMENT_SHAPE_OR_ZERO && value == 0);
        }
    }
    return valid;
}

static bool try_row(const subject *s, const regime *r, random_state *rng, column_set *in)
{
    draw_whole_row(s, r, rng, in);
    bool valid = true;
    for (size_t i = 0; i < in->length; i++) {
        valid &= is_valid(s, in, i);
    }
    return valid;
}

static bool try_element(const subject *s, const regime *r, random_state *rng, column_set *in,
                        size_t index)
{
    double arg[MAX_ARGUMENTS] = {0};
    draw_element(s, r, rng, arg);
    for (int k = 0; k < argument_count(s); k++) {
        in->at[k][index] = arg[k];
    }
    return is_valid(s, in, index);
}

bool draw_call_input(const subject *s, const regime *r, random_state *rng, column_set *in,
                     size_t index)
{
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        if (is_by_rows(s) ? try_row(s, r, rng, in) : try_element(s, r, rng, in, index)) {
            return true;
        }
    }
    return false;
}
