// What reading and writing HDF5 share.
#pragma once

#include "engine/core/store.h"
#include "engine/util/scoped.h"

#include <hdf5.h>

// The root attributes of every file that we write.
#define WM_FORMAT_ATTRIBUTE "wavemote_format"
#define WM_FORMAT_VERSION_ATTRIBUTE "wavemote_format_version"

typedef struct wm_hdf5_format {
    const char *name;
    int64_t version;
    bool sealed; // begins with a checksum of the whole file
} wm_hdf5_format;

// The most that is moved at once.
enum { WM_PIECE_BYTES = 8 << 20 };

// Call it before any other use of the library, which then prints nothing. If MPI has not started
// yet, that also keeps the library from shutting down with MPI.
void wm_hdf5_prepare(void);
// Records "cannot ACTION 'ITEM' in PATH: CAUSE", with the library's innermost cause. `item` may be NULL.
void wm_hdf5_error_set(const char *action, const char *item, const char *path);
#define wm_hdf5_fail(action, item, path) (wm_hdf5_error_set((action), (item), (path)), WM_FAILED)
#define wm_hdf5_refuse(item, path) (wm_hdf5_error_set("read", (item), (path)), WM_BAD_INPUT)
// Closes an identifier of any kind but a file being written. Takes 0 and a negative one.
void wm_hdf5_release(const hid_t *id);

hid_t wm_hdf5_type(wm_type type);
// A string of fixed length. Release it.
hid_t wm_hdf5_string_type(size_t length, H5T_cset_t characters);

// How a property lies in a dataset: (rows) or (z, y, x), and then (components) if there are several.
typedef struct wm_hdf5_shape {
    wm_type type;
    int components;
    int axes; // 1 or 3
    uint64_t size[3];
} wm_hdf5_shape;

wm_hdf5_shape wm_hdf5_column_shape(const wm_property *column, uint64_t rows);
wm_hdf5_shape wm_hdf5_array_shape(const wm_array *array);
size_t wm_hdf5_element_bytes(const wm_hdf5_shape *shape);
// Puts x-first `values` in the dataset's order, followed by `last` for the components. Gives the rank.
int wm_hdf5_order(const wm_hdf5_shape *shape, const uint64_t values[3], hsize_t last, hsize_t ordered[4]);

static inline wm_region wm_region_of_rows(uint64_t first, uint64_t count) {
    return (wm_region){.start = {first}, .size = {count, 1, 1}};
}

static inline uint64_t wm_region_volume(const wm_region *region) {
    return region->size[0] * region->size[1] * region->size[2];
}

// Moves a dense region between memory and a dataset. An empty one needs no transfer.
wm_status wm_hdf5_transfer(hid_t dataset, const wm_hdf5_shape *shape, const wm_region *region, bool writing,
                           void *values, const char *item, const char *path);

// Visits each block in pieces of at most WM_PIECE_BYTES, with a buffer that holds one.
typedef wm_status wm_piece_visitor(void *context, const wm_block *block, const wm_region *piece,
                                   void *buffer);
wm_status wm_array_visit_pieces(const wm_array *array, wm_piece_visitor *visit, void *context);
