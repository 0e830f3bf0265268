#include "lib/api/descriptor.h"

#include "lib/plan/error.h"

#define DESCRIBE_PARAM(unused, index, name, fallback, rule)                                        \
    .params[index] = {#name, fallback, rule},
#define DESCRIBE(KIND, stem, precision, source, flags, ...)                                        \
    [SG_ACT_##                                                                                     \
        KIND] = {.name = #stem,                                                                    \
                 .traits = (flags),                                                                \
                 .forward = OP_##stem##_forward,                                                   \
                 .backward = OP_##stem##_backward,                                                 \
                 .backward2 = OP_##stem##_backward2,                                               \
                 SG_IMPL_IF_##source(.backward_from_output = OP_##stem##_backward_from_output, )   \
                     SG_IMPL_EACH_PARAM(DESCRIBE_PARAM, ~, __VA_ARGS__)},

static const activation_info activations[] = {SG_IMPL_ACTIVATIONS(DESCRIBE)};

static const activation_info *find_kind(sg_activation_kind kind)
{
    return (int)kind >= 1 && (int)kind < SG_IMPL_COUNT(activations) ? &activations[kind] : NULL;
}

const char *sg_activation_name(sg_activation_kind kind)
{
    const activation_info *info = find_kind(kind);
    return info != NULL ? info->name : NULL;
}

const char *sg_activation_param_name(sg_activation_kind kind, int index)
{
    const activation_info *info = find_kind(kind);
    bool exists = info != NULL && index >= 0 && index < SG_IMPL_COUNT(info->params);
    return exists ? info->params[index].name : NULL;
}

sg_status sg_activation_by_kind(sg_activation_kind kind, sg_activation *act)
{
    const activation_info *info = find_kind(kind);
    if (info == NULL)
        return REFUSE(SG_BAD_ARGUMENT, "kind: unknown activation kind %d", (int)kind);
    if (act == NULL)
        return REFUSE(SG_BAD_ARGUMENT, "act: is NULL");
    *act = (sg_activation){.kind = kind, .accumulate = SG_F32, .result_scale = 1};
    for (int i = 0; i < SG_IMPL_COUNT(act->param); i++)
        act->param[i] = info->params[i].fallback;
    return SG_OK;
}

sg_status sg_activation_by_name(const char *name, sg_activation *act)
{
    if (name == NULL)
        return REFUSE(SG_BAD_ARGUMENT, "name: is NULL");
    for (int kind = 1; kind < SG_IMPL_COUNT(activations); kind++)
        if (strcmp(name, activations[kind].name) == 0)
            return sg_activation_by_kind((sg_activation_kind)kind, act);
    return REFUSE(SG_BAD_ARGUMENT, "name: unknown activation \"%.64s\"", name);
}

sg_status sg_impl_check_descriptor(const sg_activation *act, const activation_info **info)
{
    if (act == NULL)
        return REFUSE(SG_BAD_ARGUMENT, "act: is NULL");
    *info = find_kind(act->kind);
    if (*info == NULL)
        return REFUSE(SG_BAD_ARGUMENT, "act: unknown kind %d", (int)act->kind);
    if (act->nan_policy != SG_NAN_PROPAGATE && act->nan_policy != SG_NAN_SUPPRESS)
        return REFUSE(SG_BAD_ARGUMENT, "act: unknown nan_policy %d", (int)act->nan_policy);
    if (act->accumulate != SG_F32 && act->accumulate != SG_F64)
        return REFUSE(SG_BAD_ARGUMENT, "act: accumulate is %d, not SG_F32 or SG_F64",
                      (int)act->accumulate);
    for (int i = 0; i < SG_IMPL_COUNT(act->reserved); i++)
        if (act->reserved[i] != 0)
            return REFUSE(SG_BAD_ARGUMENT, "act: reserved[%d] is not zero", i);
    return SG_OK;
}

static const char *const requirements[] = {
    [SG_IMPL_RULE_ANY] = "a number",
    [SG_IMPL_RULE_NONNEGATIVE] = "at least 0",
    [SG_IMPL_RULE_ORDERED] = "at least low",
    [SG_IMPL_RULE_FINITE] = "finite",
    [SG_IMPL_RULE_NONZERO] = "finite and not 0",
    [SG_IMPL_RULE_POSITIVE] = "finite and above 0",
};

/* Stores a number in both formats, and returns it as the call will see it. */
static double round_number(double value, bool in_f64, float *narrow, double *wide)
{
    *narrow = (float)value;
    *wide = in_f64 ? value : (double)*narrow;
    return *wide;
}

sg_status sg_impl_round_settings(const sg_activation *act, bool in_f64, kernel_settings *settings)
{
    const activation_info *info = &activations[act->kind];
    *settings = (kernel_settings){.suppresses_nan = act->nan_policy == SG_NAN_SUPPRESS};

    for (int i = 0; i < SG_IMPL_COUNT(info->params) && info->params[i].name != NULL; i++) {
        const parameter_info *param = &info->params[i];
        double rounded =
            round_number(act->param[i], in_f64, &settings->f32.param[i], &settings->f64.param[i]);
        if (!sg_impl_obeys(param->rule, rounded, i > 0 ? settings->f64.param[i - 1] : 0))
            return REFUSE(SG_BAD_ARGUMENT, "act: %s's %s (param[%d]) is %g in %s, but must be %s",
                          info->name, param->name, i, rounded, in_f64 ? "f64" : "f32",
                          requirements[param->rule]);
    }

    double result_scale = round_number(act->result_scale, in_f64, &settings->f32.result_scale,
                                       &settings->f64.result_scale);
    double prior_scale = round_number(act->prior_scale, in_f64, &settings->f32.prior_scale,
                                      &settings->f64.prior_scale);
    if (isnan(result_scale) || isnan(prior_scale))
        return REFUSE(SG_BAD_ARGUMENT, "act: %s is NaN",
                      isnan(result_scale) ? "result_scale" : "prior_scale");
    settings->blends = result_scale != 1 || prior_scale != 0;
    return SG_OK;
}

sg_status sg_impl_embed_activation(composite_job *job, const sg_activation *act, bool has_f64)
{
    const activation_info *info = NULL;
    TRY(sg_impl_check_descriptor(act, &info));
    job->forward = info->forward;
    job->backward = info->backward;
    job->in_f64 = has_f64 || act->accumulate == SG_F64;
    TRY(sg_impl_round_settings(act, job->in_f64, &job->settings));
    if (job->settings.blends)
        return REFUSE(SG_BAD_ARGUMENT,
                      "act: this call cannot blend, so result_scale must be 1 and prior_scale 0");
    return SG_OK;
}
