#include "io/results/design_file.h"

#include "io/hdf5/input_file.h"
#include "io/results/own_files.h"

#include <unistd.h>

const wm_hdf5_format wm_design_format = {"design", 1, false}, wm_gradient_format = {"gradient", 1, false};

wm_status wm_design_file_require_place(const char *path, const wm_hdf5_format *format) {
    WM_SCOPED(wm_input_close) wm_input_hdf5 file = {0};
    if (access(wm_path_parent(path).text, W_OK | X_OK) != 0)
        return wm_fail_file("write", path);
    const wm_path_kind kind = wm_path_kind_of(path);
    return kind == WM_NOTHING || (kind == WM_PLAIN_FILE && wm_input_open(path, format, &file) == WM_OK)
               ? WM_OK
               : wm_refuse_foreign(path);
}

static wm_status fill_file(wm_output_file *file, const wm_fdtd_design *design, const double *values,
                           double objective) {
    hsize_t size[3];
    double corners[2][3];
    int rank = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (axis == design->extrusion)
            continue;
        corners[0][rank] = design->min[axis];
        corners[1][rank] = design->max[axis];
        size[rank++] = (hsize_t)design->pixels.counts[axis];
    }
    WM_TRY(wm_output_block(file, "data", WM_F64, rank, size, values));
    WM_TRY(wm_output_attribute(file, "data", "min", WM_F64, (size_t)rank, corners[0]));
    WM_TRY(wm_output_attribute(file, "data", "max", WM_F64, (size_t)rank, corners[1]));
    return wm_output_attribute(file, "data", "objective", WM_F64, 0, &objective);
}

wm_status wm_design_file_write(const char *path, const wm_hdf5_format *format, const wm_fdtd_design *design,
                               const double *values, double objective) {
    wm_output_file file;
    const wm_status status = wm_output_file_create(NULL, path, format, &file);
    WM_TRY(
        wm_output_file_close(&file, status == WM_OK ? fill_file(&file, design, values, objective) : status));
    return wm_file_publish(path);
}
