// Measures memory bandwidth. The buffers are padded to whole groups.
__kernel void copy(__global const uint4 *restrict from, __global uint4 *restrict to) {
    to[get_global_id(0)] = from[get_global_id(0)];
}
