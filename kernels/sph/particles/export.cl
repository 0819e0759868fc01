// Reads a set out in order of id.

typedef struct {
    uint bits;
} row_word;

// Rows of the halo get the key `beyond`, which sorts them last.
__kernel void list_ids(uint count, __global const own_local *local_fields, cell_window window, ulong beyond,
                       __global ulong *ids, __global uint *rows) {
    TAKE_ITEM(row, count);
    LOAD_REBUILD_POSITION(rebuild_position, local_fields, row);
    ids[row] = owns(rebuild_position, &window) ? local_fields[row].id : beyond;
    rows[row] = row;
}

// One property of `count` rows. Sizes are in words.
__kernel void gather_property(uint first, uint count, __global const uint *rows,
                              __global const row_word *from, uint stride, uint offset, uint words,
                              __global row_word *to) {
    TAKE_ITEM(index, count);
    for (uint word = 0; word < words; word++)
        to[index * words + word] = from[(size_t)rows[first + index] * stride + offset + word];
}
