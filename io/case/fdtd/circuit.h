// The readers of a circuit's parts. Each fills one item of its kind.
#pragma once

#include "io/case/fdtd/fdtd.h"

#define WM_RESISTANCE ((wm_dimension){.kilogram = 1, .metre = 2, .second = -3, .ampere = -2})
// Beyond these the coefficients leave the range of a float.
#define WM_RESISTANCE_LIMITS WM_FROM_TO(1e-6, 1e15)

wm_status wm_read_fdtd_sheet(wm_reader *reader, const wm_node *node, void *result);
wm_status wm_read_fdtd_wire(wm_reader *reader, const wm_node *node, void *result);
wm_status wm_read_fdtd_element(wm_reader *reader, const wm_node *node, void *result);
wm_status wm_read_fdtd_port(wm_reader *reader, const wm_node *node, void *result);

static inline int wm_axis_count(const wm_reader *reader) {
    return reader->description->dimensions == 2 ? 2 : 3;
}

// The last axis along which the region is flat, or is not.
static inline int wm_region_last_axis(const wm_reader *reader, const wm_fdtd_region *region, bool flat) {
    int axis = wm_axis_count(reader) - 1;
    while (axis > 0 && (region->min[axis] == region->max[axis]) != flat)
        axis--;
    return axis;
}
