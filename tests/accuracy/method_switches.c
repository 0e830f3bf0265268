/* Each method of a gradient is at its weakest where the next takes over. The switches are found by
 * bisecting on the library's own choice of method, so these tests follow any retuning. */
#include "harness/labels.h"
#include "oracle/measure.h"
#include "tests/accuracy/checks.h"

#include <specgrad/scalar.h>

#include <string.h>

enum {
    MAX_METHODS = 8,
    SEARCHES = 60000,
    CROSSINGS = 12, /* kept for each pair of methods and each argument that moves between them */
    SAMPLES_PER_CROSSING = 3
};

/* The samples at one switch. */
typedef struct {
    size_t count;
    sample at[MAX_ARGUMENTS * CROSSINGS * SAMPLES_PER_CROSSING];
    int crossings[MAX_ARGUMENTS];
} border;

static int beta_method(const subject *s, double x, double y, double a, double b)
{
    if (s->in_f32) {
        return (int)sg_impl_beta_method_f32((float)x, (float)y, (float)a, (float)b);
    }
    return (int)(s->format->dtype == SG_F64 ? sg_impl_beta_method_f64(x, y, a, b)
                                            : sg_impl_beta_method_wide(x, y, a, b));
}

static int gamma_method(const subject *s, double x, double a)
{
    if (s->in_f32) {
        return (int)sg_impl_gamma_grad_method_f32((float)x, (float)a);
    }
    return (int)(s->format->dtype == SG_F64 ? sg_impl_gamma_grad_method_f64(x, a)
                                            : sg_impl_gamma_grad_method_wide(x, a));
}

static int method_at(const subject *s, const sample *p)
{
    double x = p->arg[0];
    double a = p->arg[1];
    switch (s->call) {
    case SG_IMPL_CALL_gamma_grad:
        return gamma_method(s, x, a);
    case SG_IMPL_CALL_beta_grad:
        return s->output == 0 ? beta_method(s, x, 1 - x, a, p->arg[2])
                              : beta_method(s, 1 - x, x, p->arg[2], a);
    default:
        return beta_method(s, x, 1 - x, a, p->arg[2] - a);
    }
}

static bool is_inside(const subject *s, const sample *p)
{
    bool finite = isfinite(p->arg[0]) && isfinite(p->arg[1]) && isfinite(p->arg[2]);
    return finite && p->arg[0] > 0 && (s->call == SG_IMPL_CALL_gamma_grad || p->arg[0] < 1) &&
           (s->call != SG_IMPL_CALL_dirichlet_grad || p->arg[2] >= p->arg[1]);
}

/* Moves two samples, which differ in one argument and in method, until they are neighbours. */
static void bisect(const subject *s, int axis, sample *near, sample *far)
{
    for (;;) {
        double from = near->arg[axis];
        double to = far->arg[axis];
        bool close = fmax(from, to) < 2 * fmin(from, to);
        sample middle = *near;
        middle.arg[axis] =
            format_round(s->format, close ? from + (to - from) / 2 : sqrt(from) * sqrt(to));
        if (middle.arg[axis] == from || middle.arg[axis] == to) {
            return;
        }
        *(method_at(s, &middle) == method_at(s, near) ? near : far) = middle;
    }
}

static void search_once(const subject *s, const regime *r, random_state *rng,
                        border borders[MAX_METHODS][MAX_METHODS])
{
    int axis = (int)random_integer(rng, 0, argument_count(s) - 1);
    sample near = draw_sample(s, r, rng);
    sample far = near;
    far.arg[axis] = draw_sample(s, r, rng).arg[axis];
    if (!is_inside(s, &near) || !is_inside(s, &far) || method_at(s, &near) == method_at(s, &far)) {
        return;
    }
    sample start = near;
    bisect(s, axis, &near, &far);
    int first = method_at(s, &near);
    int second = method_at(s, &far);
    border *b = first < second ? &borders[first][second] : &borders[second][first];
    if (b->crossings[axis] == CROSSINGS) {
        return;
    }
    b->crossings[axis]++;
    b->at[b->count++] = near;
    b->at[b->count++] = far;
    /* And one a little way back from the switch. */
    double reach = fmin(fabs(start.arg[axis] / near.arg[axis] - 1), 0.1);
    double shift = reach * random_log_uniform(rng, 1e-3, 1) * near.arg[axis];
    near.arg[axis] += copysign(shift, start.arg[axis] - near.arg[axis]);
    near.arg[axis] = format_round(s->format, near.arg[axis]);
    b->at[b->count++] = near;
}

static void check_switches(const subject *s, int method_count)
{
    static border borders[MAX_METHODS][MAX_METHODS];
    memset(borders, 0, sizeof borders);
    regime_list regimes = standard_regimes(s);
    random_state rng = random_seeded(s->call + (uint64_t)s->output);
    for (size_t k = 0; k < SEARCHES; k++) {
        search_once(s, &regimes.at[k % regimes.count], &rng, borders);
    }

    unsigned reached = 0;
    for (int first = 0; first < method_count; first++) {
        for (int second = first + 1; second < method_count; second++) {
            border *b = &borders[first][second];
            if (b->count > 0) {
                char where[80];
                snprintf(where, sizeof where, "on both sides of the switch of methods %d and %d",
                         first, second);
                tally t = measure(s, b->at, b->count);
                check_bound(s, &t.worst, where);
                reached |= 1U << first | 1U << second;
            }
        }
    }
    if (!tap_ok(reached == (1U << method_count) - 1, "the search meets all %d methods of %s",
                method_count, subject_label(s).text)) {
        tap_diag("the methods met are the bits of %#x", reached);
    }
}

_Static_assert(SG_IMPL_GAMMA_METHODS <= MAX_METHODS, "room for Gamma's methods");
_Static_assert(SG_IMPL_BETA_METHODS <= MAX_METHODS, "room for Beta's methods");

int main(void)
{
    static const char *const of_beta[] = {"beta_grad_a", "beta_grad_b", "dirichlet_grad"};
    /* The 16-bit formats take the methods of f32. */
    static const struct {
        sg_dtype dtype;
        bool in_f32;
        int beta_methods;
    } precisions[] = {{SG_F32, true, SG_IMPL_BETA_F32_METHODS},
                      {SG_F32, false, SG_IMPL_BETA_ABOUT_ZERO},
                      {SG_F64, false, SG_IMPL_BETA_METHODS}};
    for (size_t p = 0; p < COUNT_OF(precisions); p++) {
        subject s = subject_named("gamma_grad", precisions[p].dtype);
        s.in_f32 = precisions[p].in_f32;
        check_switches(&s, SG_IMPL_GAMMA_METHODS);
        for (size_t k = 0; k < COUNT_OF(of_beta); k++) {
            s = subject_named(of_beta[k], precisions[p].dtype);
            s.in_f32 = precisions[p].in_f32;
            check_switches(&s, precisions[p].beta_methods);
        }
    }
    return tap_finish();
}
