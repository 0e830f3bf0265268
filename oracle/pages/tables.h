/* The manual's tables of bounds. Each asks the functions that the tests ask, and prints Markdown.
 */
#ifndef ORACLE_PAGES_TABLES_H
#define ORACLE_PAGES_TABLES_H

void print_gradient_bounds(void);
void print_activation_bounds(void);
void print_composite_bounds(void);
void print_distribution_bounds(void);
void print_tail_factors(void);
void print_window_shares(void);
void print_distribution_windows(void);
void print_accumulation_bounds(void);

#endif
