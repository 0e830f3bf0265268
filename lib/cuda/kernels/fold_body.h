/* Part of a body for instantiate.h: a block's sums along rows, in the order of sum_order.h.
 *
 * Callers pass the number of a summand's parts and the functions that read and merge them as
 * constants. Nothing is assumed of a zero: a lane without a term is left out, not added.
 *
 * Sums lie in shared memory, in a column of ROW_SLOTS for each part. A piece's slot is `depth`
 * times its number, and those after it are a stack for its chunks. The pieces are numbered down the
 * block's rows first, so a row's sum ends in the slot of its first. */

typedef struct {
    real parts[MAX_ROW_PARTS];
} FN(summand);

typedef void FN(merger)(real *earlier, const real *later);

/* Takes the row's number in the block, and the component's. */
typedef void FN(reader)(const void *source, int row, int64_t i, real *parts);

DEVICE_FN void FN(read_slot)(const real *slots, int slot, int parts, real *values)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < parts; i++)
        values[i] = slots[i * ROW_SLOTS + slot];
}

DEVICE_FN void FN(write_slot)(real *slots, int slot, int parts, const real *values)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < parts; i++)
        slots[i * ROW_SLOTS + slot] = values[i];
}

DEVICE_FN void FN(merge_slots)(FN(merger) *merge, int parts, real *slots, int earlier, int later)
{
    FN(summand) first, second;
    FN(read_slot)(slots, earlier, parts, first.parts);
    FN(read_slot)(slots, later, parts, second.parts);
    merge(first.parts, second.parts);
    FN(write_slot)(slots, earlier, parts, first.parts);
}

DEVICE_FN void FN(accumulate)(FN(merger) *merge, bool is_first, FN(summand) *sum, FN(summand) term)
{
    if (is_first)
        *sum = term;
    else
        merge(sum->parts, term.parts);
}

/* A team's first lane gets the sum. The lane of rank r takes the partial sums r, r + size and so
 * on, which the first halvings bring together. Every lane of the warp must call it. */
DEVICE_FN FN(summand) FN(sum_chunk)(FN(merger) *merge, int parts, FN(reader) *read,
                                    const void *source, int size, int row, int64_t first, int count)
{
    int pairs = PARTIALS_A_LANE(parts, sizeof(real)) / 2;
    int rank = thread_in_block() & (size - 1);
    int partials = count < SUM_PARTIALS ? count : (int)SUM_PARTIALS;
    FN(summand) sum = {{0}}, pair = sum, partial = sum, term = sum;
    KEEP_ROLLED
    for (int lower = rank; lower < partials && lower < pairs * size; lower += size) {
        KEEP_ROLLED
        for (int j = lower; j < partials; j += pairs * size) {
            KEEP_ROLLED
            for (int i = j; i < count; i += SUM_PARTIALS) {
                read(source, row, first + i, term.parts);
                FN(accumulate)(merge, i == j, &partial, term);
            }
            FN(accumulate)(merge, j == lower, &pair, partial);
        }
        FN(accumulate)(merge, pairs == 1 || lower == rank, &sum, pair);
        if (pairs == 1)
            break;
    }
    KEEP_ROLLED
    for (int half = size / 2; half > 0; half /= 2) {
        term = sum;
        BY_FORMAT(shuffle_f32, shuffle)(term.parts, parts, thread_in_block() + half);
        if (rank < half && rank + half < count)
            merge(sum.parts, term.parts);
    }
    return sum;
}

/* Joins leaf number `leaf`, in slot `top`, to a tree whose left branches are complete, as a binary
 * counter carries. The slots below hold the subtrees that still lack a sibling. */
DEVICE_FN void FN(carry)(FN(merger) *merge, int parts, real *slots, int top, uint32_t leaf,
                         bool is_last)
{
    KEEP_ROLLED
    for (int joins = count_ones(is_last ? leaf : leaf & ~(leaf + 1)); joins > 0; joins--, top--)
        FN(merge_slots)(merge, parts, slots, top - 1, top);
}

/* Merges each row's pieces into its first. The whole block must call it, and it begins and ends
 * with a barrier. */
DEVICE_FN void FN(merge_pieces)(FN(merger) *merge, int parts, int rows, int pieces, int depth,
                                real *slots)
{
    block_barrier();
    int item = thread_in_block();
    KEEP_ROLLED
    for (int step = 1; step < pieces; step *= 2) {
        int piece = item / rows;
        if ((piece & (2 * step - 1)) == 0 && piece + step < pieces)
            FN(merge_slots)(merge, parts, slots, item * depth, (item + step * rows) * depth);
        block_barrier();
    }
}

/* Sums the block's share of each row that is not settled. The whole block must call it, and it ends
 * with a barrier. */
DEVICE_FN void FN(sum_share)(FN(merger) *merge, int parts, FN(reader) *read, const void *source,
                             const row_arguments *args, row_counts counts, const row_share *own,
                             real *slots)
{
    int size = 1 << args->team_bits, teams = BLOCK_THREADS >> args->team_bits;
    int pieces = (int)((own->length - 1) >> own->piece_bits) + 1, items = own->rows * pieces;
    /* Teams share a warp only if a row is one chunk, so they all loop alike. */
    int spares = (thread_in_block() % WARP) >> args->team_bits;
    KEEP_ROLLED
    for (int item = thread_in_block() >> args->team_bits; item < items + spares; item += teams) {
        int piece = pieces == 1 ? 0 : item / own->rows, row = item - piece * own->rows;
        bool is_spare = item >= items || is_settled(args, counts, own, row);
        int64_t column = (int64_t)piece << own->piece_bits;
        int64_t end = column + (INT64_C(1) << own->piece_bits);
        uint32_t last =
            (uint32_t)(((end < own->length ? end : own->length) - column - 1) >> SUM_CHUNK_BITS);
        KEEP_ROLLED
        for (uint32_t leaf = 0; leaf <= last; leaf++, column += SUM_CHUNK) {
            int count = is_spare ? 0 : tile_from(column, SUM_CHUNK, own->length).count;
            FN(summand) chunk = FN(sum_chunk)(merge, parts, read, source, size, row,
                                              row * own->length + column, count);
            if (count == 0 || (thread_in_block() & (size - 1)) != 0)
                continue;
            int top = item * own->depth + count_ones(leaf);
            FN(write_slot)(slots, top, parts, chunk.parts);
            FN(carry)(merge, parts, slots, top, leaf, leaf == last);
        }
    }
    FN(merge_pieces)(merge, parts, own->rows, pieces, own->depth, slots);
}
