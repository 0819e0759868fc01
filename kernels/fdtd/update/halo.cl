// Copies boxes of values into a message, out of one, or round a periodic side.

// These two match engine/fdtd/update/halo.c. `array` counts wm_fdtd_arrays, and then the message.
typedef struct box_place {
    long array, first, row, plane;
} box_place;

typedef struct box_copy {
    box_place from, to;
    long size[3];
} box_copy;

#define AS_PARAMETER(name) global real *name
#define AS_ARGUMENT(name) name
#define EACH_ARRAY(DO)                                                                                       \
    EACH_FIELD(DO, E, ), EACH_FIELD(DO, H, ), EACH_AUXILIARY(DO, E, ), EACH_AUXILIARY(DO, H, )

// The second axis of the range counts the boxes. The work items along the first share one.
kernel void copy_halo(EACH_ARRAY(AS_PARAMETER), global real *message, global const box_copy *boxes) {
    global real *const arrays[] = {EACH_ARRAY(AS_ARGUMENT), message};
    const box_copy own = boxes[get_global_id(1)];
    global const real *from = arrays[own.from.array] + own.from.first;
    global real *to = arrays[own.to.array] + own.to.first;
    const uint width = (uint)own.size[0], height = (uint)own.size[1], rows = height * (uint)own.size[2];
    const ulong item = get_global_id(0), items = get_global_size(0);
#if WHOLE_ROWS
    for (uint row = (uint)(rows * item / items); row < (uint)(rows * (item + 1) / items); row++) {
        global const real *source = from + row % height * own.from.row + row / height * own.from.plane;
        global real *target = to + row % height * own.to.row + row / height * own.to.plane;
        uint i = 0;
        for (; i + 4 <= width; i += 4)
            vstore4(vload4(0, source + i), 0, target + i);
        for (; i < width; i++)
            target[i] = source[i];
    }
#else
    for (ulong value = item; value < (ulong)rows * width; value += items) {
        const uint row = (uint)(value / width), i = (uint)(value - (ulong)row * width), j = row % height,
                   k = row / height;
        to[i + j * own.to.row + k * own.to.plane] = from[i + j * own.from.row + k * own.from.plane];
    }
#endif
}
