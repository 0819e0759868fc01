#include "engine/fdtd/grid/mirror.h"

// Index i and index `pivot` - i are images of each other.
static int pivot_of(const wm_fdtd_grid *grid, wm_fdtd_samples samples, int axis) {
    return grid->axes[axis].cells - (wm_fdtd_stagger(grid, samples.component, axis) > 0) +
           (samples.averaged_axis == axis);
}

int wm_fdtd_image_count(const wm_fdtd_grid *grid) {
    return 1 << (grid->axes[0].mirrored + grid->axes[1].mirrored + grid->axes[2].mirrored);
}

double wm_fdtd_reflect(const wm_fdtd_grid *grid, wm_fdtd_samples samples, int direction, int *index) {
    const wm_fdtd_axis *axis = &grid->axes[direction];
    const int image = pivot_of(grid, samples, direction) - *index;
    if (!axis->mirrored || image < *index)
        return 1;
    const double parity = wm_fdtd_parity(grid, samples.component, direction);
    // Of a mean across the plane only the upper value is kept.
    if (image == *index)
        return parity < 0 ? 0 : samples.averaged_axis == direction ? 2 : 1;
    // The node on a PEC at the high end is not stored.
    *index = WM_MIN(image, axis->points - 1);
    return image < axis->points ? parity : 0;
}

wm_fdtd_box wm_fdtd_image_of(const wm_fdtd_grid *grid, wm_fdtd_samples samples, const wm_fdtd_box *kept,
                             int image) {
    wm_fdtd_box box = *kept;
    for (int axis = 0; axis < 3; axis++) {
        if (!grid->axes[axis].mirrored)
            continue;
        const int pivot = pivot_of(grid, samples, axis), upper = (pivot + 1) / 2;
        if (image & 1) {
            box.first[axis] = pivot - (kept->end[axis] - 1);
            box.end[axis] = WM_MIN(pivot - kept->first[axis] + 1, upper);
        } else {
            box.first[axis] = WM_MAX(kept->first[axis], upper);
        }
        box.end[axis] = WM_MAX(box.end[axis], box.first[axis]);
        image >>= 1;
    }
    return box;
}

wm_fdtd_box wm_fdtd_kept_box(const wm_fdtd_grid *grid, wm_fdtd_samples samples, const wm_fdtd_box *box) {
    wm_fdtd_box kept = *box;
    for (int axis = 0; axis < 3; axis++) {
        if (!grid->axes[axis].mirrored || box->end[axis] <= box->first[axis])
            continue;
        const int upper = (pivot_of(grid, samples, axis) + 1) / 2;
        int ends[2] = {box->first[axis], box->end[axis] - 1};
        const bool straddles = ends[0] < upper && ends[1] >= upper;
        for (int end = 0; end < 2; end++)
            wm_fdtd_reflect(grid, samples, axis, &ends[end]);
        kept.first[axis] = straddles ? upper : WM_MIN(ends[0], ends[1]);
        kept.end[axis] = WM_MAX(ends[0], ends[1]) + 1;
    }
    return kept;
}

bool wm_fdtd_evolves(const wm_fdtd_grid *grid, int component, const int index[3]) {
    for (int axis = 0; axis < 3; axis++) {
        int kept = index[axis];
        if (wm_fdtd_reflect(grid, (wm_fdtd_samples){component, -1}, axis, &kept) == 0 || kept != index[axis])
            return false;
    }
    return true;
}

double wm_fdtd_kept(const wm_fdtd_grid *grid, int component, int index[3]) {
    double factor = 1;
    for (int axis = 0; axis < 3; axis++) {
        index[axis] = wm_fdtd_wrap(grid, axis, index[axis]);
        factor *= wm_fdtd_reflect(grid, (wm_fdtd_samples){component, -1}, axis, &index[axis]);
    }
    return factor;
}
