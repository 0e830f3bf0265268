/* The climb finds planted faults that as many samples miss, and stays where the bounds apply. */
#include "oracle/climb.h"
#include "tests/accuracy/checks.h"

/* A fault is a peak, whose error is the bound times `width` over the distance from it. */
static struct {
    double (*distance)(const subject *s, const column_set *in);
    double width;
} planted;

/* The right value plays no part, so the searches take no time. */
static tally planted_gauge(const subject *s, const column_set *in)
{
    sample p = {.error = bound_of(s) * planted.width / planted.distance(s, in)};
    return (tally){1, p.error, p};
}

static double from_shoulder(const subject *s, const column_set *in)
{
    (void)s;
    return hypot(log(in->at[0][0] * in->at[2][0]), log(in->at[1][0] / 0.03));
}

static double from_one_parameter(const subject *s, const column_set *in)
{
    return hypot(s->act.param[0] / -37 - 1, in->at[0][0] / 5 - 1);
}

static double from_one_length(const subject *s, const column_set *in)
{
    (void)s;
    double total = 0;
    for (size_t i = 0; i < in->length; i++) {
        total += in->at[1][i];
    }
    return hypot(log((double)in->length / 6), log(total / 777));
}

static double from_beyond_shapes(const subject *s, const column_set *in)
{
    (void)s;
    return LARGEST_USUAL_SHAPE / in->at[0][0];
}

static double worst_of_samples(const subject *s, const regime_list *regimes, uint64_t count)
{
    random_state rng = random_seeded(1);
    double worst = 0;
    for (uint64_t k = 0; k < count; k++) {
        const regime *r = &regimes->at[k % regimes->count];
        column_set in = allocate_columns(is_by_rows(s) ? r->row_length : 1);
        if (draw_input(s, r, &rng, &in, 0)) {
            worst = fmax(worst, planted_gauge(s, &in).worst.error);
        }
        free_columns(&in);
    }
    return worst;
}

enum { COUNT = 30000 };

static double worst_of_climb(const subject *s, const regime_list *regimes)
{
    summit top = climb(s, regimes, COUNT, 1, planted_gauge, NULL);
    /* Measured again, since the position is what gets reported. */
    double error = planted_gauge(&top.position.subject, &top.position.in).worst.error;
    free_columns(&top.position.in);
    return error;
}

static void check_fault(const char *name, const char *where,
                        double (*distance)(const subject *, const column_set *))
{
    planted.distance = distance;
    planted.width = 1e-3;
    subject s = subject_named(name, SG_F32);
    regime_list regimes = standard_regimes(&s);
    double sampled = worst_of_samples(&s, &regimes, COUNT) / bound_of(&s);
    double climbed = worst_of_climb(&s, &regimes) / bound_of(&s);
    tap_ok(sampled < 1, "control: samples miss a fault of %s %s", name, where);
    tap_ok(climbed > 1, "the climb finds it");
    tap_diag("samples reach %.3g of the bound, and the climb %.3g", sampled, climbed);
}

static void check_confinement(void)
{
    planted.distance = from_beyond_shapes;
    planted.width = 1;
    subject s = subject_named("lbeta", SG_F32);
    regime_list regimes = standard_regimes(&s);
    double climbed = worst_of_climb(&s, &regimes) / bound_of(&s);
    if (!tap_ok(climbed > 0.999 && climbed <= 1, "the climb stops at the last bounded shape")) {
        tap_diag("it reaches %.17g times that shape", climbed);
    }
}

static void check_roughest(void)
{
    enum { POINTS = 100 };
    position p = {subject_named("trigamma", SG_F64), allocate_columns(1)};
    random_state rng = random_seeded(1);
    double before = 0;
    double after = 0;
    for (int k = 0; k < POINTS; k++) {
        p.in.at[0][0] = random_uniform(&rng, 1, 5);
        sample result = measure_input(&p.subject, &p.in).worst;
        shift_to_roughest(&p, &result, &rng);
        before += result.error / POINTS;
        after += measure_input(&p.subject, &p.in).worst.error / POINTS;
    }
    tap_ok(after > 1.5 * before, "the roughest result on a line has well over the usual error");
    tap_diag("the mean error goes from %.3g to %.3g ULP", before, after);
    free_columns(&p.in);
}

int main(void)
{
    check_fault("beta_grad_a", "at one a, on the ridge b x = 1", from_shoulder);
    check_fault("swish", "at one x and parameter", from_one_parameter);
    check_fault("dirichlet_log_prob", "at one row length and total", from_one_length);
    check_confinement();
    check_roughest();
    return tap_finish();
}
