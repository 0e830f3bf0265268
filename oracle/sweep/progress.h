/* Progress on stderr. A short sweep shows none; a terminal gets one line that is rewritten. */
#ifndef ORACLE_SWEEP_PROGRESS_H
#define ORACLE_SWEEP_PROGRESS_H

#include "harness/subject.h"

typedef struct {
    double started, last_shown; /* in seconds */
} progress;

progress progress_start(void);
void progress_update(progress *p, const subject *s, double done);
void progress_finish(const progress *p);

#endif
