// The materials that a case may name without defining them.
#pragma once

typedef struct wm_built_in_material {
    const char *name;
    const char *definition; // YAML, as under `materials`
    const char *source;
} wm_built_in_material;

// Both end with a row without a name. A name may have a row for each of several bands; the first is its
// default.
extern const wm_built_in_material wm_built_in_materials[];
// Those that a stored case before version 3 has otherwise.
extern const wm_built_in_material wm_earlier_built_in_materials[];
