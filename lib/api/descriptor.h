/* Activation descriptors: what is known of each kind, and the checks on a caller's. */
#ifndef SG_IMPL_LIB_API_DESCRIPTOR_H
#define SG_IMPL_LIB_API_DESCRIPTOR_H

#include "lib/jobs/backend.h"

#include <specgrad/specgrad.h>

typedef struct {
    const char *name; /* NULL after the last */
    double fallback;
    sg_impl_rule rule;
} parameter_info;

typedef struct {
    const char *name;
    int traits;
    elementwise_op forward;
    elementwise_op backward;
    elementwise_op backward2;
    elementwise_op backward_from_output; /* OP_NONE if the output does not determine the slope */
    parameter_info params[4];
} activation_info;

/* Refuses a descriptor that no call could use, and otherwise looks up its kind. */
sg_status sg_impl_check_descriptor(const sg_activation *act, const activation_info **info);

/* Rounds a checked descriptor's numbers for a call, and refuses any that are then invalid. */
sg_status sg_impl_round_settings(const sg_activation *act, bool in_f64, kernel_settings *settings);

/* Checks a descriptor and makes it a composite's activation. */
sg_status sg_impl_embed_activation(composite_job *job, const sg_activation *act, bool has_f64);

#endif
