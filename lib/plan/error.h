/* Refusals: a status for the caller, and a message for sg_last_error. */
#ifndef SG_IMPL_LIB_PLAN_ERROR_H
#define SG_IMPL_LIB_PLAN_ERROR_H

#include <specgrad/specgrad.h>

/* Exported for the other back ends' libraries; not for users. */
__attribute__((visibility("default"), format(printf, 1, 2), cold)) void
sg_impl_explain(const char *format, ...);

#define REFUSE(status, ...) (sg_impl_explain(__VA_ARGS__), (status))

/* Passes a refusal on to the caller. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        sg_status status_of_call = (call);                                                         \
        if (status_of_call != SG_OK)                                                               \
            return status_of_call;                                                                 \
    } while (0)

#endif
