/* Part of activation_body.h: f32 kernels whose stores pass the caches by. An ordinary store first
 * reads the line that it fills, which adds half to the traffic of a formula that waits only for
 * memory. The output must begin a cache line. */

#define STREAMING_KERNEL(name, inputs)                                                             \
    static void streaming_kernel_##name(int64_t count, const void *const *in, void *const *out,    \
                                        const kernel_settings *settings)                           \
    {                                                                                              \
        const kernel_settings fixed = *settings;                                                   \
        const void *from[inputs];                                                                  \
        float *to = out[0];                                                                        \
        memcpy(from, in, sizeof from);                                                             \
        for (int64_t i = 0; i < count; i += LANES) {                                               \
            real values[inputs];                                                                   \
            FN(load_each)(values, from, inputs, i, sizeof(float));                                 \
            FN(apply_##name)(values, values, &fixed);                                              \
            X86(stream_ps)(to + i, values[0]);                                                     \
        }                                                                                          \
        _mm_sfence(); /* such stores are not ordered with the ones that release a lock */          \
    }

#define STREAMED_PASSES(X, name)                                                                   \
    X(name##_forward, 1) X(name##_backward, 2) X(name##_backward_from_output, 2)
#define STREAMED_OPERATIONS(X)                                                                     \
    STREAMED_PASSES(X, relu)                                                                       \
    STREAMED_PASSES(X, relu6) STREAMED_PASSES(X, leaky_relu) STREAMED_PASSES(X, hardtanh)

STREAMED_OPERATIONS(STREAMING_KERNEL)
