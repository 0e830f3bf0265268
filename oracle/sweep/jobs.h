/* Turns options into the sweeps to run. */
#ifndef ORACLE_SWEEP_JOBS_H
#define ORACLE_SWEEP_JOBS_H

#include "harness/regimes.h"
#include "oracle/sweep/options.h"

typedef struct {
    subject subject;
    regime_list regimes;
    uint64_t count;
} job;

typedef struct {
    size_t count;
    job *at; /* the caller frees it */
} job_list;

/* Exits if an option does not apply, so that no mistake waits for the end of a long run. */
job_list plan_jobs(const options *o);

#endif
