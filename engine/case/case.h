// The typed description of a case, in SI. io/case fills it and checks all that needs no model.
// Vectors have three entries; in 2-D the third is 0.
#pragma once

#include "engine/geometry/shape.h"
#include "engine/util/arena.h"
#include "engine/util/numbers.h"

// A value that a model may have to refuse keeps its place in the file. Where the key is absent, `given`
// is false, `value` is the default and `where` is the enclosing section.
typedef struct wm_setting {
    double value;
    bool given;
    wm_location where;
} wm_setting;

typedef struct wm_interfacial_tension {
    const char *other; // the name of a material
    wm_location where;
    double tension;
} wm_interfacial_tension;

typedef struct wm_material {
    const char *name;
    wm_location where;
    wm_setting density;
    double kinematic_viscosity;
    // A paste has the stress yield_stress + consistency rate^flow_index in place of that viscosity. All three
    // are 0 in a Newtonian liquid.
    double consistency, flow_index, yield_stress;
    double surface_tension;
    const wm_interfacial_tension *interfacial_tensions;
    size_t interfacial_tension_count;
    wm_setting thermal_conductivity, specific_heat;
    double thermal_expansion;
    wm_setting youngs_modulus, poisson_ratio;
    const struct wm_optics *optics; // NULL for a fluid without optical keys
    bool is_used;
} wm_material;

static inline bool wm_material_is_paste(const wm_material *material) {
    return material->flow_index > 0;
}

// `time.end`, and `time.step` to fix the step.
typedef struct wm_time_case {
    wm_setting end;
    wm_setting step;
    wm_setting decay; // FDTD: stop once the stored energy is this share of its peak
} wm_time_case;

typedef struct wm_snapshot_case {
    wm_location where;
    double every; // 0: no snapshots
    // As written; the model checks the names. With no names the model chooses.
    const char *const *fields;
    const wm_location *field_places;
    size_t field_count;
} wm_snapshot_case;

typedef struct wm_checkpoint_case {
    bool enabled;
    double wall_time; // seconds between checkpoints
    int64_t steps;    // steps between checkpoints; 0: by wall time alone
} wm_checkpoint_case;

// A file that the case was read from. The first is the case file.
typedef struct wm_input_file {
    const char *name; // as the case refers to it
    const char *bytes;
    size_t size;
} wm_input_file;

typedef struct wm_case {
    wm_arena arena; // owns all that the case points to
    const char *title;
    const wm_input_file *files;
    size_t file_count;
    // It comes from a stored case of version 1. Its run goes on with the tables as they were read then.
    bool is_version_1;
    // Its stored run began before version 3 of stored cases, and goes on with the grid, materials and time
    // step of then.
    bool predates_version_3;
    const char *const *overrides; // each "NAME=VALUE"
    size_t override_count;
    const char *const *probe_names; // in the order of the file
    size_t probe_count;
    const struct wm_compare_case *comparisons;
    size_t comparison_count;
    const char *notes; // for `check`: what was made of the files that the case names; may be NULL
    bool skips_report; // `report: none`

    int dimensions;
    double domain_min[3], domain_max[3];
    wm_location domain_where;
    wm_type precision; // WM_F32 or WM_F64
    wm_time_case time;
    wm_snapshot_case snapshots;
    wm_checkpoint_case checkpoint;

    const struct wm_sph_case *sph;   // NULL without an `sph` section
    const struct wm_fdtd_case *fdtd; // NULL without an `fdtd` section
    // With both, how they are joined; each model then sees a copy of the case with its own domain and time.
    const struct wm_coupling_case *coupling;
    bool is_coupled_part; // one model's view of a coupled case
} wm_case;
