/* For all_pairs.cl. The constants are the grid's spacing, the square of an atom's radius, -kappa,
 * and -kappa / ln 2. */
float3 point_at(SOURCE(input), int x, int y, float4 constants) {
    return (float3)((x + 0.5f) * constants.x, (y + 0.5f) * constants.x,
                    load_element(PASS(input), x, y, 0));
}

void add_pair(floats *sum, const floats *point, float4 atom, float4 constants) {
    floats x = atom.x - point[0];
    floats y = atom.y - point[1];
    floats z = atom.z - point[2];
    floats square = x * x + (y * y + (z * z + constants.y));
#if PLAIN
    floats r = sqrt(square);
    *sum += atom.w * exp(constants.z * r) / r;
#else
    floats inverse = rsqrt(square);
    *sum += atom.w * inverse * exp2(constants.w * (square * inverse));
#endif
}
