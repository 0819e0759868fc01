// The fills, copies, writes and reads of a pool's seats. Each seat has a row of the table, and a plane along
// z.
typedef struct {
    ulong to, from, bytes; // a fill has its byte in `from`
    uint kind;
} transfer;

__kernel void transfer_bytes(__global uchar *pool, __global const uchar *table, uint first,
                             __global uchar *outbox) {
    const size_t seat = get_global_id(2) - get_global_offset(2);
    const transfer job = *(__global const transfer *)(table + first + seat * WM_ROW_ALIGNMENT);
    const bool fills = job.kind == FILL;
    __global uchar *to = (job.kind == READ ? outbox : pool) + job.to;
    __global const uchar *from = (job.kind == WRITE ? table : pool) + (fills ? 0 : job.from);
    const ulong words = (job.to | (fills ? 0 : job.from)) % 4 == 0 ? job.bytes / 4 : 0;
    for (ulong word = get_global_id(0); word < words; word += get_global_size(0))
        ((__global uint *)to)[word] =
            fills ? (uint)job.from * 0x01010101U : ((__global const uint *)from)[word];
    for (ulong byte = 4 * words + get_global_id(0); byte < job.bytes; byte += get_global_size(0))
        to[byte] = fills ? (uchar)job.from : from[byte];
}
