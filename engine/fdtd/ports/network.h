// The probes of ports: scattering and impedance matrices, the constants of a line, and voltage and current in
// time.
#pragma once

#include "engine/fdtd/ports/records.h"

typedef struct wm_fdtd_network {
    wm_fdtd_port_records records;
    WM_LIST(struct wm_fdtd_network_probe {
        const wm_fdtd_probe *probe;
        wm_probe_table *table;
    })
    probes;
    const wm_fdtd_probe *first_spectrum; // NULL if none follows frequency
} wm_fdtd_network;

// Checks the probe and adds its table. The records have been planned.
wm_status wm_fdtd_network_add(wm_fdtd_network *network, const wm_fdtd_probe *probe);
// Fills the tables. It follows a flush of the records.
wm_status wm_fdtd_network_conclude(const wm_fdtd_network *network);
void wm_fdtd_network_close(wm_fdtd_network *network);
