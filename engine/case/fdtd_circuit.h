// What lies on the edges of the grid and not in its cells: sheets, wires, lumped elements and ports.
#pragma once

#include "engine/case/fdtd_region.h"
#include "engine/case/optics.h"

// A perfect conductor has neither a conductance nor a thickness.
typedef struct wm_fdtd_sheet {
    const char *name;
    wm_location where;
    wm_fdtd_region region; // flat along `axis`
    int axis;
    const wm_shape *outline; // its section with the plane trims the region; may be NULL
    double conductance;      // of a square, for a steady current
    double thickness;        // of a metal with a skin effect, or else 0
    double permeability;     // of that metal
} wm_fdtd_sheet;

typedef struct wm_fdtd_wire {
    const char *name;
    wm_location where;
    const double (*points)[3];
    size_t point_count;
    wm_setting radius;      // without it, what an edge of the grid has by nature
    const wm_optics *metal; // NULL for a perfect conductor
} wm_fdtd_wire;

// Two terminals, which are the faces of the region across `axis`.
typedef struct wm_fdtd_gap {
    wm_fdtd_region region;
    int axis, direction; // 1 if the positive terminal is the high face, else -1
} wm_fdtd_gap;

// A part whose value is 0 is absent.
typedef struct wm_fdtd_lumped {
    const char *name;
    wm_location where;
    wm_fdtd_gap gap;
    double resistance, inductance, capacitance;
    bool in_series;
} wm_fdtd_lumped;

// A resistor across a gap, behind which a source may put a voltage. A wave port has neither: its
// `gap` is its plane, with the way into the structure.
typedef struct wm_fdtd_port {
    const char *name;
    wm_location where;
    wm_fdtd_gap gap;
    double impedance; // 0 for a wave port that is referred to its mode
    bool is_wave, has_impedance;
    wm_mode_choice mode;
    // A microstrip or wave port is seen from the plane at `reference` along this axis. -1 for a lumped port.
    int line_axis;
    wm_setting reference;
} wm_fdtd_port;

// Places in the scene's list of ports.
typedef struct wm_fdtd_port_list {
    const int *numbers;
    size_t count;
} wm_fdtd_port_list;

typedef struct wm_fdtd_circuit {
    const wm_fdtd_sheet *sheets;
    const wm_fdtd_wire *wires;
    const wm_fdtd_lumped *elements;
    const wm_fdtd_port *ports;
    size_t sheet_count, wire_count, element_count, port_count;
    int extra_excitations; // n ports that are driven one by one need n - 1 copies of the scene
    // Along each axis, in no order and with repeats, the positions that are moved to the nearest node.
    const double *marks[3];
    size_t mark_counts[3];
} wm_fdtd_circuit;

// The first that has terminals, or NULL if all are wave ports. With one, the signal that drives them is a
// voltage.
static inline const wm_fdtd_port *wm_fdtd_first_generator(const wm_fdtd_circuit *circuit,
                                                          const wm_fdtd_port_list *list) {
    for (size_t place = 0; place < list->count; place++)
        if (!circuit->ports[list->numbers[place]].is_wave)
            return &circuit->ports[list->numbers[place]];
    return NULL;
}

// What a sine of amplitude 1 offers at that port, and sends from each wave port of the list.
static inline double wm_fdtd_available_power(const wm_fdtd_circuit *circuit, const wm_fdtd_port_list *list) {
    const wm_fdtd_port *generator = wm_fdtd_first_generator(circuit, list);
    return generator ? 1 / (8 * generator->impedance) : 1;
}
