/* The CPU back end. */
#ifndef SG_IMPL_LIB_CPU_CPU_H
#define SG_IMPL_LIB_CPU_CPU_H

#include "lib/cpu/kernels.h"
#include "lib/jobs/backend.h"

sg_status sg_impl_cpu_elementwise(const sg_context *ctx, const elementwise_job *job);
sg_status sg_impl_cpu_checked(const sg_context *ctx, const elementwise_job *job,
                              const checked_steps *steps);
sg_status sg_impl_cpu_composite(const sg_context *ctx, const composite_job *job);
sg_status sg_impl_cpu_draw(const sg_context *ctx, const call_job *job);
sg_status sg_impl_cpu_sum(const sg_context *ctx, const sum_job *job);
sg_status sg_impl_cpu_rows(const sg_context *ctx, const call_job *job);

#endif
