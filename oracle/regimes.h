/* The standard inputs of each function, which between them cover its whole domain. */
#ifndef ORACLE_REGIMES_H
#define ORACLE_REGIMES_H

#include "oracle/inputs.h"

enum { MAX_REGIMES = 56 };

typedef struct {
    size_t count;
    regime at[MAX_REGIMES]; /* the first is the everyday one; several may share a name */
} regime_list;

regime_list standard_regimes(const subject *s);

/* The same, for an OP_CALL. */
regime_list call_regimes(const subject *s);

/* Those with the given name; possibly none. */
regime_list regimes_named(const regime_list *list, const char *name);

#endif
