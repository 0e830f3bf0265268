/* Sums whose terms move in packets, in the order of sum_order.h. A tile is one chunk of one sum,
 * and a block takes eight tiles for each element of a packet. A thread keeps one partial sum for
 * each such element: of neighbouring tiles where the packets lie across the sums, as down columns,
 * and neighbouring ones of a single tile where they lie along a sum. */
#include "lib/cuda/kernels/maps.h"

enum { MAX_BLOCK_TILES = PACKETS_ACROSS * MAX_PACKED, CHUNK_STEPS = SUM_CHUNK / SUM_PARTIALS };

/* One more column keeps a tile's partial sums in different banks. */
typedef double block_partials[SUM_PARTIALS][MAX_BLOCK_TILES + 1];

typedef struct {
    uint32_t sum; /* past the last if the block has no such tile */
    uint32_t chunk;
} sum_tile;

DEVICE_FN sum_tile find_tile(const run_sum_arguments *args, int packed, int in_block)
{
    uint32_t tile = (uint32_t)block_number() * PACKETS_ACROSS * packed + in_block;
    sum_tile found = {tile / args->chunks, tile % args->chunks};
    if (args->lies_across && found.sum < args->count) {
        found.sum = tile % args->count;
        found.chunk = tile / args->count;
    }
    return found;
}

/* The operands, and which two of them make a term. */
typedef struct {
    sum_term term;
    int inputs;
    int second_factor;
    sg_impl_applier_f32 *pass_f32; /* NULL, or what gives one output from the inputs */
    sg_impl_applier_f64 *pass_f64;
} sum_kind;

DEVICE_FN void add_packet(sg_dtype dtype, sum_kind kind, const run_layout *runs, run_place place,
                          packet *loaded, double *partials)
{
    const run_view *output = &runs->views[kind.inputs];
    double wide[MAX_PACKED][SG_IMPL_SLOTS];
    float narrow[MAX_PACKED][SG_IMPL_SLOTS];
    finish_loads(dtype, runs, kind.inputs, loaded);
    if (dtype == SG_F64)
        sg_impl_unpack_inputs_f64(dtype, loaded, kind.inputs, wide);
    else
        sg_impl_unpack_inputs_f32(dtype, loaded, kind.inputs, narrow);

    SG_IMPL_UNROLL
    for (int k = 0; k < packed_count(dtype); k++) {
        int second = kind.second_factor;
        partials[k] += dtype == SG_F64 ? sg_impl_term_of_f64(kind.term, wide[k][0], wide[k][second])
                                       : sg_impl_term_of_f64(kind.term, (double)narrow[k][0],
                                                             (double)narrow[k][second]);
    }
    const kernel_settings none = {0};
    if (kind.pass_f64 != NULL && dtype == SG_F64)
        sg_impl_write_packets_f64(dtype, kind.pass_f64, wide, output, 1, place, &none);
    else if (kind.pass_f32 != NULL)
        sg_impl_write_packets_f32(dtype, kind.pass_f32, narrow, output, 1, place, &none);
}

/* Adds the packets at every 32nd term from `first` to the end of its chunk, a batch at a time. */
DEVICE_FN void add_packets(sg_dtype dtype, sum_kind kind, const run_sum_arguments *args,
                           uint32_t sum, uint32_t first, double *partials)
{
    enum { MAX_BATCH = 4, MAX_SUM_INPUTS = 3 };
    const run_layout *runs = &args->runs;
    int batch = kind.inputs == 1 ? MAX_BATCH : MAX_BATCH / 2;
    KEEP_ROLLED
    for (int step = 0; step < CHUNK_STEPS && first < args->length;
         step += batch, first += batch * SUM_PARTIALS) {
        run_place places[MAX_BATCH];
        packet loaded[MAX_BATCH][MAX_SUM_INPUTS];
        SG_IMPL_UNROLL
        for (int i = 0; i < batch; i++) {
            /* A packet past the end reads the first again, which spares a branch. */
            uint32_t term = first + i * SUM_PARTIALS;
            places[i] =
                place_in_runs(runs, sum * args->length + (term < args->length ? term : first));
            start_loads(dtype, runs, kind.inputs, places[i], loaded[i]);
        }
        SG_IMPL_UNROLL
        for (int i = 0; i < batch; i++)
            if (first + i * SUM_PARTIALS < args->length)
                add_packet(dtype, kind, runs, places[i], loaded[i], partials);
    }
}

DEVICE_FN void find_partials(sg_dtype dtype, sum_kind kind, const run_sum_arguments *args,
                             block_partials shared)
{
    int packed = packed_count(dtype);
    int thread = thread_in_block();
    bool across = args->lies_across;
    int in_block = across ? thread % PACKETS_ACROSS * packed : thread * packed / SUM_PARTIALS;
    int partial = across ? thread / PACKETS_ACROSS : thread * packed % SUM_PARTIALS;

    double partials[MAX_PACKED] = {0};
    sum_tile tile = find_tile(args, packed, in_block);
    if (tile.sum < args->count)
        add_packets(dtype, kind, args, tile.sum, tile.chunk * SUM_CHUNK + partial, partials);
    SG_IMPL_UNROLL
    for (int k = 0; k < packed; k++)
        shared[across ? partial : partial + k][across ? in_block + k : in_block] = partials[k];
}

DEVICE_FN void sum_tiles(sum_kind kind, const run_sum_arguments *args)
{
    BLOCK_SHARED block_partials shared;
    sg_dtype dtype = args->runs.dtype;
    if (dtype == SG_F64)
        find_partials(SG_F64, kind, args, shared);
    else
        WITH_NARROW_DTYPE(dtype, find_partials, kind, args, shared);
    block_barrier();

    int own = thread_in_block();
    sum_tile tile = find_tile(args, packed_count(dtype), own);
    if (own >= PACKETS_ACROSS * packed_count(dtype) || tile.sum >= args->count)
        return;
    double partials[SUM_PARTIALS];
    SG_IMPL_UNROLL
    for (int i = 0; i < SUM_PARTIALS; i++)
        partials[i] = shared[i][own];
    SG_IMPL_UNROLL
    for (int half = SUM_PARTIALS / 2; half > 0; half /= 2) {
        SG_IMPL_UNROLL
        for (int i = 0; i < SUM_PARTIALS / 2; i++)
            if (i < half)
                partials[i] += partials[i + half];
    }
    if (args->chunks == 1)
        write_f64(&args->sums, 0, tile.sum, partials[0]);
    else
        args->of_chunks[tile.sum * args->chunks + tile.chunk] = partials[0];
}

KERNEL(sg_impl_sum_runs, run_sum_arguments)
{
    const sum_kind kind = {TERM_ALONE, 1, 0, NULL, NULL};
    sum_tiles(kind, args);
}

KERNEL(sg_impl_sum_runs_of_slope, run_sum_arguments)
{
    const sum_kind kind = {TERM_PRELU_SLOPE, 2, 1, NULL, NULL};
    sum_tiles(kind, args);
}

KERNEL(sg_impl_sum_runs_with_pass, run_sum_arguments)
{
    const sum_kind kind = {TERM_PRELU_SLOPE, 3, 2, sg_impl_apply_prelu_backward_f32,
                           sg_impl_apply_prelu_backward_f64};
    sum_tiles(kind, args);
}

kernel sg_impl_cuda_run_sum_kernel(sum_term term, bool with_pass)
{
    if (term == TERM_ALONE)
        return (kernel)&sg_impl_sum_runs;
    return with_pass ? (kernel)&sg_impl_sum_runs_with_pass : (kernel)&sg_impl_sum_runs_of_slope;
}
