/* A body for instantiate.h: the catalogue's calls on the counting warp, each added to `kernels`. */

#include "bench/warp/vocabulary.h"

#include <specgrad/impl/distributions.h>
#include <specgrad/impl/random/one_draw.h>

#include "lib/jobs/chain.h"

#include "lib/jobs/apply_calls.h"
#include "lib/jobs/apply_rows.h"

#define METHOD_UNSORTED(name, inputs) nullptr
#define METHOD_SORTED(name, inputs)                                                                \
    [](const real *in, real *out, const kernel_settings *) {                                       \
        out[0] = FN(name##_method)(SG_IMPL_MEMBERS(in, inputs));                                   \
    }
#define METHOD_QUICK METHOD_SORTED

#define ADD_KERNEL(name, topic, precision, inputs, ...)                                            \
    IF_COMPUTED_IN(precision, kernels.push_back({#name,                                            \
                                                 SG_IMPL_TOPIC_##topic,                            \
                                                 {SG_IMPL_MAP(DOMAIN_OF, ~, inputs)},              \
                                                 SG_IMPL_FORMAT_BITS,                              \
                                                 SG_IMPL_RESULT_BITS,                              \
                                                 is_on_rows,                                       \
                                                 __VA_ARGS__});)
#define ADD_ELEMENTWISE(name, topic, options, precision, methods, inputs, outputs)                 \
    ADD_KERNEL(name, topic, precision, inputs,                                                     \
               on_elements<number>(FN(apply_##name), METHOD_##methods(name, inputs)))
#define GRADED_COST_f64(name, inputs) on_elements<number>(FN(apply_##name), nullptr)
#define GRADED_COST_checked(name, inputs)                                                          \
    [](const elements &all, const kernel_settings &settings) {                                     \
        auto fails = [](const real *in, real *out, const kernel_settings *given) {                 \
            values<number> with_constants = {};                                                    \
            std::copy(in, in + (inputs), with_constants.begin());                                  \
            FN(apply_##name##_constants)(in, &with_constants[(inputs) + CHAIN_INPUTS], given);     \
            FN(apply_##name##_estimate)(with_constants.data(), out, given);                        \
            out[0] =                                                                               \
                select(FN(is_unsettled)(out, 1 + (inputs), given->request.wanted), K(1), K(0));    \
        };                                                                                         \
        return settings.request.coarse                                                             \
                   ? on_elements<number>(FN(apply_##name##_checked), fails, true)(all, settings)   \
                   : GRADED_COST_f64(name, inputs)(all, settings);                                 \
    }
#define ADD_GRADED(name, topic, options, precision, methods, inputs, outputs)                      \
    ADD_KERNEL(name, topic, precision, inputs,                                                     \
               GRADED_COST_##precision(name, SG_IMPL_LENGTH(inputs)))
#define PACKING(measure, method, inputs)                                                           \
    packing<number>(measure, SG_IMPL_VARIATE_COUNT(method, inputs),                                \
                    [](real shape, int first, int input, int attempt) {                            \
                        return FN(method##_attempt)(shape, 0, FN(indices_from)(first),             \
                                                    SG_IMPL_SUBSTREAM(input), attempt);            \
                    })
#define ADD_TWINS(name, ...)                                                                       \
    ADD_ELEMENTWISE(name##_a, __VA_ARGS__) ADD_ELEMENTWISE(name##_b, __VA_ARGS__)
#define ADD_DRAW(name, support, options, precision, method, inputs, outputs)                       \
    ADD_KERNEL(name, DRAW, precision, inputs, PACKING(on_draws<number>(FN(name)), method, inputs))
#define ROW_COST(name)                                                                             \
    on_rows<number>(FN(name##_helds), FN(name##_parts), FN(prepare_##name),                        \
                    FN(apply_##name##_summarise), FN(merge_##name), FN(apply_##name##_conclude),   \
                    FN(apply_##name##_component))
#define ADD_ROWS(name, topic, options, precision, methods, inputs, outputs)                        \
    ADD_KERNEL(name, topic, precision, inputs, ROW_COST(name))
#define GRADED_ROW_COST_f64(name) ROW_COST(name)
#define GRADED_ROW_COST_checked(name)                                                              \
    [](const elements &all, const kernel_settings &settings) {                                     \
        bool estimates = settings.request.coarse && SG_IMPL_WANTS_VALUE(settings.request);         \
        return estimates ? ROW_COST(name##_estimate)(all, settings)                                \
                         : ROW_COST(name)(all, settings);                                          \
    }
#define ADD_GRADED_ROWS(name, topic, options, precision, methods, inputs, outputs)                 \
    ADD_KERNEL(name, topic, precision, inputs, GRADED_ROW_COST_##precision(name))
#define ADD_ROW_DRAW(name, support, options, precision, method, inputs, outputs)                   \
    ADD_KERNEL(name, DRAW, precision, inputs, PACKING(ROW_COST(name), method, inputs))

static void FN(add_kernels)(std::vector<kernel> &kernels)
{
    bool is_on_rows = false;
    SG_IMPL_SINGLE_CALLS(ADD_ELEMENTWISE)
    SG_IMPL_TWIN_CALLS(ADD_TWINS)
    SG_IMPL_GRADED_CALLS(ADD_GRADED)
    SG_IMPL_DRAW_CALLS(ADD_DRAW)
    is_on_rows = true;
    SG_IMPL_ROW_DRAW_CALLS(ADD_ROW_DRAW)
    SG_IMPL_ROW_SINGLE_CALLS(ADD_ROWS)
    SG_IMPL_ROW_GRADED_CALLS(ADD_GRADED_ROWS)
}
