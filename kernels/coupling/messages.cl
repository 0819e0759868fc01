// Boxes of the lattice on their way from one partition to another.

LATTICE_INLINE size_t place_in_patch(size_t item, uint channels, const lattice_patch *box,
                                     const lattice_patch *patch) {
    size_t place = item % channels, rest = item / channels, stride = channels;
    EACH_AXIS(axis) {
        const size_t size = box->end[axis] - box->first[axis];
        place += stride * (rest % size + (box->first[axis] - patch->first[axis]));
        stride *= patch->end[axis] - patch->first[axis];
        rest /= size;
    }
    return place;
}

kernel void transfer_pack(ulong count, uint channels, lattice_patch box, lattice_patch patch,
                          global ulong *sums, global ulong *message, ulong first) {
    const size_t item = get_global_id(0);
    if (item < count)
        message[first + item] = sums[place_in_patch(item, channels, &box, &patch)];
}

kernel void transfer_add(ulong count, uint channels, lattice_patch box, lattice_patch patch,
                         global ulong *sums, global ulong *message, ulong first) {
    const size_t item = get_global_id(0);
    if (item < count)
        sums[place_in_patch(item, channels, &box, &patch)] += message[first + item];
}
