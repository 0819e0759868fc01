// Properties lie on the nodes. Where calcs change a component of E that lies elsewhere, its sites keep copies
// of the properties that it depends on and run those calcs too. So a property is only ever read at its own
// site and needs no halo, while E is interpolated to each site to second order.
#pragma once

#include "engine/fdtd/user/calcs.h"
#include "engine/formula/translate.h"

enum { WM_FDTD_USER_SITES = 4, WM_FDTD_USER_ARRAYS = 48 };

// The first quantities. Property p follows at WM_FIRST_PROPERTY + p.
enum { WM_QUANTITY_E, WM_QUANTITY_H, WM_QUANTITY_POSITION, WM_QUANTITY_STEP, WM_FIRST_PROPERTY };

// One component of a property.
typedef struct wm_fdtd_user_array {
    const char *name, *parameter; // for users, and in the kernels
    int property, axis;
    wm_fdtd_node_array values[WM_FDTD_USER_SITES]; // without buffers where a site has no copy
} wm_fdtd_user_array;

// The first is the nodes.
typedef struct wm_fdtd_user_site {
    char name[8];     // of its kernel, and in checkpoints
    unsigned between; // a bit for each axis along which it lies between the nodes
    int component;    // of E, that calcs change here; or -1
    uint64_t calcs, properties;
} wm_fdtd_user_site;

typedef struct wm_fdtd_user_range {
    int64_t origin, row, plane;
    int32_t size[3], table_start[3];
} wm_fdtd_user_range;

typedef struct wm_fdtd_user_subdomain {
    wm_program *program;
    wm_buffer *table, *constants, *fault;
    wm_buffer *new_fields[WM_FDTD_USER_SITES];
} wm_fdtd_user_subdomain;

struct wm_fdtd_user {
    wm_fdtd_plan *plan;
    wm_fdtd_solver *solver;
    wm_calc_context context;
    wm_calc_code *codes;
    wm_fdtd_user_array arrays[WM_FDTD_USER_ARRAYS];
    int array_count;
    wm_fdtd_user_site sites[WM_FDTD_USER_SITES];
    int site_count;
    unsigned read_components; // of E and H, that the grid has and some calc reads or changes
    double bytes;             // on this rank
    wm_fdtd_user_subdomain *subdomains;
    struct wm_fdtd_user_probe *probes;
};

// A bit for each axis along which the component lies between the nodes.
static inline unsigned wm_fdtd_between_axes(const wm_fdtd_grid *grid, int component) {
    unsigned axes = 0;
    for (int axis = 0; axis < 3; axis++)
        axes |= (unsigned)(wm_fdtd_stagger(grid, component, axis) > 0) << axis;
    return axes;
}

// code.c
wm_status wm_fdtd_user_write(const wm_fdtd_user *user, wm_text *source);

// probes.c
wm_status wm_fdtd_user_probes_plan(wm_fdtd_user *user);
wm_status wm_fdtd_user_probes_open(wm_fdtd_user *user);
wm_status wm_fdtd_user_probes_sample(wm_fdtd_user *user);
