/* Chooses the instruction set, once. */
#include "lib/cpu/kernels.h"

#include <stdatomic.h>
#include <stdlib.h>

#if defined(SG_IMPL_HAVE_AVX2) || defined(SG_IMPL_HAVE_AVX512)
#include <cpuid.h>

static bool runs_avx2(void)
{
    /* Clang's builtin does not know F16C. */
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    bool has_f16c = __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_F16C);
    __builtin_cpu_init();
    return has_f16c && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
#endif

#ifdef SG_IMPL_HAVE_AVX512
static bool runs_avx512(void)
{
    return runs_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
}
#endif

static const kernel_table *choose_kernels(void)
{
    /* Best first. */
    const struct {
        const kernel_table *table;
        bool runs;
    } paths[] = {
#ifdef SG_IMPL_HAVE_AVX512
        {&sg_impl_avx512_kernels, runs_avx512()},
#endif
#ifdef SG_IMPL_HAVE_AVX2
        {&sg_impl_avx2_kernels, runs_avx2()},
#endif
#ifdef SG_IMPL_HAVE_NEON
        {&sg_impl_neon_kernels, true},
#endif
        {&sg_impl_scalar_kernels, true},
#ifdef SG_IMPL_HAVE_EMULATED_AVX512
        {&sg_impl_avx512_kernels, true},
#endif
    };

    const char *wanted = getenv("SPECGRAD_ISA");
    const kernel_table *chosen = NULL;
    for (int i = 0; i < SG_IMPL_COUNT(paths); i++) {
        bool named = wanted != NULL && strcmp(wanted, paths[i].table->name) == 0;
        if (paths[i].runs && (chosen == NULL || named))
            chosen = paths[i].table;
    }
    return chosen;
}

const kernel_table *sg_impl_kernels(void)
{
    /* Threads that race here store the same pointer, to constant data. */
    static _Atomic(const kernel_table *) chosen;
    const kernel_table *table = atomic_load_explicit(&chosen, memory_order_relaxed);
    if (table == NULL) {
        table = choose_kernels();
        atomic_store_explicit(&chosen, table, memory_order_relaxed);
    }
    return table;
}

const char *sg_cpu_isa(void)
{
    return sg_impl_kernels()->name;
}
