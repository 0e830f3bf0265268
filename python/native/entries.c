#include "entries.h"

#include <specgrad/impl/calls.h>
#include <specgrad/impl/chained.h>
#include <specgrad/impl/draw_calls.h>

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

/* clang-format off */

/* The calls outside the catalogue: X(prefix, name, options, inputs, outputs). */
#define OTHER_CALLS(X) \
    X(sg_, activation_forward, ACTIVATION, (x), (y)) \
    X(sg_, activation_backward, ACTIVATION, (x, y, dy), (dx)) \
    X(sg_, activation_backward2, ACTIVATION, (x, dy), (out)) \
    X(sg_, prelu_forward, NONE, (x, slope), (y)) \
    X(sg_, prelu_backward, NONE, (x, slope, dy), (dx, dslope)) \
    X(sg_, gated_forward, ACTIVATION, (a, b), (y)) \
    X(sg_, gated_backward, ACTIVATION, (a, b, dy), (da, db)) \
    X(sg_, gru_cell_forward, ACTIVATION, \
      (input_gates, hidden_gates, input_bias, hidden_bias, h), (h_next)) \
    X(sg_, gru_cell_backward, ACTIVATION, \
      (input_gates, hidden_gates, input_bias, hidden_bias, h, dh_next), \
      (dinput_gates, dhidden_gates, dinput_bias, dhidden_bias, dh)) \
    X(sg_impl_, gamma_sample_at_rate, GENERATOR, (a, rate), (standard_log_x, log_x, x, copy_of_x)) \
    X(sg_impl_, gamma_pull_back, NONE, \
      (a, rate, standard_log_x, log_x, x, grad_log_x, grad_x), (grad_a, grad_rate)) \
    X(sg_impl_, beta_pull_back, NONE, (a, b, logit_x, x, grad_logit_x, grad_x), (grad_a, grad_b)) \
    X(sg_impl_, dirichlet_pull_back, NONE, \
      (alpha, log_x, x, grad_log_x, grad_x), (grad_alpha, scratch_log_x, scratch_alpha))

#define SG_IMPL_MAP_7(m, c, i, item, ...) m(c, i, item), SG_IMPL_MAP_6(m, c, (i) + 1, __VA_ARGS__)

#define PASS_NONE
#define PASS_VARIATE given->variate,
#define PASS_TAIL given->tail, given->variate,
#define PASS_PLAIN_TAIL given->tail,
#define PASS_GENERATOR given->generator,
#define PASS_ACTIVATION given->activation,

#define RUNNER(prefix, name, options, inputs, outputs) \
    static sg_status run_##name(const sg_context *ctx, const call_options *given, \
                                const sg_tensor *const *tensors) \
    { \
        (void)given; \
        return prefix##name(ctx, PASS_##options SG_IMPL_MEMBERS(tensors, inputs), \
                            SG_IMPL_MEMBERS(tensors + SG_IMPL_LENGTH(inputs), outputs)); \
    }
#define ENTRY(prefix, name, options, inputs, outputs) \
    {#name, TAKES_##options, SG_IMPL_LENGTH(inputs), SG_IMPL_LENGTH(outputs), run_##name},

#define RUNNER_OF_ROW(name, topic, options, precision, methods, inputs, outputs) \
    RUNNER(sg_, name, options, inputs, outputs)
#define ENTRY_OF_ROW(name, topic, options, precision, methods, inputs, outputs) \
    ENTRY(sg_, name, options, inputs, outputs)

/* A call with slopes is there again as NAME_chained, with the tensors of sg_impl_chained. */
#define CHAINED_RUNNER(name, ...) \
    static sg_status run_##name##_chained(const sg_context *ctx, const call_options *given, \
                                          const sg_tensor *const *tensors) \
    { \
        return sg_impl_chained(ctx, SG_IMPL_CALL_##name, given->tail, given->variate, tensors); \
    }
#define CHAINED_ENTRY(name, topic, options, precision, methods, inputs, outputs) \
    {#name "_chained", TAKES_##options, SG_IMPL_LENGTH(inputs) + 2, SG_IMPL_LENGTH(outputs) + 1, \
     run_##name##_chained},

SG_IMPL_CALLS(RUNNER_OF_ROW)
SG_IMPL_GRADED_CALLS(CHAINED_RUNNER)
SG_IMPL_ROW_GRADED_CALLS(CHAINED_RUNNER)
OTHER_CALLS(RUNNER)

static const entry entries[] = {
    SG_IMPL_CALLS(ENTRY_OF_ROW)
    SG_IMPL_GRADED_CALLS(CHAINED_ENTRY)
    SG_IMPL_ROW_GRADED_CALLS(CHAINED_ENTRY)
    OTHER_CALLS(ENTRY)
};
/* clang-format on */

const entry *entry_at(int64_t number)
{
    return (uint64_t)number < sizeof entries / sizeof *entries ? &entries[number] : NULL;
}

/* The CUDA library is loaded at its first use, so that a program on the CPU never pays for it. */
static sg_status (*create_cuda_context)(int device, void *stream, sg_context **ctx);
static _Thread_local bool lacked_cuda;

/* Making a CUDA context queries the driver, so each thread keeps its last. */
static pthread_key_t last_cuda_context;
static _Thread_local placement last_cuda_placement;

static void destroy_context(void *ctx)
{
    sg_context_destroy(ctx);
}

static void load_cuda(void)
{
    void *library = dlopen("libspecgrad-cuda.so.0", RTLD_NOW);
    if (library != NULL && pthread_key_create(&last_cuda_context, destroy_context) == 0)
        *(void **)&create_cuda_context = dlsym(library, "sg_cuda_context_create");
}

static sg_status borrow_cuda_context(const placement *place, sg_context **ctx)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_cuda);
    lacked_cuda = create_cuda_context == NULL;
    if (lacked_cuda)
        return SG_NO_DEVICE;

    sg_context *last = *ctx = pthread_getspecific(last_cuda_context);
    if (last != NULL && place->device == last_cuda_placement.device &&
        place->stream == last_cuda_placement.stream)
        return SG_OK;
    sg_status status = create_cuda_context(place->device, place->stream, ctx);
    if (status == SG_OK && pthread_setspecific(last_cuda_context, *ctx) == 0) {
        sg_context_destroy(last);
        last_cuda_placement = *place;
    }
    return status;
}

sg_status run_entry(const entry *call, const placement *place, const call_options *options,
                    const sg_tensor *const *tensors)
{
    sg_context *base = NULL, *in_f32 = NULL;
    sg_status status = SG_OK;
    if (place->device != ON_CPU)
        status = borrow_cuda_context(place, &base);
    else if (place->threads != 0)
        status = sg_cpu_context_create(place->threads, &base);
    if (status == SG_OK && place->accumulates_in_f32)
        status = sg_context_accumulating_in(base, SG_F32, &in_f32);
    if (status == SG_OK)
        status = call->run(in_f32 != NULL ? in_f32 : base, options, tensors);
    sg_context_destroy(in_f32);
    if (place->device == ON_CPU)
        sg_context_destroy(base);
    return status;
}

const char *last_failure(void)
{
    if (!lacked_cuda)
        return sg_last_error();
    lacked_cuda = false;
    return "specgrad was built without CUDA. With nvcc on PATH, build it again from its source: "
           "SPECGRAD_CONFIGURE_FLAGS=--with-cuda "
           "pip install --no-cache-dir --force-reinstall --no-deps SOURCE";
}

static atomic_bool is_switched_to_f32;

bool accumulates_in_f32(void)
{
    return is_switched_to_f32;
}

void set_accumulates_in_f32(bool is_on)
{
    is_switched_to_f32 = is_on;
}
