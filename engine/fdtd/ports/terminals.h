// The voltages and currents that are read at ports, each a weighted sum of the grid's values.
#pragma once

#include "engine/fdtd/ports/waves.h"

enum { WM_FDTD_MOST_STATIONS = 17 };

// A port's readings begin with the voltage across its gap. On a microstrip, the voltages at `stations`
// neighbouring nodes follow, and then the currents between them. They run towards the reference plane.
// A wave port has its shapes instead.
typedef struct wm_fdtd_terminal {
    const wm_fdtd_port *port;
    size_t first_reading;
    int stations, first_station, heading;
    wm_fdtd_shapes shapes[2];
} wm_fdtd_terminal;

typedef struct wm_fdtd_terminals {
    wm_fdtd_terminal *ports;
    wm_fdtd_readings readings; // their weights give SI values from those in V/m
    // A row of the records has the first `plain_count` readings, and then overlaps in place of the rest.
    size_t plain_count, width;
} wm_fdtd_terminals;

// Collective. Checks the ports and elements, and solves the modes of wave ports. Free the readings also after
// a failure.
wm_status wm_fdtd_terminals_plan(wm_fdtd_plan *plan, wm_fdtd_terminals *terminals);
