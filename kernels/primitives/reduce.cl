// Reductions of any element type. The host defines the TYPE_ and REDUCE_ codes, and GROUPED.

// The elements of one work-item: interleaved on a GPU, so that loads coalesce, and one run on a CPU.
typedef struct {
    uint first, end, step;
} share;

share own_share(uint count) {
    const uint item = get_global_id(0), items = get_global_size(0);
#if GROUPED
    const share own = {item, count, items};
#else
    const uint span = (count + items - 1) / items;
    const share own = {item * span, min(item * span + span, count), 1};
#endif
    return own;
}

#define SIGN_BIT (1UL << 63)

// Orders the bits of a float, given at the top of a word, as the float is ordered. NaN becomes `winner`.
ulong float_key(ulong bits, ulong infinity, ulong winner) {
    return (bits & ~SIGN_BIT) > infinity ? winner : (bits & SIGN_BIT) != 0 ? ~bits : bits | SIGN_BIT;
}

// An unsigned word that orders as the element does. Flipping the sign bit does no harm to a sum, where the
// host takes it out again.
ulong load_key(__global const void *values, uint type, uint index, ulong winner) {
    switch (type) {
    case TYPE_U8:
        return ((__global const uchar *)values)[index];
    case TYPE_U16:
        return ((__global const ushort *)values)[index];
    case TYPE_I32:
        return ((__global const uint *)values)[index] ^ 1U << 31;
    case TYPE_U32:
        return ((__global const uint *)values)[index];
    case TYPE_I64:
        return ((__global const ulong *)values)[index] ^ SIGN_BIT;
    case TYPE_F32:
        return float_key((ulong)((__global const uint *)values)[index] << 32, 0x7F8UL << 52, winner);
    case TYPE_F64:
        return float_key(((__global const ulong *)values)[index], 0x7FFUL << 52, winner);
    default:
        return ((__global const ulong *)values)[index];
    }
}

__kernel void reduce_keys(__global const void *values, uint type, uint count, uint reduction,
                          __global ulong *partials) {
    const share own = own_share(count);
    const ulong identity = reduction == REDUCE_MINIMUM ? ULONG_MAX : 0;
    ulong result = identity;
    for (uint index = own.first; index < own.end; index += own.step) {
        const ulong key = load_key(values, type, index, ~identity);
        result = reduction == REDUCE_SUM       ? result + key
                 : reduction == REDUCE_MINIMUM ? min(result, key)
                                               : max(result, key);
    }
    partials[get_global_id(0)] = result;
}

__kernel void reduce_exactly(__global const void *values, uint type, uint count, __global ulong *words) {
    const share own = own_share(count);
    exact_sum sum;
    exact_sum_clear(&sum);
    for (uint index = own.first; index < own.end; index += own.step) {
        if (type == TYPE_F32)
            exact_sum_add_float_bits(&sum, ((__global const uint *)values)[index]);
        else
            exact_sum_add_double_bits(&sum, ((__global const ulong *)values)[index]);
    }
    exact_sum_commit(words, &sum);
}
