/* The manual's tables of bounds. Each asks the functions that the tests ask, and prints Markdown.
 */
#ifndef ORACLE_PAGES_TABLES_H
#define ORACLE_PAGES_TABLES_H

#include "harness/labels.h"

/* One for each precision. */
label bound_cells(subject s, double (*bound)(const subject *));

void print_activation_bounds(void);
void print_composite_bounds(void);

/* In doc/, without .md. */
const char *page_of(const sg_impl_call *c);

void print_bounds_of(const char *page);
void print_windows_of(const char *page);
void print_tail_factors(void);
void print_window_shares(void);
void print_accumulation_bounds(void);

#endif
