/* A tile of the input is transposed into scratch memory, block by block, and goes from there to the
 * output in runs of whole cache lines. */
#include "common/isa.h"
#include "common/stream.h"
#include "common/vector_pixel.h"

#include <sys/param.h>

enum {
    BYTES_PER_THREAD = 48 << 10,
    LARGEST_PIXEL_BYTES = 16,
    TILE_ROW_BYTES = 768,
    TILE_COLUMN_BYTES = 768,
};

/* What one step transposes. It may read `spare` pixels further right, and write a vector too far.
 */
typedef struct {
    size_t columns;
    size_t rows;
    size_t spare;
} block;

PXG_INLINE bool is_shuffled(size_t pixel_bytes) {
    return pixel_bytes <= 4 && (pixel_bytes != 3 || PXG_HAS_PIXEL_LANES);
}

/* The power of two that a pixel is moved as. */
PXG_INLINE size_t lane_bytes(size_t pixel_bytes) {
    return pixel_bytes % 3 ? pixel_bytes : pixel_bytes / 3 * 4;
}

PXG_INLINE block block_of(size_t pixel_bytes) {
    enum { MOVED_ROWS = 8 };
    size_t lane = lane_bytes(pixel_bytes);
    size_t columns = is_shuffled(pixel_bytes) ? PXG_BLOCK_BYTES / lane : 1;
    return (block){columns, is_shuffled(pixel_bytes) ? PXG_VECTOR_BYTES / lane : MOVED_ROWS,
                   howmany(columns * (lane - pixel_bytes), pixel_bytes)};
}

PXG_INLINE void move_pixels(const uint8_t *source, size_t source_pitch, uint8_t *target,
                            size_t count, size_t pixel_bytes, size_t moved_bytes) {
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        memcpy(target + i * pixel_bytes, source + i * source_pitch, moved_bytes);
    }
}

PXG_INLINE void transpose_block(const uint8_t *source, size_t source_pitch, uint8_t *target,
                                size_t target_pitch, size_t pixel_bytes) {
    if (!is_shuffled(pixel_bytes)) {
        move_pixels(source, source_pitch, target, block_of(pixel_bytes).rows, pixel_bytes,
                    lane_bytes(pixel_bytes));
    } else if (pixel_bytes != 3) {
        pxg_transpose_blocks(source, source_pitch, target, target_pitch, pixel_bytes);
    } else {
#if PXG_HAS_PIXEL_LANES
        pxg_u8v rows[4];
#pragma GCC unroll 4
        for (size_t i = 0; i < PXG_COUNT(rows); i++) {
            pxg_u8v blocks = pxg_load_blocks(source + i * source_pitch, 4 * source_pitch);
            rows[i] = pxg_spread_pixels(blocks, 3, pxg_pixel_lanes(0, 1, 2, 2));
        }
        pxg_transpose_squares(rows, 4);
#pragma GCC unroll 4
        for (size_t i = 0; i < PXG_COUNT(rows); i++) {
            pxg_store(target + i * target_pitch, pxg_pack_triples(rows[i]));
        }
#endif
    }
}

/* In pixels of the input. Each column is a row of the scratch. */
typedef struct {
    size_t columns;
    size_t rows; /* whole cache lines of the output */
    size_t halo; /* further rows, in which a column's last streamed line ends */
    size_t scratch_pitch;
} tiling;

static tiling tiling_of(pxg_shape output) {
    size_t pixel_bytes = (size_t)output.channels * pxg_type_bytes(output.type);
    tiling tile = {
        .columns = roundup(TILE_ROW_BYTES / pixel_bytes, (size_t)PXG_BLOCK_BYTES),
        .rows = roundup(TILE_COLUMN_BYTES / pixel_bytes, (size_t)PXG_LINE_BYTES),
        .halo = pxg_stream_pays(output) ? howmany(PXG_LINE_BYTES, pixel_bytes) : 0,
    };
    /* An odd number of lines, so that the rows use every set of the cache. */
    size_t lines = howmany((tile.rows + tile.halo) * pixel_bytes, PXG_LINE_BYTES) + 1;
    tile.scratch_pitch = (lines | 1) * PXG_LINE_BYTES;
    return tile;
}

/* The part of the input that is in the scratch. */
typedef struct {
    size_t left;
    size_t top;
    size_t columns;
    size_t rows;
} area;

PXG_INLINE void transpose_area(const pxg_call *call, area part, size_t scratch_pitch,
                               size_t pixel_bytes) {
    const block step = block_of(pixel_bytes);
    const pxg_image *input = &call->inputs[0];
    size_t pitch = input->pitch_bytes;
    const uint8_t *corner =
        (uint8_t *)pxg_image_row(input, (int32_t)part.top) + part.left * pixel_bytes;
    uint8_t *scratch = call->scratch;
    size_t room = (size_t)input->shape.width - part.left;
    size_t wide = 0; /* the columns that blocks cover */
    if (room > step.spare && part.rows >= step.rows) {
        wide = MIN(howmany(part.columns, step.columns), (room - step.spare) / step.columns) *
               step.columns;
    }
    for (size_t next = 0; wide > 0 && next < part.rows; next += step.rows) {
        size_t y = MIN(next, part.rows - step.rows);
        bool has_more = part.top + y + 2 * step.rows <= (size_t)input->shape.height;
        for (size_t x = 0; x < wide; x += step.columns) {
            const uint8_t *source = corner + y * pitch + x * pixel_bytes;
            if (has_more && x * pixel_bytes % PXG_LINE_BYTES < step.columns * pixel_bytes) {
                for (size_t row = step.rows; row < 2 * step.rows; row++) {
                    __builtin_prefetch(source + row * pitch, 0, 2);
                }
            }
            transpose_block(source, pitch, scratch + x * scratch_pitch + y * pixel_bytes,
                            scratch_pitch, pixel_bytes);
        }
    }
    for (size_t x = wide; x < part.columns; x++) {
        move_pixels(corner + x * pixel_bytes, pitch, scratch + x * scratch_pitch, part.rows,
                    pixel_bytes, pixel_bytes);
    }
}

PXG_INLINE pxg_u8v scratch_vector(const void *row, size_t offset) {
    return pxg_load((const uint8_t *)row + offset);
}

/* When streaming, a row of the output is cut between tiles only where a cache line starts. */
static void write_area(const pxg_call *call, area part, tiling tile, size_t pixel_bytes) {
    for (size_t x = 0; x < part.columns; x++) {
        const uint8_t *source = (uint8_t *)call->scratch + x * tile.scratch_pitch;
        uint8_t *target = (uint8_t *)pxg_image_row(&call->output, (int32_t)(part.left + x)) +
                          part.top * pixel_bytes;
        size_t skew = tile.halo ? -(uintptr_t)target % PXG_LINE_BYTES : 0;
        size_t end = MIN(tile.rows * pixel_bytes + skew, part.rows * pixel_bytes);
        size_t first = part.top > 0 ? MIN(skew, end) : 0;
        if (end - first >= PXG_VECTOR_BYTES) {
            pxg_write_run(target + first, end - first, tile.halo > 0, scratch_vector,
                          source + first);
        } else {
            memcpy(target + first, source + first, end - first);
        }
    }
}

PXG_INLINE void transpose_rows(const pxg_call *call, int32_t first, int32_t end,
                               size_t pixel_bytes) {
    tiling tile = tiling_of(call->output.shape);
    size_t height = (size_t)call->inputs[0].shape.height;
    for (size_t left = (size_t)first; left < (size_t)end; left += tile.columns) {
        for (size_t top = 0; top < height; top += tile.rows) {
            area part = {left, top, MIN(tile.columns, (size_t)end - left),
                         MIN(tile.rows + tile.halo, height - top)};
            transpose_area(call, part, tile.scratch_pitch, pixel_bytes);
            write_area(call, part, tile, pixel_bytes);
        }
    }
    pxg_stream_finish();
}

#define TRANSPOSE_ROWS(pixel_bytes)                                                                \
    static void rows_of_##pixel_bytes(const pxg_call *call, int32_t first, int32_t end) {          \
        transpose_rows(call, first, end, pixel_bytes);                                             \
    }

TRANSPOSE_ROWS(1)
TRANSPOSE_ROWS(2)
TRANSPOSE_ROWS(3)
TRANSPOSE_ROWS(4)
TRANSPOSE_ROWS(6)
TRANSPOSE_ROWS(8)
TRANSPOSE_ROWS(12)
TRANSPOSE_ROWS(16)

pxg_status PXG_ISA_NAME(pxg_transpose_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                           pxg_error *error) {
    (void)error;
    static pxg_rows_function *const rows[LARGEST_PIXEL_BYTES + 1] = {
        [1] = rows_of_1, [2] = rows_of_2, [3] = rows_of_3,   [4] = rows_of_4,
        [6] = rows_of_6, [8] = rows_of_8, [12] = rows_of_12, [16] = rows_of_16};
    pxg_shape input = problem->input;
    pxg_shape output = {input.height, input.width, input.channels, input.type};
    tiling tile = tiling_of(output);
    code->rows = rows[(size_t)input.channels * pxg_type_bytes(input.type)];
    code->scratch_bytes = tile.columns * tile.scratch_pitch;
    code->rows_per_thread =
        (int32_t)MAX(BYTES_PER_THREAD / pxg_shape_row_bytes(output), PXG_BLOCK_BYTES);
    return PXG_OK;
}
