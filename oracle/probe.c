#include "oracle/probe.h"

#include "oracle/call_inputs.h"
#include "oracle/call_measure.h"

#include <stdlib.h>

enum { COMPONENTS_PER_ROW = 8 };

argument_kind kind_of_argument(const subject *s, int index)
{
    if (s->op == OP_CALL) {
        return call_of(s)->arguments[index].kind;
    }
    if (is_activation(s) || (is_by_rows(s) && index == 2)) {
        return ARGUMENT_REAL;
    }
    return index == 0 ? ARGUMENT_DRAW : ARGUMENT_SHAPE;
}

call_family family_of(const subject *s)
{
    if (!is_gradient(s)) {
        return is_activation(s) ? FAMILY_NONE : call_of(s)->family;
    }
    if (is_by_rows(s)) {
        return FAMILY_DIRICHLET;
    }
    return s->op == OP_GAMMA_GRAD ? FAMILY_GAMMA : FAMILY_BETA;
}

bool draw_input(const subject *s, const regime *r, random_state *rng, column_set *in)
{
    *in = allocate_columns(is_by_rows(s) ? r->row_length : 1);
    if (s->op == OP_CALL) {
        return draw_call_input(s, r, rng, in, 0);
    }
    if (is_by_rows(s)) {
        draw_row(s->format, r, rng, in->at[0], in->at[1], in->at[2]);
        return true;
    }
    sample p = draw_sample(s, r, rng);
    for (int k = 0; k < MAX_ARGUMENTS; k++) {
        in->at[k][0] = p.arg[k];
    }
    return true;
}

tally measure_input(const subject *s, const column_set *in)
{
    sample samples[COMPONENTS_PER_ROW] = {0};
    if (s->op == OP_CALL) {
        sample_list list = measure_call(s, in);
        tally t = {0};
        tally_add(&t, list.at, list.count);
        free(list.at);
        return t;
    }
    if (is_by_rows(s)) {
        dirichlet_row row = {in->length, in->at[0], in->at[1], in->at[2]};
        return measure_row(s->format, &row, samples,
                           row.length < COMPONENTS_PER_ROW ? row.length : COMPONENTS_PER_ROW);
    }
    for (int k = 0; k < MAX_ARGUMENTS; k++) {
        samples->arg[k] = in->at[k][0];
    }
    return measure(s, samples, 1);
}
