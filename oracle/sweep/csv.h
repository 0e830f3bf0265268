/* The CSV file of a run. It grows under a temporary name, which an error or an interrupt removes,
 * so the name that was asked for never holds half a run. */
#ifndef ORACLE_SWEEP_CSV_H
#define ORACLE_SWEEP_CSV_H

#include "harness/subject.h"

/* Once in a process. */
void csv_open(const char *path, int most_arguments);

void csv_write(const subject *s, const sample *samples, size_t count);
void csv_commit(void);

#endif
