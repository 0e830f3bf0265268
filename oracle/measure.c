#include "oracle/measure.h"

#include "oracle/call_measure.h"
#include "oracle/evaluate.h"
#include "oracle/fail.h"
#include "oracle/reference/activations.h"

#include <stdlib.h>

/* A batch of gradients takes about a second, which sets how often progress can be shown. */
enum { BATCH = 1024, COMPONENTS_PER_ROW = 8 };

static double error_in(double unit, const float_format *f, double result, mpfr_srcptr reference)
{
    if (isnan(result) || mpfr_nan_p(reference)) {
        return isnan(result) && mpfr_nan_p(reference) ? 0 : INFINITY;
    }
    MPFR_DECL_INIT(error, REFERENCE_BITS);
    if (isinf(result)) {
        mpfr_set_si_2exp(error, result > 0 ? 1 : -1, f->max_exponent + 1, MPFR_RNDN);
        if (result > 0 ? mpfr_greater_p(reference, error) : mpfr_less_p(reference, error)) {
            return 0;
        }
    } else {
        mpfr_set_d(error, result, MPFR_RNDN);
    }
    mpfr_sub(error, error, reference, MPFR_RNDN);
    mpfr_div_d(error, error, unit, MPFR_RNDN);
    return fabs(mpfr_get_d(error, MPFR_RNDN));
}

/* Toward zero, so that a value just under a power of two keeps its binade. */
static double size_of(mpfr_srcptr reference, double floor)
{
    return fmax(fabs(mpfr_get_d(reference, MPFR_RNDZ)), floor);
}

double ulp_error(const float_format *f, double result, mpfr_srcptr reference, double floor)
{
    return error_in(format_ulp(f, size_of(reference, floor)), f, result, reference);
}

double relative_error(const float_format *f, double result, mpfr_srcptr reference, double floor)
{
    double size = size_of(reference, fmax(floor, format_smallest_normal(f)));
    return error_in(fmin(size, format_largest(f)), f, result, reference);
}

static void record(const float_format *f, sample *p, mpfr_srcptr reference, double floor)
{
    p->reference = mpfr_get_d(reference, MPFR_RNDN);
    p->error = ulp_error(f, p->result, reference, floor);
}

void judge(const subject *s, sample *p)
{
    MPFR_DECL_INIT(reference, REFERENCE_BITS);
    const double *arg = p->arg;
    double floor = 0;
    switch (s->op) {
    case OP_GAMMA_GRAD:
        reference_gamma_grad(reference, arg[0], arg[1]);
        break;
    case OP_BETA_GRAD_A:
        reference_beta_grad_a(reference, arg[0], arg[1], arg[2]);
        break;
    case OP_BETA_GRAD_B:
        reference_beta_grad_b(reference, arg[0], arg[1], arg[2]);
        break;
    case OP_DIRICHLET_GRAD:
        reference_dirichlet_grad(reference, arg[0], arg[1], arg[2]);
        break;
    case OP_DIRICHLET_BACKWARD:
        oracle_fail("dirichlet_backward is judged by rows");
    case OP_CALL:
        judge_call(s, p);
        return;
    default:
        reference_activation(reference, s, arg[0]);
        floor = error_floor(s, arg[0]);
    }
    record(s->format, p, reference, floor);
}

void tally_add(tally *t, const sample *samples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (t->count++ == 0 || samples[i].error > t->worst.error) {
            t->worst = samples[i];
        }
        t->total_error += samples[i].error;
    }
}

tally measure(const subject *s, sample *samples, size_t count)
{
    evaluate(s, samples, count);
#pragma omp parallel for schedule(dynamic) if (!is_activation(s) || count >= BATCH)
    for (size_t i = 0; i < count; i++) {
        judge(s, &samples[i]);
    }
    tally t = {0};
    tally_add(&t, samples, count);
    return t;
}

static sample judge_component(const float_format *f, const dirichlet_row *row, size_t i,
                              double result)
{
    sample p = {.arg = {row->x[i], row->alpha[i]}, .result = result};
    for (size_t j = 0; j < row->length; j++) {
        p.arg[2] += j == i ? 0 : row->alpha[j];
    }
    MPFR_DECL_INIT(reference, REFERENCE_BITS);
    double size = 0;
    reference_dirichlet_backward(reference, &size, row, i);
    record(f, &p, reference, size);
    return p;
}

tally measure_row(const float_format *f, const dirichlet_row *row, sample *samples, size_t count)
{
    double *results = oracle_allocate(row->length, sizeof *results);
    evaluate_rows(f, 1, row->length, row->x, row->alpha, row->grad_x, results);
    size_t largest = 0;
    for (size_t i = 0; i < row->length; i++) {
        largest = row->x[i] > row->x[largest] ? i : largest;
    }
#pragma omp parallel for schedule(dynamic)
    for (size_t k = 0; k < count; k++) {
        size_t i = largest + k * row->length / count;
        i -= i < row->length ? 0 : row->length;
        samples[k] = judge_component(f, row, i, results[i]);
    }
    free(results);
    tally t = {0};
    tally_add(&t, samples, count);
    return t;
}

static size_t at_most(uint64_t count, size_t limit)
{
    return count < limit ? (size_t)count : limit;
}

static void measure_drawn_row(const float_format *f, const regime *r, random_state *rng,
                              sample *samples, size_t count)
{
    size_t length = r->row_length;
    double *x = oracle_allocate(length, 3 * sizeof *x);
    double *alpha = x + length;
    double *grad_x = alpha + length;
    draw_row(f, r, rng, x, alpha, grad_x);
    measure_row(f, &(dirichlet_row){length, x, alpha, grad_x}, samples, count);
    free(x);
}

tally sweep_sampled(const subject *s, const regime_list *regimes, uint64_t count, uint64_t seed,
                    const observer *watcher)
{
    if (s->op == OP_CALL) {
        return sweep_call(s, regimes, count, seed, watcher);
    }
    random_state rng = random_seeded(seed);
    sample *batch = oracle_allocate(BATCH, sizeof *batch);
    tally t = {0};
    for (size_t turn = 0; t.count < count;) {
        size_t size = at_most(count - t.count, BATCH);
        if (s->op == OP_DIRICHLET_BACKWARD) {
            const regime *r = &regimes->at[turn++ % regimes->count];
            size = at_most(size, at_most(r->row_length, COMPONENTS_PER_ROW));
            measure_drawn_row(s->format, r, &rng, batch, size);
        } else {
            for (size_t i = 0; i < size; i++) {
                batch[i] = draw_sample(s, &regimes->at[turn++ % regimes->count], &rng);
            }
            measure(s, batch, size);
        }
        tally_add(&t, batch, size);
        if (watcher != NULL) {
            watcher->notify(watcher->context, s, batch, size, (double)t.count / (double)count);
        }
    }
    free(batch);
    return t;
}
