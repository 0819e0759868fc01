// Copies fields into the ghosts of all of a scene's partitions, edges and corners included.
#pragma once

#include "engine/fdtd/update/subdomain.h"
#include "engine/parallel/exchange.h"

typedef WM_LIST(wm_message) wm_fdtd_messages;

typedef struct wm_fdtd_halo {
    wm_fdtd_subdomain *subdomains;
    int subdomain_count;
    wm_exchange *exchange;
    wm_fdtd_messages sends, receives;
    bool under_way;
} wm_fdtd_halo;

// Close it also after a failure, and before the subdomains.
wm_status wm_fdtd_halo_open(wm_fdtd_subdomain *subdomains, int count, wm_fdtd_halo *halo);
void wm_fdtd_halo_close(wm_fdtd_halo *halo);
// Ghosts that wrap round to their own partition are filled at once.
wm_status wm_fdtd_halo_start(wm_fdtd_halo *halo);
// Does nothing unless an exchange is under way.
wm_status wm_fdtd_halo_finish(wm_fdtd_halo *halo);
// Those that travel, as a mask.
unsigned wm_fdtd_halo_components(const wm_fdtd_plan *plan);
// Those of one set of arrays that a partition sends to others in an exchange, without the poles.
size_t wm_fdtd_halo_values(const wm_fdtd_plan *plan, int partition);
