/* What a call on one element costs beyond its formula, which is the scalar header's function.
 * Each time is the fastest of several, since other work on the machine only ever adds to it. */
#include "bench/workloads.h"

#include <specgrad/scalar.h>

#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 2000, CALLS = 1000 };

/* The compiler may not fold or drop what it cannot see. */
static volatile float x = 0.3F, a = 2.5F, b = 4, result;

static sg_tensor in[3], out;
static sg_activation relu, softplus;

/* X(stem, label, call, formula) */
#define CASES(X)                                                                                   \
    X(relu, "relu", sg_activation_forward(NULL, &relu, in, &out), sg_relu_f32(x))                  \
    X(softplus, "softplus", sg_activation_forward(NULL, &softplus, in, &out),                      \
      sg_softplus_f32(x, 1, 20))                                                                   \
    X(slope, "softplus backward", sg_activation_backward(NULL, &softplus, in, NULL, in + 1, &out), \
      sg_softplus_grad_f32(x, 1, 20))                                                              \
    X(gamma, "gamma_grad", sg_gamma_grad(NULL, in, in + 1, &out), sg_gamma_grad_f32(x, a))         \
    X(dirichlet, "dirichlet_grad", sg_dirichlet_grad(NULL, in, in + 1, in + 2, &out),              \
      sg_dirichlet_grad_f32(x, a, b))

static void require(sg_status status)
{
    if (status != SG_OK) {
        fprintf(stderr, "call_cost: %s\n", sg_last_error());
        exit(EXIT_FAILURE);
    }
}

#define DEFINE_BATCHES(stem, label, call, formula)                                                 \
    static void calls_of_##stem(void)                                                              \
    {                                                                                              \
        for (int i = 0; i < CALLS; i++)                                                            \
            require(call);                                                                         \
    }                                                                                              \
    static void formulas_of_##stem(void)                                                           \
    {                                                                                              \
        for (int i = 0; i < CALLS; i++)                                                            \
            result = (formula);                                                                    \
    }
CASES(DEFINE_BATCHES)

static double fastest(double so_far, void (*batch)(void))
{
    double start = nanoseconds_now();
    batch();
    return fmin(so_far, (nanoseconds_now() - start) / CALLS);
}

int main(void)
{
    static float values[4];
    values[0] = x;
    values[1] = a;
    values[2] = b;
    for (int i = 0; i < SG_IMPL_COUNT(in); i++)
        in[i] = sg_tensor_vector(&values[i], SG_F32, 1);
    out = sg_tensor_vector(&values[3], SG_F32, 1);
    require(sg_activation_by_kind(SG_ACT_RELU, &relu));
    require(sg_activation_by_kind(SG_ACT_SOFTPLUS, &softplus));

#define ROW(stem, label, ...) {label, calls_of_##stem, formulas_of_##stem, INFINITY, INFINITY},
    struct {
        const char *label;
        void (*calls)(void), (*formulas)(void);
        double whole, formula;
    } rows[] = {CASES(ROW)};
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < SG_IMPL_COUNT(rows); i++) {
            rows[i].whole = fastest(rows[i].whole, rows[i].calls);
            rows[i].formula = fastest(rows[i].formula, rows[i].formulas);
        }
    }

    puts("A call on one f32 element, in ns; the aim is under 100 beyond the formula");
    printf("%-20s%8s%9s%8s\n", "operation", "call", "formula", "beyond");
    for (int i = 0; i < SG_IMPL_COUNT(rows); i++)
        printf("%-20s%8.0f%9.0f%8.0f\n", rows[i].label, rows[i].whole, rows[i].formula,
               rows[i].whole - rows[i].formula);
    return EXIT_SUCCESS;
}
