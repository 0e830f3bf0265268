/* The worst inputs that searches have found. `specgrad-sweep --climb` prints rows for this table.
 */
#include "oracle/measure.h"
#include "tests/accuracy/checks.h"

#include <string.h>

#define ARGUMENTS(...)                                                                             \
    .arguments = (const double[])                                                                  \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }

typedef struct {
    const char *function;
    sg_dtype dtype;
    bool in_f64, in_f32, beyond;
    size_t length;           /* of a row, or 1 */
    const double *arguments; /* one after another, each with all its components */
    double parameters[MAX_PARAMETERS];
} hard_case;

static const hard_case cases[] = {
    {"beta_grad_a", SG_F64, .length = 1,
     ARGUMENTS(3.2737626078041196e-06, 0.008903321700030076, 353830.5870945774)},
    {"beta_grad_a", SG_F64, .length = 1,
     ARGUMENTS(0.007677152011973174, 0.0012817315480405252, 150.13192605921475)},
    {"beta_grad_b", SG_F64, .length = 1,
     ARGUMENTS(0.9999999988256781, 982342413.9333633, 3.697116336212326e-81)},
    {"beta_grad_a", SG_F64, .length = 1,
     ARGUMENTS(5.053636929856583e-65, 88.90008169603713, 1.778368106431422e+66)},
    {"beta_grad_a", SG_F64, .length = 1,
     ARGUMENTS(1.7096292044748586e-07, 0.01570633027988542, 5919952.676669009)},
    {"beta_grad_b", SG_F64, .length = 1,
     ARGUMENTS(0.9951885283187109, 16997.985587076055, 81.32385199637936)},
    {"dirichlet_grad", SG_F64, .length = 1,
     ARGUMENTS(4.716256115025849e-07, 147.2914458092725, 314174818.6255981)},
    {"tetragamma", SG_F64, .length = 1, ARGUMENTS(-0.48591520299685576)},
    {"beta_tails_from_log", SG_F64, .length = 1,
     ARGUMENTS(-3.865879343593021, 2785.1396922789795, 86700.38711650438)},

    /* With f32 accumulation, each method is weakest where the next takes over. */
    {"gamma_grad", SG_F32, .in_f32 = true, .length = 1, ARGUMENTS(0x1.5b2f08p-2, 0x1.989684p-6)},
    {"gamma_grad", SG_F32, .in_f32 = true, .length = 1, ARGUMENTS(0x1.68639p+1, 0x1.92779p-15)},
    {"beta_grad_a", SG_F32, .in_f32 = true, .length = 1,
     ARGUMENTS(0x1.e5aa1ap-1, 0x1.b2249ap+2, 0x1.e7961ap-1)},
    {"beta_grad_a", SG_F32, .in_f32 = true, .length = 1,
     ARGUMENTS(0x1.995762p-13, 0x1.16c638p-5, 0x1.2aaadp+12)},
    /* The lower tail's method errs by 40 ULP this far past the mean. */
    {"dirichlet_grad", SG_F32, .in_f32 = true, .length = 1,
     ARGUMENTS(0x1.19d378p-13, 0x1.f9ba26p+2, 0x1.329c08p+16)},

    /* The component with the huge gradient depends on the tiny one alone. */
    {"dirichlet_log_backward", SG_F32, .in_f32 = true, .length = 2,
     ARGUMENTS(-1e4, 0, 0.04, 0.07, 5.8e-39, 2.2e38)},
    {"dirichlet_log_backward", SG_F64, .length = 2, ARGUMENTS(-1e4, 0, 0.04, 0.07, 1e-306, 1e308)},

    /* Rounding has left the sum of x short of 1, so 1 - x is not the sum of the others. */
    {"dirichlet_log_backward", SG_F32, .length = 3,
     ARGUMENTS(-1.0986130, -1.0986130, -1.0986130, 30, 20, 70, 1, 0, 0)},

    /* Steps that could overflow on the way to the result. */
    {"gamma_log_prob", SG_F64, .length = 1,
     ARGUMENTS(2.6049284262622434e-308, 5.683271271553258, 1.7973544731649423e+308)},
    {"beta_kl", SG_F64, .length = 1, ARGUMENTS(1e-160, 1e-150, 1e160, 1e-10)},
    {"dirichlet_log_backward", SG_F64, .length = 3,
     ARGUMENTS(-9.189288891267564, -0.00855971755872996, -4.777019565881807, 13.27105284207141, 100,
               1.4538076203112674e-53, 1.742372104889477e+308, -9.033255628465817e+307,
               -1.7416852144576222e+308)},
    {"dirichlet_backward", SG_F64, .length = 3,
     ARGUMENTS(0.25, 0.125, 0.625, 30, 20, 70, 1.7e308, 1.6e308, -1.7e308)},
    {"hardswish_grad", SG_F32, .length = 1, ARGUMENTS(1.8e38), .parameters = {-5.5, 2.5e38, 3}},
    {"inverse_softplus", SG_F64, .length = 1, ARGUMENTS(1.444706884166977e+308),
     .parameters = {4.79783953517752e-309}},

    {"stanh_grad", SG_F32, .length = 1, ARGUMENTS(-1.5185698),
     .parameters = {4.9820876, 1.0225492e+20}},
    {"swish_grad2", SG_F32, .length = 1, ARGUMENTS(-8.240111e+22), .parameters = {-4.8607277e-23}},
    {"tanhshrink_grad", SG_F64, .length = 1, ARGUMENTS(-2.9859574437810497)},
    {"dirichlet_entropy", SG_F64, .length = 2, ARGUMENTS(1e9, 1e-8)},
    /* The means are equal, or agree to 1e-18. */
    {"gamma_kl", SG_F32, .length = 1, ARGUMENTS(0.3, 0.3, 7.1, 7.1)},
    {"gamma_kl", SG_F64, .length = 1, ARGUMENTS(3, 3, 7, 7)},
    {"gamma_kl", SG_F64, .length = 1,
     ARGUMENTS(62.17142230411051, 0.17303201265201568, 8.625780097615897e-05,
               2.4006786971728953e-07)},
    /* p_a q_rate / p_rate overflows, but the slopes in p do not. */
    {"gamma_kl", SG_F64, .length = 1, ARGUMENTS(38993.5, 4e-58, 143.25, 1.1e247)},
    {"gamma_kl", SG_F64, .length = 1, ARGUMENTS(1e9, 1e3, 2, 1e305)},
    /* Proportional, with a component so dominant that a pair cannot hold the sum. */
    {"dirichlet_kl", SG_F64, .length = 3,
     ARGUMENTS(335249530.48101282, 1.2742934249747466e-05, 2.2054797518448551e-08,
               584061527.44437051, 2.2200352171566158e-05, 3.8423196917291196e-08)},
    /* The pathwise gradient overflows, but its product with the hazard does not. */
    {"beta_tails_from_log", SG_F64, .length = 1, ARGUMENTS(7e304, 1.8, 1.4e-7)},
    {"gamma_tails_from_log", SG_F64, .length = 1, ARGUMENTS(-7e304, 1.4e-7)},
    /* x is subnormal, but its product with b is not. */
    {"beta_log_prob_from_log", SG_F64, .length = 1, ARGUMENTS(-728, 1, 1e9)},
    {"beta_log_prob_from_log", SG_F32, .length = 1, ARGUMENTS(-103.9722, 1, 9937346),
     .in_f32 = true},
    /* Both terms of the slope in p_a overflow. */
    {"gamma_kl", SG_F32, .length = 1,
     ARGUMENTS(3.0533692e-25, 6.28607e-40, 2.2896668e+20, 1.7540382e+22), .in_f32 = true,
     .beyond = true},
    /* a + 1 is rounded. */
    {"gamma_entropy", SG_F32, .length = 1, ARGUMENTS(1023.54205, 93.87231), .in_f32 = true},
    /* The first shape is all of n, to a rounding, so its slope has a tiny window. */
    {"dirichlet_log_prob", SG_F32, .length = 2, ARGUMENTS(1, 1.4013e-45, 5896286, 1.0940337e-06),
     .in_f32 = true},
    /* a - 1 rounds to a. */
    {"gamma_log_prob", SG_F32, .length = 1, ARGUMENTS(2.4803067e+27, 2.4803067e+27, 1)},
    /* The log-probability is so low that the search takes no step. */
    {"gamma_quantile", SG_F64, .length = 1, ARGUMENTS(-6.629524504317515e+307, 1.0030099069310336)},
    {"beta_quantile_of_log", SG_F64, .length = 1,
     ARGUMENTS(-1.6324254693206282e+308, 3.099961099066974e-07, 6.7949563133998385)},
    /* The tail is nearly flat in the log of the quantile. */
    {"student_t_quantile", SG_F64, .length = 1,
     ARGUMENTS(0.5157639514452421, 0.053525798585976433, 1.8372605918807485e+302,
               2.444048164925695e+303)},
    /* z is e^1200. */
    {"student_t_quantile", SG_F64, .length = 1,
     ARGUMENTS(4.371521358137071e-155, 0.29449531958719016, 1.0805594158617098, 3.9203721363e-313)},
    /* z is 1 but for loc. */
    {"student_t_log_prob_hessian", SG_F64, .length = 1,
     ARGUMENTS(7.394674533450359e-157, 1907.8620548040728, 7.349870205205867e-304,
               7.394674533450359e-157)},
    /* The piece below x is far shorter than the rest of a short interval. */
    {"truncated_normal_tails", SG_F32, .length = 1,
     ARGUMENTS(1.0341567e-25, 1.107569e-38, 10748.998, -7.673068e-39, 1.1605939e-20)},
    /* z is subnormal, and z^2 overflows. */
    {"truncated_normal_log_prob", SG_F64, .length = 1,
     ARGUMENTS(-2.6477e-320, -2.64819e-320, 6.509206721712848e-09, -1.07227e-319,
               2.5454731923164064e-06)},
    {"truncated_normal_log_prob_hessian", SG_F64, .length = 1,
     ARGUMENTS(1.71298e-319, 1.72226e-319, 3.971549747657342e-05, -INFINITY, INFINITY)},
    {"truncated_normal_quantile", SG_F64, .length = 1,
     ARGUMENTS(-1.7950875241980299e+308, 0, 1390.2146139244599, -INFINITY, 1)},
    /* The integrand falls as an exponential of an exponential. */
    {"negative_binomial2_tails", SG_F64, .length = 1,
     ARGUMENTS(7.510868976661125e-06, 1.107361702691963, 2862574685.7319508)},
    /* A small count is within 1e-10 of its mean. */
    {"negative_binomial_log_prob", SG_F64, .length = 1,
     ARGUMENTS(9.06390686948518, 15383824212.432508, -21.252282169581072)},
    /* The shapes sum to nearly 1. */
    {"dirichlet_multinomial_log_prob_hessian", SG_F64, .length = 2,
     ARGUMENTS(1.0491288701920798, 1.0823390151708345, 8.911254002638892e-06, 0.9999910827412357)},
};

static void check_case(const hard_case *c)
{
    subject s = subject_named(c->function, c->dtype);
    s.in_f32 = c->in_f32;
    s.beyond = c->beyond;
    if (is_activation(&s)) {
        memcpy(s.act.param, c->parameters, sizeof s.act.param);
        s.act.accumulate = c->in_f64 ? SG_F64 : SG_F32;
    }
    column_set in = allocate_columns(c->length);
    const double *next = c->arguments;
    for (int k = 0; k < argument_count(&s); k++) {
        for (size_t i = 0; i < in.length; i++) {
            in.at[k][i] = format_round(s.format, *next++);
        }
    }
    tally t = measure_input(&s, &in);
    char where[sizeof(label) + 8];
    snprintf(where, sizeof where, "at %s", input_label(&s, &t.worst).text);
    check_bound(&s, &t.worst, where);
    free_columns(&in);
}

int main(void)
{
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        check_case(&cases[k]);
    }
    return tap_finish();
}
