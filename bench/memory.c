/* How far calls on 10^8 elements raise the peak resident size above the caller's own arrays. The
 * figure includes the threads' stacks and the library's code. */
#include "bench/workloads.h"
#include "tests/support/tensors.h"

#include <stdio.h>
#include <sys/resource.h>
#ifdef _OPENMP
#include <omp.h>
#endif

enum { COUNT = 100000000, DRAWN = 1000 };

static double peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (double)usage.ru_maxrss / 1e6;
#else
    return (double)usage.ru_maxrss * 1024 / 1e6;
#endif
}

enum { OUTPUT_ARRAY = 3 };

static void report(operation op, const sg_tensor *arrays, int64_t rows, double baseline)
{
    sg_tensor operands[MAX_TENSORS];
    for (int i = 0; i < op.operands; i++) {
        const sg_tensor *array = &arrays[i < op.inputs ? i : OUTPUT_ARRAY];
        operands[i] =
            sg_tensor_dense(array->data, array->dtype, 2, (int64_t[]){rows, COUNT / rows});
    }
    operation_run(&op, NULL, operands);

    int threads = 1;
#ifdef _OPENMP
    threads = omp_get_max_threads();
#endif
    double extra = peak_megabytes() - baseline;
    printf("%-26s%10ld x %-10ld%6.2f MB, %5.2f MB a thread\n", op.name, (long)rows,
           (long)(COUNT / rows), extra, extra / threads);
    fflush(stdout);
}

int main(void)
{
    /* Mixed dtypes, so that a whole widened copy would show. */
    const sg_dtype dtypes[] = {SG_F32, SG_F32, SG_BF16, SG_F32};
    const regime everyday = {.a = {0.5, 20}, .b = {0.5, 20}};
    operation beta = operation_half(SG_IMPL_CALL_beta_grad, 0);
    sg_tensor drawn[MAX_TENSORS], arrays[LENGTH(dtypes)];
    operands_new(&beta, SG_F64, 1, DRAWN, drawn);
    draw_call_inputs(&beta, &everyday, drawn);
    for (int i = 0; i < LENGTH(dtypes); i++) {
        arrays[i] = tensor_new_vector(dtypes[i], COUNT);
        for (int index = 0; index < DRAWN; index++)
            tensor_set(&arrays[i], &arrays[i], index, tensor_get(&drawn[i], drawn, index));
        tensor_tile(&arrays[i], DRAWN);
    }

    puts("Memory beyond the caller's arrays, at its peak so far");
    double baseline = peak_megabytes();
    report(operation_named(CALL_FORWARD, "softplus"), arrays, 1, baseline);
    report(operation_make(SG_IMPL_CALL_gamma_grad, NULL), arrays, 1, baseline);
    report(beta, arrays, 1, baseline);
    report(operation_make(SG_IMPL_CALL_dirichlet_backward, NULL), arrays, COUNT / 100, baseline);
    report(operation_make(SG_IMPL_CALL_dirichlet_backward, NULL), arrays, 1, baseline);
    operands_free(&beta, drawn);
    operands_free(&beta, arrays);
    return 0;
}
