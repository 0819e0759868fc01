// A mosaic is one solid that stands for the many materials of a voxel array, so that a cell costs one look
// into the array, however many they are.
#pragma once

#include "engine/fdtd/materials/averaging.h"

// Replaces such solids in `everywhere`, but for conductors and nonlinear media.
wm_status wm_fdtd_join_mosaics(wm_fdtd_geometry *geometry, wm_arena *arena);

// What subpixel averaging gives for the cell at `centre`, in which the overlay has a mosaic alone. The fills
// are not yet divided by their sum. It adds none where the voxels are far finer than the cell.
void wm_fdtd_average_mosaic(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay, int direction,
                            const double centre[3], wm_fdtd_average *average);

static inline bool wm_fdtd_is_mosaic_alone(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay) {
    return overlay->count == 1 && geometry->solids[overlay->cutting[0]].first_part > 0 &&
           !wm_fdtd_optics_of(geometry, overlay->base)->perfect_conductor;
}
