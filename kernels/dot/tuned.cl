/* A team of 2^team_bits items sums a segment of a row: each item runs of RUN vectors, and then the
 * team in a tree. A group holds as many teams as fit, and each takes `team_rows` rows in turn. */
#define TEAM_PARAMETERS __local float *sums, int team_bits, int team_rows, uint length, int height

typedef struct {
    uint size;
    uint member;
    size_t row; /* beyond the image for an item that is in no team */
} team;

team join_team(int team_bits, int team_rows, int turn, int height) {
    uint teams = group_items() >> team_bits;
    uint index = item_in_group() >> team_bits;
    team own = {1U << team_bits, item_in_group() & ((1U << team_bits) - 1), height};
    if (index < teams) {
        own.row = (get_group_id(0) * team_rows + turn) * teams + index;
    }
    return own;
}

float sum_lanes(floats value) {
#if LANES == 16
    float8 halves = value.lo + value.hi;
    float4 quarters = halves.lo + halves.hi;
#else
    float4 quarters = value;
#endif
    return (quarters.x + quarters.z) + (quarters.y + quarters.w);
}

/* Every item calls this. The sum is right in the team's first member. */
float sum_team(__local float *sums, team own, float sum) {
    __local float *slot = sums + item_in_group();
    for (uint distance = own.size / 2; distance > 0; distance /= 2) {
        if (own.member >= distance && own.member < 2 * distance) {
            *slot = sum;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own.member < distance && item_in_group() + distance < group_items()) {
            sum += slot[distance];
        }
    }
    if (own.size > 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return sum;
}

float sum_products(__global const float *a, __global const float *b, uint count, team own) {
    uint step = own.size * LANES;
    uint at = own.member * LANES;
    total runs = {0, 0};
    if (((uintptr_t)a | (uintptr_t)b) % sizeof(floats) == 0) {
        for (; at + (RUN - 1) * step + LANES <= count; at += RUN * step) {
            floats run = 0;
#pragma unroll
            for (uint i = 0; i < RUN; i++) {
                run += *(__global const floats *)(a + at + i * step) *
                       *(__global const floats *)(b + at + i * step);
            }
            total_add(&runs, run);
        }
    }
    for (; at < count; at += RUN * step) {
        floats run = 0;
#pragma unroll
        for (uint i = 0; i < RUN; i++) {
            if (at + i * step < count) {
                run += load_floats(a, at + i * step, count) * load_floats(b, at + i * step, count);
            }
        }
        total_add(&runs, run);
    }
    return sum_lanes(runs.sum);
}

/* The output has a column for each segment. */
__kernel void dot_rows(TEAM_PARAMETERS, SOURCE(a), SOURCE(b), uint count, TARGET(output)) {
    uint start = get_group_id(1) * length;
    for (int turn = 0; turn < team_rows; turn++) {
        team own = join_team(team_bits, team_rows, turn, height);
        float sum = 0;
        if (own.row < height) {
            sum = sum_products((__global const float *)ROW(a, own.row) + start,
                               (__global const float *)ROW(b, own.row) + start,
                               min(length, count - start), own);
        }
        sum = sum_team(sums, own, sum);
        if (own.row < height && own.member == 0) {
            ((__global float *)ROW(output, own.row))[get_group_id(1)] = sum;
        }
    }
}

__kernel void dot_segments(TEAM_PARAMETERS, __global const float *segments, TARGET(output)) {
    for (int turn = 0; turn < team_rows; turn++) {
        team own = join_team(team_bits, team_rows, turn, height);
        total parts = {0, 0};
        for (uint at = own.member * LANES; own.row < height && at < length;
             at += own.size * LANES) {
            total_add(&parts, load_floats(segments + own.row * length, at, length));
        }
        float sum = sum_team(sums, own, sum_lanes(parts.sum));
        if (own.row < height && own.member == 0) {
            *(__global float *)ROW(output, own.row) = sum;
        }
    }
}
