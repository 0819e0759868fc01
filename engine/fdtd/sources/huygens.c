#include "engine/fdtd/sources/huygens.h"

#include "engine/fdtd/materials/surroundings.h"

wm_status wm_fdtd_face_node(const wm_fdtd_source *source, int axis, double coordinate, int *node) {
    const wm_fdtd_axis *along = &source->plan->grid.axes[axis];
    const int lowest = along->layers[0] + 1, highest = along->cells - along->layers[1] - 1;
    if (highest < lowest)
        return wm_refuse_at(source->spec->region.where, "a wave needs a domain of at least 2 cells along %c",
                            "xyz"[axis]);
    *node = WM_MIN(WM_MAX((int)lround(coordinate), lowest), highest);
    return WM_OK;
}

wm_status wm_fdtd_light_half(wm_fdtd_source *source, int *node, double *distance) {
    const wm_fdtd_grid *grid = &source->plan->grid;
    const wm_fdtd_source_case *spec = source->spec;
    const int along = spec->axis;
    if (wm_fdtd_is_periodic(grid, along))
        return wm_refuse_at(spec->region.where, "a wave cannot travel along the periodic axis %c",
                            "xyz"[along]);
    const wm_fdtd_span span = wm_fdtd_span_of(grid, &spec->region, true);
    for (int axis = 0; axis < 3; axis++) {
        const bool whole = axis == along || axis >= grid->dimensions;
        const int points = grid->axes[axis].points;
        source->lit.low[axis] = -INFINITY;
        source->lit.high[axis] = INFINITY;
        source->window.first[axis] = whole ? 0 : (int)floor(span.low[axis]);
        source->window.end[axis] = whole ? points : WM_MIN((int)ceil(span.high[axis]) + 1, points);
    }
    const double coordinate = span.low[along];
    WM_TRY(
        wm_fdtd_face_node(source, along, spec->direction > 0 ? ceil(coordinate) : floor(coordinate), node));
    (spec->direction > 0 ? source->lit.low : source->lit.high)[along] = *node;
    *distance = spec->direction * wm_fdtd_length(grid, along, coordinate, *node);
    return WM_OK;
}

wm_status wm_fdtd_find_medium(wm_fdtd_source *source, const char *what, const char *advice) {
    const wm_fdtd_plan *plan = source->plan;
    wm_fdtd_box cells;
    for (int axis = 0; axis < 3; axis++) {
        const int end = source->window.end[axis] - (source->window.end[axis] < plan->grid.axes[axis].points);
        cells.first[axis] = (int)fmax(source->lit.low[axis], source->window.first[axis]);
        cells.end[axis] = (int)fmin(source->lit.high[axis], end);
    }
    wm_fdtd_surroundings found = {0};
    for (int scene = 0; scene < plan->scene_count; scene++)
        for (int face = 0; face < 6; face++) {
            const double node = (face % 2 ? source->lit.high : source->lit.low)[face / 2];
            if (isfinite(node))
                WM_TRY(wm_fdtd_survey_plane(&plan->scenes[scene], face / 2, (int)node, &cells, &found));
        }
    source->medium = found.medium;
    if (found.intruder[0])
        return wm_refuse_at(source->spec->region.where,
                            "%s must start in one lossless, isotropic material, but '%s' meets %s there; %s",
                            what, source->spec->name, found.intruder, advice);
    return WM_OK;
}

double wm_fdtd_wave_scale(const wm_fdtd_source *source) {
    return source->spec->component < WM_HX
               ? 1
               : WM_VACUUM_IMPEDANCE *
                     wm_fdtd_impedance_of(source->medium, wm_fdtd_middle_frequency(source->waveform));
}

double wm_fdtd_wave_intensity(const wm_fdtd_source *source, double frequency) {
    return source->scale * source->scale /
           (2 * WM_VACUUM_IMPEDANCE * wm_fdtd_impedance_of(source->medium, frequency));
}

// Each face takes the indices on it and before it, less those that the faces across earlier axes have.
bool wm_fdtd_cover_faces(const wm_fdtd_source *source, int component, size_t number, wm_fdtd_box *box) {
    (void)component;
    const int normal = (int)number / 2;
    if (normal >= source->plan->grid.dimensions)
        return false;
    for (int axis = 0; axis < 3; axis++) {
        const double low = source->lit.low[axis], high = source->lit.high[axis];
        double first = axis < normal ? low + 1 : low - 1, end = axis < normal ? high : high + 1;
        if (axis == normal) {
            first = number % 2 ? high : first;
            end = number % 2 ? end : low + 1;
        }
        const double least = source->window.first[axis], most = source->window.end[axis];
        box->first[axis] = (int)fmin(fmax(first, least), most);
        box->end[axis] = (int)fmin(fmax(end, least), most);
    }
    return true;
}

static bool is_lit(const wm_fdtd_source *source, int component, const int index[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const double coordinate = index[axis] + wm_fdtd_stagger(&source->plan->grid, component, axis);
        if (coordinate < source->lit.low[axis] || coordinate > source->lit.high[axis])
            return false;
    }
    return true;
}

// Where the curl reads across the surface, it needs the wave's own field added or taken off.
wm_status wm_fdtd_drive_faces(const wm_fdtd_source *source, wm_fdtd_visit visit, const int index[3],
                              wm_fdtd_drive *drive) {
    const wm_fdtd_grid *grid = &source->plan->grid;
    const int component = visit.component, electric = component < WM_HX;
    if (wm_fdtd_share_in_grid(grid, component, index) == 0)
        return WM_OK;
    for (int turn = 1; turn <= 2; turn++) {
        const int axis = (component + turn) % 3, other = (component + 3 - turn) % 3 + (electric ? WM_HX : 0);
        for (int side = 0; side < 2 && axis < grid->dimensions; side++) {
            int neighbour[3] = {index[0], index[1], index[2]};
            neighbour[axis] += side - electric;
            const int missing = is_lit(source, component, index) - is_lit(source, other, neighbour);
            const int sign = (turn == 1 ? 1 : -1) * (electric ? 1 : -1) * (2 * side - 1);
            if (missing != 0)
                source->type->incident(source, other, neighbour,
                                       missing * sign *
                                           wm_fdtd_courant_at(grid, axis, index[axis] + (electric ? 0 : 0.5)),
                                       drive);
        }
    }
    return WM_OK;
}
