/* References for the calls of calls.h, to a relative 1e-20. One evaluation gives every output. */
#ifndef ORACLE_DISTRIBUTIONS_H
#define ORACLE_DISTRIBUTIONS_H

#include "oracle/reference/answer.h"

void answer_call(int id, const question *q);

#endif
