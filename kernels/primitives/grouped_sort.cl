// One pass of a radix sort for GPUs. Each group orders a tile by digit in local memory first, so that it
// writes runs of neighbouring elements (Satish, Harris and Garland 2009).

#define PER_ITEM (TILE / GROUP)
// A tile is ordered as entries of (digit << 16 | index in the tile), by one or two splits on four bits.
#define ENTRY_DIGIT(entry) ((entry) >> 16)
#define SPLIT_WAYS 16
// One word of padding in 32 keeps strided accesses off the same bank.
#define ENTRY_AT(index) ((index) + (index) / 32)
#define COUNTER_AT(index) ((index) + (index) / 64 * 2)

__kernel WHOLE_GROUP void sort_count_digits(__global const void *keys, uint wide, uint count, uint span,
                                            uint shift, uint digits, __global uint *places) {
    __local uint tally[MOST_DIGITS];
    const uint item = get_local_id(0), first = get_group_id(0) * span, end = min(first + span, count);
    tally[item] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint index = first + item; index < end; index += TILE) {
        // All loads come before the atomics, so that they overlap.
        uint own[PER_ITEM];
#pragma unroll
        for (uint slot = 0; slot < PER_ITEM; slot++)
            own[slot] = sort_key(keys, wide, min(index + slot * GROUP, end - 1)) >> shift & (digits - 1);
#pragma unroll
        for (uint slot = 0; slot < PER_ITEM; slot++)
            if (index + slot * GROUP < end)
                atomic_inc(tally + own[slot]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < digits)
        places[item * get_num_groups(0) + get_group_id(0)] = tally[item];
}

// Turns the counts by (way, work-item) into the places where each starts.
void scan_counters(__local ushort *counters, __local uint *rows) {
    __local ushort *own = counters + COUNTER_AT(get_local_id(0) * SPLIT_WAYS);
    uint sum = 0;
#pragma unroll
    for (uint index = 0; index < SPLIT_WAYS; index++)
        sum += own[index];
    sum = scan_group(sum, rows).x;
#pragma unroll
    for (uint index = 0; index < SPLIT_WAYS; index++) {
        const uint term = own[index];
        own[index] = sum;
        sum += term;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// A stable split of the tile by four bits of its entries.
void split_tile(__local uint *entries, uint shift, __local ushort *counters, __local uint *rows) {
    const uint item = get_local_id(0);
    uint own[PER_ITEM], rank[PER_ITEM];
#pragma unroll
    for (uint way = 0; way < SPLIT_WAYS; way++)
        counters[COUNTER_AT(way * GROUP + item)] = 0;
#pragma unroll
    for (uint slot = 0; slot < PER_ITEM; slot++) {
        own[slot] = entries[ENTRY_AT(item * PER_ITEM + slot)];
        rank[slot] = counters[COUNTER_AT((own[slot] >> shift) % SPLIT_WAYS * GROUP + item)]++;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    scan_counters(counters, rows);
#pragma unroll
    for (uint slot = 0; slot < PER_ITEM; slot++) {
        const uint start = counters[COUNTER_AT((own[slot] >> shift) % SPLIT_WAYS * GROUP + item)];
        entries[ENTRY_AT(start + rank[slot])] = own[slot];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Sets `origin[digit]` so that the entry at `index` goes to origin + index, and moves `next` past the tile.
void place_runs(__local const uint *entries, uint length, __local uint *next, __local uint *origin) {
    for (uint index = get_local_id(0); index < length; index += GROUP) {
        const uint digit = ENTRY_DIGIT(entries[ENTRY_AT(index)]);
        if (index == 0 || digit != ENTRY_DIGIT(entries[ENTRY_AT(index - 1)]))
            origin[digit] = next[digit] - index;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint index = get_local_id(0); index < length; index += GROUP) {
        const uint digit = ENTRY_DIGIT(entries[ENTRY_AT(index)]);
        if (index + 1 == length || digit != ENTRY_DIGIT(entries[ENTRY_AT(index + 1)]))
            next[digit] = origin[digit] + index + 1;
    }
}

__kernel WHOLE_GROUP void sort_scatter(__global const void *restrict keys,
                                       __global const uint *restrict values, uint wide, uint count, uint span,
                                       uint shift, uint digits, __global const uint *places,
                                       __global void *restrict sorted_keys,
                                       __global uint *restrict sorted_values) {
    __local uint entries[ENTRY_AT(TILE)], rows[SCAN_WORDS], next[MOST_DIGITS], origin[MOST_DIGITS];
    __local ushort counters[COUNTER_AT(SPLIT_WAYS * GROUP)];
    const uint item = get_local_id(0), first = get_group_id(0) * span, end = min(first + span, count);
    next[item] = item < digits ? places[item * get_num_groups(0) + get_group_id(0)] : 0;
    for (uint tile = first; tile < end; tile += TILE) {
        const uint length = min(end - tile, (uint)TILE);
#pragma unroll
        for (uint slot = 0; slot < PER_ITEM; slot++) {
            // Entries past the end take the last digit, so they stay behind all others.
            const uint index = slot * GROUP + item;
            const uint bits = sort_key(keys, wide, tile + min(index, length - 1)) >> shift;
            entries[ENTRY_AT(index)] = ((index < length ? bits : UINT_MAX) & (digits - 1)) << 16 | index;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        uint done = 0;
        do {
            split_tile(entries, 16 + done, counters, rows);
            done += 4;
        } while (1U << done < digits);
        place_runs(entries, length, next, origin);
#pragma unroll
        for (uint slot = 0; slot < PER_ITEM; slot++) {
            const uint index = slot * GROUP + item, entry = entries[ENTRY_AT(index)];
            if (index < length) {
                const uint from = tile + (entry & 0xFFFF), place = origin[ENTRY_DIGIT(entry)] + index;
                store_sort_key(sorted_keys, wide, place, sort_key(keys, wide, from));
                sorted_values[place] = values[from];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
