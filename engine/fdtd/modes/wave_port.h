// The mode of a wave port, and the impedance that turns its waves into a voltage and a current.
#pragma once

#include "engine/fdtd/modes/guide.h"

typedef struct wm_fdtd_wave_port {
    const wm_fdtd_port *port; // NULL for a port of another kind
    wm_fdtd_guide guide;
    int node;          // on which its wave starts and its fields are read
    bool is_line;      // its mode has a net current in some conductor, as a TEM or quasi-TEM one has
    bool is_open;      // its mode reaches the rim of its plane
    double polarity;   // the factor on the guide's mode that makes the core of a line positive
    double resistance; // to which S-parameters refer; 0 for the mode's own impedance
    // At each anchor. Of a line, the integral of g around its core; otherwise that of e g over that of e e.
    double complex measures[WM_FDTD_MOST_ANCHORS];
} wm_fdtd_wave_port;

// Collective. Sets the plan's `wave_ports`.
wm_status wm_fdtd_wave_ports_plan(wm_fdtd_plan *plan);
// Its power is counted in the cell that lies ahead of the port's node.
wm_fdtd_mode wm_fdtd_wave_port_mode(const wm_fdtd_wave_port *wave, double frequency);
// The integral of e times g, not conjugated, for a mode of the port.
double complex wm_fdtd_wave_port_product(const wm_fdtd_mode *mode);
// In ohm, for fields that vary as exp(-i w t). A line has that from power and current, and any other guide
// its wave impedance.
double complex wm_fdtd_wave_port_impedance(const wm_fdtd_wave_port *wave, const wm_fdtd_mode *mode);
// The phase that the incoming wave gains from the node to the reference plane, as the grid carries it.
double complex wm_fdtd_wave_port_travel(const wm_fdtd_wave_port *wave, const wm_fdtd_mode *mode);
void wm_fdtd_wave_ports_describe(const wm_fdtd_plan *plan, wm_text *text);
