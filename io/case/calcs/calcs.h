// The keys `properties` and `calcs` of either model's section, and `heat` of the particles'.
#pragma once

#include "engine/case/calcs.h"
#include "engine/case/fdtd.h"
#include "engine/case/sph.h"
#include "io/case/yaml/reader.h"

// Rows for the model's table of keys.
#define WM_CALC_KEYS                                                                                         \
    {"properties", "named quantities of the case's own", WM_OPTIONAL}, {                                     \
        "calcs", "named physics of the case's own, as formulas or files", WM_OPTIONAL                        \
    }

// What the models read differently.
typedef struct wm_calc_dialect {
    int axes;                                // of a vector
    const wm_key *property_keys, *calc_keys; // besides the common ones; may be NULL
    // Reads the values at the start and on walls.
    wm_status (*read_values)(wm_reader *reader, const wm_node *node, wm_property_case *property);
} wm_calc_dialect;

// Leaves `user` as it is if the section has neither key.
wm_status wm_read_calcs(wm_reader *reader, const wm_node *section, const wm_calc_dialect *dialect,
                        wm_calcs_case **user);
// One expression, or for a vector a list of `axes`.
wm_status wm_read_property_value(wm_reader *reader, const wm_node *node, const wm_property_case *property,
                                 int axes, unsigned variables, wm_components *value);
// For a case whose models have been read.
wm_status wm_check_probed_properties(const wm_case *description);

// ---- Grids (read_fdtd_calcs.c)

// Also reads the probes of the properties, and takes them out of `probe_nodes` and `fdtd->probe_count`.
wm_status wm_read_fdtd_calcs(wm_reader *reader, const wm_node *section, const wm_node **probe_nodes,
                             wm_fdtd_case *fdtd);

// ---- Particles (read_particle_calcs.c and read_heat.c). The rest of the section has been read, but no
// probe.

wm_status wm_read_sph_calcs(wm_reader *reader, const wm_node *section, wm_sph_case *sph);
wm_status wm_read_heat(wm_reader *reader, const wm_node *node, wm_sph_case *sph);
// The value of the key `mean`, `heat` or `heat_flow` of a probe whose kind is set.
wm_status wm_read_sph_total(wm_reader *reader, const wm_node *subject, wm_sph_probe *probe);
// Splits a map from the names of fluids into a node for each fluid, NULL where it says nothing. Any other
// node serves all fluids.
wm_status wm_read_by_fluid(wm_reader *reader, const wm_node *node, const wm_node ***nodes);
// The same for the solids: bodies, and sides such as `min_x` that are walls.
wm_status wm_read_by_wall(wm_reader *reader, const wm_node *node, const wm_node ***nodes);
