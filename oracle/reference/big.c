#define MPFR_USE_NO_MACRO /* their expansions read as deep nesting to clang-tidy */

#include "oracle/reference/big.h"

#include "harness/fail.h"

enum { POOL_SIZE = 256, MAX_LIMBS = BIG_MAX_BITS / GMP_NUMB_BITS };

static _Thread_local struct {
    mpfr_prec_t precision;
    int used;
    mpfr_t values[POOL_SIZE];
    mp_limb_t limbs[POOL_SIZE][MAX_LIMBS];
} pool;

void big_begin(mpfr_prec_t precision)
{
    pool.precision = precision < BIG_MAX_BITS ? precision : BIG_MAX_BITS;
    pool.used = 0;
}

static mpfr_ptr fresh(void)
{
    if (pool.used == POOL_SIZE) {
        harness_fail("a reference needs more than %d intermediate values", POOL_SIZE);
    }
    int slot = pool.used++;
    mpfr_custom_init_set(pool.values[slot], MPFR_NAN_KIND, 0, pool.precision, pool.limbs[slot]);
    return pool.values[slot];
}

mpfr_prec_t big_precision(void)
{
    return pool.precision;
}

int big_mark(void)
{
    return pool.used;
}

void big_release(int mark)
{
    pool.used = mark;
}

big big_keep(int mark, big value)
{
    mpfr_set(pool.values[mark], value, MPFR_RNDN);
    pool.used = mark + 1;
    return pool.values[mark];
}

static big combine(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t), big left,
                   big right)
{
    mpfr_ptr result = fresh();
    function(result, left, right, MPFR_RNDN);
    return result;
}

big big_of(double value)
{
    mpfr_ptr result = fresh();
    mpfr_set_d(result, value, MPFR_RNDN);
    return result;
}

big big_of_decimal(const char *digits)
{
    mpfr_ptr result = fresh();
    mpfr_set_str(result, digits, 10, MPFR_RNDN);
    return result;
}

big big_pi(void)
{
    mpfr_ptr result = fresh();
    mpfr_const_pi(result, MPFR_RNDN);
    return result;
}

big big_add(big left, big right)
{
    return combine(mpfr_add, left, right);
}

big big_sub(big left, big right)
{
    return combine(mpfr_sub, left, right);
}

big big_mul(big left, big right)
{
    return combine(mpfr_mul, left, right);
}

big big_div(big left, big right)
{
    return combine(mpfr_div, left, right);
}

big big_pow(big base, big exponent)
{
    return combine(mpfr_pow, base, exponent);
}

big big_neg(big value)
{
    return big_fn(mpfr_neg, value);
}

big big_square(big value)
{
    return big_mul(value, value);
}

big big_inverse(big value)
{
    return big_div(big_of(1), value);
}

big big_times(double factor, big value)
{
    return big_mul(big_of(factor), value);
}

big big_plus(double term, big value)
{
    return big_add(big_of(term), value);
}

big big_scaled(big value, long binary_exponent)
{
    mpfr_ptr result = fresh();
    mpfr_mul_2si(result, value, binary_exponent, MPFR_RNDN);
    return result;
}

big big_fn(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), big value)
{
    mpfr_ptr result = fresh();
    function(result, value, MPFR_RNDN);
    return result;
}

bool big_above(big value, double limit)
{
    return mpfr_cmp_d(value, limit) > 0;
}

bool big_below(big value, double limit)
{
    return mpfr_cmp_d(value, limit) < 0;
}
