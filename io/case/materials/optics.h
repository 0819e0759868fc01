// The optical side of a material, and bands of frequencies.
#pragma once

#include "engine/case/fdtd.h"
#include "io/case/yaml/reader.h"

typedef struct wm_optics_key_table {
    wm_key rows[32];
} wm_optics_key_table;

// The optical keys of a material, with those of the material terms.
wm_optics_key_table wm_optics_keys(void);
// Gives NULL for a fluid that has none of them.
wm_status wm_read_optics(wm_reader *reader, const wm_node *material, const wm_optics **result);
// As wm_read_optics, with a loss tangent, and with a list of three values allowed in place of a number.
wm_status wm_read_optics_along_axes(wm_reader *reader, const wm_node *material, const wm_optics **result);
// Reads the material's `index_table` or `sellmeier`, and leaves its poles to wm_fit_materials.
wm_status wm_read_fitted_index(wm_reader *reader, const wm_node *material, wm_optics *optics);
// Refuses a case whose fits would take too long.
wm_status wm_count_fitted_poles(wm_reader *reader, wm_location where, size_t count);
// Fits those of them that the case uses, over the band of its sources and probes.
wm_status wm_fit_materials(wm_reader *reader, const wm_fdtd_case *fdtd);
// Replaces the optics if the material has a loss tangent.
wm_status wm_read_loss_tangent(wm_reader *reader, const wm_node *material, const wm_optics **optics);
// Settles the loss tangents that name no frequency.
wm_status wm_settle_loss_tangents(wm_reader *reader, const wm_fdtd_case *fdtd);

// The scenes point to a material's parts before those are settled, and the reader made them.
static inline wm_optics *wm_optics_to_settle(const wm_material *material, int part) {
    return (wm_optics *)wm_optics_part(material->optics, part);
}

// The map's `frequency` or `wavelength`, which is `[a, b]` in either order, as ascending frequencies.
wm_status wm_read_frequency_band(wm_reader *reader, const wm_node *map, double band[2]);
extern const wm_key wm_frequency_keys[];
