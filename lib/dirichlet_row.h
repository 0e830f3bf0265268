/* What sg_dirichlet_backward needs to know of a row, on any back end.
 *
 * Each component wants sums over the others. Subtracting its own term from a total would cancel
 * where it dominates, so the greatest term is kept apart from the rest. */
#ifndef SG_IMPL_LIB_DIRICHLET_ROW_H
#define SG_IMPL_LIB_DIRICHLET_ROW_H

#include <specgrad/impl/base.h>

/* Sparse draws are so small that x g can underflow while its effect on the result does not. The
 * products are therefore also summed times 2^512, and that sum is used unless it overflows. */
#define ROW_LIFT 0x1p512
#define ROW_LIFT_EXPONENT 512

/* All zeros stands for no components. */
typedef struct {
    double top_x;
    double top_g; /* of the same component as top_x; NaN if the row is bad */
    double rest_x;
    double rest_xg;
    double rest_xg_lifted;
    double top_alpha;
    double rest_alpha;
} row_summary;

SG_IMPL_FN row_summary summary_of_component(double x, double alpha, double g)
{
    bool valid = x >= 0 && x <= 1 && alpha > 0 && alpha <= DBL_MAX;
    row_summary one = {x, valid ? g : (double)NAN, 0, 0, 0, alpha, 0};
    return one;
}

/* Which of two summaries leads is a coin toss, so the choice must not become a branch. */
SG_IMPL_FN double choose(bool condition, double chosen, double otherwise)
{
    uint64_t a, b;
    memcpy(&a, &chosen, sizeof a);
    memcpy(&b, &otherwise, sizeof b);
    b ^= (a ^ b) & (0 - (uint64_t)condition);
    memcpy(&otherwise, &b, sizeof b);
    return otherwise;
}

SG_IMPL_FN row_summary merge_summaries(row_summary a, row_summary b)
{
    bool a_leads = a.top_x > b.top_x;
    double x = choose(a_leads, b.top_x, a.top_x);
    double g = choose(a_leads, b.top_g, a.top_g);
    bool a_has_more = a.top_alpha > b.top_alpha;
    row_summary both = {
        choose(a_leads, a.top_x, b.top_x),
        choose(a_leads, a.top_g, b.top_g),
        a.rest_x + b.rest_x + x,
        a.rest_xg + b.rest_xg + x * g,
        a.rest_xg_lifted + b.rest_xg_lifted + x * ROW_LIFT * g,
        choose(a_has_more, a.top_alpha, b.top_alpha),
        a.rest_alpha + b.rest_alpha + choose(a_has_more, b.top_alpha, a.top_alpha),
    };
    return both;
}

/* The arguments of dirichlet_component. */
enum {
    COMPONENT_X,
    COMPONENT_Y,
    COMPONENT_ALPHA,
    COMPONENT_OTHERS,
    COMPONENT_WEIGHT,
    COMPONENT_SHIFT,
    COMPONENT_INPUTS
};

SG_IMPL_FN void component_inputs(const row_summary *row, double x, double alpha, double g,
                                 double in[COMPONENT_INPUTS])
{
    /* Near 1, x has lost the digits that the other components still hold. */
    double others_x = row->rest_x + (row->top_x - x);
    double y = others_x < 1 ? others_x : 1;
    in[COMPONENT_X] = x > 0.5 ? 1 - y : x;
    in[COMPONENT_Y] = x > 0.5 ? y : 1 - x;
    in[COMPONENT_ALPHA] = alpha;
    in[COMPONENT_OTHERS] = row->rest_alpha + (row->top_alpha - alpha);

    double lead = g - row->top_g;
    double weight =
        row->top_x * ROW_LIFT * lead + (row->rest_x * ROW_LIFT * g - row->rest_xg_lifted);
    bool lifted = fabs(weight) <= DBL_MAX;
    if (!lifted)
        weight = row->top_x * lead + (row->rest_x * g - row->rest_xg);
    bool leaves_support = row->top_x > 0.5 && row->rest_x > 1;
    in[COMPONENT_WEIGHT] = leaves_support ? (double)NAN : weight;
    in[COMPONENT_SHIFT] = lifted ? -ROW_LIFT_EXPONENT : 0;
}

#endif
