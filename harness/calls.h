/* The library's calls of special functions and distributions: a row for each, and a way to make it.
 * The rest of the harness knows topics, kinds and domains. */
#ifndef HARNESS_CALLS_H
#define HARNESS_CALLS_H

#include <specgrad/specgrad.h>

#include <stdbool.h>

enum { MAX_ARGUMENTS = 5, MAX_OUTPUTS = MAX_ARGUMENTS + 1 };

typedef enum {
    CALL_GAMMA_GRAD = 1,
    CALL_BETA_GRAD,
    CALL_DIRICHLET_GRAD,
    CALL_DIRICHLET_BACKWARD,
    CALL_GAMMA_LOG_GRAD,
    CALL_BETA_LOGIT_GRAD,
    CALL_DIRICHLET_LOG_BACKWARD,
    CALL_LGAMMA,
    CALL_DIGAMMA,
    CALL_TRIGAMMA,
    CALL_TETRAGAMMA,
    CALL_LBETA,
    CALL_DIGAMMA_DIFFERENCE,
    CALL_GAMMA_CDF,
    CALL_BETA_CDF,
    CALL_GAMMA_LOG_PROB,
    CALL_BETA_LOG_PROB,
    CALL_DIRICHLET_LOG_PROB,
    CALL_GAMMA_ENTROPY,
    CALL_BETA_ENTROPY,
    CALL_DIRICHLET_ENTROPY,
    CALL_GAMMA_KL,
    CALL_BETA_KL,
    CALL_DIRICHLET_KL
} call_id;

enum { CALL_END = CALL_DIRICHLET_KL + 1 };

/* What a call computes. Its bound and its variates follow from this. */
typedef enum {
    TOPIC_ACTIVATION,
    TOPIC_GRADIENT,
    TOPIC_LOG_GRADIENT,
    TOPIC_SPECIAL,
    TOPIC_TAIL,
    TOPIC_DENSITY,
    TOPIC_ENTROPY,
    TOPIC_KL
} call_topic;

typedef enum { ELEMENTWISE = 1, ALONG_ROWS } call_kind;

/* The values that an argument takes. Its random inputs follow from this. */
typedef enum {
    DOMAIN_REAL = 1,
    /* The parameters of a distribution. */
    DOMAIN_SHAPE,
    DOMAIN_SHAPE_OR_ZERO,
    DOMAIN_RATE,
    DOMAIN_TOTAL, /* the previous argument plus a shape, or plus 0 */

    DOMAIN_UPSTREAM, /* a gradient that a backward passes on */
    /* A draw comes first, and by the variate it may be a log or a logit. */
    DOMAIN_POSITIVE_DRAW,
    DOMAIN_UNIT_DRAW,
    DOMAIN_SIMPLEX_DRAW
} argument_domain;

/* The gradients are bounded, and so swept, for shapes in this range. */
#define SMALLEST_BOUNDED_SHAPE 1e-100
#define LARGEST_BOUNDED_SHAPE 1e100

/* The other functions of shapes are bounded in this one. */
#define SMALLEST_USUAL_SHAPE 1e-8
#define LARGEST_USUAL_SHAPE 1e9

typedef struct {
    const char *name; /* for a tail, what precedes the tail's name */
    call_topic topic;
    call_kind kind;
    struct {
        const char *name;
        argument_domain domain;
    } arguments[MAX_ARGUMENTS];
    const char *outputs[MAX_OUTPUTS];
} call_description;

const call_description *describe_call(call_id id);

int call_argument_count(const call_description *c);
int call_output_count(const call_description *c);

bool is_parameter(argument_domain domain);
bool takes_draw(const call_description *c);

/* In plain or in log space. */
bool gives_gradients(const call_description *c);

/* True for the one output that has no component: the value of a row. */
bool is_row_total(const call_description *c, int output);

/* Passes the views on. The outputs that are not wanted are NULL. */
sg_status make_call(call_id id, sg_tail tail, sg_variate variate, const sg_tensor *in,
                    const sg_tensor *const *out);

#endif
