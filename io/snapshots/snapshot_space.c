#include "io/snapshots/snapshot_space.h"

#include "engine/case/coupling.h"
#include "engine/case/fdtd.h"
#include "engine/case/sph.h"

const wm_hdf5_format wm_snapshot_format = {.name = "snapshot", .version = 1};

wm_status wm_snapshot_space_write(wm_output_file *file, const wm_case *description, bool of_particles) {
    const wm_case own = of_particles ? wm_case_of_liquid(description) : wm_case_of_fields(description);
    const wm_sph_case *sph = own.sph;
    const int32_t dimensions = own.dimensions;
    int32_t periodic[3] = {0};
    for (int axis = 0; axis < dimensions; axis++)
        periodic[axis] = sph ? sph->sides[axis][0].kind == WM_SIDE_PERIODIC
                             : own.fdtd && own.fdtd->sides[axis][0] == WM_FDTD_PERIODIC;
    WM_TRY(wm_output_attribute(file, "/", "dimensions", WM_I32, 0, &dimensions));
    WM_TRY(wm_output_attribute(file, "/", "domain_min", WM_F64, 3, own.domain_min));
    WM_TRY(wm_output_attribute(file, "/", "domain_max", WM_F64, 3, own.domain_max));
    WM_TRY(wm_output_attribute(file, "/", "periodic", WM_I32, 3, periodic));
    if (!sph)
        return WM_OK;
    const double smoothing_length = sph->smoothing_ratio.value * sph->spacing.value;
    WM_TRY(wm_output_attribute(file, "/", "spacing", WM_F64, 0, &sph->spacing.value));
    return wm_output_attribute(file, "/", "smoothing_length", WM_F64, 0, &smoothing_length);
}

static bool is_length(double value) {
    return value > 1e-30 && value < 1e30;
}

bool wm_snapshot_space_read(const wm_input_hdf5 *file, wm_snapshot_space *space) {
    wm_snapshot_space found = {0};
    double dimensions, periodic[3];
    *space = (wm_snapshot_space){.dimensions = 3};
    if (!wm_input_number_attribute(file, "/", "dimensions", 1, &dimensions) ||
        !wm_input_number_attribute(file, "/", "domain_min", 3, found.min) ||
        !wm_input_number_attribute(file, "/", "domain_max", 3, found.max) ||
        !wm_input_number_attribute(file, "/", "periodic", 3, periodic) ||
        (dimensions != 2 && dimensions != 3))
        return false;
    found.dimensions = (int)dimensions;
    if (found.dimensions == 2)
        found.min[2] = found.max[2] = 0;
    for (int axis = 0; axis < found.dimensions; axis++) {
        if (!is_length(found.max[axis] - found.min[axis]))
            return false;
        found.periodic[axis] = periodic[axis] != 0;
    }
    if (!wm_input_number_attribute(file, "/", "spacing", 1, &found.spacing) ||
        !wm_input_number_attribute(file, "/", "smoothing_length", 1, &found.smoothing_length) ||
        !is_length(found.spacing) || !is_length(found.smoothing_length))
        found.spacing = found.smoothing_length = 0;
    *space = found;
    return true;
}
