/* The standard inputs of each call, which between them cover its whole domain. */
#ifndef HARNESS_REGIMES_H
#define HARNESS_REGIMES_H

#include "harness/inputs.h"

enum { MAX_REGIMES = 56 };

typedef struct {
    size_t count;
    regime at[MAX_REGIMES]; /* the first is the everyday one; several may share a name */
} regime_list;

/* Chosen by the call's kind and its arguments' domains. Empty if there are none for those. */
regime_list regimes_for_domains(const sg_impl_call *c, bool of_logs);

/* Those of its family, or else the same at the subject's shapes. It is fatal if there are none. */
regime_list call_regimes(const subject *s);

regime_list regimes_from(const regime *first, size_t count);
#define REGIMES_OF(array) regimes_from(array, sizeof(array) / sizeof *(array))

/* Those with the given name; possibly none. */
regime_list regimes_named(const regime_list *list, const char *name);

#endif
