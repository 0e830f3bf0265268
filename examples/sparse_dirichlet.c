/* Fits a sparse Dirichlet by stochastic variational inference, in f32.
 *
 * Counts are observed in a few of 50 categories, whose probabilities x have a Dirichlet(0.01)
 * prior. The fit maximises E[log p(counts | x) + log p(x) - log q(x)] over Dirichlets q, through
 * draws from q. The posterior is known to be Dirichlet(0.01 + counts), so the result can be judged.
 *
 * At such concentrations a third of the components underflow f32. Only their logs are used here.
 *
 *     cc sparse_dirichlet.c $(pkg-config --cflags --libs specgrad) -lm
 */
#include <specgrad/specgrad.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CATEGORIES = 50, DRAWS = 16, STEPS = 1200, REPORTS = 6 };

static const float PRIOR = 0.01F;
static const float COUNTS[CATEGORIES] = {[3] = 40, [11] = 25, [17] = 7, [30] = 2, [44] = 1};

static void check(sg_status status)
{
    if (status != SG_OK) {
        fprintf(stderr, "%s: %s\n", sg_status_string(status), sg_last_error());
        exit(EXIT_FAILURE);
    }
}

static sg_tensor rows_of(const void *data)
{
    return sg_tensor_dense(data, SG_F32, 2, (int64_t[]){DRAWS, CATEGORIES});
}

/* Returns an estimate of the objective at q = Dirichlet(alpha), and gives one of its gradient. */
static double estimate(sg_generator *generator, const float *alpha, double *gradient)
{
    static float log_x[DRAWS][CATEGORIES], grad_log_x[DRAWS][CATEGORIES];
    static float p_slope[DRAWS][CATEGORIES], q_slope[DRAWS][CATEGORIES];
    static float grad_alpha[DRAWS][CATEGORIES], log_p[DRAWS], log_q[DRAWS];

    /* Views of our own arrays. The concentrations broadcast over the draws. */
    sg_tensor prior = sg_tensor_vector(&PRIOR, SG_F32, 1);
    sg_tensor q = sg_tensor_vector(alpha, SG_F32, CATEGORIES);
    sg_tensor draws = rows_of(log_x), upstream = rows_of(grad_log_x), pulled = rows_of(grad_alpha);
    sg_tensor p_value = sg_tensor_vector(log_p, SG_F32, DRAWS), dp = rows_of(p_slope);
    sg_tensor q_value = sg_tensor_vector(log_q, SG_F32, DRAWS), dq = rows_of(q_slope);

    check(sg_dirichlet_sample(NULL, generator, &q, NULL, &draws));
    generator->offset += (uint64_t)DRAWS * CATEGORIES;
    check(sg_dirichlet_log_prob(NULL, SG_LOG_X, &draws, &prior, &p_value, &dp, NULL));
    check(sg_dirichlet_log_prob(NULL, SG_LOG_X, &draws, &q, &q_value, &dq, NULL));

    /* log q also depends on alpha directly. That part of the gradient has mean 0, and is left out.
     */
    double objective = 0;
    for (int i = 0; i < DRAWS; i++) {
        objective += log_p[i] - log_q[i];
        for (int k = 0; k < CATEGORIES; k++) {
            objective += COUNTS[k] * log_x[i][k];
            grad_log_x[i][k] = COUNTS[k] + p_slope[i][k] - q_slope[i][k];
        }
    }
    check(sg_dirichlet_log_backward(NULL, &draws, &q, &upstream, &pulled));

    for (int k = 0; k < CATEGORIES; k++) {
        gradient[k] = 0;
        for (int i = 0; i < DRAWS; i++)
            gradient[k] += grad_alpha[i][k] / DRAWS;
    }
    return objective / DRAWS;
}

/* One step of Adam (Kingma and Ba, 2015) uphill in log alpha. Steps count from 1. */
static void ascend(int step, const double *gradient, float *alpha)
{
    const double rate = 0.05, memory = 0.9, square_memory = 0.99;
    static double mean[CATEGORIES], mean_square[CATEGORIES];
    for (int k = 0; k < CATEGORIES; k++) {
        double slope = alpha[k] * gradient[k];
        mean[k] += (1 - memory) * (slope - mean[k]);
        mean_square[k] += (1 - square_memory) * (slope * slope - mean_square[k]);
        double size = sqrt(mean_square[k] / (1 - pow(square_memory, step))) + 1e-8;
        double direction = mean[k] / (1 - pow(memory, step)) / size;
        alpha[k] *= (float)exp(rate * (STEPS + 1 - step) / STEPS * direction);
    }
}

static double divergence_from_posterior(const float *alpha)
{
    float exact[CATEGORIES], kl = 0;
    for (int k = 0; k < CATEGORIES; k++)
        exact[k] = PRIOR + COUNTS[k];
    sg_tensor q = sg_tensor_vector(alpha, SG_F32, CATEGORIES);
    sg_tensor posterior = sg_tensor_vector(exact, SG_F32, CATEGORIES);
    sg_tensor value = sg_tensor_dense(&kl, SG_F32, 0, NULL);
    check(sg_dirichlet_kl(NULL, &q, &posterior, &value, NULL, NULL));
    return kl;
}

int main(void)
{
    float alpha[CATEGORIES];
    for (int k = 0; k < CATEGORIES; k++)
        alpha[k] = 1;

    printf("libspecgrad %s, %s path: a Dirichlet(%g) prior on %d categories, %d draws a step\n",
           sg_version(), sg_cpu_isa(), PRIOR, CATEGORIES, DRAWS);
    printf("  %5s %10s %16s %9s %9s\n", "step", "ELBO", "KL to posterior", "alpha[3]", "alpha[4]");
    sg_generator generator = {.seed = 1};
    for (int step = 0; step <= STEPS; step++) {
        double gradient[CATEGORIES];
        double objective = estimate(&generator, alpha, gradient);
        if (step % (STEPS / REPORTS) == 0)
            printf("  %5d %10.4f %16.2e %9.4f %9.6f\n", step, objective,
                   divergence_from_posterior(alpha), alpha[3], alpha[4]);
        if (step < STEPS)
            ascend(step + 1, gradient, alpha);
    }
    printf("  %-33s %9.4f %9.6f\n", "exact", PRIOR + COUNTS[3], PRIOR + COUNTS[4]);

    int reached = divergence_from_posterior(alpha) < 1e-3;
    puts(reached ? "The fit has reached the posterior." : "THE FIT HAS MISSED THE POSTERIOR.");
    return reached ? EXIT_SUCCESS : EXIT_FAILURE;
}
