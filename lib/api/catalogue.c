/* The catalogue, as data. */
#include <specgrad/impl/call_description.h>
#include <specgrad/impl/calls.h>

#include <stddef.h>

/* clang-format off */
#define INPUT(unused, index, input) NAME_AND_DOMAIN input
#define NAME_AND_DOMAIN(name, domain) {#name, SG_IMPL_DOMAIN_##domain}
#define OUTPUT(unused, index, name) #name

#define ROW(kind, topic, support, name, options, precision, methods, inputs, outputs) \
    [SG_IMPL_CALL_##name] = { \
        #name, SG_IMPL_KIND_##kind, SG_IMPL_TOPIC_##topic, SG_IMPL_OPTIONS_##options, support, \
        SG_IMPL_LENGTH(inputs), SG_IMPL_LENGTH(outputs), \
        {SG_IMPL_MAP(INPUT, ~, inputs)}, {SG_IMPL_MAP(OUTPUT, ~, outputs)}},

#define SINGLE(name, topic, ...) ROW(SINGLE, topic, 0, name, __VA_ARGS__)
#define TWIN(name, topic, ...) ROW(TWIN, topic, 0, name, __VA_ARGS__)
#define GRADED(name, topic, ...) ROW(GRADED, topic, 0, name, __VA_ARGS__)
#define ROW_SINGLE(name, topic, ...) ROW(ROW_SINGLE, topic, 0, name, __VA_ARGS__)
#define ROW_GRADED(name, topic, ...) ROW(ROW_GRADED, topic, 0, name, __VA_ARGS__)
#define DRAW(name, on, ...) ROW(DRAW, DRAW, SG_IMPL_DOMAIN_##on, name, __VA_ARGS__)
#define ROW_DRAW(name, on, ...) ROW(ROW_DRAW, DRAW, SG_IMPL_DOMAIN_##on, name, __VA_ARGS__)
#define HESSIAN(name, topic, ...) ROW(HESSIAN, topic, 0, name, __VA_ARGS__)
#define ROW_HESSIAN(name, topic, ...) ROW(ROW_HESSIAN, topic, 0, name, __VA_ARGS__)

static const sg_impl_call calls[SG_IMPL_CALL_END] = {
    SG_IMPL_SINGLE_CALLS(SINGLE)
    SG_IMPL_TWIN_CALLS(TWIN)
    SG_IMPL_GRADED_CALLS(GRADED)
    SG_IMPL_ROW_SINGLE_CALLS(ROW_SINGLE)
    SG_IMPL_ROW_GRADED_CALLS(ROW_GRADED)
    SG_IMPL_DRAW_CALLS(DRAW)
    SG_IMPL_ROW_DRAW_CALLS(ROW_DRAW)
    SG_IMPL_HESSIAN_CALLS(HESSIAN)
    SG_IMPL_ROW_HESSIAN_CALLS(ROW_HESSIAN)
};
/* clang-format on */

const sg_impl_call *sg_impl_describe(int id)
{
    return id > SG_IMPL_NO_CALL && id < SG_IMPL_CALL_END ? &calls[id] : NULL;
}
