/* For a CPU. An item counts an equal share of `height` runs of `bytes` in private tables, a few of
 * them in turn so that equal neighbours do not wait for each other. */
#define TABLES (CHANNELS == 3 ? 6 : 8)
#define TABLE_PITCH (BINS + 16) /* no two tables are a page apart */

__kernel void histogram_strip(SOURCE(input), TARGET(output), ulong bytes, int height,
                              __global uint *tally) {
    uint tables[TABLES][TABLE_PITCH];
    for (int table = 0; table < TABLES; table++) {
        for (int bin = 0; bin < BINS; bin++) {
            tables[table][bin] = 0;
        }
    }
    ulong item = get_global_id(1) * get_global_size(0) + get_global_id(0);
    ulong items = get_global_size(0) * get_global_size(1);
    ulong pixels = bytes / CHANNELS * height;
    ulong end = pixels * (item + 1) / items * CHANNELS;
    for (ulong at = pixels * item / items * CHANNELS; at < end;) {
        __global const uchar *source = ROW(input, at / bytes) + at % bytes;
        size_t count = min(bytes - at % bytes, end - at);
        size_t i = 0;
        for (; i + TABLES <= count; i += TABLES) {
#pragma unroll
            for (int table = 0; table < TABLES; table++) {
                tables[table][source[i + table]]++;
            }
        }
        for (; i < count; i++) {
            tables[i % TABLES][source[i]]++;
        }
        at += count;
    }
    for (int i = 0; i < BINS * CHANNELS; i++) {
        uint count = 0;
        for (int table = i % CHANNELS; table < TABLES; table += CHANNELS) {
            count += tables[table][i / CHANNELS];
        }
        deliver(PASS(output), tally, i, count, items);
    }
}
