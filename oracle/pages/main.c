/* specgrad-pages: copies a page of the manual from stdin to stdout, with fresh tables of bounds.
 * With any argument, it lists the marks that the manual must have, some more than once. */
#include "harness/fail.h"
#include "oracle/pages/tables.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define MARK(name) "<!-- generated: " name " -->\n"

static const struct {
    const char *mark;
    void (*print)(void);
} tables[] = {
    {MARK("activation bounds"), print_activation_bounds},
    {MARK("composite bounds"), print_composite_bounds},
    {MARK("tail factors"), print_tail_factors},
    {MARK("window shares"), print_window_shares},
    {MARK("accumulation bounds"), print_accumulation_bounds},
};

enum { TABLE_COUNT = sizeof tables / sizeof *tables };

/* False if the line marks none. */
static bool print_table(const char *line)
{
    char page[64];
    if (sscanf(line, MARK("bounds of %63s"), page) == 1) {
        putchar('\n');
        print_bounds_of(page);
        return true;
    }
    if (sscanf(line, MARK("windows of %63s"), page) == 1) {
        putchar('\n');
        print_windows_of(page);
        return true;
    }
    for (int k = 0; k < TABLE_COUNT; k++) {
        if (strcmp(line, tables[k].mark) == 0) {
            putchar('\n');
            tables[k].print();
            return true;
        }
    }
    return false;
}

static void copy_page(void)
{
    bool is_stale = false;
    for (char line[4096]; fgets(line, sizeof line, stdin) != NULL;) {
        is_stale &= strcmp(line, "<!-- end -->\n") != 0;
        fputs(is_stale ? "" : line, stdout);
        if (print_table(line)) {
            putchar('\n');
            is_stale = true;
        }
    }
    if (is_stale) {
        harness_fail("a generated table has no end");
    }
}

static void list_marks(void)
{
    for (int k = 0; k < TABLE_COUNT; k++) {
        fputs(tables[k].mark, stdout);
    }
    for (int call = 0; (call = next_call(call, is_function)) != 0;) {
        const char *page = page_of(sg_impl_describe(call));
        printf(MARK("bounds of %s") MARK("windows of %s"), page, page);
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    argc > 1 ? list_marks() : copy_page();
    return fflush(stdout) == 0 ? 0 : HARNESS_EXIT_TROUBLE;
}
