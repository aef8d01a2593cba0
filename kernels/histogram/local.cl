/* For a GPU, over `height` runs of `bytes`. Each group counts in a local table whose bins have
 * COLUMNS counters side by side, column k for channel k % CHANNELS. Neighbouring items use
 * different columns, and so different banks, which makes a flat image as quick as noise. */
#define COPIES (COLUMNS / CHANNELS)
#define SPAN_BYTES 16
#define BATCH 4

/* `channel` is that of the span's first byte. */
void count_span(__local uint *table, uint4 span, uint channel) {
    uint lane = (uint)item_in_group() % COLUMNS;
    uint copy = lane / CHANNELS % COPIES * CHANNELS;
    /* Items that share a copy are at different channels at each step. With 3 channels that follows
     * from where their spans start; with 2 or 4, each turns its words by its own number of bytes.
     */
    uint turn = CHANNELS == 3 ? 0 : lane % CHANNELS;
    span = rotate(span, (uint4)(32 - 8 * turn));
    const uint words[] = {span.x, span.y, span.z, span.w};
#pragma unroll
    for (uint i = 0; i < SPAN_BYTES; i++) {
        uint value = words[i / 4] >> (i % 4 * 8) & 0xFF;
        atomic_inc(table + copy + (channel + turn + i % CHANNELS) % CHANNELS + value * COLUMNS);
    }
}

/* The bytes from `run` to the next aligned span. */
uint head_of(__global const uchar *run) {
    return -(uint)(uintptr_t)run % SPAN_BYTES;
}

/* Every run has this many whole spans after its head. */
uint spans_of(SOURCE(input), ulong bytes) {
    uint longest_head = input_pitch % SPAN_BYTES ? SPAN_BYTES - 1 : head_of(ROW(input, 0));
    return sub_sat(bytes, (ulong)longest_head) / SPAN_BYTES;
}

void count_spans(SOURCE(input), ulong bytes, uint height, uint item, uint items,
                 __local uint *table) {
    uint spans = spans_of(PASS(input), bytes);
    if (spans == 0) {
        return;
    }
    uint y = item / spans;
    uint x = item - y * spans;
    uint step_y = items / spans;
    uint step_x = items - step_y * spans;
    while (y < height) {
        /* Every load is in flight before the first count. */
        uint4 values[BATCH];
        uint channels[BATCH];
        uint loaded = 0;
#pragma unroll
        for (uint i = 0; i < BATCH; i++) {
            if (y < height) {
                __global const uchar *run = ROW(input, y);
                values[i] = ((__global const uint4 *)(run + head_of(run)))[x];
                channels[i] = (head_of(run) + x * (SPAN_BYTES % CHANNELS)) % CHANNELS;
                loaded++;
            }
            x += step_x;
            y += step_y + (x >= spans);
            x -= x >= spans ? spans : 0;
        }
#pragma unroll
        for (uint i = 0; i < BATCH; i++) {
            if (i < loaded) {
                count_span(table, values[i], channels[i]);
            }
        }
    }
}

/* The bytes before and after each run's spans: fewer than two spans' worth. */
void count_ends(SOURCE(input), ulong bytes, uint height, uint item, uint items,
                __local uint *table) {
    ulong inner = (ulong)spans_of(PASS(input), bytes) * SPAN_BYTES;
    uint loose = bytes - inner;
    for (ulong i = item; loose > 0 && i < (ulong)height * 2 * SPAN_BYTES; i += items) {
        __global const uchar *run = ROW(input, i / (2 * SPAN_BYTES));
        uint index = i % (2 * SPAN_BYTES);
        if (index < loose) {
            ulong at = index < head_of(run) ? index : index + inner;
            atomic_inc(table + run[at] * COLUMNS + at % CHANNELS);
        }
    }
}

__kernel void histogram_local(SOURCE(input), TARGET(output), ulong bytes, int height,
                              __global uint *tally) {
    __local uint table[BINS * COLUMNS];
    for (uint i = item_in_group(); i < BINS * COLUMNS; i += group_items()) {
        table[i] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint item = get_group_id(0) * group_items() + item_in_group();
    uint items = get_num_groups(0) * group_items();
    count_spans(PASS(input), bytes, height, item, items, table);
    count_ends(PASS(input), bytes, height, item, items, table);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = item_in_group(); i < BINS * CHANNELS; i += group_items()) {
        uint bin = i / CHANNELS;
        uint count = 0;
#pragma unroll
        for (uint copy = 0; copy < COPIES; copy++) {
            /* Each bin starts at another copy, so that these reads use every bank too. */
            count += table[bin * COLUMNS + (bin + copy) % COPIES * CHANNELS + i % CHANNELS];
        }
        deliver(PASS(output), tally, i, count, get_num_groups(0));
    }
}
