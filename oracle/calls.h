/* The calls that give a special function or a property of a distribution, with its derivatives. */
#ifndef ORACLE_CALLS_H
#define ORACLE_CALLS_H

#include <specgrad/specgrad.h>

#include <stdbool.h>

enum { MAX_ARGUMENTS = 4, MAX_OUTPUTS = 5 };

typedef enum {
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

enum { CALL_COUNT = CALL_DIRICHLET_KL + 1 };

/* What a call computes. Its bound, its variates and its standard inputs follow from this. */
typedef enum {
    TOPIC_LOG_GRADIENT,
    TOPIC_SPECIAL,
    TOPIC_TAIL,
    TOPIC_DENSITY,
    TOPIC_ENTROPY,
    TOPIC_KL
} call_topic;

/* Whose parameters a call takes. A Dirichlet's arguments are rows. */
typedef enum { FAMILY_NONE, FAMILY_GAMMA, FAMILY_BETA, FAMILY_DIRICHLET } call_family;

typedef enum {
    ARGUMENT_REAL = 1,
    ARGUMENT_DRAW, /* or its log, by the variate */
    ARGUMENT_SHAPE,
    ARGUMENT_SHAPE_OR_ZERO,
    ARGUMENT_RATE
} argument_kind;

typedef struct {
    const char *name; /* for a tail, what precedes the tail's name */
    call_topic topic;
    call_family family;
    struct {
        const char *name;
        argument_kind kind;
    } arguments[MAX_ARGUMENTS];
    const char *outputs[MAX_OUTPUTS];
} call_description;

const call_description *describe_call(call_id id);

int call_output_count(const call_description *c);

/* True for the one output that has no component: the value of a Dirichlet. */
bool is_row_total(const call_description *c, int output);

/* Passes the views on. The outputs that are not wanted are NULL. */
sg_status make_call(call_id id, sg_tail tail, sg_variate variate, const sg_tensor *in,
                    const sg_tensor *const *out);

#endif
