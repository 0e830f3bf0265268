/* One way to run any call of the library, for all three bindings. Nothing here needs the GIL. */
#ifndef SG_IMPL_PYTHON_ENTRIES_H
#define SG_IMPL_PYTHON_ENTRIES_H

#include <specgrad/specgrad.h>

#include <stdbool.h>

enum { MAX_DIMS = 8, MAX_TENSORS = 24, ON_CPU = -1 };

/* Where a call runs. */
typedef struct {
    int device;  /* a CUDA ordinal, or ON_CPU */
    int threads; /* on the CPU; 0 means OpenMP's count */
    void *stream;
    bool accumulates_in_f32;
} placement;

/* Each call reads the ones that it has. */
typedef struct {
    sg_tail tail;
    sg_variate variate;
    const sg_generator *generator;
    const sg_activation *activation;
} call_options;

typedef enum {
    TAKES_NONE,
    TAKES_VARIATE,
    TAKES_TAIL,
    TAKES_PLAIN_TAIL,
    TAKES_GENERATOR,
    TAKES_ACTIVATION
} option_set;

/* Its tensors are in the order of the C function, and NULL where that allows it. */
typedef struct {
    const char *name;   /* without sg_ or sg_impl_ */
    option_set options; /* TAKES_TAIL comes with a variate */
    int inputs;
    int outputs;
    sg_status (*run)(const sg_context *ctx, const call_options *options,
                     const sg_tensor *const *tensors);
} entry;

/* They run from 0 without gaps, and any other number gives NULL. */
const entry *entry_at(int64_t number);

sg_status run_entry(const entry *call, const placement *place, const call_options *options,
                    const sg_tensor *const *tensors);

/* Why this thread's last run_entry failed. Read it once after each failure. */
const char *last_failure(void);

/* Python's switch, which all threads share. */
bool accumulates_in_f32(void);
void set_accumulates_in_f32(bool is_on);

#endif
