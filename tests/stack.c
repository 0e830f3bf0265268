/* No call takes 64 KiB of any thread's stack. Each thread of a team paints the stack below it, and
 * after the calls finds how far down the paint is gone. */
#include "tests/support/composites.h"
#include "tests/support/draws.h"
#include "tests/support/inputs.h"
#include "tests/support/tap.h"

#include <string.h>

/* The promise is 64 KiB. The rest is left for libc, which keeps its own data on a thread's stack,
 * and for the levels that sums far longer than these would add. */
enum { LIMIT = 52 << 10, PAINTED = 96 << 10, PAINT = 0xc5 };

/* The counts are enough for two threads. */
enum { TEAM = 2, SHARED = 2200, SHARED_ACTIVATION = 40000 };

static const sg_context *ctx;

/* Gives the depth of the lowest byte that has lost its paint, and paints it all again. The paint
 * ends short of this function's own frame. */
__attribute__((noinline)) static int repaint(void)
{
    enum { OWN_FRAME = 2048 };
    static _Thread_local volatile unsigned char *bottom;
    if (bottom == NULL)
        bottom = (unsigned char *)__builtin_frame_address(0) - PAINTED;
    int untouched = 0;
    while (untouched < PAINTED - OWN_FRAME && bottom[untouched] == PAINT)
        untouched++;
    for (int i = untouched; i < PAINTED - OWN_FRAME; i++)
        bottom[i] = PAINT;
    return PAINTED - untouched;
}

/* The most that any thread has taken since the last time. OpenMP gives each team the same threads.
 */
static int depth(void)
{
    int deepest = 0;
#pragma omp parallel num_threads(TEAM) reduction(max : deepest)
    deepest = repaint();
    return deepest;
}

static void check(const char *calls)
{
    int deepest = depth();
    tap_ok(deepest <= LIMIT, "%s stay within the stack's limit", calls);
    tap_diag("they take %d bytes", deepest);
}

/* With `strided`, every other operand is transposed, and so passes through buffers. */
static void run_operation(const operation *op, sg_dtype dtype, bool strided, int64_t rows,
                          int64_t columns)
{
    random_state rng = random_for(op);
    sg_tensor operands[MAX_TENSORS];
    operands_new(op, dtype, rows, columns, operands);
    inputs_fill_repeating(op, operands, &rng);
    for (int i = 0; strided && i < op->operands; i += 2) {
        operands[i].strides[0] = 1;
        operands[i].strides[1] = rows;
    }
    operation_run(op, ctx, operands);
    operands_free(op, operands);
}

static void run_operations(bool activations, bool on_rows)
{
    for (const operation *op = all_operations(); op->form; op++) {
        if (operation_is_activation(op) != activations || operation_is_on_rows(op) != on_rows)
            continue;
        for (sg_dtype dtype = SG_F16; dtype <= SG_F64; dtype++) {
            run_operation(op, dtype, false, 1, 1);
            run_operation(op, dtype, true, 2, operation_share(op, 100));
            if (!activations && !operation_is_thinned(op))
                run_operation(op, dtype, dtype % 2, SHARED / 100, 100);
            if (on_rows) {
                run_operation(op, dtype, true, 2, SHARED);
                run_operation(op, dtype, false, (int64_t)4 * TEAM, 600);
            }
        }
    }
}

static void run_composite(const composite_recipe *recipe, random_state *rng)
{
    composite_call call = composite_new(recipe, rng);
    composite_run(&call, ctx);
    composite_free(&call);
}

static void run_composites(random_state *rng)
{
    for (composite_form form = 0; form < COMPOSITE_FORMS; form++) {
        for (int i = 0; i < 40; i++) {
            composite_recipe recipe = composite_draw_recipe(form, EVERY_FEATURE, 600, rng);
            run_composite(&recipe, rng);
        }
        const char *activation = form >= GATED_FORWARD ? "gelu" : NULL;
        run_composite(&(composite_recipe){form, activation, SG_F16, 2, {600, 64}, 2, STRIDED}, rng);
    }
}

/* The terms are broadcast, so that a tree of many levels needs no memory. */
static void run_sum(int64_t sums, int64_t length)
{
    sg_tensor slopes = tensor_new_vector(SG_F16, sums), gradients = tensor_new_vector(SG_F16, sums);
    sg_tensor x = {slopes.data, SG_F16, 2, {length, sums}, {0, 1}};
    if (sg_prelu_backward(ctx, &x, &slopes, &x, NULL, &gradients) != SG_OK)
        tap_bail_out("%s", sg_last_error());
    free(slopes.data);
    free(gradients.data);
}

static void run_draw(sampler kind, sg_dtype dtype, int64_t rows, int64_t columns)
{
    draw_call call = draws_new(kind, dtype, rows, columns);
    draws_set_shapes(&call, 0.5, 2);
    draws_run(&call, ctx);
    draws_free(&call);
}

static void run_draws(void)
{
    for (sampler kind = 0; (kind = next_call(kind, is_draw));) {
        for (sg_dtype dtype = SG_F16; dtype <= SG_F64; dtype++) {
            run_draw(kind, dtype, 1, 2);
            run_draw(kind, dtype, SHARED / 10, 10);
            run_draw(kind, dtype, 1, SHARED);
            run_draw(kind, dtype, (int64_t)4 * TEAM, 600);
        }
        if (sampler_is_on_rows(kind))
            run_draw(kind, SG_F16, 1, 300000);
    }
}

__attribute__((noinline)) static void take_too_much(void)
{
    char frame[LIMIT + 1024];
    memset(frame, 0, sizeof frame);
    __asm__ volatile("" : : "r"(frame) : "memory");
}

static bool sees_too_much_on_last_thread(void)
{
#pragma omp parallel for num_threads(TEAM) schedule(static)
    for (int i = 0; i < TEAM; i++)
        if (i == TEAM - 1)
            take_too_much();
    return depth() > LIMIT;
}

static const char *reason_to_skip(void)
{
#ifdef __has_feature
#if __has_feature(address_sanitizer)
    return "AddressSanitizer pads and moves the frames";
#endif
#endif
#if defined(__SANITIZE_ADDRESS__)
    return "AddressSanitizer pads and moves the frames";
#elif !defined(__OPTIMIZE__)
    return strcmp(sg_cpu_isa(), "scalar") != 0
               ? "unoptimised vector code keeps every value on the stack"
               : NULL;
#else
    return NULL;
#endif
}

int main(void)
{
    if (reason_to_skip() != NULL) {
        tap_skip(reason_to_skip(), "calls stay within the stack's limit");
        return tap_finish();
    }
    sg_context *team = context_with_threads(TEAM);
    random_state rng = random_seeded(1);
    ctx = team;
    depth();

    run_operations(true, false);
    operation softplus = operation_named(CALL_BACKWARD, "softplus");
    run_operation(&softplus, SG_F16, true, SHARED_ACTIVATION / 100, 100);
    check("activations");
    run_operations(false, false);
    check("gradients, special functions, CDFs and densities");
    run_operations(false, true);
    check("calls on short and long rows");
    run_composites(&rng);
    check("PReLU, gated products and the GRU cell");
    run_sum(1, 1 << 23);
    run_sum(64, 1 << 17);
    check("long sums");
    run_draws();
    check("draws");

    tap_ok(sees_too_much_on_last_thread(), "control: a frame beyond the limit is seen");
    sg_context_destroy(team);
    return tap_finish();
}
