/* Every input of a function of one argument, in a format of at most 32 bits. */
#ifndef ORACLE_EXHAUSTIVE_H
#define ORACLE_EXHAUSTIVE_H

#include "oracle/measure.h"

/* The worst sample is measured against MPFR, the mean against the library's f64 path. The
 * observer, which may be NULL, hears of the worst sample in each block of inputs. */
tally sweep_exhaustive(const subject *s, const observer *watcher);

#endif
