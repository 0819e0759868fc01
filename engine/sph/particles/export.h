// Hands a set's owned particles to a writer, in order of id.
#pragma once

#include "engine/sph/particles/state.h"

typedef struct wm_sph_export {
    wm_arena arena;
    const wm_sph *sph;
    int set;
    bool for_users;  // positions in metres and vectors of three, not as they are stored
    bool is_ordered; // by the caller, in the scratch buffers, before any row is read
    wm_property columns[WM_MAX_PROPERTIES];
    int properties[WM_MAX_PROPERTIES]; // that each column comes from
    wm_rows rows;
} wm_sph_export;

// Fills `rows` with the id, the position and these properties, in the order of the table. Reading them orders
// each subdomain's particles in its scratch buffers. Free the arena afterwards.
wm_status wm_sph_export_prepare(wm_sph_export *export, wm_property_mask properties);
