/* Judges a call that should have been refused. */
#ifndef SPECGRAD_TESTS_REFUSAL_H
#define SPECGRAD_TESTS_REFUSAL_H

#include <specgrad/specgrad.h>

#include <stdbool.h>

/* Whether the status is right and the message has the culprit as a word. If not, prints both. */
bool is_refusal(sg_status status, sg_status right, const char *culprit);

/* Replaces the last message, which may name the next culprit too. */
void forget_last_refusal(void);

#endif
