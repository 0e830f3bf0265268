/* A bad value makes every output NaN in its own element, or in its own row where a call works on
 * rows, and changes nothing else. */
#include "tests/support/inputs.h"
#include "tests/support/tap.h"
#include "tests/support/tensors.h"

#include <inttypes.h>

enum { ROWS = 3, MAX_BAD_VALUES = 4 };

static int list_bad_values(const operation *op, domain of, double *values)
{
    bool is_log = op->variate != SG_X;
    int count = 0;
    values[count++] = NAN;
    if (op->form == CALL_LBETA)
        return count;
    bool has_limits = op->form == CALL_GAMMA_CDF || op->form == CALL_BETA_CDF;
    if ((of == SHAPE && !has_limits) || of == SHAPE_OR_ZERO)
        values[count++] = INFINITY;
    if (of == SHAPE && !has_limits)
        values[count++] = 0;
    if (of == SHAPE || of == SHAPE_OR_ZERO || (of != ANY_REAL && !is_log))
        values[count++] = -0.25;
    if (of == DIRICHLET_DRAW || (of == BETA_DRAW && !is_log))
        values[count++] = is_log ? 0.25 : 1.5;
    if (of == DIRICHLET_DRAW && op->form == CALL_DIRICHLET_LOG_BACKWARD)
        values[count++] = -INFINITY;
    return count;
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
    sg_tensor operands[MAX_OPERANDS], unspoilt[MAX_OPERANDS];
    operands_new(op, dtype, ROWS, columns, operands);
    operands_new(op, dtype, ROWS, columns, unspoilt);
    random_state same = *rng;
    inputs_fill_tame(op, operands, rng);
    inputs_fill_tame(op, unspoilt, &same);
    operation_run(op, NULL, unspoilt);

    bool holds = true;
    for (int i = 0; holds && i < op->inputs; i++) {
        double bad[MAX_BAD_VALUES];
        for (int left = list_bad_values(op, op->domains[i], bad); holds && left-- > 0;) {
            int64_t index = random_integer(rng, 0, ROWS * columns - 1);
            tensor_set(&operands[i], operands, index, bad[left]);
            operation_run(op, NULL, operands);
            holds = spoils_only(op, operands, unspoilt, index);
            if (!holds)
                tap_diag("  in %s, where element %" PRId64 " of %s is %g, in rows of %" PRId64,
                         dtype_name(dtype), index, op->operand_names[i], bad[left], columns);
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
        tap_ok(bad_values_stay_put(op, SG_F32, 7, &rng) &&
                   bad_values_stay_put(op, SG_F64, 7, &rng) &&
                   (!on_rows || bad_values_stay_put(op, SG_F32, 1030, &rng)),
               "%s gives NaN for a bad value, in that %s alone", op->name,
               on_rows ? "row" : "element");
    }
    return tap_finish();
}
