/* An operation's `formula` on a CPU, over `height` runs of `length` output elements. An item takes
 * STRIP of them, in loops that the compiler vectorises. With STREAM, whole cache lines go past the
 * caches where the compiler has a way to say so. */
#define LINE_LENGTH (sizeof(uint16) / sizeof(output_element))
#define BATCH_LINES 8

#ifdef __has_builtin
#if __has_builtin(__builtin_nontemporal_store)
#define STREAM_LINE(line, target) __builtin_nontemporal_store(line, target)
#endif
#endif
#ifndef STREAM_LINE
#define STREAM_LINE(line, target) (*(target) = (line))
#endif

__kernel void pointwise_strip(SOURCE(input), TARGET(output), ulong length, int height,
                              SOURCE(second), uint8 constants) {
    size_t y = get_global_id(1);
    size_t at = get_global_id(0) * STRIP;
    if (y >= height || at >= length) {
        return;
    }
    __global const element *a = (__global const element *)ROW(input, y);
    __global const element *b = (__global const element *)ROW(second, y);
    __global output_element *target = (__global output_element *)ROW(output, y);
    size_t end = min((ulong)at + STRIP, length);
#if STREAM
    for (; at < end && (uintptr_t)(target + at) % sizeof(uint16) != 0; at++) {
        target[at] = formula_at(a, b, at, constants);
    }
    for (; end - at >= BATCH_LINES * LINE_LENGTH; at += BATCH_LINES * LINE_LENGTH) {
        union {
            output_element elements[BATCH_LINES * LINE_LENGTH];
            uint16 lines[BATCH_LINES];
        } batch;
        for (size_t i = 0; i < BATCH_LINES * LINE_LENGTH; i++) {
            batch.elements[i] = formula_at(a, b, at + i, constants);
        }
#pragma unroll
        for (int i = 0; i < BATCH_LINES; i++) {
            STREAM_LINE(batch.lines[i], (__global uint16 *)(target + at) + i);
        }
    }
#endif
    for (; at < end; at++) {
        target[at] = formula_at(a, b, at, constants);
    }
}
