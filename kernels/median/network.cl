/* The sorting networks, in what C and OpenCL C have in common. Each row of taps is sorted once, and
 * two results, one above the other, share the merging of the rows that both cover. Compilers drop
 * the comparisons that cannot reach a median.
 *
 * The includer defines NETWORK to declare a function, UNROLLED, MAX_ROWS, `key`, `window`, and:
 *     key tap_at(window taps, int row, int column)
 *     key lower(window taps, key a, key b), and higher
 *     key other_of_two(window taps, key a, key b, key low): `higher`, on another unit if there is
 * one THREE_WAY says that one instruction picks from three keys. It needs other_of_three too. */

NETWORK void order(window taps, key a, key b, key *low, key *high) {
    *low = lower(taps, a, b);
    *high = other_of_two(taps, a, b, *low);
}

/* The same by comparisons alone, for as many as keep both units busy. */
NETWORK void compare(window taps, key a, key b, key *low, key *high) {
    *low = lower(taps, a, b);
    *high = higher(taps, a, b);
}

NETWORK key clamped(window taps, key value, key low, key high) {
    return higher(taps, low, lower(taps, value, high));
}

/* With two-way instructions, a caller that has the same `b` and `c` shares the first. */
NETWORK key lowest(window taps, key a, key b, key c) {
    return THREE_WAY ? lower(taps, lower(taps, a, b), c) : lower(taps, a, lower(taps, b, c));
}

NETWORK key highest(window taps, key a, key b, key c) {
    return THREE_WAY ? higher(taps, higher(taps, a, b), c) : higher(taps, a, higher(taps, b, c));
}

NETWORK void order_three(window taps, key a, key b, key c, key *sorted) {
#if THREE_WAY
    sorted[0] = lowest(taps, a, b, c);
    sorted[2] = highest(taps, a, b, c);
    sorted[1] = other_of_three(taps, a, b, c, sorted[0], sorted[2]);
#else
    order(taps, a, b, &sorted[0], &sorted[1]);
    order(taps, sorted[1], c, &sorted[1], &sorted[2]);
    order(taps, sorted[0], sorted[1], &sorted[0], &sorted[1]);
#endif
}

NETWORK key middle_of(window taps, key a, key b, key c) {
    key sorted[3];
#if THREE_WAY
    order_three(taps, a, b, c, sorted);
    return sorted[1];
#else
    order(taps, a, b, &sorted[0], &sorted[2]);
    return clamped(taps, c, sorted[0], sorted[2]);
#endif
}

NETWORK void sort_three(window taps, int row, key *sorted) {
    order_three(taps, tap_at(taps, row, 0), tap_at(taps, row, 1), tap_at(taps, row, 2), sorted);
}

/* With its rows sorted, the median of nine is that of the highest low, the middle of the middles,
 * and the lowest high. */
NETWORK void medians_of_nine(window taps, int rows, key *results) {
    key sorted[MAX_ROWS + 2][3];
    sort_three(taps, 0, sorted[0]);
    sort_three(taps, 1, sorted[1]);
    UNROLLED
    for (int top = 0; top < rows; top += 2) {
        sort_three(taps, top + 2, sorted[top + 2]);
        sort_three(taps, top + 3, sorted[top + 3]);
        const key *upper = sorted[top + 1];
        const key *under = sorted[top + 2];
        key middles[2];
        compare(taps, upper[1], under[1], &middles[0], &middles[1]);
        UNROLLED
        for (int i = 0; i < 2; i++) {
            const key *own = sorted[top + 3 * i];
            results[top + i] = middle_of(taps, highest(taps, own[0], upper[0], under[0]),
                                         lowest(taps, own[2], upper[2], under[2]),
                                         clamped(taps, own[1], middles[0], middles[1]));
        }
    }
}

/* The last step of Batcher's merge, from the merged keys at even places and at odd ones. */
NETWORK void interleave(window taps, const key *even, int evens, const key *odd, int odds,
                        key *merged) {
    merged[0] = even[0];
    UNROLLED
    for (int i = 1; i < evens && i <= odds; i++) {
        order(taps, even[i], odd[i - 1], &merged[2 * i - 1], &merged[2 * i]);
    }
    if ((evens + odds) % 2 == 0) {
        merged[evens + odds - 1] = evens == odds ? odd[odds - 1] : even[evens - 1];
    }
}

/* Each of these merges two sorted lists of that length, whose keys lie `step` apart. */
NETWORK void merge_2(window taps, const key *a, const key *b, int step, key *merged) {
    compare(taps, a[0], b[0], &merged[0], &merged[1]);
    compare(taps, a[step], b[step], &merged[2], &merged[3]);
    compare(taps, merged[1], merged[2], &merged[1], &merged[2]);
}

NETWORK void merge_3(window taps, const key *a, const key *b, int step, key *merged) {
    key even[4];
    key odd[2];
    merge_2(taps, a, b, 2 * step, even);
    order(taps, a[step], b[step], &odd[0], &odd[1]);
    interleave(taps, even, 4, odd, 2, merged);
}

NETWORK void merge_5(window taps, const key *a, const key *b, int step, key *merged) {
    key even[6];
    key odd[4];
    merge_3(taps, a, b, 2 * step, even);
    merge_2(taps, a + step, b + step, 2 * step, odd);
    interleave(taps, even, 6, odd, 4, merged);
}

NETWORK void merge_10(window taps, const key *a, const key *b, key *merged) {
    key even[10];
    key odd[10];
    merge_5(taps, a, b, 2, even);
    merge_5(taps, a + 1, b + 1, 2, odd);
    interleave(taps, even, 10, odd, 10, merged);
}

NETWORK void sort_five(window taps, int row, key *sorted) {
    key three[3];
    key two[2];
    sort_three(taps, row, three);
    order(taps, tap_at(taps, row, 3), tap_at(taps, row, 4), &two[0], &two[1]);
    key even[3];
    key odd[2];
    order(taps, three[0], two[0], &even[0], &even[1]);
    order(taps, even[1], three[2], &even[1], &even[2]);
    order(taps, three[1], two[1], &odd[0], &odd[1]);
    interleave(taps, even, 3, odd, 2, sorted);
}

/* The thirteenth of 25: the lowest limit of any thirteen, some from each sorted list. */
NETWORK key thirteenth(window taps, const key *twenty, const key *five) {
    key result = twenty[12];
    UNROLLED
    for (int i = 0; i < 5; i++) {
        result = lower(taps, result, higher(taps, twenty[11 - i], five[i]));
    }
    return result;
}

NETWORK void medians_of_25(window taps, int rows, key *results) {
    key sorted[MAX_ROWS + 4][5];
    key pairs[MAX_ROWS / 2 + 1][10]; /* of rows 1 and 2, 3 and 4, and so on */
    UNROLLED
    for (int row = 0; row < 3; row++) {
        sort_five(taps, row, sorted[row]);
    }
    merge_5(taps, sorted[1], sorted[2], 1, pairs[0]);
    sort_five(taps, 3, sorted[3]);
    UNROLLED
    for (int top = 0; top < rows; top += 2) {
        key shared[20];
        sort_five(taps, top + 4, sorted[top + 4]);
        merge_5(taps, sorted[top + 3], sorted[top + 4], 1, pairs[top / 2 + 1]);
        merge_10(taps, pairs[top / 2], pairs[top / 2 + 1], shared);
        results[top] = thirteenth(taps, shared, sorted[top]);
        sort_five(taps, top + 5, sorted[top + 5]);
        results[top + 1] = thirteenth(taps, shared, sorted[top + 5]);
    }
}

/* `rows` results, one below the other; an even number. */
NETWORK void medians(window taps, int side, int rows, key *results) {
    if (side == 3) {
        medians_of_nine(taps, rows, results);
    } else {
        medians_of_25(taps, rows, results);
    }
}
