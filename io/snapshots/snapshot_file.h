// One snapshot, opened for reading in pieces.
#pragma once

#include "io/snapshots/snapshot_space.h"

typedef struct wm_stored_field {
    const char *name, *unit;
    int components;
    bool is_single; // stored, and read, as `float`; all else is read as `double`
    hid_t dataset;
} wm_stored_field;

enum { WM_MAX_STORED_COMPONENTS = 9 };

typedef struct wm_snapshot_file {
    wm_input_hdf5 input;
    wm_arena arena;
    double time, step;
    wm_snapshot_space space; // for an image, `min` and `max` bound what it covers
    bool is_image;
    uint64_t size[3];              // particles lie along the first axis
    double origin[3], interval[3]; // of an image's points
    wm_stored_field positions;     // of particles
    wm_stored_field fields[WM_MAX_PROPERTIES];
    int field_count;
} wm_snapshot_file;

// `count` points along each axis, `stride` apart.
typedef struct wm_slab {
    uint64_t start[3], count[3], stride[3];
} wm_slab;

// Close it after a failure too.
wm_status wm_snapshot_file_open(const char *path, wm_snapshot_file *snapshot);
// The same for a file's bytes in memory.
wm_status wm_snapshot_file_open_bytes(const char *name, const void *bytes, size_t size,
                                      wm_snapshot_file *snapshot);
// Takes `{0}`.
void wm_snapshot_file_close(wm_snapshot_file *snapshot);
// Refuses particles whose file does not say how far apart they are.
wm_status wm_snapshot_file_require_space(const wm_snapshot_file *snapshot);
wm_status wm_snapshot_file_read(const wm_snapshot_file *snapshot, const wm_stored_field *field,
                                const wm_slab *slab, void *values);

static inline uint64_t wm_volume(const uint64_t size[3]) {
    return size[0] * size[1] * size[2];
}
