// Air that cannot escape or enter, shared by the files of this folder.
#pragma once

#include "engine/sph/physics/air/regions.h"
#include "engine/sph/physics/liquid/liquid.h"

// What a stored run of cells holds, unless that is a pocket; those are numbered from 1. Cells without air
// have no run. A region that no liquid touches may be a dry chamber, or the inside of a thick body.
enum { WM_AIR_VENTED = 0, WM_AIR_UNTOUCHED = INT32_MAX };

// All of it is state. The pressure is counted from the atmosphere's.
typedef struct wm_air_pocket {
    double volume, pressure;
    double pushing; // the pressure with that of its damper
} wm_air_pocket;

typedef struct wm_air_subdomain {
    wm_program *program;
    wm_buffer *marks, *runs, *pressures, *sums;
} wm_air_subdomain;

typedef struct wm_sph_air {
    bool is_present;
    bool has_roof;       // so that air may become trapped
    int64_t surveyed_at; // the number of rebuilds then, or -1 before the first survey
    wm_air_runs runs;    // whose `region` says what they hold
    WM_LIST(wm_air_pocket) pockets;
    wm_air_subdomain *subdomains;
    uint64_t *marks;
} wm_sph_air;

extern const wm_sph_feature wm_sph_air_feature;

static inline wm_sph_air *wm_air_of(const wm_sph *sph) {
    return wm_sph_state(sph, &wm_sph_air_feature);
}

// ---- survey.c

// Collective. Finds the pockets anew, with the air that each inherits, and tells the particles which they
// border on.
wm_status wm_air_survey(wm_sph *sph);

// ---- pockets.c. Collective.

// Gives each particle the pressure of its pocket.
wm_status wm_air_press(wm_sph *sph);
// Changes the pockets' volumes by the motion of their borders in this step.
wm_status wm_air_compress(wm_sph *sph, int stage, bool ends_step);
