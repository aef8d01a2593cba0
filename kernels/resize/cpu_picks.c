/* Windows of at most 2x2 pixels, a row at a time. Neighbouring outputs whose inputs lie within one
 * block of a row share a load, and a shuffle picks their inputs from it. Nothing else is read, so
 * the cost follows the output, however large the reduction. */
#include "common/stream.h"
#include "resize/sums.h"

#include <stdlib.h>

enum { SIDES = 2, GROUP_BYTES_PER_THREAD = 96 << 10 };

/* Always a constant in the loops. Nearest moves bytes, whatever the type. */
typedef enum { MOVE_BYTES, BLEND_U8, BLEND_U16, BLEND_F32 } method;

/* The outputs of one vector, block by block. A side is the windows' left or right pixels. */
typedef struct {
    uint32_t sources[SIDES][PXG_BLOCKS]; /* in bytes into the row */
    uint32_t targets[PXG_BLOCKS];
    pxg_u8v picks[SIDES];
    pxg_u8v weights; /* see lane_weight */
} group;

typedef struct {
    resize_window window;
    uint32_t weight; /* in every lane of 32 bits */
} row_taps;

typedef struct {
    int32_t x_bits;
    int32_t y_bits;
    size_t group_count;
    row_taps *rows;
    group groups[];
} pick_tables;

PXG_INLINE size_t item_bytes(method how) {
    return how == BLEND_F32 ? sizeof(float) : how == BLEND_U16 ? sizeof(uint16_t) : 1;
}

PXG_INLINE size_t lane_bytes(method how) {
    return how == MOVE_BYTES ? 1 : how == BLEND_U8 ? sizeof(int16_t) : sizeof(int32_t);
}

/* Pixels of u8 are so small that both sides fit the first side's block. */
PXG_INLINE size_t block_of_side(method how, size_t side) {
    return how == BLEND_U8 ? 0 : side;
}

PXG_INLINE pxg_u8v pick(method how, const group *outputs, const uint8_t *row, size_t side) {
    const uint8_t *sources[PXG_BLOCKS];
    for (size_t block = 0; block < PXG_BLOCKS; block++) {
        sources[block] = row + outputs->sources[block_of_side(how, side)][block];
    }
    return pxg_pick_bytes(pxg_gather_blocks(sources), outputs->picks[side]);
}

/* (gaps * weights + start) >> shift */
PXG_INLINE pxg_i32v wide_step(pxg_i32v gaps, pxg_u8v weights, int64_t start, int shift) {
    pxg_long_sums sums = pxg_long_sums_start(start);
    return pxg_long_sums_narrow(pxg_long_sums_add_each(sums, gaps, (pxg_i32v)weights), shift);
}

PXG_INLINE pxg_u8v blend_floats(pxg_u8v a, pxg_u8v b, pxg_u8v weights) {
    return (pxg_u8v)((pxg_f32v)a * (1 - (pxg_f32v)weights) + (pxg_f32v)b * (pxg_f32v)weights);
}

PXG_INLINE pxg_u8v down(method how, pxg_u8v a, pxg_u8v b, row_taps row, int bits) {
    pxg_u8v weights = (pxg_u8v)((pxg_u32v){0} + row.weight);
    if (how == BLEND_U8) {
        return (pxg_u8v)blend_down((pxg_i16v)a, (pxg_i16v)b, (pxg_i16v)weights);
    }
    if (how == BLEND_F32) {
        return row.window.count > 1 ? blend_floats(a, b, weights) : a; /* which may be infinite */
    }
    int shift = bits - RESIZE_FRACTION_BITS;
    return (pxg_u8v)(((pxg_i32v)a << RESIZE_FRACTION_BITS) +
                     wide_step((pxg_i32v)b - (pxg_i32v)a, weights, 1 << (shift - 1), shift));
}

PXG_INLINE pxg_u8v along(method how, pxg_u8v a, pxg_u8v b, pxg_u8v weights, int bits) {
    if (how == BLEND_U8) {
        return (pxg_u8v)blend_along((pxg_i16v)a, (pxg_i16v)b, (pxg_i16v)weights);
    }
    if (how == BLEND_F32) {
        return blend_floats(a, b, weights);
    }
    pxg_i32v middle = (pxg_i32v)a + wide_step((pxg_i32v)b - (pxg_i32v)a, weights, 0, bits);
    return (pxg_u8v)((middle + (1 << (RESIZE_FRACTION_BITS - 1))) >> RESIZE_FRACTION_BITS);
}

/* Picks the low item of each lane. */
PXG_INLINE pxg_u8v narrowing_picks(method how) {
    pxg_u8v picks = {0};
    for (size_t i = 0; i < PXG_VECTOR_BYTES; i++) {
        size_t lane = i % PXG_BLOCK_BYTES / item_bytes(how);
        picks[i] = (uint8_t)((lane * lane_bytes(how) + i % item_bytes(how)) % PXG_BLOCK_BYTES);
    }
    return picks;
}

/* Writes up to a block past the row, and meanwhile fetches the `next` row's input. */
PXG_INLINE void make_row(method how, const pick_tables *tables, const pxg_image *input,
                         row_taps row, resize_window next, pxg_u8v narrowing,
                         uint8_t *restrict target) {
    const uint8_t *above = pxg_image_row(input, row.window.first);
    const uint8_t *below = pxg_image_row(input, resize_window_end(row.window) - 1);
    const uint8_t *next_above = pxg_image_row(input, next.first);
    const uint8_t *next_below = pxg_image_row(input, resize_window_end(next) - 1);
    const int x_bits = tables->x_bits;
    const int y_bits = tables->y_bits;
    const group *end = tables->groups + tables->group_count;
    for (const group *outputs = tables->groups; outputs < end; outputs++) {
        pxg_u8v result = pick(how, outputs, above, 0);
        __builtin_prefetch(next_above + outputs->sources[0][0], 0, 2);
        if (how != MOVE_BYTES) {
            __builtin_prefetch(next_below + outputs->sources[0][0], 0, 2);
            pxg_u8v left = down(how, result, pick(how, outputs, below, 0), row, y_bits);
            pxg_u8v right =
                down(how, pick(how, outputs, above, 1), pick(how, outputs, below, 1), row, y_bits);
            result = along(how, left, right, outputs->weights, x_bits);
        }
        if (item_bytes(how) < lane_bytes(how)) {
            result = pxg_pick_bytes(result, narrowing);
        }
        pxg_scatter_blocks(target, outputs->targets, result);
    }
}

PXG_INLINE pxg_u8v loaded(const void *row, size_t offset) {
    return pxg_load((const uint8_t *)row + offset);
}

PXG_INLINE void make_rows(method how, const pxg_call *call, int32_t first, int32_t end) {
    const pick_tables *tables = call->tables;
    const pxg_u8v narrowing = narrowing_picks(how);
    size_t row_bytes = pxg_shape_row_bytes(call->output.shape);
    bool streaming = pxg_stream_pays(call->output.shape);
    for (int32_t y = first; y < end; y++) {
        make_row(how, tables, &call->inputs[0], tables->rows[y],
                 tables->rows[y + 1 < end ? y + 1 : y].window, narrowing, call->scratch);
        if (streaming) {
            pxg_write_run(pxg_image_row(&call->output, y), row_bytes, true, loaded, call->scratch);
        } else {
            memcpy(pxg_image_row(&call->output, y), call->scratch, row_bytes);
        }
    }
    pxg_stream_finish();
}

static void byte_rows(const pxg_call *call, int32_t first, int32_t end) {
    make_rows(MOVE_BYTES, call, first, end);
}

static void u8_rows(const pxg_call *call, int32_t first, int32_t end) {
    make_rows(BLEND_U8, call, first, end);
}

static void u16_rows(const pxg_call *call, int32_t first, int32_t end) {
    make_rows(BLEND_U16, call, first, end);
}

static void f32_rows(const pxg_call *call, int32_t first, int32_t end) {
    make_rows(BLEND_F32, call, first, end);
}

typedef struct {
    const resize_formula *formula;
    method how;
    size_t pixel_bytes;
    size_t input_bytes; /* of a row */
    size_t output_bytes;
} planner;

/* The second tap's weight as 32 bits of lanes: two of blend_factor, or the formula's own. */
static uint32_t lane_weight(const planner *plan, const resize_axis *axis, int32_t output,
                            int32_t bits) {
    uint32_t weight = 0;
    if (plan->formula->arithmetic == RESIZE_NARROW) {
        int16_t factor = blend_factor(resize_formula_weight(plan->formula, axis, output, 1), bits);
        memcpy(&weight, (int16_t[]){factor, factor}, sizeof weight);
    } else {
        memcpy(&weight, (const uint32_t *)axis->weights + resize_axis_index(axis, output, 1),
               sizeof weight);
    }
    return weight;
}

/* Where in an input row one side of the item lies that starts `target` bytes into an output row. */
static size_t source_of(const planner *plan, size_t target, size_t side) {
    resize_window window = plan->formula->x.windows[target / plan->pixel_bytes];
    size_t pixel = (size_t)(side ? resize_window_end(window) - 1 : window.first);
    return pixel * plan->pixel_bytes + target % plan->pixel_bytes;
}

/* The output bytes from `first` to `end`, which fill a block at most. */
typedef struct {
    size_t first;
    size_t end;
    size_t sources[SIDES];
} block_plan;

static block_plan longest_block(const planner *plan, size_t first) {
    size_t step = item_bytes(plan->how);
    size_t last_source = plan->input_bytes - PXG_BLOCK_BYTES;
    size_t most = first + PXG_BLOCK_BYTES / lane_bytes(plan->how) * step;
    block_plan block = {first, first, {last_source, last_source}};
    size_t ends[SIDES] = {0};
    while (block.end < most && block.end < plan->output_bytes) {
        block_plan longer = block;
        for (size_t side = 0; side < SIDES; side++) {
            size_t source = source_of(plan, block.end, side);
            size_t own = block_of_side(plan->how, side);
            longer.sources[own] = source < longer.sources[own] ? source : longer.sources[own];
            ends[own] = source + step > ends[own] ? source + step : ends[own];
            if (ends[own] > longer.sources[own] + PXG_BLOCK_BYTES) {
                return block;
            }
        }
        block = longer;
        block.end += step;
    }
    return block;
}

static void fill_block(const planner *plan, block_plan block, int32_t bits, group *outputs,
                       size_t index) {
    size_t step = item_bytes(plan->how);
    outputs->targets[index] = (uint32_t)block.first;
    for (size_t side = 0; side < SIDES; side++) {
        size_t origin = block.sources[block_of_side(plan->how, side)];
        outputs->sources[side][index] = (uint32_t)origin;
        uint8_t *picks = (uint8_t *)&outputs->picks[side] + index * PXG_BLOCK_BYTES;
        memset(picks, PXG_PICK_ZERO, PXG_BLOCK_BYTES);
        for (size_t i = 0; i < block.end - block.first; i++) {
            int32_t x = (int32_t)((block.first + i) / plan->pixel_bytes);
            if (side < (size_t)plan->formula->x.windows[x].count) {
                picks[i / step * lane_bytes(plan->how) + i % step] =
                    (uint8_t)(source_of(plan, block.first + i, side) - origin);
            }
        }
    }
    uint8_t *weights = (uint8_t *)&outputs->weights + index * PXG_BLOCK_BYTES;
    for (size_t at = block.first; at < block.end; at += step, weights += lane_bytes(plan->how)) {
        int32_t x = (int32_t)(at / plan->pixel_bytes);
        uint32_t weight = lane_weight(plan, &plan->formula->x, x, bits);
        memcpy(weights, &weight, lane_bytes(plan->how));
    }
}

/* NULL when memory runs out. Blocks past the row's end are empty. */
static pick_tables *tables_new(const planner *plan) {
    const resize_axis *y = &plan->formula->y;
    size_t blocks = 0;
    for (size_t done = 0; done < plan->output_bytes; blocks++) {
        done = longest_block(plan, done).end;
    }
    size_t groups = (blocks + PXG_BLOCKS - 1) / PXG_BLOCKS;
    size_t row_groups = (size_t)y->scale.outputs * sizeof(row_taps) / sizeof(group) + 1;
    size_t bytes = sizeof(pick_tables) + (groups + row_groups) * sizeof(group);
    pick_tables *tables = aligned_alloc(_Alignof(pick_tables), bytes);
    if (!tables) {
        return NULL;
    }
    memset(tables, 0, bytes);
    tables->x_bits = plan->formula->x.shift - RESIZE_FRACTION_BITS;
    tables->y_bits = y->shift + RESIZE_FRACTION_BITS;
    tables->group_count = groups;
    tables->rows = (row_taps *)(tables->groups + groups);
    block_plan block = {0};
    for (size_t i = 0; i < groups * PXG_BLOCKS; i++) {
        block = longest_block(plan, block.end);
        fill_block(plan, block, tables->x_bits, &tables->groups[i / PXG_BLOCKS], i % PXG_BLOCKS);
    }
    for (int32_t row = 0; row < y->scale.outputs; row++) {
        tables->rows[row] = (row_taps){y->windows[row], lane_weight(plan, y, row, tables->y_bits)};
    }
    return tables;
}

pxg_status PXG_ISA_NAME(resize_use_picks)(const pxg_problem *problem, pxg_cpu_code *code,
                                          pxg_error *error) {
    static const method by_type[] = {BLEND_U8, BLEND_U16, BLEND_F32};
    static pxg_rows_function *const by_method[] = {byte_rows, u8_rows, u16_rows, f32_rows};
    resize_formula *formula = code->tables;
    pxg_shape input = problem->input;
    size_t pixel_bytes = (size_t)input.channels * pxg_type_bytes(input.type);
    const planner plan = {
        formula, formula->x.scale.filter == RESIZE_NEAREST ? MOVE_BYTES : by_type[input.type],
        pixel_bytes, pxg_shape_row_bytes(input), (size_t)formula->x.scale.outputs * pixel_bytes};
    pick_tables *tables = tables_new(&plan);
    free(formula);
    code->tables = tables;
    if (!tables) {
        return pxg_fail(error, "no memory for resize weights; use a smaller size");
    }
    code->rows = by_method[plan.how];
    code->scratch_bytes = plan.output_bytes + PXG_BLOCK_BYTES;
    size_t row_bytes = tables->group_count * PXG_VECTOR_BYTES;
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a row has groups
    code->rows_per_thread = (int32_t)(GROUP_BYTES_PER_THREAD / row_bytes) + 1;
    return PXG_OK;
}
