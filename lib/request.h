/* What a call with a value and partial derivatives asks of its formula. */
#ifndef SG_IMPL_LIB_REQUEST_H
#define SG_IMPL_LIB_REQUEST_H

#include "lib/plan.h"

#include <specgrad/impl/function_table.h>

/* `arguments` lists the inputs, the value, and a derivative for each input. Refuses an unknown
 * option, and a call with no output. */
sg_status sg_impl_make_request(sg_impl_request *request, sg_tail tail, sg_variate variate,
                               const argument *arguments, int inputs);

#endif
