/* specgrad-pages: copies a page of the manual from stdin to stdout, with fresh tables of bounds.
 * With any argument, it lists the marks that it knows. */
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
    {MARK("gradient bounds"), print_gradient_bounds},
    {MARK("activation bounds"), print_activation_bounds},
    {MARK("composite bounds"), print_composite_bounds},
    {MARK("distribution bounds"), print_distribution_bounds},
    {MARK("tail factors"), print_tail_factors},
    {MARK("window shares"), print_window_shares},
    {MARK("distribution windows"), print_distribution_windows},
    {MARK("accumulation bounds"), print_accumulation_bounds},
};

enum { TABLE_COUNT = sizeof tables / sizeof *tables };

static void copy_page(void)
{
    bool is_stale = false;
    for (char line[4096]; fgets(line, sizeof line, stdin) != NULL;) {
        is_stale &= strcmp(line, "<!-- end -->\n") != 0;
        fputs(is_stale ? "" : line, stdout);
        for (int k = 0; k < TABLE_COUNT; k++) {
            if (strcmp(line, tables[k].mark) == 0) {
                putchar('\n');
                tables[k].print();
                putchar('\n');
                is_stale = true;
            }
        }
    }
    if (is_stale) {
        harness_fail("a generated table has no end");
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    for (int k = 0; argc > 1 && k < TABLE_COUNT; k++) {
        fputs(tables[k].mark, stdout);
    }
    if (argc == 1) {
        copy_page();
    }
    return fflush(stdout) == 0 ? 0 : HARNESS_EXIT_TROUBLE;
}
