/* The preprocessor's side of the catalogue's parenthesised lists. */
#ifndef SG_IMPL_LISTS_H
#define SG_IMPL_LISTS_H

#define SG_IMPL_OPEN(...) __VA_ARGS__
#define SG_IMPL_APPLY(macro, ...) macro(__VA_ARGS__)
#define SG_IMPL_PASTE(first, second) SG_IMPL_PASTE_EXPANDED(first, second)
#define SG_IMPL_PASTE_EXPANDED(first, second) first##second

/* The name in an input's (name, domain). */
#define SG_IMPL_NAME_OF(input) SG_IMPL_FIRST_OF_TWO input
#define SG_IMPL_FIRST_OF_TWO(name, domain) name

/* clang-format off */

#define SG_IMPL_LENGTH(list) \
    SG_IMPL_SIXTEENTH(SG_IMPL_OPEN list, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, ~)
#define SG_IMPL_SIXTEENTH(...) SG_IMPL_PICK(__VA_ARGS__)
#define SG_IMPL_PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, count, ...) count

/* macro(context, index, item) for each item of a list, with commas between. */
#define SG_IMPL_MAP(macro, context, list) \
    SG_IMPL_APPLY(SG_IMPL_PASTE(SG_IMPL_MAP_, SG_IMPL_LENGTH(list)), macro, context, 0, \
                  SG_IMPL_OPEN list)
#define SG_IMPL_MAP_1(m, c, i, item) m(c, i, item)
#define SG_IMPL_MAP_2(m, c, i, item, ...) m(c, i, item), SG_IMPL_MAP_1(m, c, (i) + 1, __VA_ARGS__)
#define SG_IMPL_MAP_3(m, c, i, item, ...) m(c, i, item), SG_IMPL_MAP_2(m, c, (i) + 1, __VA_ARGS__)
#define SG_IMPL_MAP_4(m, c, i, item, ...) m(c, i, item), SG_IMPL_MAP_3(m, c, (i) + 1, __VA_ARGS__)
#define SG_IMPL_MAP_5(m, c, i, item, ...) m(c, i, item), SG_IMPL_MAP_4(m, c, (i) + 1, __VA_ARGS__)
#define SG_IMPL_MAP_6(m, c, i, item, ...) m(c, i, item), SG_IMPL_MAP_5(m, c, (i) + 1, __VA_ARGS__)
/* The other lengths of a Hessian's triangle. */
#define SG_IMPL_MAP_10(m, c, i, p, q, r, s, t, ...) \
    SG_IMPL_MAP_5(m, c, i, p, q, r, s, t), SG_IMPL_MAP_5(m, c, (i) + 5, __VA_ARGS__)
#define SG_IMPL_MAP_15(m, c, i, p, q, r, s, t, ...) \
    SG_IMPL_MAP_5(m, c, i, p, q, r, s, t), SG_IMPL_MAP_10(m, c, (i) + 5, __VA_ARGS__)

/* macro(first, second) for the names of each pair of inputs i <= j, in row-major order. */
#define SG_IMPL_EACH_PAIR(macro, inputs) \
    SG_IMPL_APPLY(SG_IMPL_PASTE(SG_IMPL_PAIRS_, SG_IMPL_LENGTH(inputs)), macro, \
                  SG_IMPL_NAMES(inputs))
#define SG_IMPL_PAIRS_1(m, p) m(p, p)
#define SG_IMPL_PAIRS_2(m, p, q) m(p, p), m(p, q), SG_IMPL_PAIRS_1(m, q)
#define SG_IMPL_PAIRS_3(m, p, q, r) m(p, p), m(p, q), m(p, r), SG_IMPL_PAIRS_2(m, q, r)
#define SG_IMPL_PAIRS_4(m, p, q, r, s) \
    m(p, p), m(p, q), m(p, r), m(p, s), SG_IMPL_PAIRS_3(m, q, r, s)
#define SG_IMPL_PAIRS_5(m, p, q, r, s, t) \
    m(p, p), m(p, q), m(p, r), m(p, s), m(p, t), SG_IMPL_PAIRS_4(m, q, r, s, t)

/* clang-format on */

/* X on each of the rows, once `rewrite` has made other columns of it. The first scan leaves
 * X (columns), and the second expands that. */
#define SG_IMPL_REWRITTEN(rows, rewrite, X) SG_IMPL_RESCAN(rows(X rewrite))
#define SG_IMPL_RESCAN(...) __VA_ARGS__

/* An array's first members as arguments, one for each item of a list. */
#define SG_IMPL_MEMBERS(array, list) SG_IMPL_MAP(SG_IMPL_MEMBER, array, list)
#define SG_IMPL_MEMBER(array, index, item) (array)[index]

/* A list of inputs as parameters of one type, and as arguments. */
#define SG_IMPL_PARAMETERS(type, inputs) SG_IMPL_MAP(SG_IMPL_PARAMETER, type, inputs)
#define SG_IMPL_PARAMETER(type, index, input) type SG_IMPL_NAME_OF(input)
#define SG_IMPL_NAMES(inputs) SG_IMPL_MAP(SG_IMPL_NAME, ~, inputs)
#define SG_IMPL_NAME(unused, index, input) SG_IMPL_NAME_OF(input)

#endif
