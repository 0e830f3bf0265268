/* A body for instantiate.h: the catalogue's calls on the counting warp, each added to `kernels`. */

#include "bench/warp/vocabulary.h"

#include <specgrad/impl/distributions.h>
#include <specgrad/impl/random/one_draw.h>

#include "lib/jobs/chain.h"

#include "lib/jobs/apply_calls.h"
#include "lib/jobs/apply_rows.h"

#define METHOD_UNSORTED(name, inputs) nullptr
#define METHOD_SORTED(name, inputs)                                                                \
    [](const real *in) { return FN(name##_method)(SG_IMPL_MEMBERS(in, inputs)); }
#define METHOD_QUICK METHOD_SORTED

#define ADD_KERNEL(name, topic, precision, inputs, ...)                                            \
    IF_COMPUTED_IN(precision, kernels.push_back({#name,                                            \
                                                 SG_IMPL_TOPIC_##topic,                            \
                                                 {SG_IMPL_MAP(DOMAIN_OF, ~, inputs)},              \
                                                 SG_IMPL_FORMAT_BITS,                              \
                                                 SG_IMPL_RESULT_BITS,                              \
                                                 __VA_ARGS__});)
#define ADD_ELEMENTWISE(name, topic, options, precision, methods, inputs, outputs)                 \
    ADD_KERNEL(name, topic, precision, inputs,                                                     \
               on_elements<number>(FN(apply_##name), METHOD_##methods(name, inputs)))
#define FOR_RESULTS_f64(name) FN(apply_##name)
#define FOR_RESULTS_checked(name)                                                                  \
    [](const real *in, real *out, const kernel_settings *settings) {                               \
        (settings->request.coarse ? FN(apply_##name##_checked) : FN(apply_##name))(in, out,        \
                                                                                   settings);      \
    }
#define ADD_GRADED(name, topic, options, precision, methods, inputs, outputs)                      \
    ADD_KERNEL(name, topic, precision, inputs,                                                     \
               on_elements<number>(FOR_RESULTS_##precision(name), nullptr))
#define ADD_TWINS(name, ...)                                                                       \
    ADD_ELEMENTWISE(name##_a, __VA_ARGS__) ADD_ELEMENTWISE(name##_b, __VA_ARGS__)
#define ADD_DRAW(name, support, options, precision, method, inputs, outputs)                       \
    ADD_KERNEL(name, DRAW, precision, inputs, on_draws<number>(FN(name)))
#define ROW_COST(name)                                                                             \
    on_rows<number>(FN(name##_helds), FN(name##_parts), FN(prepare_##name),                        \
                    FN(apply_##name##_summarise), FN(merge_##name), FN(apply_##name##_conclude),   \
                    FN(apply_##name##_component))
#define ADD_ROWS(name, topic, options, precision, methods, inputs, outputs)                        \
    ADD_KERNEL(name, topic, precision, inputs, ROW_COST(name))
#define ADD_GRADED_ROWS(name, topic, options, precision, methods, inputs, outputs)                 \
    ADD_KERNEL(                                                                                    \
        name, topic, precision, inputs, [](const elements &all, const kernel_settings &settings) { \
            bool estimates = settings.request.coarse && SG_IMPL_WANTS_VALUE(settings.request);     \
            return estimates ? ROW_COST(name##_estimate)(all, settings)                            \
                             : ROW_COST(name)(all, settings);                                      \
        })
#define ADD_ROW_DRAW(name, support, ...) ADD_ROWS(name, DRAW, __VA_ARGS__)

static void FN(add_kernels)(SG_IMPL_UNUSED std::vector<kernel> &kernels)
{
    SG_IMPL_SINGLE_CALLS(ADD_ELEMENTWISE)
    SG_IMPL_TWIN_CALLS(ADD_TWINS)
    SG_IMPL_GRADED_CALLS(ADD_GRADED)
    SG_IMPL_DRAW_CALLS(ADD_DRAW)
    SG_IMPL_ROW_DRAW_CALLS(ADD_ROW_DRAW)
    SG_IMPL_ROW_SINGLE_CALLS(ADD_ROWS)
    SG_IMPL_ROW_GRADED_CALLS(ADD_GRADED_ROWS)
}
