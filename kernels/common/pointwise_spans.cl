/* An operation's `formula` on a GPU, over `height` runs of `length` output elements. A step turns
 * CHANNELS spans of each input into one aligned store. An item takes STEPS of them, a group's width
 * apart. An operation that can work on whole words defines WORD_FORMULA(word). */
#define STEP_LENGTH (SPAN_BYTES / sizeof(element))
#define STEP_WORDS (SPAN_WORDS * CHANNELS)
#define RESULT_BYTES (STEP_LENGTH * sizeof(output_element))
#define WORD_LENGTH (4 / sizeof(output_element))

/* Element `index` of an array of words. */
element element_in(const uint *words, int index) {
#if IS_FLOAT
    return as_float(words[index]);
#else
    return words[index * sizeof(element) / 4] >> (8 * (index * sizeof(element) % 4));
#endif
}

/* Output element `index` of a step, as bits. */
uint result_element(const uint *first, const uint *second, int index, uint8 constants) {
    element a[CHANNELS];
    element b[CHANNELS];
#pragma unroll
    for (int channel = 0; channel < CHANNELS; channel++) {
        a[channel] = element_in(first, index * CHANNELS + channel);
        b[channel] = element_in(second, index * CHANNELS + channel);
    }
#if OUTPUT_TYPE == 2
    return as_uint(formula(a, b, constants));
#else
    return formula(a, b, constants);
#endif
}

uint result_word(const uint *first, const uint *second, int index, uint8 constants) {
#ifdef WORD_FORMULA
    return WORD_FORMULA(first[index]);
#else
    uint word = 0;
#pragma unroll
    for (int i = 0; i < WORD_LENGTH; i++) {
        word |= result_element(first, second, index * WORD_LENGTH + i, constants)
                << (8 * sizeof(output_element) * i);
    }
    return word;
#endif
}

void load_step(__global const element *source, uint *words) {
#pragma unroll
    for (int i = 0; i < CHANNELS; i++) {
        load_span((__global const uchar *)source + i * SPAN_BYTES, words + i * SPAN_WORDS);
    }
}

void store_step(__global output_element *target, const uint *a, const uint *b, uint8 constants) {
    uint words[SPAN_WORDS];
#pragma unroll
    for (int i = 0; i < RESULT_BYTES / 4; i++) {
        words[i] = result_word(a, b, i, constants);
    }
    if (RESULT_BYTES == sizeof(uint4)) {
        *(__global uint4 *)target = (uint4)(words[0], words[1], words[2], words[3]);
    } else if (RESULT_BYTES == sizeof(uint2)) {
        *(__global uint2 *)target = (uint2)(words[0], words[1]);
    } else {
        *(__global uint *)target = words[0];
    }
}

__kernel void pointwise_spans(SOURCE(input), TARGET(output), ulong length, int height,
                              SOURCE(second), uint8 constants) {
    size_t y = get_global_id(1);
    if (y >= height) {
        return;
    }
    __global const element *sources[2] = {(__global const element *)ROW(input, y),
                                          (__global const element *)ROW(second, y)};
    __global output_element *target = (__global output_element *)ROW(output, y);
    size_t skew = -(output_offset + y * output_pitch) % RESULT_BYTES / sizeof(output_element);
    size_t head = ALIGNED ? 0 : min((ulong)skew, length);
    size_t overread = ALIGNED || IS_FLOAT ? 0 : 4 / sizeof(element);
    size_t steps = length - head > overread ? (length - head - overread) / STEP_LENGTH : 0;
    size_t first = get_group_id(0) * get_local_size(0) * STEPS + get_local_id(0);

    /* Every load is in flight before the first store. */
    uint words[STEPS][INPUTS][STEP_WORDS];
#pragma unroll
    for (int i = 0; i < STEPS; i++) {
        size_t step = first + i * get_local_size(0);
#pragma unroll
        for (int image = 0; image < INPUTS; image++) {
            if (step < steps) {
                load_step(sources[image] + (head + step * STEP_LENGTH) * CHANNELS, words[i][image]);
            }
        }
    }
#pragma unroll
    for (int i = 0; i < STEPS; i++) {
        size_t step = first + i * get_local_size(0);
        if (step < steps) {
            store_step(target + head + step * STEP_LENGTH, words[i][0], words[i][INPUTS - 1],
                       constants);
        }
    }

    /* The elements before and after the steps. */
    size_t loose = length - steps * STEP_LENGTH;
    for (size_t i = get_global_id(0); i < loose; i += get_global_size(0)) {
        size_t at = i < head ? i : i + steps * STEP_LENGTH;
        target[at] = formula_at(sources[0], sources[1], at, constants);
    }
}
