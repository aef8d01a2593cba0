/* For all_pairs.cl. The first constant is the softening's square. */
float3 point_at(SOURCE(input), int x, int y, float4 constants) {
    return (float3)(load_element(PASS(input), x, y, 0), load_element(PASS(input), x, y, 1),
                    load_element(PASS(input), x, y, 2));
}

void add_pair(floats *sums, const floats *point, float4 body, float4 constants) {
    floats x = body.x - point[0];
    floats y = body.y - point[1];
    floats z = body.z - point[2];
    floats square = x * x + (y * y + (z * z + constants.x));
    floats inverse = PLAIN ? 1 / sqrt(square) : rsqrt(square);
    floats pull = (body.w * inverse) * (inverse * inverse);
    sums[0] += pull * x;
    sums[1] += pull * y;
    sums[2] += pull * z;
}
