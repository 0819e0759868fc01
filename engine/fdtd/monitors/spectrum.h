// One probe that follows frequency, and what the kinds in spectra/ share.
#pragma once

#include "engine/fdtd/monitors/flux.h"

// The probe's own region in the scene; then, in the reference, the same region and the incident plane; and in
// the scene the points of the sources.
enum { WM_FDTD_OWN, WM_FDTD_UNSCATTERED, WM_FDTD_INCIDENT, WM_FDTD_AT_SOURCES, WM_FDTD_ROLES };

typedef struct wm_fdtd_spectrum {
    const struct wm_fdtd_spectrum_type *type;
    wm_fdtd_plan *plan;
    const wm_fdtd_sources *sources;
    const wm_fdtd_probe *probe;
    unsigned components; // those of the probe that the grid holds
    wm_probe_table *table;
    wm_fdtd_surface surfaces[WM_FDTD_ROLES]; // one that is not needed has no probe
    double host_bytes; // that filling takes, if the type knows better than a map of its region would
    void *details;     // the type's own
} wm_fdtd_spectrum;

typedef struct wm_fdtd_spectrum_type {
    // Collective. Checks the probe, plans its transforms and adds its table.
    wm_status (*plan)(wm_fdtd_spectrum *spectrum);
    // Collective. Appends all rows. `drive` is the first source's spectrum.
    wm_status (*fill)(const wm_fdtd_spectrum *spectrum, const double complex *drive, wm_arena *arena);
    // For `wavemote check`; may be NULL.
    void (*describe)(const wm_fdtd_spectrum *spectrum, wm_text *text);
    // Collective, after `fill`; NULL if it has no gradient. `slopes` has an objective's derivative by each
    // cell of the table. Adds to `weights` so that the objective changes by the real part of the sum of
    // weight times change of the own transform. It has an array for each patch, laid out as
    // wm_fdtd_patch_gather gives it, and all ranks fill all of it alike.
    wm_status (*pull_back)(const wm_fdtd_spectrum *spectrum, const double complex *drive,
                           const double *slopes, wm_arena *arena, double complex *const *weights);
} wm_fdtd_spectrum_type;

extern const wm_fdtd_spectrum_type wm_fdtd_power_spectrum, wm_fdtd_cross_section_spectrum,
    wm_fdtd_field_spectrum, wm_fdtd_mode_spectrum, wm_fdtd_mode_profile_spectrum, wm_fdtd_far_spectrum,
    wm_fdtd_heating_spectrum;
extern const wm_fdtd_spectrum_type wm_fdtd_diffraction_spectrum, wm_fdtd_projection_spectrum,
    wm_fdtd_ldos_spectrum;

// The lowest and the highest of the probe's frequencies.
void wm_fdtd_probe_band(const wm_fdtd_probe *probe, double band[2]);
// Refuses or warns of frequencies that the grid, the materials or the first source do not cover.
wm_status wm_fdtd_check_frequencies(const wm_fdtd_plan *plan, const wm_fdtd_probe *probe);
// The first source's spectrum so far, at each of the probe's frequencies.
wm_status wm_fdtd_spectrum_drive(const wm_fdtd_spectrum *spectrum, wm_arena *arena, double complex **drive);
// The first column of its table.
wm_probe_column wm_fdtd_frequency_axis(const wm_fdtd_probe *probe);
wm_status wm_fdtd_require_rows(const wm_fdtd_probe *probe, double rows_per_frequency);
// NULL unless the case has just one source, of this kind.
const wm_fdtd_source *wm_fdtd_only_source(const wm_fdtd_spectrum *spectrum, wm_fdtd_source_kind kind);

// The only source must be a total-field box, and the probe's own surface must lie around it or within it.
wm_status wm_fdtd_check_against_box(const wm_fdtd_spectrum *spectrum, bool around);

// Gives whether the power that the sources put in can be known: for ports, for a mode, and for currents
// within the probe's own surface.
wm_status wm_fdtd_accepted_plan(wm_fdtd_spectrum *spectrum, bool *known);
// Collective. For a signal of amplitude 1, at each frequency; `watts` starts as 0.
wm_status wm_fdtd_accepted_power(const wm_fdtd_spectrum *spectrum, const double complex *drive,
                                 wm_arena *arena, double *watts);

enum { WM_FDTD_MOST_COLUMNS = 5 + 2 * WM_COMPONENTS };

// The columns after the axis. `{0}` has none.
typedef struct wm_fdtd_columns {
    size_t count;
    wm_probe_column items[WM_FDTD_MOST_COLUMNS];
} wm_fdtd_columns;

void wm_fdtd_column(wm_fdtd_columns *columns, const char *name, const char *unit);
wm_status wm_fdtd_complex_column(wm_fdtd_columns *columns, wm_arena *arena, const char *name,
                                 const char *unit);
wm_status wm_fdtd_spectrum_add_table(wm_fdtd_spectrum *spectrum, wm_table_kind kind,
                                     wm_fdtd_columns *columns);

static inline const char *wm_fdtd_area_unit(const wm_fdtd_grid *grid) {
    return grid->dimensions == 3 ? "m^2" : "m";
}

static inline double wm_fdtd_squared(double complex value) {
    return creal(value) * creal(value) + cimag(value) * cimag(value);
}

// From a transform's stored values to the E, or the H times the impedance of vacuum, for a signal of
// amplitude 1.
static inline double complex wm_fdtd_steady_scale(const wm_fdtd_spectrum *spectrum, double complex drive) {
    return spectrum->plan->field_unit * (double)spectrum->surfaces[WM_FDTD_OWN].transform.stride / drive;
}
