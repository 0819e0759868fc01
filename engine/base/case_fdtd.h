// The `fdtd` section of a case, with the probes that belong to it.
#pragma once

#include "engine/base/case.h"
#include "engine/base/optics.h"

// A component's axis is its number modulo 3.
typedef enum wm_component { WM_EX, WM_EY, WM_EZ, WM_HX, WM_HY, WM_HZ, WM_COMPONENTS } wm_component;

static inline const char *wm_component_name(int component) {
    static const char *const names[] = {"Ex", "Ey", "Ez", "Hx", "Hy", "Hz"};
    return names[component];
}

typedef enum wm_fdtd_side { WM_FDTD_PML, WM_FDTD_PEC, WM_FDTD_PMC, WM_FDTD_PERIODIC } wm_fdtd_side;

// A point, line, plane or box. It is flat along an axis where min equals max, and infinite along one that
// the case leaves out.
typedef struct wm_fdtd_region {
    double min[3], max[3];
    wm_location where;
} wm_fdtd_region;

typedef struct wm_fdtd_body {
    const char *name;
    wm_location where;
    const wm_optics *optics;
    wm_shape shape;
} wm_fdtd_body;

// Later bodies replace earlier ones, and the rest is vacuum.
typedef struct wm_fdtd_scene {
    const wm_fdtd_body *bodies;
    size_t body_count;
} wm_fdtd_scene;

typedef enum wm_signal_kind { WM_SIGNAL_PULSE, WM_SIGNAL_CONTINUOUS, WM_SIGNAL_EXPRESSION } wm_signal_kind;

typedef struct wm_signal_case {
    wm_signal_kind kind;
    wm_location where;
    double band[2]; // ascending; a continuous wave has its frequency twice
    double ramp;    // continuous: the time to reach the full amplitude
    double amplitude;
    const wm_expression *expression; // of t
} wm_signal_case;

typedef enum wm_fdtd_source_kind {
    WM_SOURCE_DIPOLE,
    WM_SOURCE_SHEET,
    WM_SOURCE_PLANE_WAVE
} wm_fdtd_source_kind;

typedef struct wm_fdtd_source {
    const char *name;
    wm_location where;
    wm_fdtd_source_kind kind;
    wm_fdtd_region region;
    wm_component component;
    int axis, direction;          // plane wave: along which axis it travels, and 1 or -1
    const wm_expression *profile; // sheet: a factor, of x, y and z; NULL for 1
    wm_signal_case signal;
} wm_fdtd_source;

typedef enum wm_fdtd_probe_kind {
    WM_FDTD_POINT,
    WM_FDTD_RESONANCES,
    WM_FDTD_ENERGY,
    WM_FDTD_FLUX,
    WM_FDTD_REFLECTANCE,
    WM_FDTD_TRANSMITTANCE,
    WM_FDTD_FIELDS
} wm_fdtd_probe_kind;

typedef struct wm_fdtd_probe {
    const char *name;
    wm_location where;
    wm_fdtd_probe_kind kind;
    wm_fdtd_region region;
    unsigned components; // bit c stands for component c
    double every;        // 0: as often as needed
    // Spectra: the axis as written, and the same in Hz. Resonances: the two ends of the band.
    bool by_wavelength;
    const double *axis_values, *frequencies;
    size_t frequency_count;
} wm_fdtd_probe;

typedef enum wm_fdtd_update { WM_UPDATE_AUTOMATIC, WM_UPDATE_FUSED, WM_UPDATE_IN_PLACE } wm_fdtd_update;

typedef struct wm_fdtd_case {
    wm_location where;
    wm_setting spacing;
    wm_fdtd_side sides[3][2];
    int pml_cells;
    bool smoothing;
    wm_fdtd_update update;
    wm_fdtd_scene scene;
    // `reference`: a second scene, run alongside, whose flux through `incident` is the incident power.
    bool has_reference;
    wm_fdtd_scene reference;
    wm_fdtd_region incident;

    const wm_fdtd_source *sources; // at least one
    size_t source_count;
    const wm_fdtd_probe *probes;
    size_t probe_count;
} wm_fdtd_case;
