// An HDF5 file that a group of ranks writes together. It bears its partial name until the first rank
// publishes it.
//
// HDF5's collective calls hang if a rank stays away. So the ranks agree before each, bulk data moves in
// independent transfers, and disk space is reserved before the library needs it.
#pragma once

#include "engine/parallel/ranks.h"
#include "io/files/deferred_write.h"
#include "io/hdf5/library.h"

typedef struct wm_output_file wm_output_file;

typedef struct wm_output_dataset {
    wm_output_file *file;
    hid_t id;
    wm_hdf5_shape shape;
    const char *name;
} wm_output_dataset;

struct wm_output_file {
    wm_ranks *ranks; // NULL: this rank writes alone
    wm_path path;
    wm_path partial; // the first rank's name for it, on all ranks
    hid_t id;
    bool sealed;
    int descriptor; // on the first rank, for reserving space
    uint64_t planned_bytes, metadata_bytes, reserved_bytes;
    bool can_reserve;
    // If set, bulk data goes here while it holds less than `deferred_limit` bytes, and the caller writes it
    // after closing.
    wm_deferred_write *deferred;
    size_t deferred_limit;
};

// All calls are collective unless they say otherwise. Close the file after a failure too.
wm_status wm_output_file_create(wm_ranks *ranks, const char *path, const wm_hdf5_format *format,
                                wm_output_file *file);
// Takes the status so far and gives the agreed one. Syncs the file unless data is deferred; after a failure,
// removes it.
wm_status wm_output_file_close(wm_output_file *file, wm_status status);

// For output_items.c. It precedes each collective call that adds to the file.
wm_status wm_output_make_room(wm_output_file *file, uint64_t metadata_bytes, uint64_t data_bytes);

static inline bool wm_output_is_first(const wm_output_file *file) {
    return !file->ranks || wm_ranks_self(file->ranks) == 0;
}

// Datasets make the groups above them.
wm_status wm_output_group(wm_output_file *file, const char *name);
// A count of 0 gives a scalar.
wm_status wm_output_attribute(wm_output_file *file, const char *object, const char *name, wm_type type,
                              size_t count, const void *values);
wm_status wm_output_text_attribute(wm_output_file *file, const char *object, const char *name,
                                   const char *text);

// These take what every rank holds alike. `unit` may be NULL.
wm_status wm_output_values(wm_output_file *file, const char *name, wm_type type, size_t count,
                           const void *values, const char *unit);
// Without units, and with the last axis varying fastest.
wm_status wm_output_block(wm_output_file *file, const char *name, wm_type type, int rank, const hsize_t *size,
                          const void *values);
wm_status wm_output_text(wm_output_file *file, const char *name, const char *text, size_t length);
wm_status wm_output_texts(wm_output_file *file, const char *name, const char *const *texts, size_t count);

// `name` must outlive the dataset. Close it after a failure too.
wm_status wm_output_dataset_create(wm_output_file *file, const char *name, const wm_hdf5_shape *shape,
                                   const char *unit, wm_output_dataset *dataset);
// Takes `{0}`.
void wm_output_dataset_close(wm_output_dataset *dataset);
// Not collective.
wm_status wm_output_dataset_write(const wm_output_dataset *dataset, const wm_region *region,
                                  const void *values);
