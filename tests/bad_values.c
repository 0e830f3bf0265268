/* A bad value makes every output NaN in its own element, or in its own row where a call works on
 * rows, and changes nothing else. */
#include "tests/support/inputs.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <inttypes.h>

enum { ROWS = 3 };

static const double suspects[] = {NAN,  -INFINITY, -1,   -0.25, -0x1p-24,
                                  -0.0, 0,         0.25, 1.5,   INFINITY};

static bool is_bad(const operation *op, int input, double value)
{
    bool is_log = op->variate != SG_X;
    if (isnan(value))
        return true;
    switch (op->call->inputs[input].domain) {
    case SG_IMPL_DOMAIN_REAL:
    case SG_IMPL_DOMAIN_UPSTREAM:
    case SG_IMPL_DOMAIN_ANY_SHAPE:
    case SG_IMPL_DOMAIN_LOGIT:
    case SG_IMPL_DOMAIN_COUNT_DRAW:
    case SG_IMPL_DOMAIN_LINE_DRAW:
        return false;
    case SG_IMPL_DOMAIN_PROBABILITY:
        return is_log_tail(op->tail) ? value > 0 : value < 0 || value > 1;
    case SG_IMPL_DOMAIN_SHAPE:
    case SG_IMPL_DOMAIN_RATE:
    case SG_IMPL_DOMAIN_TOTAL:
    case SG_IMPL_DOMAIN_SCALE:
        return value <= 0 || isinf(value);
    case SG_IMPL_DOMAIN_DEGREES:
        return value <= 0;
    case SG_IMPL_DOMAIN_LOW_END:
        return value == INFINITY;
    case SG_IMPL_DOMAIN_HIGH_END:
        return value <= -0.25; /* below every tame low end */
    case SG_IMPL_DOMAIN_SHAPE_OR_ZERO:
        return value < 0 || isinf(value);
    case SG_IMPL_DOMAIN_SHAPE_OR_END:
        return value < 0;
    case SG_IMPL_DOMAIN_POSITIVE_DRAW:
        return !is_log && value < 0;
    case SG_IMPL_DOMAIN_UNIT_DRAW:
        return !is_log && (value < 0 || value > 1);
    case SG_IMPL_DOMAIN_SIMPLEX_DRAW:
        return is_log ? value > 0 || (gives_gradients(op->call) && isinf(value))
                      : value < 0 || value > 1;
    case SG_IMPL_DOMAIN_LOCATION:
    case SG_IMPL_DOMAIN_CIRCLE_DRAW:
        return isinf(value);
    }
    fail_on_domain(op->call, input, __FILE__);
}

static bool spoils_only(const operation *op, const sg_tensor *operands, const sg_tensor *unspoilt,
                        int64_t bad_index)
{
    const sg_tensor *whole = operands;
    int64_t reach = operation_is_on_rows(op) ? whole->shape[1] : 1;
    for (int i = op->inputs; i < op->operands; i++) {
        for (int64_t index = 0; index < tensor_count(whole); index++) {
            double before = tensor_get(&unspoilt[i], whole, index);
            double after = tensor_get(&operands[i], whole, index);
            double right = index / reach == bad_index / reach ? NAN : before;
            if (isnan(before) || !same_value(after, right)) {
                tap_diag("element %" PRId64 " of %s goes from %a to %a", index,
                         op->operand_names[i], before, after);
                return false;
            }
        }
    }
    return true;
}

static bool bad_values_stay_put(const operation *op, sg_dtype dtype, int64_t columns,
                                random_state *rng)
{
    sg_tensor operands[MAX_TENSORS], unspoilt[MAX_TENSORS];
    operands_new(op, dtype, ROWS, columns, operands);
    operands_new(op, dtype, ROWS, columns, unspoilt);
    random_state same = *rng;
    inputs_fill_tame(op, operands, rng);
    inputs_fill_tame(op, unspoilt, &same);
    operation_run(op, NULL, unspoilt);

    bool holds = true;
    for (int i = 0; holds && i < op->inputs; i++) {
        for (const double *bad = suspects; holds && bad < suspects + LENGTH(suspects); bad++) {
            if (!is_bad(op, i, *bad))
                continue;
            int64_t index = random_integer(rng, 0, ROWS * columns - 1);
            tensor_set(&operands[i], operands, index, *bad);
            operation_run(op, NULL, operands);
            holds = spoils_only(op, operands, unspoilt, index);
            if (!holds)
                tap_diag("  in %s, where element %" PRId64 " of %s is %g, in rows of %" PRId64,
                         dtype_name(dtype), index, op->operand_names[i], *bad, columns);
            tensor_set(&operands[i], operands, index, tensor_get(&unspoilt[i], operands, index));
        }
    }
    operands_free(op, operands);
    operands_free(op, unspoilt);
    return holds;
}

int main(void)
{
    for (const operation *op = all_operations(); !operation_is_activation(op); op++) {
        random_state rng = random_for(op);
        bool on_rows = operation_is_on_rows(op);
        bool holds = !on_rows || bad_values_stay_put(op, SG_F32, 1030, &rng);
        for (sg_dtype dtype = SG_F16; holds && dtype <= SG_F64; dtype++)
            holds = bad_values_stay_put(op, dtype, 7, &rng);
        tap_ok(holds, "%s gives NaN for a bad value, in that %s alone", op->name,
               on_rows ? "row" : "element");
    }
    return tap_finish();
}
