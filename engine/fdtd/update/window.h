// Boxes of device buffers, as parts of the arrays in a checkpoint.
#pragma once

#include "engine/core/store.h"
#include "engine/fdtd/update/subdomain.h"

enum { WM_FDTD_PATH_SIZE = 512 };

typedef struct wm_fdtd_window {
    wm_region region; // in the array
    wm_buffer *buffer;
    size_t first, row, plane; // where the region starts in the buffer, and its strides, in points
    size_t components;
} wm_fdtd_window;

typedef WM_LIST(wm_fdtd_window) wm_fdtd_windows;

// Values in SI on the nodes, or half a cell further on, laid out like a field's array. Its ghosts are not
// read.
typedef struct wm_fdtd_node_array {
    const char *name, *unit;
    wm_buffer **buffers; // of each subdomain
} wm_fdtd_node_array;

// One of the two is NULL, so that saving and restoring are the same code.
typedef struct wm_fdtd_archive {
    wm_writer *writer;
    wm_reader *reader;
} wm_fdtd_archive;

// The subdomain's own places that lie half a cell past the nodes along the axes in the mask `between`.
wm_fdtd_box wm_fdtd_own_places(const wm_fdtd_subdomain *subdomain, unsigned between);
// Shows `cells` of one of a subdomain's arrays, which lie in one layer if it is a layer's, from `start` on.
wm_fdtd_window wm_fdtd_window_onto(const wm_fdtd_subdomain *subdomain, int array, const wm_fdtd_box *cells,
                                   const int start[3]);
// `piece` lies within the region, and `values` is dense. All zeros come out positive.
wm_status wm_fdtd_window_read(void *window, const wm_region *piece, void *values);

// Collective.
wm_status wm_fdtd_archive_values(const wm_fdtd_archive *archive, const char *path, wm_type type, size_t count,
                                 void *values);
// For a record that grows with the steps, and has `count` values by now.
wm_status wm_fdtd_archive_series(const wm_fdtd_archive *archive, const char *path, size_t count,
                                 wm_numbers *series);
wm_status wm_fdtd_archive_array(const wm_fdtd_archive *archive, const char *path, wm_property property,
                                const int size[3], const wm_fdtd_windows *windows);
wm_status wm_fdtd_archive_nodes(const wm_fdtd_archive *archive, const char *path,
                                const wm_fdtd_subdomain *subdomains, const wm_fdtd_node_array *array,
                                unsigned between);
