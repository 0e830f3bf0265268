/* The library inside a program that forks, unloads it, and has OpenMP regions of its own. Each case
 * runs in a fresh process, which has loaded neither the library nor OpenMP. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_NOLOAD and syscall */

#include "tests/support/tap.h"

#include <specgrad/specgrad.h>

#if defined(__linux__) && defined(SHARED_LIBRARY)

#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TEAM = 24, LONGEST = 1 << 19, PATIENCE_SECONDS = 120 };

static float values[LONGEST];
static void *library;

#define FIND(handle, name) ((__typeof__(name) *)dlsym(handle, #name))

void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags);

static void load(void)
{
    library = dlopen(SHARED_LIBRARY, RTLD_NOW);
    if (library == NULL)
        tap_bail_out("%s", dlerror());
}

/* One call that is shared out piece by piece, and one that is shared evenly. */
static bool computes(const sg_context *ctx, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        values[i] = 2;
    sg_tensor x = {values, SG_F32, 1, {count}, {1}};
    sg_activation cosine;
    return FIND(library, sg_lgamma)(ctx, &x, &x) == SG_OK &&
           FIND(library, sg_activation_by_name)("cos", &cosine) == SG_OK &&
           FIND(library, sg_activation_forward)(ctx, &cosine, &x, &x) == SG_OK && values[0] == 1 &&
           values[count - 1] == 1;
}

/* The live threads whose numbers are not among those of the last time. */
static int count_new_threads(void)
{
    enum { MOST = 4 * TEAM };
    static long known[MOST];
    long live[MOST] = {0};
    int count = 0, added = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (const struct dirent *entry; tasks && count < MOST && (entry = readdir(tasks));) {
        long number = live[count++] = strtol(entry->d_name, NULL, 10);
        bool is_known = number == 0 || number == getpid();
        for (int i = 0; i < MOST; i++)
            is_known |= known[i] == number;
        added += !is_known;
    }
    if (tasks)
        closedir(tasks);
    memcpy(known, live, sizeof known);
    return added;
}

static void do_nothing(void *unused)
{
    (void)unused;
}

/* What `#pragma omp parallel` compiles to. 0 threads are OpenMP's count. */
static void run_own_region(unsigned threads)
{
    FIND(dlopen("libgomp.so.1", RTLD_NOW), GOMP_parallel)(do_nothing, NULL, threads, 0);
}

static int status_of(pid_t child, bool (*holds)(void))
{
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        _exit(holds() ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

static bool computes_when_loaded(void)
{
    load();
    return computes(NULL, LONGEST);
}

static bool has_whole_team(void)
{
    return computes_when_loaded() && count_new_threads() == TEAM - 1;
}

static bool has_team_after_own_region(void)
{
    run_own_region(2);
    return has_whole_team();
}

static bool has_team_in_child_of_plain_parent(void)
{
    return status_of(fork(), has_whole_team) == 0;
}

static bool loads_after_fork(void)
{
    run_own_region(0);
    return status_of(fork(), computes_when_loaded) == 0;
}

static bool hang_in_own_region(void)
{
    alarm(1);
    run_own_region(0);
    return true;
}

static bool own_region_hangs_after_fork(void)
{
    run_own_region(0);
    int status = status_of(fork(), hang_in_own_region);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
}

static bool survives_fork_without_handlers(void)
{
    return computes_when_loaded() &&
           status_of((pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0), computes_when_loaded) == 0;
}

static bool survives_dlclose(void)
{
    bool holds = computes_when_loaded() && dlclose(library) == 0;
    /* Only a thread that spins would crash at once, so look for the code that they wait in. */
    return holds && dlopen("libgomp.so.1", RTLD_NOW | RTLD_NOLOAD) != NULL &&
           computes_when_loaded();
}

static bool keeps_threads(const sg_context *ctx)
{
    bool holds = computes(ctx, LONGEST) && count_new_threads() == TEAM - 1;
    for (int64_t count = 1000; count < LONGEST; count *= 3) {
        holds &= computes(ctx, count);
        run_own_region(0);
    }
    return holds && count_new_threads() == 0;
}

static bool keeps_threads_by_default(void)
{
    load();
    return keeps_threads(NULL);
}

static bool keeps_threads_of_context(void)
{
    load();
    sg_context *ctx = NULL;
    return FIND(library, sg_cpu_context_create)(TEAM, &ctx) == SG_OK && keeps_threads(ctx);
}

static bool smaller_team_loses_threads(void)
{
    run_own_region(0);
    count_new_threads();
    run_own_region(2);
    run_own_region(0);
    return count_new_threads() == TEAM - 2;
}

/* The stack is too small, and the guard below it is one page. */
enum { GUARDED = 128 << 10, SMALL_STACK = 16 << 10 };
static unsigned char *beyond_guard;

static void *draw(void *unused)
{
    float shape = 2;
    sg_tensor a = {&shape, SG_F32, 0, {0}, {0}}, x = {values, SG_F32, 1, {500}, {1}};
    FIND(library, sg_beta_sample)(NULL, &(sg_generator){0}, &a, &a, &x, NULL);
    return unused;
}

static bool draw_on_small_stack(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    return pthread_attr_setstack(&attributes, beyond_guard + GUARDED + getpagesize(),
                                 SMALL_STACK) == 0 &&
           pthread_create(&thread, &attributes, draw, NULL) == 0 && pthread_join(thread, NULL) == 0;
}

static bool stops_at_guard(void)
{
    load();
    size_t page = (size_t)getpagesize();
    beyond_guard = mmap(NULL, GUARDED + page + SMALL_STACK, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (mprotect(beyond_guard + GUARDED, page, PROT_NONE) != 0)
        return false;
    int status = status_of(fork(), draw_on_small_stack);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV && beyond_guard[0] == 0 &&
           memcmp(beyond_guard, beyond_guard + 1, GUARDED - 1) == 0;
}

static const struct {
    bool (*holds)(void);
    const char *name;
} cases[] = {
    {has_whole_team, "a process that was not forked gets its threads"},
    {has_team_after_own_region, "so does one that has used OpenMP before it loads the library"},
    {has_team_in_child_of_plain_parent, "so does a child whose parent had no OpenMP"},
    {loads_after_fork, "a child may first load the library after its parent has used OpenMP"},
    {own_region_hangs_after_fork, "control: a parallel region in such a child hangs"},
    {survives_fork_without_handlers, "a child computes after a fork that runs no handlers"},
    {survives_dlclose, "dlclose after a threaded call leaves the threads their code"},
    {keeps_threads_by_default, "calls of many sizes, between the host's regions, start no threads"},
    {keeps_threads_of_context, "nor do they with a context of the host's thread count"},
    {smaller_team_loses_threads, "control: after a smaller team, libgomp starts threads again"},
    {stops_at_guard,
     "a stack that is too small faults at its guard page, and nothing beyond it changes"},
};

static int status_of_fresh_process(const char *name)
{
    pid_t child = fork();
    if (child == 0) {
        char team[16];
        snprintf(team, sizeof team, "%d", TEAM);
        setenv("OMP_NUM_THREADS", team, 1);
        alarm(PATIENCE_SECONDS);
        execl("/proc/self/exe", "host_process", name, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

static const char *reason_to_skip(bool (*holds)(void))
{
    const char *emulator = getenv("EMULATOR");
    if (emulator != NULL && emulator[0] != '\0')
        return "an emulator cannot start fresh processes";
    if (holds == stops_at_guard && STACK_CFLAGS[0] == '\0')
        return "the compiler has no stack-clash protection";
    if (holds == stops_at_guard)
        return sysconf(_SC_THREAD_STACK_MIN) > SMALL_STACK ? "no stack is so small here" : NULL;
    return dlopen("libgomp.so.1", RTLD_NOW | RTLD_NOLOAD) ? NULL
                                                          : "the library does not use libgomp";
}

int main(int argc, char **argv)
{
    const size_t count = sizeof cases / sizeof *cases;
    for (size_t i = 0; i < count && argc == 2; i++)
        if (strcmp(argv[1], cases[i].name) == 0)
            _exit(cases[i].holds() ? EXIT_SUCCESS : EXIT_FAILURE);

    load();
    for (size_t i = 0; i < count; i++) {
        const char *reason = reason_to_skip(cases[i].holds);
        if (reason != NULL) {
            tap_skip(reason, "%s", cases[i].name);
            continue;
        }
        int status = status_of_fresh_process(cases[i].name);
        if (!tap_ok(status == 0, "%s", cases[i].name))
            tap_diag("wait status %#x", (unsigned)status);
    }
    return tap_finish();
}

#else

int main(void)
{
    tap_skip("it needs Linux and the shared library", "the library suits a host process");
    return tap_finish();
}

#endif
