// A subdomain is one scene on one partition: its arrays, its program, and launches that receive them.
#pragma once

#include "engine/device/kernel.h"
#include "engine/fdtd/plan/plan.h"

typedef WM_LIST(uint64_t) wm_fdtd_addresses;

// Points with a varying number of terms each; `starts` has one entry more than `addresses`.
typedef struct wm_fdtd_currents {
    wm_buffer *addresses, *starts, *columns, *weights;
    size_t count;
} wm_fdtd_currents;

typedef struct wm_fdtd_poles {
    wm_buffer *addresses, *starts, *curl_weights, *poles, *shares, *recurrences, *states;
    size_t count, term_count;
    uint64_t *ids; // of the terms, ascending
} wm_fdtd_poles;

typedef struct wm_fdtd_ghosts {
    wm_buffer *sources, *wrap_targets, *targets, *outgoing, *incoming;
    size_t sent, wrapped, received;
} wm_fdtd_ghosts;

typedef struct wm_fdtd_kerr {
    double largest; // coefficient, of which the strengths are shares
    wm_buffer *addresses, *folds, *strengths, *states, *pole_weights;
    size_t count;
    uint64_t *ids; // ascending
} wm_fdtd_kerr;

// The ghosts beyond Bloch sides, each with the number of its phase.
typedef struct wm_fdtd_bloch_boundary {
    wm_buffer *addresses, *shifts, *phases;
    size_t count;
} wm_fdtd_bloch_boundary;

// Points whose values are kept on the device, sample after sample. Their addresses ascend.
typedef struct wm_fdtd_recorder {
    wm_buffer *addresses, *samples;
    size_t *taps, count; // each point's place in the list of all partitions
} wm_fdtd_recorder;

enum { WM_FDTD_MONITOR_RECORDER, WM_FDTD_PORT_RECORDER, WM_FDTD_RECORDERS };

typedef struct wm_fdtd_subdomain {
    const wm_fdtd_plan *plan;
    const wm_fdtd_geometry *geometry;
    const wm_fdtd_layout *layout;
    const wm_fdtd_tuning *tuning;
    bool imaginary; // it holds the imaginary part of the fields, between Bloch sides
    wm_device *device;
    wm_program *program;
    WM_LIST(wm_buffer *) owned;

    // By wm_fdtd_arrays; NULL where the partition has none. The fused kernel writes the second set.
    wm_buffer *arrays[WM_FDTD_ARRAYS], *new_arrays[WM_FDTD_ARRAYS];
    wm_buffer *profiles, *blocks, *coefficients;
    wm_buffer *signals;
    wm_fdtd_currents magnetic_currents, electric_currents;
    wm_fdtd_poles poles;
    wm_fdtd_kerr kerr;
    wm_fdtd_ghosts ghosts;
    wm_fdtd_bloch_boundary bloch;
    wm_fdtd_recorder recorders[WM_FDTD_RECORDERS];
    struct wm_fdtd_backlog *backlog; // NULL if each step is queued at once
} wm_fdtd_subdomain;

// Builds the program, and allocates the arrays, all 0, and the profiles. Close it also after a failure.
wm_status wm_fdtd_subdomain_open(const wm_fdtd_plan *plan, int scene, int local,
                                 wm_fdtd_subdomain *subdomain);
void wm_fdtd_subdomain_close(wm_fdtd_subdomain *subdomain);

// The subdomain owns these buffers. Without `values` the buffer is zeroed; with a count of 0 it is NULL.
wm_status wm_fdtd_upload(wm_fdtd_subdomain *subdomain, const char *name, wm_type type, size_t count,
                         const void *values, wm_buffer **buffer);
wm_status wm_fdtd_upload_reals(wm_fdtd_subdomain *subdomain, const char *name, size_t count,
                               const double *values, wm_buffer **buffer);
// These convert from and to the buffer's precision, and wait.
wm_status wm_fdtd_write_reals(wm_buffer *buffer, size_t first, size_t count, const double *values);
wm_status wm_fdtd_read_reals(const wm_buffer *buffer, size_t first, size_t count, double *values);

// Launches a kernel with these arguments, and with whichever of the subdomain's arrays and medium it names.
// The steps in the backlog go first.
wm_status wm_fdtd_launch(const wm_fdtd_subdomain *subdomain, const char *kernel, wm_range range,
                         const wm_argument *arguments, size_t count);
#define WM_FDTD_LAUNCH(subdomain, kernel, range, ...)                                                        \
    wm_fdtd_launch((subdomain), (kernel), (range), (const wm_argument[]){__VA_ARGS__},                       \
                   sizeof((const wm_argument[]){__VA_ARGS__}) / sizeof(wm_argument))
