/* Part of map_body.h: what one thread does with a packet of each operand. */

/* One packet of an activation, whose elements have `size` bytes. */
DEVICE_FN void FN(map_packet)(FN(applier) *apply, int inputs, int size, const dense_arguments *args)
{
    int64_t start = args->first_byte + thread_number() * PACKET_BYTES;
    if (start >= args->bytes)
        return;
    bool is_whole = start >= 0 && start + PACKET_BYTES <= args->bytes;

    const run_view *views = args->runs.views;
    char *addresses[ACTIVATION_INPUTS + 1];
    find_dense_packets(args, inputs + 1, size, start, addresses);
    packet x_packet = {{0}}, dy_packet = {{0}};
    if (is_whole) {
        x_packet = load_packet(addresses[0]);
        if (inputs > 1)
            dy_packet = load_packet(addresses[1]);
    } else {
        x_packet = load_edge(views[0].data, args->bytes, start);
        if (inputs > 1)
            dy_packet = load_edge(views[1].data, args->bytes, start);
    }

    FN(result) x[MAX_PACKED] = {0}, dy[MAX_PACKED] = {0}, out[MAX_PACKED] = {0};
    unpack(x_packet, size, args->runs.dtype, x);
    unpack(dy_packet, size, args->runs.dtype, dy);
    SG_IMPL_UNROLL
    for (int i = 0; i < PACKET_BYTES / size; i++)
        out[i] = FN(activate_by)(apply, x[i], dy[i], &args->settings);

    packet out_packet = pack(out, size, args->runs.dtype);
    if (is_whole)
        store_packet(addresses[inputs], out_packet);
    else
        store_edge(views[inputs].data, args->bytes, start, out_packet);
}

/* Each element's inputs, from a packet of each operand. */
DEVICE_FN void FN(unpack_inputs)(sg_dtype dtype, const packet *loaded, int inputs,
                                 real (*slots)[SG_IMPL_SLOTS])
{
    SG_IMPL_UNROLL
    for (int i = 0; i < inputs; i++) {
        real values[MAX_PACKED] = {0};
        unpack(loaded[i], element_bytes(dtype), dtype, values);
        SG_IMPL_UNROLL
        for (int k = 0; k < packed_count(dtype); k++)
            slots[k][i] = values[k];
    }
}

/* The place of the thread's packet, and each element's inputs. False past the end. */
DEVICE_FN bool FN(read_packets)(sg_dtype dtype, const run_layout *runs, int inputs,
                                run_place *place, real (*slots)[SG_IMPL_SLOTS])
{
    uint32_t element = (uint32_t)thread_number() * packed_count(dtype);
    if (element >= runs->size)
        return false;
    packet loaded[MAX_INPUTS];
    *place = place_in_runs(runs, element);
    start_loads(dtype, runs, inputs, *place, loaded);
    finish_loads(dtype, runs, inputs, loaded);
    FN(unpack_inputs)(dtype, loaded, inputs, slots);
    return true;
}

/* Applies an operation to each element's slots, and stores a packet of each output. */
DEVICE_FN void FN(write_packets)(sg_dtype dtype, FN(applier) *apply, real (*slots)[SG_IMPL_SLOTS],
                                 const run_view *views, int outputs, run_place place,
                                 const kernel_settings *settings)
{
    real out[MAX_PACKED][MAX_OUTPUTS];
    SG_IMPL_UNROLL
    for (int k = 0; k < packed_count(dtype); k++)
        apply(slots[k], out[k], settings);
    SG_IMPL_UNROLL
    for (int i = 0; i < outputs; i++) {
        real values[MAX_PACKED] = {0};
        SG_IMPL_UNROLL
        for (int k = 0; k < packed_count(dtype); k++)
            values[k] = out[k][i];
        store_in_run(dtype, &views[i], place, values);
    }
}

/* One packet of a plain operation. */
DEVICE_FN void FN(map_run)(sg_dtype dtype, FN(applier) *apply, int inputs, int outputs,
                           const run_arguments *args)
{
    real slots[MAX_PACKED][SG_IMPL_SLOTS];
    run_place place;
    if (FN(read_packets)(dtype, &args->runs, inputs, &place, slots))
        FN(write_packets)(dtype, apply, slots, args->runs.views + inputs, outputs, place,
                          &args->settings);
}
