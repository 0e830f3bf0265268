#include "oracle/sweep/jobs.h"

#include "harness/evaluate.h"
#include "harness/fail.h"
#include "harness/functions.h"
#include "harness/labels.h"
#include "oracle/bounds.h"
#include "oracle/measure.h"

#include <stdlib.h>
#include <string.h>

/* A climb has several starts, and takes many steps from each. */
enum { CLIMB_FACTOR = 2 };

/* Each takes a second or two. */
static uint64_t sample_count(const subject *s)
{
    if (has_one_real_argument(s)) {
        return is_activation(s) ? 100000 : 10000;
    }
    if (is_gradient(s)) {
        return 2000;
    }
    return s->beyond ? 300 : 1000;
}

static uint64_t default_count(const options *o, const subject *s)
{
    return sample_count(s) * (o->climb && !is_activation(s) ? CLIMB_FACTOR : 1);
}

static bool is_set(const range *r)
{
    return r->kind != RANGE_UNSET;
}

static bool has_ranges(const options *o)
{
    const regime *r = &o->ranges;
    return is_set(&r->x) || is_set(&r->a) || is_set(&r->b) || r->row_length > 0;
}

static void refuse_if(bool refused, const char *option, const char *context)
{
    if (refused) {
        harness_fail("%s does not apply to %s", option, context);
    }
}

static void check_combination(const options *o)
{
    bool has_regime = o->regime_name != NULL;
    refuse_if(has_regime && has_ranges(o), "--regime", "inputs given by ranges");
    refuse_if(needs_shapes(&o->ranges.a) || needs_shapes(&o->ranges.b),
              "draw, sd, ratio, z or near", "a shape");
    refuse_if(o->beyond && (has_regime || o->exhaustive), "--beyond", "--regime or --exhaustive");
    if (o->exhaustive) {
        refuse_if(has_regime || has_ranges(o), "a range or regime", "--exhaustive");
        refuse_if(o->climb, "--climb", "--exhaustive");
        refuse_if(o->count > 0, "--count", "--exhaustive");
        refuse_if(o->format == format_of(SG_F64), "--exhaustive", "f64");
    }
}

static bool takes_x_range(const subject *s, const range *r)
{
    if (has_one_real_argument(s)) {
        return !needs_shapes(r);
    }
    if (is_gradient(s)) {
        return r->kind != RANGE_NEAR && r->kind != RANGE_NORMAL_SCORE;
    }
    if (call_of(s)->topic == SG_IMPL_TOPIC_KL) {
        return r->kind == RANGE_DRAW || r->kind == RANGE_RATIO || r->kind == RANGE_NEAR;
    }
    return first_parameter(call_of(s)) > 0 && r->kind != RANGE_NEAR;
}

static bool takes_b(const subject *s)
{
    return is_by_rows(s) || argument_count(s) - first_parameter(call_of(s)) > 1;
}

static void check_function(const options *o, const subject *s)
{
    const regime *r = &o->ranges;
    refuse_if(is_set(&r->a) && has_one_real_argument(s), "--a", o->function);
    refuse_if(is_set(&r->b) && !takes_b(s), "--b", o->function);
    refuse_if(r->row_length > 0 && !is_by_rows(s), "--length", o->function);
    refuse_if(is_set(&r->x) && !takes_x_range(s, &r->x), "such an --x", o->function);
    refuse_if(o->exhaustive && !has_one_real_argument(s), "--exhaustive", o->function);
    refuse_if(o->beyond && !has_beyond(s), "--beyond", o->function);
    refuse_if(o->accumulate != 0 && !is_activation(s) && !can_accumulate_in_f32(call_of(s)),
              "--accumulate", o->function);
}

static void set_parameter(subject *s, const char *name, double value)
{
    for (int k = 0; k < MAX_PARAMETERS && is_activation(s); k++) {
        const char *known = sg_activation_param_name(s->act.kind, k);
        if (known != NULL && strcmp(known, name) == 0) {
            s->act.param[k] = value;
            return;
        }
    }
    harness_fail("%s has no parameter '%s'; --list names them", function_label(s).text, name);
}

static regime_list choose_regimes(const options *o, const subject *s)
{
    regime_list list = standard_regimes(s);
    if (o->regime_name != NULL) {
        list = regimes_named(&list, o->regime_name);
        if (list.count == 0) {
            harness_fail("%s has no regime '%s'; --help names them", function_label(s).text,
                         o->regime_name);
        }
    } else if (has_ranges(o)) {
        const regime *given = &o->ranges;
        regime *r = &list.at[0];
        list.count = 1;
        r->x = is_set(&given->x) ? given->x : r->x;
        r->a = is_set(&given->a) ? given->a : r->a;
        /* Left alone, a row's odd component comes from the same range as the others. */
        r->b = is_set(&given->b) || is_by_rows(s) ? given->b : r->b;
        r->row_length = given->row_length > 0 ? given->row_length : r->row_length;
    }
    return list;
}

/* Catches a refused parameter, and ranges that would pass only because every result is NaN. */
static void try_out(const options *o, const job *j)
{
    enum { TRIAL_COUNT = 1024 };
    const subject *s = &j->subject;
    if (!is_activation(s)) {
        sweep_sampled(s, &j->regimes, 1, o->seed, NULL);
        return;
    }
    random_state rng = random_seeded(o->seed);
    for (size_t i = 0; i < TRIAL_COUNT; i++) {
        sample p = draw_sample(s, &j->regimes.at[i % j->regimes.count], &rng);
        if (!isnan(measure(s, &p, 1).worst.reference)) {
            return;
        }
    }
    harness_fail("the ranges are outside the domain of %s", subject_label(s).text);
}

static void add_job(job_list *jobs, const options *o, const subject *s)
{
    job *grown = realloc(jobs->at, (jobs->count + 1) * sizeof *grown);
    if (grown == NULL) {
        harness_fail("no memory for the list of sweeps");
    }
    jobs->at = grown;
    job *j = &jobs->at[jobs->count++];
    *j = (job){.subject = *s,
               .regimes = choose_regimes(o, s),
               .count = o->count > 0 ? o->count : default_count(o, s)};
    try_out(o, j);
}

static bool asks_for_f32(const options *o, const subject *s)
{
    return o->accumulate == SG_F32 && s->format->dtype != SG_F64 &&
           can_accumulate_in_f32(call_of(s));
}

static void add_precisions(job_list *jobs, const options *o, subject s)
{
    const float_format *only = o->format == NULL && o->exhaustive ? format_of(SG_F32) : o->format;
    for (int cursor = 0; next_arithmetic(&cursor, &s);) {
        bool wanted = only != NULL ? s.format == only : !s.beyond || s.format->size > 2;
        if (is_f32_in_f64(&s) || s.in_f32) {
            wanted = only == NULL && o->accumulate == 0 && s.format->dtype == SG_F32;
        } else if (o->accumulate != 0 && is_activation(&s)) {
            s.act.accumulate = o->accumulate;
        } else {
            s.in_f32 = asks_for_f32(o, &s);
        }
        if (wanted && (!s.beyond || has_beyond(&s))) {
            add_job(jobs, o, &s);
        }
    }
}

static bool is_part_of_all(const options *o, const subject *s)
{
    if (o->exhaustive) {
        return has_one_real_argument(s) && s->pass != PASS_CURVATURE &&
               s->pass != PASS_SLOPE_FROM_OUTPUT;
    }
    if (s->beyond) {
        return o->regime_name == NULL;
    }
    regime_list list = standard_regimes(s);
    return !o->beyond && (o->regime_name == NULL || regimes_named(&list, o->regime_name).count > 0);
}

static job_list plan_all(const options *o)
{
    refuse_if(has_ranges(o) || o->setting_count > 0, "a range or --param", "'all'");
    job_list jobs = {0};
    subject s;
    for (int beyond = 0; beyond < (o->exhaustive ? 1 : 2); beyond++) {
        for (int cursor = 0; next_function(&cursor, &s);) {
            s.beyond = beyond;
            if (is_part_of_all(o, &s)) {
                add_precisions(&jobs, o, s);
            }
        }
    }
    if (jobs.count == 0) {
        harness_fail("there is no regime '%s'; --help names them", o->regime_name);
    }
    return jobs;
}

job_list plan_jobs(const options *o)
{
    check_combination(o);
    if (strcmp(o->function, "all") == 0) {
        return plan_all(o);
    }
    job_list jobs = {0};
    subject s;
    if (!function_named(o->function, &s)) {
        harness_fail("no function '%s'; --list names them", o->function);
    }
    s.in_f32 = asks_for_f32(o, &s);
    check_function(o, &s);
    s.beyond = o->beyond;
    for (int k = 0; k < o->setting_count; k++) {
        set_parameter(&s, o->settings[k].name, o->settings[k].value);
    }
    add_precisions(&jobs, o, s);
    refuse_if(jobs.count == 0, "--beyond", "f64 gradients");
    return jobs;
}
