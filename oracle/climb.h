/* A search for the worst input. Samples miss a fault that is narrow, or that needs several
 * arguments to agree; but the error mostly rises towards it, and can be climbed. */
#ifndef ORACLE_CLIMB_H
#define ORACLE_CLIMB_H

#include "oracle/measure.h"
#include "oracle/moves.h"

typedef struct {
    position position; /* the caller frees its columns */
    tally tally;       /* of every input tried; its worst is at the position */
} summit;

/* measure_input, unless a test plants a fault. */
typedef tally input_gauge(const subject *s, const column_set *in);

/* Tries about `count` elements or components. The regimes and the subject's parameters give only
 * the starts. The observer, which may be NULL, hears the worst of each climb. */
summit climb(const subject *s, const regime_list *regimes, uint64_t count, uint64_t seed,
             input_gauge *gauge, const observer *watcher);

#endif
