#include "oracle/reference/composites.h"

#include "oracle/bounds.h"
#include "oracle/measure.h"
#include "oracle/reference/activations/common.h"

/* Enough for sums of moderate doubles to be exact, and for x - tanh x. */
enum { WORKING_BITS = 256 };

static double nearest(big value)
{
    return mpfr_get_d(value, MPFR_RNDN);
}

static expectation expect(big value, double size)
{
    double high = nearest(value);
    return (expectation){high, isfinite(high) ? nearest(big_plus(-high, value)) : 0, size, 0};
}

double excess_ulps(const float_format *f, double result, const expectation *right)
{
    big_begin(WORKING_BITS);
    double ulps = ulp_error(f, result, big_plus(right->high, big_of(right->low)), right->size);
    return ulps - right->slack / format_ulp(f, fmax(right->size, fabs(right->high)));
}

expectation expect_dot_product(const double *left, const double *right, size_t count)
{
    MPFR_DECL_INIT(sum, WORKING_BITS);
    mpfr_set_zero(sum, 1);
    double size = 0;
    for (size_t i = 0; i < count; i++) {
        big_begin(WORKING_BITS);
        mpfr_add(sum, sum, big_times(left[i], big_of(right[i])), MPFR_RNDN);
        size += fabs(left[i] * right[i]);
    }
    big_begin(WORKING_BITS);
    return expect(sum, size);
}

/* A pass of the activation, with the size in whose ULPs its own bound holds. */
typedef struct {
    big value;
    double size;
} factor;

static factor activation_factor(subject f, activation_pass pass, big x)
{
    f.pass = pass;
    big value = big_activation(&f, x);
    double floor = fmax(error_floor(&f, nearest(x)), format_smallest_normal(f.format));
    return (factor){value, fmax(fabs(nearest(value)), floor)};
}

static expectation expect_product(big multiplier, factor f)
{
    return expect(big_mul(multiplier, f.value), fabs(nearest(multiplier)) * f.size);
}

gated_expectation expect_gated(const subject *f, double a, double b, double dy)
{
    big_begin(WORKING_BITS);
    factor value = activation_factor(*f, PASS_VALUE, big_of(a));
    factor slope = activation_factor(*f, PASS_SLOPE, big_of(a));
    return (gated_expectation){expect_product(big_of(b), value),
                               expect_product(big_times(dy, big_of(b)), slope),
                               expect_product(big_of(dy), value)};
}

/* The sums that the cell rounds: each gate's argument, and the hidden part that r scales. */
enum { SUM_HIDDEN_N = GATE_COUNT, ROUNDED_SUMS };

static big input_sum(const gru_unit *unit, int gate)
{
    return big_plus(unit->input[gate], big_of(unit->input_bias[gate]));
}

static big hidden_sum(const gru_unit *unit, int gate)
{
    return big_plus(unit->hidden[gate], big_of(unit->hidden_bias[gate]));
}

static big gate_argument(const gru_unit *unit, int gate, const double *shifts)
{
    return big_plus(shifts[gate], big_add(input_sum(unit, gate), hidden_sum(unit, gate)));
}

static void evaluate_cell(const subject *f, const gru_unit *unit, const double *shifts,
                          expectation *results)
{
    big_begin(WORKING_BITS);
    big r_argument = gate_argument(unit, GATE_R, shifts);
    big z_argument = gate_argument(unit, GATE_Z, shifts);
    big r = sigmoid(r_argument);
    big z = sigmoid(z_argument);
    big not_z = sigmoid(big_neg(z_argument));
    big hidden_n = big_plus(shifts[SUM_HIDDEN_N], hidden_sum(unit, GATE_N));
    big n_argument =
        big_plus(shifts[GATE_N], big_add(input_sum(unit, GATE_N), big_mul(r, hidden_n)));
    factor n = activation_factor(*f, PASS_VALUE, n_argument);
    factor n_slope = activation_factor(*f, PASS_SLOPE, n_argument);

    results[CELL_H_NEXT] = expect(big_add(big_mul(not_z, n.value), big_times(unit->h, z)),
                                  nearest(not_z) * n.size + nearest(z) * fabs(unit->h));
    results[CELL_DH] = expect(big_times(unit->dh_next, z), 0);

    big dn = big_times(unit->dh_next, not_z);
    factor gap = {big_plus(unit->h, big_neg(n.value)), fabs(unit->h) + n.size};
    expectation *dinput = &results[CELL_DINPUT];
    expectation *dhidden = &results[CELL_DHIDDEN];
    dinput[GATE_R] = dhidden[GATE_R] =
        expect_product(big_mul(big_mul(dn, hidden_n), sigmoid_slope(r_argument)), n_slope);
    dinput[GATE_Z] = dhidden[GATE_Z] = expect_product(big_mul(dn, z), gap);
    dinput[GATE_N] = expect_product(dn, n_slope);
    dhidden[GATE_N] = expect_product(big_mul(dn, r), n_slope);
}

/* The most that one rounding moves a value. */
static double rounding(const subject *f, double value)
{
    return format_ulp(f->format, value) / 2;
}

static double biased_rounding(const subject *f, double value, double bias)
{
    return bias == 0 ? 0 : rounding(f, value + bias);
}

/* The candidate's argument also takes in r, which is only as good as a sigmoid. */
static void find_reaches(const subject *f, const gru_unit *unit, double *reaches)
{
    subject gate_function = activation_subject(SG_ACT_SIGMOID, PASS_VALUE, f->format->dtype);
    double r = 0;
    for (int gate = 0; gate < GATE_COUNT; gate++) {
        double input = unit->input[gate] + unit->input_bias[gate];
        double hidden = unit->hidden[gate] + unit->hidden_bias[gate];
        double of_input = biased_rounding(f, unit->input[gate], unit->input_bias[gate]);
        double of_hidden = biased_rounding(f, unit->hidden[gate], unit->hidden_bias[gate]);
        if (gate == GATE_R) {
            r = 1 / (1 + exp(-(input + hidden)));
        }
        if (gate == GATE_N) {
            double of_r = bound_of(&gate_function) * format_ulp(f->format, r) * fabs(hidden);
            reaches[gate] = of_input + of_r + rounding(f, input + r * hidden);
            reaches[SUM_HIDDEN_N] = of_hidden;
        } else {
            reaches[gate] = of_input + of_hidden + rounding(f, input + hidden);
        }
    }
}

static double distance(const expectation *from, const expectation *to)
{
    return fabs((to->high - from->high) + (to->low - from->low));
}

void expect_gru(const subject *f, const gru_unit *unit, expectation results[CELL_RESULTS])
{
    double shifts[ROUNDED_SUMS] = {0};
    double reaches[ROUNDED_SUMS];
    evaluate_cell(f, unit, shifts, results);
    find_reaches(f, unit, reaches);
    for (int sum = 0; sum < ROUNDED_SUMS; sum++) {
        /* Both ways, as a kink may lie on one side. */
        expectation above[CELL_RESULTS];
        expectation below[CELL_RESULTS];
        shifts[sum] = reaches[sum];
        evaluate_cell(f, unit, shifts, above);
        shifts[sum] = -reaches[sum];
        evaluate_cell(f, unit, shifts, below);
        shifts[sum] = 0;
        for (int k = 0; k < CELL_RESULTS; k++) {
            double change =
                fmax(distance(&results[k], &above[k]), distance(&results[k], &below[k]));
            results[k].slack += isfinite(change) ? change : 0;
        }
    }
}
