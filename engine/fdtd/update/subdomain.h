// A subdomain is one scene on one partition: its arrays, its program, and launches that receive them.
#pragma once

#include "engine/device/kernel.h"
#include "engine/fdtd/plan/plan.h"
#include "engine/fdtd/update/term.h"

enum { WM_FDTD_TERM_ARGUMENTS = 9 };

typedef WM_LIST(uint64_t) wm_fdtd_addresses;

// Three lists of points follow, by ascending address. With temporal blocking, `rows` has the first point in
// each row of the arrays. A current's point has the entries from its `starts` up to the next point's.
typedef struct wm_fdtd_currents {
    wm_buffer *addresses, *starts, *columns, *weights, *rows;
    size_t count;
} wm_fdtd_currents;

// Those of a material term, as in term_points of kernels/fdtd/update/sparse.cl. Any buffer may be NULL.
typedef struct wm_fdtd_points {
    wm_buffer *addresses, *weights, *kinds, *states, *constants, *rows;
    size_t count;
    uint64_t *ids;    // ascending
    bool *are_copies; // whether each point is another partition's; NULL if none is
} wm_fdtd_points;

// As pole_arrays in kernels/fdtd/update/cell.cl. Only tiles have `new_states`.
typedef struct wm_fdtd_pole_arrays {
    wm_buffer *first_units, *starts, *kinds, *shares, *recurrences, *damped, *states, *new_states;
    wm_fdtd_block_poles listed; // without the shares and the damped recurrences
    int most;                   // of a site
    bool is_crowded;            // they would fall mostly to one thread of a sweep, so all are deferred
} wm_fdtd_pole_arrays;

// Those of a recorder, whose values are kept on the device, sample after sample.
typedef struct wm_fdtd_recorded {
    wm_buffer *addresses, *samples, *rows;
    size_t *taps, count;             // each point's place among the taps of all partitions
    int wanted[WM_FDTD_BATCH_STEPS]; // by step of the batch: the sample, from 1, that a sweep has yet to take
} wm_fdtd_recorded;

// Boxes of values that one launch copies, as in kernels/fdtd/update/halo.cl.
typedef struct wm_fdtd_copies {
    wm_buffer *boxes, *message;
    size_t count, most_values;
    wm_buffer *pole_pairs; // for copy_pole_states; NULL if there are none
} wm_fdtd_copies;

typedef struct wm_fdtd_ghosts {
    wm_fdtd_copies outgoing, incoming; // the former also fill the ghosts that wrap round to this partition
} wm_fdtd_ghosts;

// What kernels/fdtd/update/tiles.cl works on.
typedef struct wm_fdtd_tiles {
    wm_program *program;
    wm_buffer *boxes, *first_tasks, *tasks, *task_weights;
    size_t count, interior_count; // those that read no ghost of another partition come first
} wm_fdtd_tiles;

// The recorders that a sweep can fill. One for each probe of a case's own properties follows them.
enum { WM_FDTD_MONITOR_RECORDER, WM_FDTD_PORT_RECORDER, WM_FDTD_RECORDERS };

typedef struct wm_fdtd_subdomain {
    const wm_fdtd_plan *plan;
    const wm_fdtd_geometry *geometry;
    const wm_fdtd_layout *layout;
    const wm_fdtd_tuning *tuning;
    const wm_fdtd_terms *terms;
    bool imaginary; // it holds the imaginary part of the fields, between Bloch sides
    wm_device *device;
    wm_program *program;
    WM_LIST(wm_buffer *) owned;

    // By wm_fdtd_arrays; NULL where the partition has none. The fused kernel and the tiles write the second
    // set.
    wm_buffer *arrays[WM_FDTD_ARRAYS], *new_arrays[WM_FDTD_ARRAYS];
    wm_buffer *profiles, *blocks, *coefficients;
    wm_fdtd_pole_arrays poles;
    wm_buffer *signals;
    wm_fdtd_currents currents[2]; // magnetic and electric
    wm_fdtd_points points[WM_MOST_MATERIAL_TERMS];
    wm_fdtd_ghosts ghosts;
    wm_fdtd_tiles tiles;
    wm_fdtd_points bloch_boundary; // the ghosts beyond it; their kinds number the phases in the constants
    wm_fdtd_recorded *recorders;
} wm_fdtd_subdomain;

// Starts to build the program. Close it also after a failure.
wm_status wm_fdtd_subdomain_open(const wm_fdtd_plan *plan, int scene, const wm_fdtd_terms *terms, int local,
                                 wm_fdtd_subdomain *subdomain);
// The arrays, all 0, and the profiles.
wm_status wm_fdtd_subdomain_allocate(wm_fdtd_subdomain *subdomain);
// Begins the source of a program with the scene's constants and the update of a cell.
wm_status wm_fdtd_begin_source(const wm_fdtd_subdomain *subdomain, wm_text *source);
// After a pass that has written the second set of arrays. Only tiles write those of E in the layers, and of
// the poles.
void wm_fdtd_swap_arrays(wm_fdtd_subdomain *subdomain, bool after_tiles);
// Uploads the coefficients, and opens the terms. The currents are in place.
wm_status wm_fdtd_medium_lay(wm_fdtd_subdomain *subdomain, const wm_fdtd_raster *raster);
// The host's part of that. Free the raster also after a failure.
wm_status wm_fdtd_medium_paint(const wm_fdtd_subdomain *subdomain, wm_fdtd_raster *raster);
void wm_fdtd_subdomain_close(wm_fdtd_subdomain *subdomain);

// The subdomain owns these buffers. Without `values` the buffer is zeroed; with a count of 0 it is NULL.
wm_status wm_fdtd_upload(wm_fdtd_subdomain *subdomain, const char *name, wm_type type, size_t count,
                         const void *values, wm_buffer **buffer);
wm_status wm_fdtd_upload_reals(wm_fdtd_subdomain *subdomain, const char *name, size_t count,
                               const double *values, wm_buffer **buffer);
// Joins the wm_bytes that lie at this offset in each strip.
wm_status wm_fdtd_upload_strips(wm_fdtd_subdomain *subdomain, const char *name, const wm_fdtd_raster *raster,
                                size_t offset, wm_buffer **buffer);
// These convert from and to the buffer's precision, and wait.
wm_status wm_fdtd_write_reals(wm_buffer *buffer, size_t first, size_t count, const double *values);
wm_status wm_fdtd_read_reals(const wm_buffer *buffer, size_t first, size_t count, double *values);

// The TERM_PARAMETERS of a term's points, their `rows` and `count`, and the grid's `strides`; all optional.
void wm_fdtd_term_arguments(const wm_fdtd_subdomain *subdomain, const wm_fdtd_term *term,
                            wm_argument arguments[WM_FDTD_TERM_ARGUMENTS]);
// Launches a kernel with these arguments, and with whichever of the subdomain's arrays and medium it names.
wm_status wm_fdtd_launch(const wm_fdtd_subdomain *subdomain, const char *kernel, wm_range range,
                         const wm_argument *arguments, size_t count);
wm_status wm_fdtd_launch_from(const wm_fdtd_subdomain *subdomain, wm_program *program, const char *kernel,
                              wm_range range, const wm_argument *arguments, size_t count);
#define WM_FDTD_STRIDES(subdomain) WM_VALUE("strides", (subdomain)->layout->strides, sizeof(int64_t[4]))
#define WM_FDTD_LAUNCH(subdomain, kernel, range, ...)                                                        \
    wm_fdtd_launch((subdomain), (kernel), (range), (const wm_argument[]){__VA_ARGS__},                       \
                   sizeof((const wm_argument[]){__VA_ARGS__}) / sizeof(wm_argument))

#define WM_FOR_EACH_SUBDOMAIN(subdomain, owner)                                                              \
    for (wm_fdtd_subdomain *subdomain = (owner)->subdomains; /* NOLINT(bugprone-macro-parentheses) */        \
         (subdomain) < (owner)->subdomains + (owner)->subdomain_count; (subdomain)++)
