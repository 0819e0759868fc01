// The optical side of a material, and bands of frequencies.
#pragma once

#include "engine/case/optics.h"
#include "io/case/yaml/reader.h"

typedef struct wm_optics_key_table {
    wm_key rows[32];
} wm_optics_key_table;

// The optical keys of a material, with those of the material terms.
wm_optics_key_table wm_optics_keys(void);
// Gives NULL for a fluid that has none of them.
wm_status wm_read_optics(wm_reader *reader, const wm_node *material, const wm_optics **result);

// The map's `frequency` or `wavelength`, which is `[a, b]` in either order, as ascending frequencies.
wm_status wm_read_frequency_band(wm_reader *reader, const wm_node *map, double band[2]);
extern const wm_key wm_frequency_keys[];
