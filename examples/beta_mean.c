/* Differentiates an expectation through random draws.
 *
 * For x ~ Beta(a, b), E[x] = a / (a + b). So the mean of dx/da over many draws must approach
 * b / (a + b)^2, and the mean of dx/db must approach -a / (a + b)^2.
 *
 *     cc beta_mean.c $(pkg-config --cflags --libs specgrad) -lm
 */
#include <specgrad/specgrad.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { DRAWS = 1000000 };

/* Prints the mean beside its limit, and says whether chance explains the difference. */
static bool report(const char *name, const float *samples, double closed_form)
{
    double sum = 0, sum_of_squares = 0;
    for (int i = 0; i < DRAWS; i++) {
        sum += samples[i];
        sum_of_squares += (double)samples[i] * samples[i];
    }
    double mean = sum / DRAWS;
    double standard_error = sqrt((sum_of_squares / DRAWS - mean * mean) / DRAWS);
    bool agrees = fabs(mean - closed_form) < 4 * standard_error;
    printf("  mean %s = %9.6f +- %.6f, closed form %9.6f: %s\n", name, mean, standard_error,
           closed_form, agrees ? "they agree" : "THEY DIFFER");
    return agrees;
}

int main(void)
{
    const float a = 2, b = 5;
    static float x[DRAWS], dx_da[DRAWS], dx_db[DRAWS];

    /* Views of our own arrays. A view of one element broadcasts over all the draws. */
    sg_tensor x_view = sg_tensor_vector(x, SG_F32, DRAWS);
    sg_tensor a_view = sg_tensor_vector(&a, SG_F32, 1);
    sg_tensor b_view = sg_tensor_vector(&b, SG_F32, 1);
    sg_tensor dx_da_view = sg_tensor_vector(dx_da, SG_F32, DRAWS);
    sg_tensor dx_db_view = sg_tensor_vector(dx_db, SG_F32, DRAWS);
    const sg_generator generator = {.seed = 1};
    if (sg_beta_sample(NULL, &generator, &a_view, &b_view, &x_view, NULL) != SG_OK ||
        sg_beta_grad(NULL, &x_view, &a_view, &b_view, &dx_da_view, &dx_db_view) != SG_OK) {
        fprintf(stderr, "%s\n", sg_last_error());
        return EXIT_FAILURE;
    }

    printf("libspecgrad %s, %s path: gradients of %d draws of Beta(%g, %g)\n", sg_version(),
           sg_cpu_isa(), DRAWS, a, b);
    double total = a + b;
    bool a_agrees = report("dx/da", dx_da, b / (total * total));
    bool b_agrees = report("dx/db", dx_db, -a / (total * total));
    return a_agrees && b_agrees ? EXIT_SUCCESS : EXIT_FAILURE;
}
