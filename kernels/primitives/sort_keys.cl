// Sort keys have 64 bits if `wide`, else 32. One kernel serves both, which saves a compile.

ulong sort_key(__global const void *keys, uint wide, size_t index) {
    return wide ? ((__global const ulong *)keys)[index] : ((__global const uint *)keys)[index];
}

void store_sort_key(__global void *keys, uint wide, size_t index, ulong key) {
    if (wide)
        ((__global ulong *)keys)[index] = key;
    else
        ((__global uint *)keys)[index] = (uint)key;
}
