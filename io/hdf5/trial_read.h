// The HDF5 library can crash or loop on a damaged file whose structure has no checksums. So a child process
// reads such a file first. Wavemote's own files have them, and are spared this.
#pragma once

#include "io/hdf5/library.h"

// Refuses a file that the child did not get through. The caller's own reading reports any other fault.
// `access` is for H5Fopen. If it holds an image, give that as `bytes`; otherwise NULL.
wm_status wm_hdf5_trial_read(const char *name, const char *path, hid_t access, const void *bytes,
                             size_t size);
