#include "harness/ranges.h"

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

double place_log(const range *r, double a, const float_format *f, random_state *rng)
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

double place_logit(const range *r, double a, double b, const float_format *f, random_state *rng)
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

static double random_sign(random_state *rng)
{
    return random_one_in(rng, 2) ? -1 : 1;
}

void place_partner(const range *r, const float_format *f, random_state *rng, size_t length,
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
