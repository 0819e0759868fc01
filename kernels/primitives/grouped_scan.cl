// Scan for GPUs: each group sums one span, then scans it tile by tile from the sum of the spans before.
// No group waits for another, since OpenCL does not promise that they run together.
// The host defines GROUP as 256 and TILE as 8 elements for each work-item.

#define WHOLE_GROUP __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define ROW 16
// Rows are one word longer than their items: that avoids bank conflicts, and holds the row's sum.
#define SCAN_WORDS (ROW * (ROW + 1))

// Gives the sum of `value` over the earlier work-items of the group, and over all of them.
uint2 scan_group(uint value, __local uint *rows) {
    const uint item = get_local_id(0), own_row = item / ROW;
    rows[item + own_row] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < ROW) {
        __local uint *row = rows + item * (ROW + 1);
        uint sum = 0;
#pragma unroll
        for (uint column = 0; column < ROW; column++) {
            const uint term = row[column];
            row[column] = sum;
            sum += term;
        }
        row[ROW] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint before = rows[item + own_row], total = 0;
#pragma unroll
    for (uint row = 0; row < ROW; row++) {
        const uint sum = rows[row * (ROW + 1) + ROW];
        before += row < own_row ? sum : 0;
        total += sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return (uint2)(before, total);
}

// Elements from `count` on read as 0.
uint4 load_four(__global const uint *values, uint index, uint count) {
    if (index + 4 <= count)
        return *(__global const uint4 *)(values + index);
    return (uint4)(index < count ? values[index] : 0, index + 1 < count ? values[index + 1] : 0,
                   index + 2 < count ? values[index + 2] : 0, 0);
}

// Stores the running sums of `terms` from `before` on, up to element `count`.
void store_four(__global uint *values, uint index, uint count, uint before, uint4 terms) {
    const uint4 sums = before + (uint4)(0, terms.x, terms.x + terms.y, terms.x + terms.y + terms.z);
    if (index + 3 <= count) {
        *(__global uint4 *)(values + index) = sums;
        return;
    }
    if (index <= count)
        values[index] = sums.x;
    if (index + 1 <= count)
        values[index + 1] = sums.y;
    if (index + 2 <= count)
        values[index + 2] = sums.z;
}

uint sum_four(uint4 terms) {
    return terms.x + terms.y + terms.z + terms.w;
}

__kernel WHOLE_GROUP void scan_sum_spans(__global const uint *values, uint count, uint span,
                                         __global uint *sums) {
    __local uint rows[SCAN_WORDS];
    const uint item = get_local_id(0), first = get_group_id(0) * span, end = min(first + span, count);
    uint4 terms = 0;
    for (uint index = first + 4 * item; index < end; index += TILE)
        terms += load_four(values, index, end) + load_four(values, index + TILE / 2, end);
    const uint total = scan_group(sum_four(terms), rows).y;
    if (item == 0)
        sums[get_group_id(0)] = total;
}

__kernel WHOLE_GROUP void scan_spans(__global uint *values, uint count, uint span,
                                     __global const uint *sums) {
    __local uint rows[SCAN_WORDS];
    const uint item = get_local_id(0), first = get_group_id(0) * span, end = min(first + span, count + 1);
    uint carried = 0;
    for (uint earlier = item; earlier < get_group_id(0); earlier += GROUP)
        carried += sums[earlier];
    carried = scan_group(carried, rows).y;
    for (uint tile = first; tile < end; tile += TILE) {
        const uint index = tile + 8 * item;
        const uint4 low = load_four(values, index, count), high = load_four(values, index + 4, count);
        const uint2 scanned = scan_group(sum_four(low + high), rows);
        store_four(values, index, count, carried + scanned.x, low);
        store_four(values, index + 4, count, carried + scanned.x + sum_four(low), high);
        carried += scanned.y;
    }
}
