/* A seeded generator for tests, sweeps and benchmarks: `random_state rng = random_seeded(1);`
 *
 * Bits, integers and random_unit are the same on every platform. The rest go through libm. */
#ifndef HARNESS_RANDOM_H
#define HARNESS_RANDOM_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t counter;
} random_state;

/* The output function of SplitMix64 (Steele, Lea and Flood, 2014), a bijection. */
static inline uint64_t random_mix(uint64_t z)
{
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

/* Nearby seeds give unrelated streams, so an element's index may serve as its seed. */
static inline random_state random_seeded(uint64_t seed)
{
    return (random_state){random_mix(seed)};
}

static inline uint64_t random_bits(random_state *rng)
{
    rng->counter += UINT64_C(0x9e3779b97f4a7c15);
    return random_mix(rng->counter);
}

/* From low to high, both included. */
static inline int64_t random_integer(random_state *rng, int64_t low, int64_t high)
{
    return low + (int64_t)(random_bits(rng) % (uint64_t)(high - low + 1));
}

static inline bool random_one_in(random_state *rng, int n)
{
    return random_integer(rng, 1, n) == 1;
}

/* Uniform on (0, 1), never an end. */
static inline double random_unit(random_state *rng)
{
    return (double)((random_bits(rng) >> 11) | 1) * 0x1p-53;
}

static inline double random_uniform(random_state *rng, double low, double high)
{
    double u = random_unit(rng);
    return (1 - u) * low + u * high;
}

/* For 0 < low <= high. */
static inline double random_log_uniform(random_state *rng, double low, double high)
{
    return exp(random_uniform(rng, log(low), log(high)));
}

/* Standard normal, by Box and Muller. */
static inline double random_normal(random_state *rng)
{
    const double two_pi = 0x1.921fb54442d18p+2;
    double radius = sqrt(-2 * log(random_unit(rng)));
    return radius * cos(two_pi * random_unit(rng));
}

/* Gamma(a, 1) for a >= 1, by Marsaglia and Tsang (2000). */
static inline double random_gamma_from_one(random_state *rng, double a)
{
    double d = a - 1.0 / 3;
    for (;;) {
        double z = random_normal(rng);
        double t = z / (3 * sqrt(d));
        if (t <= -1)
            continue;
        /* Their z^2/2 + d (1 - v + log v), v = (1 + t)^3, cancels for huge a; this does less. */
        double log_acceptance = t * t < 1e-8 ? -d * 0.75 * (t * t) * (t * t)
                                             : 3 * d * (log1p(t) - t + t * t / 2 - t * t * t / 3);
        if (log(random_unit(rng)) < log_acceptance)
            return d + d * t * (3 + t * (3 + t));
    }
}

/* log(Gamma(a) / Gamma(a + 1)) in distribution: log(U) / a. */
static inline double random_log_shrink(random_state *rng, double a)
{
    return log(random_unit(rng)) / a;
}

/* Gamma(a, 1) for a > 0. A small shape often gives 0, by underflow. */
static inline double random_gamma(random_state *rng, double a)
{
    if (a >= 1)
        return random_gamma_from_one(rng, a);
    double boosted = random_gamma_from_one(rng, a + 1);
    return boosted * exp(random_log_shrink(rng, a));
}

/* Beta(a, b) as G_a / (G_a + G_b), through logarithms where both could underflow. Small shapes
 * often give 0 or 1, by rounding. */
static inline double random_beta(random_state *rng, double a, double b)
{
    double gamma_a = random_gamma_from_one(rng, a < 1 ? a + 1 : a);
    double gamma_b = random_gamma_from_one(rng, b < 1 ? b + 1 : b);
    double log_a = a < 1 ? random_log_shrink(rng, a) : 0;
    double log_b = b < 1 ? random_log_shrink(rng, b) : 0;
    double log_larger = fmax(log_a, log_b);
    gamma_a *= exp(log_a - log_larger);
    gamma_b *= exp(log_b - log_larger);
    return gamma_a / (gamma_a + gamma_b);
}

#endif
