// The materials that a case may name without defining them.
#pragma once

typedef struct wm_built_in_material {
    const char *name;
    const char *definition; // YAML, as under `materials`
    const char *source;
} wm_built_in_material;

// Ended by a row without a name.
extern const wm_built_in_material wm_built_in_materials[];
