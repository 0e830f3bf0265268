/* Clenshaw-Curtis panels, split where the error is largest (Trefethen, "Is Gauss quadrature
 * better than Clenshaw-Curtis?", 2008). Unlike Gauss's, the rule samples a panel's ends, so a
 * narrow feature there cannot hide, and the same samples give the Chebyshev coefficients that
 * show whether the panel is resolved. */

#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/quadrature.h"

#include <math.h>

enum {
    DEGREE = 64, /* one panel resolves an exponential or a Gaussian from its peak to the cutoff */
    RULE_BITS = 128,
    MAX_PANELS = 64,
    CHECKED_COEFFICIENTS = 3,
    /* The last coefficients measure the interpolant's error. The integral's is smaller by a factor
     * that is at least DEGREE, and nearer DEGREE^3 once they decay. */
    TOLERANCE_BITS = 64,
    /* The integral stops where the exponent is between these: e^-60 is 2^-86. */
    CUTOFF_LOW = -72,
    CUTOFF_HIGH = -60,
    /* No scale that doubles can give a distribution lies outside 2^-this to 2^this. */
    SCALE_LIMIT = 2200,
    MAX_CUTOFF_STEPS = 64
};

typedef struct {
    bool ready;
    mpfr_t cosine[2 * DEGREE]; /* cos(k pi / DEGREE) */
    mpfr_t weight[DEGREE + 1]; /* for an interval of length 1 */
} rule;

typedef struct {
    double low, high; /* as fractions of the cutoff, which may itself be beyond a double */
    mpfr_t integral, error;
} panel;

static bool is_end(int node)
{
    return node == 0 || node == DEGREE;
}

static void build_rule(rule *r)
{
    MPFR_DECL_INIT(term, RULE_BITS);
    for (int k = 0; k < 2 * DEGREE; k++) {
        mpfr_init2(r->cosine[k], RULE_BITS);
        mpfr_const_pi(term, MPFR_RNDN);
        mpfr_mul_d(term, term, (double)k / DEGREE, MPFR_RNDN);
        mpfr_cos(r->cosine[k], term, MPFR_RNDN);
    }
    /* The mean of T_j over (-1, 1) is 1 / (1 - j^2) for even j, and 0 for odd. */
    for (int k = 0; k <= DEGREE; k++) {
        mpfr_init2(r->weight[k], RULE_BITS);
        mpfr_set_zero(r->weight[k], 1);
        for (int j = 0; j <= DEGREE; j += 2) {
            long divisor = (1L - (long)j * j) * (is_end(j) ? 2 : 1);
            mpfr_div_si(term, r->cosine[j * k % (2 * DEGREE)], divisor, MPFR_RNDN);
            mpfr_add(r->weight[k], r->weight[k], term, MPFR_RNDN);
        }
        mpfr_div_si(r->weight[k], r->weight[k], is_end(k) ? DEGREE : DEGREE / 2, MPFR_RNDN);
    }
    r->ready = true;
}

static const rule *the_rule(void)
{
    static _Thread_local rule r;
    if (!r.ready) {
        build_rule(&r);
    }
    return &r;
}

/* Returns the exponent too, which still orders points where the value has underflowed. */
static double sample(mpfr_ptr value, const integrand *f, mpfr_srcptr s)
{
    mpfr_t weight;
    mpfr_t exponent;
    mpfr_inits2(f->precision, weight, exponent, (mpfr_ptr)NULL);
    f->evaluate(weight, exponent, s, f->data);
    double rough_exponent = mpfr_get_d(exponent, MPFR_RNDN);
    mpfr_exp(value, exponent, MPFR_RNDN);
    mpfr_mul(value, value, weight, MPFR_RNDN);
    mpfr_clears(weight, exponent, (mpfr_ptr)NULL);
    return rough_exponent;
}

/* Bisects on log s. By concavity the integral beyond the cutoff is far below `remainder`. */
static bool find_cutoff(mpfr_ptr cutoff, mpfr_ptr remainder, const integrand *f)
{
    double low = -SCALE_LIMIT;
    double high = SCALE_LIMIT;
    for (int step = 0; step < MAX_CUTOFF_STEPS; step++) {
        double middle = (low + high) / 2;
        mpfr_set_d(cutoff, exp2(middle - floor(middle)), MPFR_RNDN);
        mpfr_mul_2si(cutoff, cutoff, lrint(floor(middle)), MPFR_RNDN);
        double exponent = sample(remainder, f, cutoff);
        if (exponent > CUTOFF_HIGH) {
            low = middle;
        } else if (exponent < CUTOFF_LOW) {
            high = middle;
        } else {
            mpfr_mul(remainder, remainder, cutoff, MPFR_RNDN);
            return mpfr_number_p(remainder);
        }
    }
    return false;
}

static void integrate_panel(panel *p, const integrand *f, mpfr_srcptr cutoff)
{
    const rule *r = the_rule();
    MPFR_DECL_INIT(start, RULE_BITS);
    MPFR_DECL_INIT(width, RULE_BITS);
    MPFR_DECL_INIT(s, RULE_BITS);
    MPFR_DECL_INIT(value, QUADRATURE_BITS);
    mpfr_mul_d(start, cutoff, p->low, MPFR_RNDN);
    mpfr_mul_d(width, cutoff, p->high, MPFR_RNDN);
    mpfr_sub(width, width, start, MPFR_RNDN);

    mpfr_t last[CHECKED_COEFFICIENTS];
    for (int j = 0; j < CHECKED_COEFFICIENTS; j++) {
        mpfr_init2(last[j], QUADRATURE_BITS);
        mpfr_set_zero(last[j], 1);
    }
    mpfr_set_zero(p->integral, 1);
    for (int k = 0; k <= DEGREE; k++) {
        mpfr_si_sub(s, 1, r->cosine[k], MPFR_RNDN);
        mpfr_div_2si(s, s, 1, MPFR_RNDN);
        mpfr_fma(s, s, width, start, MPFR_RNDN);
        sample(value, f, s);
        mpfr_fma(p->integral, r->weight[k], value, p->integral, MPFR_RNDN);
        mpfr_div_si(value, value, is_end(k) ? DEGREE : DEGREE / 2, MPFR_RNDN);
        for (int j = 0; j < CHECKED_COEFFICIENTS; j++) {
            mpfr_srcptr chebyshev = r->cosine[(DEGREE - j) * k % (2 * DEGREE)];
            mpfr_fma(last[j], chebyshev, value, last[j], MPFR_RNDN);
        }
    }
    mpfr_set_zero(p->error, 1);
    for (int j = 0; j < CHECKED_COEFFICIENTS; j++) {
        mpfr_hypot(p->error, p->error, last[j], MPFR_RNDN);
        mpfr_clear(last[j]);
    }
    mpfr_mul(p->integral, p->integral, width, MPFR_RNDN);
    mpfr_mul(p->error, p->error, width, MPFR_RNDN);
}

static void start_panel(panel *p, double low, double high)
{
    p->low = low;
    p->high = high;
    mpfr_inits2(QUADRATURE_BITS, p->integral, p->error, (mpfr_ptr)NULL);
}

/* The geometric mean of the ends, each moved out by the width of the integrand's features. That
 * halves a short panel, and brings one of length 1e20 down to those features in a few steps. */
static double split_point(const panel *p, mpfr_srcptr cutoff)
{
    const double feature_width = 4;
    double shift = feature_width / fmin(fmax(mpfr_get_d(cutoff, MPFR_RNDN), 0x1p-80), 0x1p80);
    return p->low + (p->high - p->low) / (1 + sqrt((p->high + shift) / (p->low + shift)));
}

bool integrate_decaying(mpfr_ptr integral, const integrand *f)
{
    MPFR_DECL_INIT(cutoff, RULE_BITS);
    MPFR_DECL_INIT(remainder, QUADRATURE_BITS);
    MPFR_DECL_INIT(error, QUADRATURE_BITS);
    if (!find_cutoff(cutoff, remainder, f)) {
        return false;
    }

    panel panels[MAX_PANELS];
    int count = 1;
    start_panel(&panels[0], 0, 1);
    integrate_panel(&panels[0], f, cutoff);
    bool converged = false;
    for (;;) {
        panel *worst = &panels[0];
        mpfr_set_zero(integral, 1);
        mpfr_set(error, remainder, MPFR_RNDN);
        for (panel *p = panels; p < panels + count; p++) {
            mpfr_add(integral, integral, p->integral, MPFR_RNDN);
            mpfr_add(error, error, p->error, MPFR_RNDN);
            worst = mpfr_greater_p(p->error, worst->error) ? p : worst;
        }
        mpfr_mul_2si(error, error, TOLERANCE_BITS, MPFR_RNDN);
        converged = mpfr_less_p(error, integral);
        if (converged || count == MAX_PANELS) {
            break;
        }
        panel *upper = &panels[count++];
        start_panel(upper, split_point(worst, cutoff), worst->high);
        worst->high = upper->low;
        integrate_panel(worst, f, cutoff);
        integrate_panel(upper, f, cutoff);
    }
    for (panel *p = panels; p < panels + count; p++) {
        mpfr_clears(p->integral, p->error, (mpfr_ptr)NULL);
    }
    return converged;
}
