/* The rows of calls.h as data. Python's binding is built from this file too. */
#ifndef SG_IMPL_CALL_DESCRIPTION_H
#define SG_IMPL_CALL_DESCRIPTION_H

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* The outputs have room for the Hessian of five inputs. */
enum { SG_IMPL_MAX_CALL_INPUTS = 5, SG_IMPL_MAX_CALL_OUTPUTS = 15 };

/* The list that a row is in. */
typedef enum {
    SG_IMPL_KIND_SINGLE = 1,
    SG_IMPL_KIND_TWIN,
    SG_IMPL_KIND_GRADED,
    SG_IMPL_KIND_ROW_SINGLE,
    SG_IMPL_KIND_ROW_GRADED,
    SG_IMPL_KIND_DRAW,
    SG_IMPL_KIND_ROW_DRAW,
    SG_IMPL_KIND_HESSIAN, /* NAME_hessian has the options and inputs of NAME, unless that draws */
    SG_IMPL_KIND_ROW_HESSIAN
} sg_impl_kind;

typedef enum {
    SG_IMPL_TOPIC_GRADIENT = 1,
    SG_IMPL_TOPIC_LOG_GRADIENT, /* of and from the log or logit of the draw */
    SG_IMPL_TOPIC_SPECIAL,
    SG_IMPL_TOPIC_TAIL,
    SG_IMPL_TOPIC_QUANTILE,
    SG_IMPL_TOPIC_DENSITY,
    SG_IMPL_TOPIC_ENTROPY,
    SG_IMPL_TOPIC_MOMENT,
    SG_IMPL_TOPIC_KL,
    SG_IMPL_TOPIC_PATH, /* of a draw, as it moves with its shapes at a fixed probability */
    SG_IMPL_TOPIC_DRAW
} sg_impl_topic;

typedef enum {
    SG_IMPL_OPTIONS_NONE = 1,
    SG_IMPL_OPTIONS_VARIATE,
    SG_IMPL_OPTIONS_TAIL, /* and a variate */
    SG_IMPL_OPTIONS_PLAIN_TAIL,
    SG_IMPL_OPTIONS_GENERATOR
} sg_impl_options;

/* What an input takes. Anything else gives NaN. */
typedef enum {
    SG_IMPL_DOMAIN_REAL = 1,
    SG_IMPL_DOMAIN_UPSTREAM,    /* a gradient that a backward passes on */
    SG_IMPL_DOMAIN_PROBABILITY, /* or its log, by the tail. It comes first */

    SG_IMPL_DOMAIN_SHAPE, /* positive and finite */
    SG_IMPL_DOMAIN_SHAPE_OR_ZERO,
    SG_IMPL_DOMAIN_SHAPE_OR_END, /* 0 and infinity give limits */
    SG_IMPL_DOMAIN_ANY_SHAPE,    /* continued to every number */
    SG_IMPL_DOMAIN_RATE,
    SG_IMPL_DOMAIN_TOTAL,    /* the previous input plus a shape, or plus 0 */
    SG_IMPL_DOMAIN_DEGREES,  /* of freedom: a shape, or infinity */
    SG_IMPL_DOMAIN_LOCATION, /* finite */
    SG_IMPL_DOMAIN_SCALE,    /* positive and finite */
    SG_IMPL_DOMAIN_LOGIT,    /* the infinities give limits */
    SG_IMPL_DOMAIN_LOW_END,  /* of an interval; it may be -infinity */
    SG_IMPL_DOMAIN_HIGH_END, /* above the previous input; it may be infinity */

    /* A draw comes first. By the variate or the topic, it may be a log or a logit. */
    SG_IMPL_DOMAIN_POSITIVE_DRAW,
    SG_IMPL_DOMAIN_UNIT_DRAW,
    SG_IMPL_DOMAIN_SIMPLEX_DRAW,
    SG_IMPL_DOMAIN_LINE_DRAW,
    SG_IMPL_DOMAIN_CIRCLE_DRAW, /* finite; a sampler gives -pi to pi */
    SG_IMPL_DOMAIN_COUNT_DRAW   /* any number; a negative one has no mass */
} sg_impl_domain;

typedef struct {
    const char *name;
    sg_impl_domain domain;
} sg_impl_input;

typedef struct {
    const char *name; /* without sg_ */
    sg_impl_kind kind;
    sg_impl_topic topic;
    sg_impl_options options;
    sg_impl_domain support; /* of a draw; else 0 */
    int input_count;
    int output_count;
    sg_impl_input inputs[SG_IMPL_MAX_CALL_INPUTS];
    const char *outputs[SG_IMPL_MAX_CALL_OUTPUTS];
} sg_impl_call;

/* Takes an sg_impl_call_id. They run from 1 without gaps, and any other number gives NULL. */
#ifndef __CUDACC_RTC__ /* which refuses a host function */
const sg_impl_call *sg_impl_describe(int id);
#endif

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
