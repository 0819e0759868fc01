#include "engine/fdtd/modes/section.h"

#include <math.h>

wm_status wm_fdtd_section_plan(const wm_fdtd_grid *grid, const wm_fdtd_region *region, int normal, int node,
                               wm_fdtd_section *section) {
    *section = (wm_fdtd_section){grid, normal, {(normal + 1) % 3, (normal + 2) % 3}, .box.end = {1, 1, 1}};
    const wm_fdtd_span span = wm_fdtd_span_of(grid, region, false);
    section->box.first[normal] = node;
    section->box.end[normal] = node + 1;
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        const wm_fdtd_axis *along = &grid->axes[axis];
        const int ends[2] = {(int)floor(span.low[axis]), (int)ceil(span.high[axis])};
        if (axis == normal)
            continue;
        section->cells[axis] = ends[1] - ends[0];
        section->wraps[axis] = wm_fdtd_is_periodic(grid, axis) && section->cells[axis] == along->cells;
        if (section->wraps[axis] && along->wavenumber != 0)
            return wm_refuse_at(
                region->where,
                "a mode cannot have a Bloch phase across it; keep its plane within the period along %c",
                "xyz"[axis]);
        for (int end = 0; end < 2; end++) {
            const bool at_side = ends[end] == end * along->cells;
            section->magnetic_wall[axis][end] = at_side && along->sides[end] == WM_FDTD_PMC;
            section->cut_off[axis][end] =
                !section->wraps[axis] && (!at_side || wm_fdtd_is_periodic(grid, axis));
        }
        section->box.first[axis] = ends[0];
        section->box.end[axis] = ends[1] + section->magnetic_wall[axis][1];
    }
    section->points = wm_fdtd_box_count(&section->box);
    int narrow = 0;
    return wm_error_place(wm_narrow_to_int(2 * section->points, "the number of a mode's values", &narrow),
                          region->where);
}

int64_t wm_fdtd_section_point(const wm_fdtd_section *section, int component, const int index[3]) {
    int held[3] = {section->box.first[0], section->box.first[1], section->box.first[2]};
    for (int which = 0; which < 2; which++) {
        const int axis = section->across[which], cells = section->cells[axis];
        if (axis >= section->grid->dimensions)
            continue;
        const int place = section->wraps[axis] ? (index[axis] + cells) % cells : index[axis] - held[axis];
        const bool on_node = wm_fdtd_stagger(section->grid, component, axis) == 0 && !section->wraps[axis];
        const bool *walls = section->magnetic_wall[axis];
        if (place < (on_node && !walls[0]) || place >= cells + (on_node && walls[1]))
            return -1;
        held[axis] += place;
    }
    return (int64_t)wm_fdtd_box_place(&section->box, held);
}

wm_fdtd_box wm_fdtd_section_nodes(const wm_fdtd_section *section) {
    wm_fdtd_box nodes = section->box;
    for (const int *axis = section->across; axis < section->across + 2; axis++)
        if (*axis < section->grid->dimensions)
            nodes.end[*axis] = nodes.first[*axis] + section->cells[*axis] + !section->wraps[*axis];
    return nodes;
}

double wm_fdtd_section_width(const wm_fdtd_section *section, int component, int axis, int index) {
    const wm_fdtd_grid *grid = section->grid;
    const bool on_wall = axis < grid->dimensions && !section->wraps[axis] &&
                         wm_fdtd_stagger(grid, component, axis) == 0 &&
                         (index == 0 || index == grid->axes[axis].cells);
    return wm_fdtd_cell_width(grid, component, axis, index) * (on_wall ? 0.5 : 1);
}

double wm_fdtd_section_area(const wm_fdtd_section *section, int component, const int index[3]) {
    const int *across = section->across;
    return wm_fdtd_section_width(section, component, across[0], index[across[0]]) *
           wm_fdtd_section_width(section, component, across[1], index[across[1]]);
}
