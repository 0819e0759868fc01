// An HDF5 file can name other files: in a link, or as the place of a dataset's values. A file from a stranger
// must not make us read those.
#pragma once

#include "io/hdf5/library.h"

bool wm_hdf5_values_are_outside(hid_t dataset);
// As H5Dopen2, but follows no link to another file. `is_outside` tells whether it met one, or such values.
hid_t wm_hdf5_open_inside(hid_t file, const char *name, bool *is_outside);
// Refuses a file of which any part lies in another. `path` is for the message.
wm_status wm_hdf5_check_inside(hid_t file, const char *path);
