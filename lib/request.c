#include "lib/request.h"

#include "lib/error.h"
#include "lib/tensor.h"

sg_status sg_impl_make_request(sg_impl_request *request, sg_tail tail, sg_variate variate,
                               const argument *arguments, int inputs)
{
    if (!sg_impl_is_tail(tail))
        return REFUSE(SG_BAD_ARGUMENT, "tail: is unknown (%d)", (int)tail);
    if (!sg_impl_is_variate(variate))
        return REFUSE(SG_BAD_ARGUMENT, "variate: is unknown (%d)", (int)variate);

    unsigned wanted = 0;
    for (int i = 0; i <= inputs; i++)
        wanted |= arguments[inputs + i].tensor != NULL ? 1U << i : 0;
    if (wanted == 0)
        return REFUSE(SG_BAD_ARGUMENT, "value: is NULL, and so is every derivative");

    *request = (sg_impl_request){wanted, tail, variate, !has_f64(arguments, 2 * inputs + 1)};
    return SG_OK;
}
