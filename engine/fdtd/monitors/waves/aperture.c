#include "engine/fdtd/monitors/waves/aperture.h"

#include "engine/fdtd/monitors/waves/plane.h"
#include "engine/util/log.h"

// In cells from the surface's nodes. Nearer than this, a point would see the single currents.
static const double least_distance = 1.499;

// On the nearest nodes, but so that the H beside them lies outside the absorbing layers.
static wm_status lay_box(wm_fdtd_spectrum *spectrum) {
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    const wm_fdtd_probe *probe = spectrum->probe;
    wm_fdtd_span span = wm_fdtd_span_of(grid, &probe->region, false);
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        const int *layers = grid->axes[axis].layers;
        span.low[axis] = fmax(wm_fdtd_face_near(span.low[axis], 0), layers[0] + (layers[0] > 0));
        span.high[axis] =
            fmin(wm_fdtd_face_near(span.high[axis], 1), grid->axes[axis].cells - layers[1] - (layers[1] > 0));
        if (span.high[axis] <= span.low[axis])
            return wm_refuse_at(probe->region.where, "the box is less than a cell long along %c",
                                "xyz"[axis]);
    }
    return wm_fdtd_surface_lay(spectrum->plan, probe, &span, -1, &spectrum->surfaces[WM_FDTD_OWN]);
}

// What lies behind a plane has no part in the fields before it.
static wm_status find_walls(const wm_fdtd_spectrum *spectrum, wm_fdtd_aperture *aperture) {
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    const wm_fdtd_probe *probe = spectrum->probe;
    for (int side = 0; side < 2 * grid->dimensions; side++) {
        const int axis = side / 2, end = side % 2;
        const wm_fdtd_side kind = spectrum->plan->fdtd->sides[axis][end];
        if (kind == WM_FDTD_PML || (axis == aperture->normal && end != (aperture->way > 0)))
            continue;
        if (kind == WM_FDTD_PERIODIC || aperture->walls[axis].sign != 0)
            return wm_refuse_at(probe->where, "'%s' needs open space, but neither side on %c is 'pml'%s",
                                probe->name, "xyz"[axis],
                                kind == WM_FDTD_PERIODIC ? "; a periodic structure has 'diffraction'" : "");
        aperture->walls[axis] = (struct wm_fdtd_aperture_wall){
            kind == WM_FDTD_PEC ? -1 : 1, end, wm_fdtd_position(grid, axis, end * grid->axes[axis].cells)};
    }
    return WM_OK;
}

static wm_status find_medium(const wm_fdtd_spectrum *spectrum, wm_fdtd_aperture *aperture) {
    const wm_fdtd_plan *plan = spectrum->plan;
    const wm_fdtd_probe *probe = spectrum->probe;
    const wm_fdtd_span *span = &spectrum->surfaces[WM_FDTD_OWN].span;
    const char *what = aperture->normal < 0 ? "box" : "plane";
    wm_fdtd_surroundings found = {0};
    for (int side = 0; side < 2 * plan->grid.dimensions; side++) {
        const int axis = side / 2, node = (int)(side % 2 ? span->high : span->low)[axis];
        if ((aperture->normal < 0 || side == 2 * aperture->normal) && node > 0 &&
            node < plan->grid.axes[axis].cells)
            WM_TRY(wm_fdtd_plane_survey(plan, span, axis, node, &found));
    }
    aperture->medium = found.medium;
    if (!found.medium)
        return wm_refuse_at(probe->region.where, "the %s of '%s' must lie in a lossless, isotropic material",
                            what, probe->name);
    if (found.intruder[0])
        wm_warn(
            probe->region.where,
            "the %s of '%s' cuts through %s, so its fields are only those that it would radiate into '%s' "
            "alone",
            what, probe->name, found.intruder, found.medium->name);
    return WM_OK;
}

typedef struct clearance {
    double low[3], high[3]; // of the surface
    double least;
} clearance;

static clearance clearance_of(const wm_fdtd_spectrum *spectrum) {
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    const wm_fdtd_span *span = &spectrum->surfaces[WM_FDTD_OWN].span;
    clearance around = {0};
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        around.low[axis] = wm_fdtd_position(grid, axis, span->low[axis]);
        around.high[axis] = wm_fdtd_position(grid, axis, span->high[axis]);
        for (int cell = (int)span->low[axis] - 1; cell <= (int)span->high[axis]; cell++)
            around.least = fmax(around.least, least_distance * wm_fdtd_width(grid, axis, cell + 0.5));
    }
    return around;
}

// Why a point cannot be had, or NULL.
static const char *fault_of(const wm_fdtd_aperture *aperture, const clearance *around,
                            const double point[3]) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const struct wm_fdtd_aperture_wall *wall = &aperture->walls[axis];
        const double gap = WM_MAX(around->low[axis] - point[axis], point[axis] - around->high[axis]);
        if (wall->sign != 0 && (wall->end ? 1 : -1) * (point[axis] - wall->position) > 1e-6 * around->least)
            return "lies behind a wall";
        square += gap > 0 ? gap * gap : 0;
    }
    const int normal = aperture->normal;
    if (square < around->least * around->least)
        return normal < 0 ? "must lie at least 2 cells outside its box"
                          : "must lie at least 2 cells from its plane";
    if (normal >= 0 && aperture->way * (point[normal] - around->low[normal]) <= 0)
        return "must lie on the same side of its plane as all others";
    return NULL;
}

static wm_status check_points(const wm_fdtd_spectrum *spectrum, const wm_fdtd_aperture *aperture) {
    const wm_fdtd_places *points = &spectrum->probe->points;
    const clearance around = clearance_of(spectrum);
    for (size_t index = 0; index < points->count; index++) {
        double point[3];
        wm_fdtd_place_of(points, index, point);
        const char *fault = fault_of(aperture, &around, point);
        if (fault && spectrum->plan->grid.dimensions == 2)
            return wm_refuse_at(points->where, "the point (%g, %g) m of '%s' %s", point[0], point[1],
                                spectrum->probe->name, fault);
        if (fault)
            return wm_refuse_at(points->where, "the point (%g, %g, %g) m of '%s' %s", point[0], point[1],
                                point[2], spectrum->probe->name, fault);
    }
    return WM_OK;
}

wm_status wm_fdtd_aperture_plan(wm_fdtd_spectrum *spectrum, wm_fdtd_aperture *aperture) {
    const wm_fdtd_probe *probe = spectrum->probe;
    const int normal = wm_fdtd_flat_axis(&spectrum->plan->grid, &probe->region);
    double first[3];
    wm_fdtd_place_of(&probe->points, 0, first);
    *aperture = (wm_fdtd_aperture){.normal = normal,
                                   .way = normal >= 0 && first[normal] < probe->region.min[normal] ? -1 : 1};
    WM_TRY(normal >= 0 ? wm_fdtd_plane_lay(spectrum, normal) : lay_box(spectrum));
    WM_TRY(find_walls(spectrum, aperture));
    if (normal < 0 && wm_fdtd_only_source(spectrum, WM_SOURCE_TOTAL_FIELD))
        WM_TRY(wm_fdtd_check_against_box(spectrum, true));
    WM_TRY(find_medium(spectrum, aperture));
    return check_points(spectrum, aperture);
}
