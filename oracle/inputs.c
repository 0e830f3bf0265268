#include "oracle/inputs.h"

enum { MAX_ATTEMPTS = 64 };

static double clamp(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

static double log_uniform(const range *r, double smallest, double largest, random_state *rng)
{
    double from = clamp(fabs(r->low), smallest, largest);
    double to = clamp(fabs(r->high), smallest, largest);
    /* exp of a large argument reaches only some of the doubles; the jitter fills in the rest. */
    double size = random_log_uniform(rng, from, to) * random_uniform(rng, 1 - 0x1p-30, 1 + 0x1p-30);
    return copysign(clamp(size, fmin(from, to), fmax(from, to)), r->low);
}

static double any_finite(const float_format *f, random_state *rng)
{
    for (;;) {
        double value = format_decode(f, random_bits(rng));
        if (isfinite(value)) {
            return value;
        }
    }
}

static double neighbour(double centre, const float_format *f, random_state *rng)
{
    int64_t reach = INT64_C(1) << random_integer(rng, 0, f->digits - 2);
    return format_step(f, centre, random_integer(rng, -reach, reach));
}

static double mixed_shape(const range *r, const float_format *f, random_state *rng)
{
    /* Where a density changes its form, or a formula its method. */
    static const double landmarks[] = {0.5, 1, 1, 1, 1, 2, 2, 8, 16, 64, 100, 150};
    double landmark = landmarks[random_bits(rng) % (sizeof landmarks / sizeof *landmarks)];
    switch (random_integer(rng, 0, 9)) {
    case 0:
        return random_one_in(rng, 2) ? landmark : (double)random_integer(rng, 1, 40) / 2;
    case 1:
        return neighbour(landmark, f, rng);
    case 2:
        return random_uniform(rng, 0.1, 16);
    case 3:
    case 4:
        return random_log_uniform(rng, 0.01, 1000);
    default:
        return log_uniform(r, format_smallest(f), format_largest(f), rng);
    }
}

static double draw_unrounded(const range *r, const float_format *f, random_state *rng)
{
    double largest = format_largest(f);
    double low = clamp(r->low, -largest, largest);
    double high = clamp(r->high, -largest, largest);
    switch (r->kind) {
    case RANGE_UNIFORM:
        return clamp(random_uniform(rng, low, high), low, high);
    case RANGE_LOG:
        return log_uniform(r, format_smallest(f), largest, rng);
    case RANGE_SIGNED_LOG: {
        double size = log_uniform(r, format_smallest(f), largest, rng);
        return random_one_in(rng, 2) ? -size : size;
    }
    case RANGE_BELOW_ONE:
        return 1 - log_uniform(r, format_ulp(f, 0.5), largest, rng);
    case RANGE_AROUND:
        return neighbour(low, f, rng);
    case RANGE_ANY:
        return any_finite(f, rng);
    case RANGE_SHAPES:
        return mixed_shape(r, f, rng);
    default:
        return NAN;
    }
}

double draw_from_range(const range *r, const float_format *f, random_state *rng)
{
    return format_round(f, draw_unrounded(r, f, rng));
}

bool needs_shapes(const range *r)
{
    return r->kind >= RANGE_DRAW;
}

bool is_shape(double a)
{
    return a > 0 && isfinite(a);
}

double place_gamma(const range *r, double a, const float_format *f, random_state *rng)
{
    switch (r->kind) {
    case RANGE_DRAW:
        return is_shape(a) ? random_gamma(rng, a) : NAN;
    case RANGE_DEVIATIONS:
        return a + random_uniform(rng, r->low, r->high) * sqrt(a);
    case RANGE_RATIO:
        return a * random_log_uniform(rng, r->low, r->high);
    default:
        return draw_from_range(r, f, rng);
    }
}

double place_beta(const range *r, double a, double b, const float_format *f, random_state *rng)
{
    double mean = 1 / (1 + b / a);
    switch (r->kind) {
    case RANGE_DRAW:
        return is_shape(a) && is_shape(b) ? random_beta(rng, a, b) : NAN;
    case RANGE_DEVIATIONS:
        return mean + random_uniform(rng, r->low, r->high) * sqrt(mean) / sqrt(1 + a / b) /
                          sqrt(a + b + 1);
    case RANGE_RATIO:
        return 1 / (1 + b / a / random_log_uniform(rng, r->low, r->high));
    default:
        return draw_from_range(r, f, rng);
    }
}

/* True if the draw is inside the domain. */
static bool draw_gradient_arguments(const subject *s, const regime *r, random_state *rng,
                                    double *arg)
{
    const float_format *f = s->format;
    double a = arg[1] = draw_from_range(&r->a, f, rng);
    if (s->op == OP_GAMMA_GRAD) {
        arg[0] = format_round(f, place_gamma(&r->x, a, f, rng));
        return is_shape(a) && arg[0] > 0 && isfinite(arg[0]);
    }
    double b = draw_from_range(&r->b, f, rng);
    arg[0] = format_round(f, place_beta(&r->x, a, b, f, rng));
    arg[2] = s->op == OP_DIRICHLET_GRAD ? format_round(f, a + b) : b;
    return is_shape(a) && is_shape(b) && is_shape(arg[2]) && arg[0] > 0 && arg[0] < 1;
}

sample draw_sample(const subject *s, const regime *r, random_state *rng)
{
    sample p = {.result = NAN};
    if (is_activation(s)) {
        p.arg[0] = draw_from_range(&r->x, s->format, rng);
        return p;
    }
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        if (draw_gradient_arguments(s, r, rng, p.arg)) {
            break;
        }
    }
    return p;
}

void normalise_log_weights(const float_format *f, bool to_plain, size_t length, double *x)
{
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
        x[i] = format_round(f, to_plain ? exp(log_x) : log_x);
        x[i] = to_plain && x[i] == 0 ? format_smallest(f) : x[i];
    }
}

/* A draw is taken as a log, since every Gamma of a sparse row may underflow. */
static double draw_log_weight(const range *r, double alpha, const float_format *f,
                              random_state *rng)
{
    if (r->kind == RANGE_DRAW && is_shape(alpha)) {
        double log_boosted = log(random_gamma_from_one(rng, alpha + 1));
        return log_boosted + random_log_shrink(rng, alpha);
    }
    return log(place_gamma(r, alpha, f, rng));
}

void draw_row(const float_format *f, const regime *r, random_state *rng, double *x, double *alpha,
              double *grad_x)
{
    double largest = -INFINITY;
    for (size_t i = 0; i < r->row_length; i++) {
        alpha[i] = draw_from_range(&r->a, f, rng);
        grad_x[i] = format_round(f, random_normal(rng));
        x[i] = draw_log_weight(&r->x, alpha[i], f, rng);
        largest = fmax(largest, x[i]);
    }
    double sum = 0;
    for (size_t i = 0; i < r->row_length; i++) {
        x[i] = exp(x[i] - largest);
        sum += x[i];
    }
    for (size_t i = 0; i < r->row_length; i++) {
        x[i] = format_round(f, x[i] / sum);
    }
}
