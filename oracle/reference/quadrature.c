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

/* The two integrands, which share their samples. */
enum { WEIGHTED, UNWEIGHTED, PARTS };

typedef struct {
    double low, high; /* as fractions of the cutoff, which may itself be beyond a double */
    mpfr_t integral[PARTS], error[PARTS];
} panel;

typedef struct {
    const integrand *f;
    int parts; /* how many are wanted */
    mpfr_t cutoff;
    mpfr_t remainder[PARTS]; /* far above the integral beyond the cutoff, by concavity */
    mpfr_t samples[DEGREE + 1][PARTS];
    int count;
    panel panels[MAX_PANELS];
} integration;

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

/* Returns the exponent too, which still orders points where the values have underflowed. */
static double sample(mpfr_t values[PARTS], const integrand *f, mpfr_srcptr s)
{
    mpfr_t weight;
    mpfr_t exponent;
    mpfr_inits2(f->precision, weight, exponent, (mpfr_ptr)NULL);
    f->evaluate(weight, exponent, s, f->data);
    double rough_exponent = mpfr_get_d(exponent, MPFR_RNDN);
    mpfr_exp(values[UNWEIGHTED], exponent, MPFR_RNDN);
    mpfr_mul(values[WEIGHTED], values[UNWEIGHTED], weight, MPFR_RNDN);
    mpfr_clears(weight, exponent, (mpfr_ptr)NULL);
    return rough_exponent;
}

/* Bisects on log s. */
static bool find_cutoff(integration *in)
{
    double low = -SCALE_LIMIT;
    double high = SCALE_LIMIT;
    for (int step = 0; step < MAX_CUTOFF_STEPS; step++) {
        double middle = (low + high) / 2;
        mpfr_set_d(in->cutoff, exp2(middle - floor(middle)), MPFR_RNDN);
        mpfr_mul_2si(in->cutoff, in->cutoff, lrint(floor(middle)), MPFR_RNDN);
        double exponent = sample(in->remainder, in->f, in->cutoff);
        if (exponent > CUTOFF_HIGH) {
            low = middle;
        } else if (exponent < CUTOFF_LOW) {
            high = middle;
        } else {
            for (int part = 0; part < PARTS; part++) {
                mpfr_mul(in->remainder[part], in->remainder[part], in->cutoff, MPFR_RNDN);
            }
            return mpfr_number_p(in->remainder[WEIGHTED]);
        }
    }
    return false;
}

static void apply_rule(panel *p, integration *in, int part, mpfr_srcptr width)
{
    const rule *r = the_rule();
    mpfr_ptr integral = p->integral[part];
    mpfr_ptr error = p->error[part];
    mpfr_set_zero(integral, 1);
    for (int k = 0; k <= DEGREE; k++) {
        mpfr_ptr value = in->samples[k][part];
        mpfr_fma(integral, r->weight[k], value, integral, MPFR_RNDN);
        mpfr_div_si(value, value, is_end(k) ? DEGREE : DEGREE / 2, MPFR_RNDN);
    }
    MPFR_DECL_INIT(coefficient, QUADRATURE_BITS);
    mpfr_set_zero(error, 1);
    for (int j = 0; j < CHECKED_COEFFICIENTS; j++) {
        mpfr_set_zero(coefficient, 1);
        for (int k = 0; k <= DEGREE; k++) {
            mpfr_srcptr chebyshev = r->cosine[(DEGREE - j) * k % (2 * DEGREE)];
            mpfr_fma(coefficient, chebyshev, in->samples[k][part], coefficient, MPFR_RNDN);
        }
        mpfr_hypot(error, error, coefficient, MPFR_RNDN);
    }
    mpfr_mul(integral, integral, width, MPFR_RNDN);
    mpfr_mul(error, error, width, MPFR_RNDN);
}

static void integrate_panel(panel *p, integration *in)
{
    const rule *r = the_rule();
    MPFR_DECL_INIT(start, RULE_BITS);
    MPFR_DECL_INIT(width, RULE_BITS);
    MPFR_DECL_INIT(s, RULE_BITS);
    mpfr_mul_d(start, in->cutoff, p->low, MPFR_RNDN);
    mpfr_mul_d(width, in->cutoff, p->high, MPFR_RNDN);
    mpfr_sub(width, width, start, MPFR_RNDN);
    for (int k = 0; k <= DEGREE; k++) {
        mpfr_si_sub(s, 1, r->cosine[k], MPFR_RNDN);
        mpfr_div_2si(s, s, 1, MPFR_RNDN);
        mpfr_fma(s, s, width, start, MPFR_RNDN);
        sample(in->samples[k], in->f, s);
    }
    for (int part = 0; part < in->parts; part++) {
        apply_rule(p, in, part, width);
    }
}

static void init_parts(mpfr_t values[PARTS])
{
    mpfr_inits2(QUADRATURE_BITS, values[WEIGHTED], values[UNWEIGHTED], (mpfr_ptr)NULL);
}

static void clear_parts(mpfr_t values[PARTS])
{
    mpfr_clears(values[WEIGHTED], values[UNWEIGHTED], (mpfr_ptr)NULL);
}

static void add_panel(integration *in, double low, double high)
{
    panel *p = &in->panels[in->count++];
    p->low = low;
    p->high = high;
    init_parts(p->integral);
    init_parts(p->error);
    integrate_panel(p, in);
}

/* The geometric mean of the ends, each moved out by the width of the integrand's features. That
 * halves a short panel, and brings one of length 1e20 down to those features in a few steps. */
static double split_point(const panel *p, mpfr_srcptr cutoff)
{
    const double feature_width = 4;
    double shift = feature_width / fmin(fmax(mpfr_get_d(cutoff, MPFR_RNDN), 0x1p-80), 0x1p80);
    return p->low + (p->high - p->low) / (1 + sqrt((p->high + shift) / (p->low + shift)));
}

/* Splits panels until one part has converged. */
static bool refine(mpfr_ptr integral, integration *in, int part)
{
    MPFR_DECL_INIT(error, QUADRATURE_BITS);
    for (;;) {
        panel *worst = &in->panels[0];
        mpfr_set_zero(integral, 1);
        mpfr_set(error, in->remainder[part], MPFR_RNDN);
        for (panel *p = in->panels; p < in->panels + in->count; p++) {
            mpfr_add(integral, integral, p->integral[part], MPFR_RNDN);
            mpfr_add(error, error, p->error[part], MPFR_RNDN);
            worst = mpfr_greater_p(p->error[part], worst->error[part]) ? p : worst;
        }
        mpfr_mul_2si(error, error, TOLERANCE_BITS, MPFR_RNDN);
        bool converged = mpfr_less_p(error, integral);
        if (converged || in->count == MAX_PANELS) {
            return converged;
        }
        double middle = split_point(worst, in->cutoff);
        add_panel(in, middle, worst->high);
        worst->high = middle;
        integrate_panel(worst, in);
    }
}

bool integrate_decaying(mpfr_ptr integral, mpfr_ptr unweighted, const integrand *f)
{
    integration in = {.f = f, .parts = unweighted != NULL ? PARTS : 1};
    mpfr_init2(in.cutoff, RULE_BITS);
    init_parts(in.remainder);
    for (int k = 0; k <= DEGREE; k++) {
        init_parts(in.samples[k]);
    }

    bool converged = find_cutoff(&in);
    if (converged) {
        add_panel(&in, 0, 1);
        converged = refine(integral, &in, WEIGHTED) &&
                    (unweighted == NULL || refine(unweighted, &in, UNWEIGHTED));
    }

    for (panel *p = in.panels; p < in.panels + in.count; p++) {
        clear_parts(p->integral);
        clear_parts(p->error);
    }
    for (int k = 0; k <= DEGREE; k++) {
        clear_parts(in.samples[k]);
    }
    clear_parts(in.remainder);
    mpfr_clear(in.cutoff);
    return converged;
}
