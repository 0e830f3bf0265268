/* The command line of specgrad-sweep. */
#ifndef ORACLE_SWEEP_OPTIONS_H
#define ORACLE_SWEEP_OPTIONS_H

#include "harness/inputs.h"

enum { MAX_SETTINGS = 16 };

/* NULL or zero where an option was not given. */
typedef struct {
    const char *function; /* a name, or "all" */
    const float_format *format;
    sg_dtype accumulate;
    struct {
        const char *name;
        double value;
    } settings[MAX_SETTINGS];
    int setting_count;
    const char *regime_name;
    regime ranges;
    uint64_t count, seed;
    bool exhaustive, climb, beyond;
    double bound; /* negative if not given */
    const char *csv_path;
} options;

/* Exits after --help or --list, or on a bad option. */
options parse_options(int argc, char **argv);

#endif
