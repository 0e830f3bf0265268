/* dirichlet_backward on the rows that defeat a plain implementation. */
#include "oracle/measure.h"
#include "tests/accuracy/checks.h"

enum { MAX_LENGTH = 5003, ROWS_PER_KIND = 3 };

static double x[MAX_LENGTH], alpha[MAX_LENGTH], grad_x[MAX_LENGTH];

/* Each of these alters a drawn row. */
typedef void alteration(const float_format *f, size_t length);

/* The first x rounds to 1, and so does its share of the total: only the others know the rest. */
static void make_first_dominant(const float_format *f, size_t length)
{
    double share = format_ulp(f, 1) / 16;
    for (size_t i = 1; i < length; i++) {
        x[i] *= share;
        alpha[i] *= 1e-3;
    }
    x[0] = 1;
    alpha[0] = 1 / share;
}

static void make_one_hot(const float_format *f, size_t length)
{
    (void)f;
    for (size_t i = 0; i < length; i++) {
        x[i] = i == length / 2;
    }
}

static void tie_two_halves(const float_format *f, size_t length)
{
    (void)f;
    for (size_t i = 0; i < length; i++) {
        x[i] = i == 0 || i == length - 1 ? 0.5 : 0;
    }
}

static void tie_all(const float_format *f, size_t length)
{
    (void)f;
    for (size_t i = 0; i < length; i++) {
        x[i] = 1 / (double)length;
        alpha[i] = alpha[0];
    }
}

static void tie_gradients(const float_format *f, size_t length)
{
    (void)f;
    for (size_t i = 0; i < length; i++) {
        grad_x[i] = grad_x[0];
    }
}

/* That of the sum of log x, whose largest terms belong to the smallest x. */
static void use_log_gradient(const float_format *f, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        x[i] = fmax(x[i], format_smallest_normal(f));
        grad_x[i] = 1 / x[i];
    }
}

static const struct {
    const char *where;
    size_t length;
    double least_alpha, greatest_alpha;
    alteration *alter;
} kinds[] = {
    {"on a row of one component", 1, 0.01, 100, NULL},
    {"on sparse rows", 50, 1e-3, 0.05, NULL},
    {"on long rows", MAX_LENGTH, 0.1, 10, NULL},
    {"on long sparse rows", 4096, 1e-4, 0.01, NULL},
    {"where one component dominates", 5, 0.5, 5, make_first_dominant},
    {"where one component dominates a long row", 2000, 0.5, 5, make_first_dominant},
    {"at a corner of the simplex", 3, 0.01, 10, make_one_hot},
    {"where two components are 1/2", 4, 0.01, 10, tie_two_halves},
    {"where all components are equal", 33, 0.01, 1000, tie_all},
    {"where all of grad_x is equal", 7, 0.1, 10, tie_gradients},
    {"for grad_x = 1 / x on sparse rows", 6, 1e-3, 0.1, use_log_gradient},
};

static void check_kind(const subject *s, size_t k)
{
    const float_format *f = s->format;
    size_t length = kinds[k].length;
    regime r = {.x = {RANGE_DRAW, 0, 0},
                .a = {RANGE_LOG, kinds[k].least_alpha, kinds[k].greatest_alpha},
                .row_length = length};
    random_state rng = random_seeded(k);
    column_set in = {length, {x, alpha, grad_x}};
    tally t = {0};
    for (int row = 0; row < ROWS_PER_KIND; row++) {
        draw_input(s, &r, &rng, &in, 0);
        if (kinds[k].alter != NULL) {
            kinds[k].alter(f, length);
        }
        for (size_t i = 0; i < length; i++) {
            x[i] = format_round(f, x[i]);
            alpha[i] = format_round(f, alpha[i]);
            grad_x[i] = format_round(f, grad_x[i]);
        }
        sample worst = measure_input(s, &in).worst;
        tally_add(&t, &worst, 1);
    }
    check_bound(s, &t.worst, kinds[k].where);
}

int main(void)
{
    subject s = subject_named("dirichlet_backward", SG_F32);
    for (int precision = 0; next_arithmetic(&precision, &s);) {
        for (size_t k = 0; k < COUNT_OF(kinds); k++) {
            check_kind(&s, k);
        }
    }
    return tap_finish();
}
