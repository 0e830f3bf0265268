#define _POSIX_C_SOURCE 200809L

#include "bench/workloads.h"

#include "harness/random.h"
#include "tests/support/inputs.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <string.h>
#include <time.h>

double nanoseconds_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

int regimes_read(const char *path, regime *regimes, int capacity)
{
    FILE *file = fopen(path, "r");
    if (!file)
        tap_bail_out("cannot read %s", path);
    int count = 0;
    for (char line[200]; fgets(line, sizeof line, file);) {
        if (line[0] == '#')
            continue;
        char family[16] = "";
        regime r = {0};
        int fields = sscanf(line, "%15s %31s %lf %lf %lf %lf", family, r.name, &r.a[0], &r.a[1],
                            &r.b[0], &r.b[1]);
        r.is_gamma = strcmp(family, "gamma") == 0;
        if (fields != (r.is_gamma ? 4 : 6) || count == capacity)
            tap_bail_out("%s: cannot take the line %s", path, line);
        regimes[count++] = r;
    }
    fclose(file);
    return count;
}

/* As samplers do, this keeps a draw off the ends of its support, where there is no work to do. */
static double inside(double x, bool is_fraction)
{
    return fmax(0x1p-126, is_fraction ? fmin(x, 1 - 0x1p-24) : x);
}

static void draw_dirichlet_rows(const regime *shapes, const sg_tensor *operands, random_state *rng)
{
    double *x = operands[0].data, *alpha = operands[1].data, *grad_x = operands[2].data;
    int64_t length = operands[0].shape[1];
    for (int64_t start = 0; start < tensor_count(operands); start += length) {
        double total = 0;
        for (int64_t i = start; i < start + length; i++) {
            alpha[i] = random_log_uniform(rng, shapes->a[0], shapes->a[1]);
            grad_x[i] = random_normal(rng);
            x[i] = inside(random_gamma(rng, alpha[i]), false);
            total += x[i];
        }
        for (int64_t i = start; i < start + length; i++)
            x[i] = inside(x[i] / total, true);
    }
}

void draw_call_inputs(const operation *op, const regime *shapes, const sg_tensor *operands)
{
    random_state rng = random_seeded(1);
    if (is_of_family(op->call)) {
        inputs_fill_tame(op, operands, &rng);
        return;
    }
    if (operation_is_on_rows(op)) {
        draw_dirichlet_rows(shapes, operands, &rng);
        return;
    }
    double *x = operands[0].data, *a = operands[1].data, *third = operands[2].data;
    for (int64_t i = 0; i < tensor_count(operands); i++) {
        a[i] = random_log_uniform(&rng, shapes->a[0], shapes->a[1]);
        if (shapes->is_gamma) {
            x[i] = inside(random_gamma(&rng, a[i]), false);
        } else {
            double b = random_log_uniform(&rng, shapes->b[0], shapes->b[1]);
            x[i] = inside(random_beta(&rng, a[i], b), true);
            third[i] = op->call->inputs[2].domain == SG_IMPL_DOMAIN_TOTAL ? a[i] + b : b;
        }
        if (takes_probability(op->call))
            x[i] = inside(random_unit(&rng), true);
    }
}

/* The first of these that the function is defined at. Each domain in use holds one. */
static double fold_into_domain(const operation *forward, double x)
{
    const double size = fabs(x), candidates[] = {x, -x, size / (1 + size), 1 + size};
    double y[LENGTH(candidates)] = {0};
    operation_run(forward, NULL,
                  (sg_tensor[]){sg_tensor_vector(candidates, SG_F64, LENGTH(candidates)),
                                sg_tensor_vector(y, SG_F64, LENGTH(y))});
    for (int i = 0; i < LENGTH(candidates); i++)
        if (!isnan(y[i]))
            return candidates[i];
    return x;
}

void draw_activation_inputs(const operation *op, const sg_tensor *operands)
{
    random_state rng = random_seeded(1);
    operation forward = operation_make(CALL_FORWARD, &op->act);
    double *x = operands[0].data, *dy = operands[1].data;
    for (int64_t i = 0; i < tensor_count(operands); i++) {
        x[i] = fold_into_domain(&forward, 2 * random_normal(&rng));
        if (op->form != CALL_FORWARD)
            dy[i] = random_normal(&rng);
    }
    if (op->form == CALL_BACKWARD_FROM_OUTPUT)
        operation_run(&forward, NULL, (sg_tensor[]){operands[0], operands[0]});
}
