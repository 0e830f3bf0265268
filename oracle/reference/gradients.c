#include "oracle/reference/gradients.h"

#include "oracle/reference/logit_gradient.h"

#include <math.h>
#include <stdbool.h>

/* A sum of up to 2^64 doubles is exact in this many bits. */
enum { EXACT_BITS = 1024 + 1074 + 64 };

/* A Beta draw, with 1 - x and the second shape held exactly. */
typedef struct {
    mpfr_t x, y, a, b;
} beta_point;

static bool is_shape(double a)
{
    return a > 0 && isfinite(a);
}

static bool is_fraction(double x)
{
    return x >= 0 && x <= 1;
}

static void init_point(beta_point *p, double x, double a, double b)
{
    mpfr_inits2(EXACT_BITS, p->x, p->y, p->a, p->b, (mpfr_ptr)NULL);
    mpfr_set_d(p->x, x, MPFR_RNDN);
    mpfr_si_sub(p->y, 1, p->x, MPFR_RNDN);
    mpfr_set_d(p->a, a, MPFR_RNDN);
    mpfr_set_d(p->b, b, MPFR_RNDN);
}

static void clear_point(beta_point *p)
{
    mpfr_clears(p->x, p->y, p->a, p->b, (mpfr_ptr)NULL);
}

/* MPFR's time follows the precision of an argument, even when most of its bits are 0. */
static void trim(mpfr_ptr value)
{
    mpfr_prec_t needed = mpfr_min_prec(value);
    mpfr_prec_round(value, needed > MPFR_PREC_MIN ? needed : MPFR_PREC_MIN, MPFR_RNDN);
}

/* dx/da / y */
static void marginal_slope(mpfr_ptr out, beta_point *p)
{
    if (mpfr_zero_p(p->x)) {
        mpfr_set_zero(out, 1);
        return;
    }
    trim(p->x);
    trim(p->y);
    trim(p->a);
    trim(p->b);
    beta_logit_gradient(out, NULL, p->x, p->y, p->a, p->b);
    mpfr_mul(out, out, p->x, MPFR_RNDN);
}

void reference_gamma_grad(mpfr_ptr out, double x, double a)
{
    if (!(x >= 0 && is_shape(a))) {
        mpfr_set_nan(out);
    } else if (x == 0 || isinf(x)) {
        mpfr_set_d(out, fabs(x), MPFR_RNDN);
    } else {
        MPFR_DECL_INIT(exact_x, 53);
        MPFR_DECL_INIT(exact_a, 53);
        mpfr_set_d(exact_x, x, MPFR_RNDN);
        mpfr_set_d(exact_a, a, MPFR_RNDN);
        gamma_log_gradient(out, NULL, exact_x, exact_a);
        mpfr_mul(out, out, exact_x, MPFR_RNDN);
    }
}

/* dx/da, or with `reflect` dy/db, as y is a Beta(b, a) draw. */
static void beta_grad(mpfr_ptr out, double x, double a, double b, bool reflect)
{
    if (!(is_fraction(x) && is_shape(a) && is_shape(b))) {
        mpfr_set_nan(out);
        return;
    }
    beta_point p;
    init_point(&p, x, a, b);
    if (reflect) {
        mpfr_swap(p.x, p.y);
        mpfr_swap(p.a, p.b);
    }
    marginal_slope(out, &p);
    mpfr_mul(out, out, p.y, MPFR_RNDN);
    clear_point(&p);
}

void reference_beta_grad_a(mpfr_ptr out, double x, double a, double b)
{
    beta_grad(out, x, a, b, false);
}

void reference_beta_grad_b(mpfr_ptr out, double x, double a, double b)
{
    beta_grad(out, x, a, b, true);
    mpfr_neg(out, out, MPFR_RNDN);
}

void reference_dirichlet_grad(mpfr_ptr out, double x, double alpha, double total)
{
    if (!(is_fraction(x) && is_shape(alpha) && is_shape(total) && total >= alpha)) {
        mpfr_set_nan(out);
        return;
    }
    beta_point p;
    init_point(&p, x, alpha, total);
    mpfr_sub(p.b, p.b, p.a, MPFR_RNDN);
    marginal_slope(out, &p);
    clear_point(&p);
}

static bool is_valid_row(const dirichlet_row *row)
{
    for (size_t j = 0; j < row->length; j++) {
        if (!is_fraction(row->x[j]) || !is_shape(row->alpha[j]) || isnan(row->grad_x[j])) {
            return false;
        }
    }
    return true;
}

static void add_others(mpfr_ptr sum, const double *values, size_t length, size_t i)
{
    mpfr_set_zero(sum, 1);
    for (size_t j = 0; j < length; j++) {
        mpfr_add_d(sum, sum, j == i ? 0 : values[j], MPFR_RNDN);
    }
}

/* Component i is a Beta draw against the rest. Past 1/2, the rest knows 1 - x better than x. */
static void component_slope(mpfr_ptr out, const dirichlet_row *row, size_t i)
{
    beta_point p;
    init_point(&p, row->x[i], row->alpha[i], 0);
    add_others(p.b, row->alpha, row->length, i);
    if (row->x[i] > 0.5) {
        add_others(p.y, row->x, row->length, i);
        mpfr_si_sub(p.x, 1, p.y, MPFR_RNDN);
    }
    if (mpfr_sgn(p.x) < 0) {
        mpfr_set_nan(out);
    } else {
        marginal_slope(out, &p);
    }
    clear_point(&p);
}

void reference_dirichlet_backward(mpfr_ptr out, double *size, const dirichlet_row *row, size_t i)
{
    *size = 0;
    if (!is_valid_row(row)) {
        mpfr_set_nan(out);
        return;
    }
    MPFR_DECL_INIT(term, REFERENCE_BITS);
    MPFR_DECL_INIT(sum, REFERENCE_BITS);
    MPFR_DECL_INIT(sum_of_sizes, REFERENCE_BITS);
    mpfr_set_zero(sum, 1);
    mpfr_set_zero(sum_of_sizes, 1);
    for (size_t j = 0; j < row->length; j++) {
        if (j == i) {
            continue;
        }
        mpfr_set_d(term, row->grad_x[i], MPFR_RNDN);
        mpfr_sub_d(term, term, row->grad_x[j], MPFR_RNDN);
        mpfr_mul_d(term, term, row->x[j], MPFR_RNDN);
        mpfr_add(sum, sum, term, MPFR_RNDN);

        mpfr_set_d(term, fabs(row->grad_x[i]), MPFR_RNDN);
        mpfr_add_d(term, term, fabs(row->grad_x[j]), MPFR_RNDN);
        mpfr_mul_d(term, term, row->x[j], MPFR_RNDN);
        mpfr_add(sum_of_sizes, sum_of_sizes, term, MPFR_RNDN);
    }
    component_slope(out, row, i);
    mpfr_mul(sum_of_sizes, sum_of_sizes, out, MPFR_RNDN);
    mpfr_mul(out, out, sum, MPFR_RNDN);
    *size = mpfr_get_d(sum_of_sizes, MPFR_RNDN);
}
