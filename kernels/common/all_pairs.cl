/* Follows an operation's law, which defines:
 *
 *     float3 point_at(SOURCE(input), int x, int y, float4 constants)
 *     void add_pair(floats *sums, const floats *point, float4 source, float4 constants)
 *
 * with OUTPUT_CHANNELS sums and three coordinates. The sources are a TABLE, or the input's pixels.
 */
#if TABLE
#define PAIRS_PARAMETERS                                                                           \
    SOURCE(input), TARGET(output), int width, int height, __global const float4 *table, int count, \
        float4 constants
#define source_at(index) table[index]
#else
#define PAIRS_PARAMETERS                                                                           \
    SOURCE(input), TARGET(output), int width, int height, int count, float4 constants
#define source_at(index) pixel_at(PASS(input), (uint)(index) % width, (uint)(index) / width)

float4 pixel_at(SOURCE(input), int x, int y) {
    return (float4)(load_element(PASS(input), x, y, 0), load_element(PASS(input), x, y, 1),
                    load_element(PASS(input), x, y, 2), load_element(PASS(input), x, y, 3));
}
#endif

#if PLAIN
__kernel void pairs_plain(PAIRS_PARAMETERS) {
    if (get_global_id(0) >= width || get_global_id(1) >= height) {
        return;
    }
    int x = get_global_id(0);
    int y = get_global_id(1);
    float point[3];
    vstore3(point_at(PASS(input), x, y, constants), 0, point);
    total totals[OUTPUT_CHANNELS] = {{0, 0}};
    float pixel[OUTPUT_CHANNELS];
    for (int index = 0; index < count; index++) {
        float terms[OUTPUT_CHANNELS] = {0};
        add_pair(terms, point, source_at(index), constants);
        for (int channel = 0; channel < OUTPUT_CHANNELS; channel++) {
            total_add(&totals[channel], terms[channel]);
            pixel[channel] = totals[channel].sum;
        }
    }
    store_pixel(PASS(output), x, y, pixel);
}
#else
/* Points are counted row by row. Those past the last are computed as the last, and not stored. */
int2 position_of(ulong index, int width, int height) {
    ulong within = min(index, (ulong)width * height - 1);
    return (int2)((int)(within % width), (int)(within / width));
}

int2 next_position(int2 at, int width, int height) {
    if (at.x + 1 < width) {
        return (int2)(at.x + 1, at.y);
    }
    return at.y + 1 < height ? (int2)(0, at.y + 1) : at;
}

void load_points(SOURCE(input), int width, int height, float4 constants, ulong first,
                 floats *points) {
    float lanes[3][LANES];
    int2 at = position_of(first, width, height);
    for (int lane = 0; lane < LANES; lane++) {
        float3 point = point_at(PASS(input), at.x, at.y, constants);
        lanes[0][lane] = point.x;
        lanes[1][lane] = point.y;
        lanes[2][lane] = point.z;
        at = next_position(at, width, height);
    }
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        points[axis] = read_floats(lanes[axis]);
    }
}

/* To the output, or when the sources are sliced to this slice's planes of `parts`. */
void store_totals(TARGET(output), int width, int height, __global float *parts, ulong first,
                  const total *totals) {
    float lanes[OUTPUT_CHANNELS][LANES];
#pragma unroll
    for (int channel = 0; channel < OUTPUT_CHANNELS; channel++) {
        write_floats(totals[channel].sum, lanes[channel]);
    }
    ulong points = (ulong)width * height;
    int2 at = position_of(first, width, height);
    for (int lane = 0; lane < LANES && first + lane < points; lane++) {
#pragma unroll
        for (int channel = 0; channel < OUTPUT_CHANNELS; channel++) {
            if (get_num_groups(1) > 1) {
                parts[(get_group_id(1) * OUTPUT_CHANNELS + channel) * points + first + lane] =
                    lanes[channel][lane];
            } else {
                ((__global float *)ROW(output, at.y))[at.x * OUTPUT_CHANNELS + channel] =
                    lanes[channel][lane];
            }
        }
        at = next_position(at, width, height);
    }
}

void add_run(total totals[VECTORS][OUTPUT_CHANNELS], floats points[VECTORS][3],
             __local const float4 *sources, int count, float4 constants) {
    floats sums[VECTORS][OUTPUT_CHANNELS] = {{0}};
#if LANES == 1
#pragma unroll 8
#endif
    for (int index = 0; index < count; index++) {
#pragma unroll
        for (int i = 0; i < VECTORS; i++) {
            add_pair(sums[i], points[i], sources[index], constants);
        }
    }
#pragma unroll
    for (int i = 0; i < VECTORS; i++) {
#pragma unroll
        for (int channel = 0; channel < OUTPUT_CHANNELS; channel++) {
            total_add(&totals[i][channel], sums[i][channel]);
        }
    }
}

/* An item keeps VECTORS of points in registers, while its group brings a slice of the sources
 * through local memory, a TILE at a time. */
__kernel void pairs_tiles(PAIRS_PARAMETERS, int slice_length, __global float *parts) {
    __local float4 tile[TILE];
    uint stride = group_items() * LANES;
    ulong first = (ulong)get_group_id(0) * stride * VECTORS + item_in_group() * LANES;
    floats points[VECTORS][3];
    total totals[VECTORS][OUTPUT_CHANNELS] = {{{0, 0}}};
#pragma unroll
    for (int i = 0; i < VECTORS; i++) {
        load_points(PASS(input), width, height, constants, first + i * stride, points[i]);
    }
    int start = get_group_id(1) * slice_length;
    for (int end = min(start + slice_length, count); start < end; start += TILE) {
        int length = min(end - start, TILE);
        for (int index = item_in_group(); index < length; index += group_items()) {
            tile[index] = source_at(start + index);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int done = 0; done < length; done += RUN) {
            add_run(totals, points, tile + done, min(length - done, RUN), constants);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int i = 0; i < VECTORS; i++) {
        store_totals(PASS(output), width, height, parts, first + i * stride, totals[i]);
    }
}

__kernel void pairs_slices(SOURCE(input), TARGET(output), int width, int height, int slices,
                           __global const float *parts) {
    size_t x = get_global_id(0);
    size_t y = get_global_id(1);
    if (x >= width || y >= height) {
        return;
    }
    float pixel[OUTPUT_CHANNELS];
    for (int channel = 0; channel < OUTPUT_CHANNELS; channel++) {
        total all = {0, 0};
        for (size_t slice = 0; slice < slices; slice++) {
            total_add(
                &all,
                (floats)parts[((slice * OUTPUT_CHANNELS + channel) * height + y) * width + x]);
        }
        float lanes[LANES];
        write_floats(all.sum, lanes);
        pixel[channel] = lanes[0];
    }
    store_pixel(PASS(output), x, y, pixel);
}
#endif
