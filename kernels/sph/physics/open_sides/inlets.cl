// An inlet's particle that has entered the domain becomes free, and a copy takes its place at the back of its
// line, with the next id of that line. Without `write` this only counts them. It runs before `release_rows`,
// so the copy stays in a cell that this subdomain owns.
__kernel void admit_rows(uint count, __global own_halo *halo_fields, __global own_local *local_fields,
                         cell_window window, ulong id_step, uint write, __global uint *admitted) {
    const uint row = get_global_id(0);
    if (row >= count || local_fields[row].inlet == 0)
        return;
    LOAD_REBUILD_POSITION(rebuild_position, local_fields, row);
    const uint axis = (local_fields[row].inlet - 1) / 2, end = (local_fields[row].inlet - 1) % 2;
    const coordinate side = window.side[axis].ends[end], position = halo_fields[row].position[axis];
    if (!owns(rebuild_position, &window) || (end ? position >= side : position <= side))
        return;
    const uint copy = count + atomic_inc(admitted);
    if (!write)
        return;
    // The lines are as long as the margin, which ends at the low side.
    const coordinate length = window.side[axis].ends[0];
    halo_fields[copy] = halo_fields[row];
    halo_fields[copy].position[axis] = end ? position + length : position - length;
    local_fields[copy] = local_fields[row];
    local_fields[copy].id += id_step;
    local_fields[row].inlet = 0;
}
