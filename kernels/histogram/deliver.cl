/* Joins the counts of a tuned kernel's `contributors` in one launch, since a second launch to clear
 * the output would cost a GPU as much as the counting. `tally` holds a sum for each output element,
 * and then a count of arrivals for each. It starts as zeros, and the last to arrive leaves it so.
 */
void deliver(TARGET(output), __global uint *tally, uint index, uint count, uint contributors) {
    __global uint *sum = tally + index;
    __global uint *arrivals = sum + BINS * CHANNELS;
    /* This is always 1, as no sum overflows. Using the sum's old value makes the arrival wait for
     * it even on a device whose fences order memory only within a group. */
    uint one = atomic_add(sum, count) <= UINT_MAX - count;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    if (atomic_add(arrivals, one) == contributors - 1) {
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        ((__global uint *)ROW(output, 0))[index] = atomic_xchg(sum, 0);
        atomic_xchg(arrivals, 0);
    }
}
