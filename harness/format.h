/* The four storage formats, written apart from the library's conversions so as to check them. */
#ifndef HARNESS_FORMAT_H
#define HARNESS_FORMAT_H

#include <specgrad/specgrad.h>

#include <stddef.h>

typedef struct {
    const char *name;
    sg_dtype dtype;
    size_t size;
    int digits;       /* of the significand, with the hidden bit */
    int max_exponent; /* of the top binade; that of the lowest normal one is 1 - this */
} float_format;

const float_format *format_of(sg_dtype dtype);

/* NULL if there is none of that name. */
const float_format *format_named(const char *name);

double format_largest(const float_format *f);
double format_smallest_normal(const float_format *f);
double format_smallest(const float_format *f);

/* The spacing at `value`; the end binades extend to 0 and to infinity. */
double format_ulp(const float_format *f, double value);

/* To nearest, ties to even. */
double format_round(const float_format *f, double value);

/* The value `steps` places above a finite `value`, or below if negative. */
double format_step(const float_format *f, double value, int64_t steps);

double format_decode(const float_format *f, uint64_t bits);
double format_load(const float_format *f, const void *array, size_t index);
void format_store(const float_format *f, void *array, size_t index, double value);

#endif
