// Precedes a program whose launches are merged. Each seat has a row in a table, with its numbers of groups
// and then its arguments. The seats are stacked along z, and the launch's offset there is the height of each.
#define WM_INLINE static inline __attribute__((always_inline))

WM_INLINE uint wm_seat_height(void) {
    return (uint)get_global_offset(2) / (uint)get_local_size(2);
}

WM_INLINE uint wm_seat(void) {
    return (uint)get_group_id(2) / wm_seat_height();
}

WM_INLINE size_t wm_group_id(uint axis) {
    return axis == 2 ? (uint)get_group_id(2) % wm_seat_height() : get_group_id(axis);
}

WM_INLINE size_t wm_global_id(uint axis) {
    return axis == 2 ? wm_group_id(2) * get_local_size(2) + get_local_id(2) : get_global_id(axis);
}

// A buffer is given as its offset in the pool, where none begins at 0.
WM_INLINE __global void *wm_buffer_at(__global char *pool, ulong offset) {
    return offset > 0 ? pool + offset : 0;
}

#undef get_group_id
#undef get_global_id
#undef get_num_groups
#undef get_global_size
#define get_group_id(axis) wm_group_id(axis)
#define get_global_id(axis) wm_global_id(axis)
// Only a kernel's own body has `wm_row`, so a program that asks for these elsewhere is not merged.
#define get_num_groups(axis) ((size_t)((__global const uint *)wm_row)[axis])
#define get_global_size(axis) (get_num_groups(axis) * get_local_size(axis))
#define CONSTANTS_SPACE __global const

#define WM_MERGED_PARAMETERS __global char *wm_pool, __global const char *restrict wm_table, uint wm_first
// The host defines WM_UNPACK_NAME for each kernel, from the macros below.
#define WM_UNPACK(name) WM_UNPACK_EXPANDED(name)
#define WM_UNPACK_EXPANDED(name) WM_UNPACK_##name

// A value is aligned as far as its size allows. The host follows the same rule.
#define WM_ALIGNED(end, step) (((end) + (step)-1) / (step) * (step))
#define WM_STEP(size) ((size) % WM_ROW_ALIGNMENT ? (size) & -(size) : WM_ROW_ALIGNMENT)
#define WM_PLACE(index, next, type)                                                                          \
    const uint wm_at##index = WM_ALIGNED(wm_end##index, WM_STEP(sizeof(type)));                              \
    const uint wm_end##next = wm_at##index + sizeof(type);

// The launch has as many groups as the largest seat needs.
#define WM_FIND_ROW(count)                                                                                   \
    __global const char *wm_row =                                                                            \
        wm_table + wm_first + wm_seat() * WM_ALIGNED(wm_end##count, WM_ROW_ALIGNMENT);                       \
    if (get_group_id(0) >= get_num_groups(0) || get_group_id(1) >= get_num_groups(1) ||                      \
        get_group_id(2) >= get_num_groups(2))                                                                \
        return;

#define WM_VALUE(index, type, name) type name = *(__global const type *)(wm_row + wm_at##index);
#define WM_BUFFER(index, type, name)                                                                         \
    __global type name = wm_buffer_at(wm_pool, *(__global const ulong *)(wm_row + wm_at##index));
