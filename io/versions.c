#include "io/versions.h"

#include "io/hdf5/library.h"

#include <gif_lib.h>
#include <png.h>
#include <yaml.h>

void wm_io_print_versions(wm_text *text) {
    unsigned hdf5[3] = {0};
    wm_hdf5_prepare();
    H5get_libversion(&hdf5[0], &hdf5[1], &hdf5[2]);
    wm_text_print(text, "HDF5 %u.%u.%u\nlibyaml %s\nlibpng %s\ngiflib %d.%d.%d\n", hdf5[0], hdf5[1], hdf5[2],
                  yaml_get_version_string(), png_get_libpng_ver(NULL), GIFLIB_MAJOR, GIFLIB_MINOR,
                  GIFLIB_RELEASE);
}
