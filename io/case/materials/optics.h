// The optical side of a material, and bands of frequencies.
#pragma once

#include "engine/case/optics.h"
#include "io/case/yaml/reader.h"

// The optical keys of a material.
extern const wm_key wm_optics_keys[];
// Gives NULL for a fluid that has none of them.
wm_status wm_read_optics(wm_reader *reader, const wm_node *material, const wm_optics **result);

// The map's `frequency` or `wavelength`, which is `[a, b]` in either order, as ascending frequencies.
wm_status wm_read_frequency_band(wm_reader *reader, const wm_node *map, double band[2]);
extern const wm_key wm_frequency_keys[];
