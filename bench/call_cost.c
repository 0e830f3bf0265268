/* What a call on one element costs beyond its formula, which is the scalar header's function.
 * Each time is the fastest of several, since other work on the machine only ever adds to it. */
#include "bench/workloads.h"

#include <specgrad/scalar.h>

#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 5000, CALLS = 1000 };

/* The compiler may not fold or drop what it cannot see. */
static volatile float x = 0.3F, a = 2.5F, b = 4, result;

#define FASTEST(nanoseconds, statement)                                                            \
    double nanoseconds = INFINITY;                                                                 \
    for (int round = 0; round < ROUNDS; round++) {                                                 \
        double start = nanoseconds_now();                                                          \
        for (int i = 0; i < CALLS; i++)                                                            \
            (statement);                                                                           \
        (nanoseconds) = fmin(nanoseconds, (nanoseconds_now() - start) / CALLS);                    \
    }

#define REPORT(name, call, formula)                                                                \
    do {                                                                                           \
        require(call);                                                                             \
        FASTEST(whole, call)                                                                       \
        FASTEST(inner, result = (formula))                                                         \
        printf("%-20s%8.0f%9.0f%8.0f\n", name, whole, inner, whole - inner);                       \
    } while (0)

static void require(sg_status status)
{
    if (status != SG_OK) {
        fprintf(stderr, "call_cost: %s\n", sg_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    float values[] = {x, a, b, 0};
    sg_tensor views[SG_IMPL_COUNT(values)];
    for (int i = 0; i < SG_IMPL_COUNT(values); i++)
        views[i] = sg_tensor_vector(&values[i], SG_F32, 1);
    const sg_tensor *in = views, *out = &views[3];
    sg_activation relu, softplus;
    require(sg_activation_by_kind(SG_ACT_RELU, &relu));
    require(sg_activation_by_kind(SG_ACT_SOFTPLUS, &softplus));

    puts("A call on one f32 element, in ns; the aim is under 100 beyond the formula");
    printf("%-20s%8s%9s%8s\n", "operation", "call", "formula", "beyond");
    REPORT("relu", sg_activation_forward(NULL, &relu, in, out), sg_relu_f32(x));
    REPORT("softplus", sg_activation_forward(NULL, &softplus, in, out), sg_softplus_f32(x, 1, 20));
    REPORT("softplus backward", sg_activation_backward(NULL, &softplus, in, NULL, in + 1, out),
           sg_softplus_grad_f32(x, 1, 20));
    REPORT("gamma_grad", sg_gamma_grad(NULL, in, in + 1, out), sg_gamma_grad_f32(x, a));
    REPORT("dirichlet_grad", sg_dirichlet_grad(NULL, in, in + 1, in + 2, out),
           sg_dirichlet_grad_f32(x, a, b));
    return EXIT_SUCCESS;
}
