/* A body for instantiate.h: what a block does for each kind of elementwise call. */

#include "lib/cuda/kernels/tile_body.h"

#include <specgrad/impl/distributions.h>

#include "lib/jobs/chain.h"

#include "lib/jobs/apply_calls.h"

typedef void FN(applier)(const real *in, real *out, const kernel_settings *settings);

/* Gives the output by a shorter formula, or returns false. */
typedef bool FN(shortcut)(const real *in, real *out);

/* One formula over a staged tile. Its outputs are the operands from `output` on. */
DEVICE_FN void FN(map_tile)(FN(applier) *apply, method_finder *method_of, FN(shortcut) *try_quickly,
                            int inputs, int output, int outputs, const FN(stored) *columns,
                            const call_arguments *args)
{
    BLOCK_SHARED grouping groups;
    tile own = own_tile(args);
    bool is_sorted = method_of != NULL && sort_by_method(&groups, method_of, columns, own.count);
    FOR_OWN (place, own.count) {
        int i = is_sorted ? groups.order[place] : place;
        real in[MAX_INPUTS] = {0}, out[MAX_OUTPUTS];
        FN(read_staged)(columns, TILE_CAPACITY(inputs, sizeof *columns), inputs, i, in);
        if (try_quickly == NULL || is_sorted || !try_quickly(in, out))
            apply(in, out, &args->settings);
        SG_IMPL_UNROLL
        for (int k = 0; k < outputs; k++)
            FN(store)(args, output + k, own.first + i, out[k]);
    }
}

/* Returns a bit for each output that is NaN. */
DEVICE_FN unsigned FN(store_estimates)(const call_arguments *args, int output, int outputs,
                                       int64_t index, const real *out)
{
    unsigned nans = 0;
    SG_IMPL_UNROLL
    for (int k = 0; k < outputs; k++) {
        if (!is_present(args, output + k))
            continue;
        FN(store)(args, output + k, index, out[k]);
        nans |= FN(is_nan)(out[k]) ? 1U << k : 0;
    }
    return nans;
}

/* A checked call over a staged tile. The careful formula comes last and apart, so its registers
 * cost the estimate nothing, and the few elements that need it are packed. */
DEVICE_FN void FN(estimate_tile)(FN(applier) *find_constants, FN(applier) *estimate,
                                 FN(applier) *careful, int inputs, int output, int outputs,
                                 const FN(stored) *columns, const call_arguments *args)
{
    BLOCK_SHARED backlog unsettled;
    BLOCK_SHARED uint8_t lacking[MAX_TILE];
    const kernel_settings *settings = &args->settings;
    int capacity = TILE_CAPACITY(inputs, sizeof *columns);
    tile own = own_tile(args);
    real in[MAX_INPUTS] = {0}, out[MAX_OUTPUTS];

    clear_backlog(&unsettled);
    FOR_OWN (start, args->period < own.count ? args->period : own.count) {
        FN(read_staged)(columns, capacity, inputs, start, in);
        find_constants(in, in + output, settings);
        KEEP_ROLLED
        for (int i = start; i < own.count; i += args->period) {
            FN(read_staged)(columns, capacity, inputs, i, in);
            estimate(in, out, settings);
            unsigned nans = FN(store_estimates)(args, output, outputs, own.first + i, out);
            if ((nans & settings->request.wanted) != 0) {
                lacking[i] = (uint8_t)nans;
                postpone(&unsettled, i);
            }
        }
    }
    block_barrier();

    FOR_OWN (place, unsettled.count) {
        int i = unsettled.items[place];
        FN(read_staged)(columns, capacity, inputs, i, in);
        careful(in, out, settings);
        SG_IMPL_UNROLL
        for (int k = 0; k < outputs; k++)
            if (lacking[i] >> k & 1)
                FN(store)(args, output + k, own.first + i, out[k]);
    }
}

#define METHOD_FINDER_UNSORTED(name, inputs)
#define METHOD_FINDER_SORTED(name, inputs)                                                         \
    DEVICE_FN int FN(method_of_##name)(const void *columns, int i)                                 \
    {                                                                                              \
        enum { INPUTS = SG_IMPL_LENGTH(inputs) };                                                  \
        real in[INPUTS];                                                                           \
        FN(read_staged)((const FN(stored) *)columns, TILE_CAPACITY(INPUTS, sizeof(FN(stored))),    \
                        INPUTS, i, in);                                                            \
        return (int)FN(name##_method)(SG_IMPL_MEMBERS(in, inputs));                                \
    }
#define METHOD_FINDER_QUICK(name, inputs)                                                          \
    METHOD_FINDER_SORTED(name, inputs)                                                             \
    DEVICE_FN bool FN(shortcut_to_##name)(const real *in, real *out)                               \
    {                                                                                              \
        return !FN(name##_is_slow)(SG_IMPL_MEMBERS(in, inputs)) &&                                 \
               FN(name##_quick)(SG_IMPL_MEMBERS(in, inputs), out);                                 \
    }
#define METHOD_FINDER(name, topic, options, precision, methods, inputs, outputs)                   \
    IF_COMPUTED_IN(precision, METHOD_FINDER_##methods(name, inputs))
#define METHOD_FINDERS(name, ...)                                                                  \
    METHOD_FINDER(name##_a, __VA_ARGS__) METHOD_FINDER(name##_b, __VA_ARGS__)

SG_IMPL_SINGLE_CALLS(METHOD_FINDER)
SG_IMPL_TWIN_CALLS(METHOD_FINDERS)
