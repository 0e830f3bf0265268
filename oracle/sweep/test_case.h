/* An input, written as a row of the table in tests/accuracy/hard_cases.c. */
#ifndef ORACLE_SWEEP_TEST_CASE_H
#define ORACLE_SWEEP_TEST_CASE_H

#include "oracle/moves.h"

#include <stdio.h>

void write_test_case(FILE *stream, const position *p);

#endif
