// The wave comes from a line of cells. Along an axis these are the grid's own, and the result is exact. At an
// angle their width gives them the grid's dispersion to fourth order, and the line is interpolated.
#include "engine/fdtd/grid/dispersion.h"
#include "engine/fdtd/materials/surroundings.h"
#include "engine/fdtd/sources/huygens.h"
#include "engine/fdtd/sources/line.h"
#include "engine/geometry/space/vector.h"
#include "engine/util/log.h"

#include <string.h>

enum { STENCIL = 6 };
static const double tolerable_leak = 1e-3;

typedef struct plane_wave {
    wm_fdtd_line line;
    int64_t next_step; // of the line
    bool oblique;
    int entry[3];   // the node at which the wave comes in
    double spacing; // of the line where it starts
    int margin;     // the line's nodes before the entry
    double delay;   // from the source's true position to the line's start
    double across;  // the wavenumber that Bloch sides give it
    double amplitudes[WM_COMPONENTS];
    double
        curvatures[WM_COMPONENTS]; // times the line's second difference: keeps the fields free of divergence
} plane_wave;

// The wave must be able to pass the sides that it is not shielded from by a face.
static wm_status check_side(const wm_fdtd_source *source, int axis, int end) {
    const wm_fdtd_source_case *spec = source->spec;
    const wm_fdtd_side side = source->plan->grid.axes[axis].sides[end];
    if (spec->travel[axis] != 0)
        return wm_refuse_at(spec->region.where,
                            "the wave travels along %c, so its box needs two faces there, inside the domain",
                            "xyz"[axis]);
    const double along = fabs(spec->polarisation[axis]);
    if ((side == WM_FDTD_PEC && along < 1 - 1e-12) || (side == WM_FDTD_PMC && along > 1e-12))
        return wm_refuse_at(
            spec->region.where,
            "a plane wave with %s cannot pass between %s sides on %c; make them periodic or %s",
            along > 1e-12 ? wm_component_name(axis) : "E along them", side == WM_FDTD_PEC ? "pec" : "pmc",
            "xyz"[axis], side == WM_FDTD_PEC ? "pmc" : "pec");
    return WM_OK;
}

static wm_status light_plane(wm_fdtd_source *source, plane_wave *wave, double *distance) {
    const int along = source->spec->axis;
    WM_TRY(wm_fdtd_light_half(source, &wave->entry[along], distance));
    for (int side = 0; side < 2 * source->plan->grid.dimensions; side++)
        if (side / 2 != along)
            WM_TRY(check_side(source, side / 2, side % 2));
    return wm_fdtd_find_medium(source, "a plane wave", "move it clear, or use a 'sheet'");
}

// A box has no face where it touches a wall, spans a period, or leaves the axis out.
static wm_status light_axis(wm_fdtd_source *source, const wm_fdtd_span *span, int axis) {
    const wm_fdtd_grid *grid = &source->plan->grid;
    const bool touches[2] = {span->low[axis] == 0, span->high[axis] == grid->axes[axis].cells};
    for (int end = 0; end < 2; end++) {
        int node = 0;
        if (wm_fdtd_is_periodic(grid, axis) ? touches[0] && touches[1] : touches[end]) {
            WM_TRY(check_side(source, axis, end));
            continue;
        }
        WM_TRY(wm_fdtd_face_node(source, axis, wm_fdtd_face_near((end ? span->high : span->low)[axis], end),
                                 &node));
        (end ? source->lit.high : source->lit.low)[axis] = node;
    }
    if (source->lit.high[axis] <= source->lit.low[axis])
        return wm_refuse_at(source->spec->region.where, "the box is less than a cell long along %c",
                            "xyz"[axis]);
    return WM_OK;
}

static wm_status light_box(wm_fdtd_source *source, plane_wave *wave, double *distance) {
    const wm_fdtd_grid *grid = &source->plan->grid;
    const wm_fdtd_span span = wm_fdtd_span_of(grid, &source->spec->region, true);
    for (int axis = 0; axis < 3; axis++) {
        const double travel = source->spec->travel[axis];
        source->lit.low[axis] = -INFINITY;
        source->lit.high[axis] = INFINITY;
        source->window.end[axis] = grid->axes[axis].points;
        if (axis < grid->dimensions)
            WM_TRY(light_axis(source, &span, axis));
        if (travel == 0)
            continue;
        wave->entry[axis] = (int)(travel > 0 ? source->lit.low : source->lit.high)[axis];
        *distance +=
            travel * wm_fdtd_length(grid, axis, (travel > 0 ? span.low : span.high)[axis], wave->entry[axis]);
        wave->oblique |= axis != source->spec->axis;
    }
    return wm_fdtd_find_medium(source, "a plane wave", "the faces of its box must be clear");
}

static wm_status lay_axial_line(wm_fdtd_plan *plan, const wm_fdtd_source *source, plane_wave *wave) {
    const int axis = source->spec->axis, direction = source->spec->direction;
    const double length = source->lit.high[axis] - source->lit.low[axis];
    wm_fdtd_line *line = &wave->line;
    WM_TRY(wm_fdtd_line_open(isfinite(length) ? (int)length + 2 : 1, &plan->arena, line));
    for (int cell = 0; cell < line->cells; cell++) {
        const double last = line->used - 0.5, entry = wave->entry[axis];
        line->electric_factors[cell] =
            wm_fdtd_courant_at(&plan->grid, axis, entry + direction * fmin(cell, last)) /
            source->medium->permittivity;
        line->magnetic_factors[cell] =
            wm_fdtd_courant_at(&plan->grid, axis, entry + direction * fmin(cell - 0.5, last)) /
            source->medium->permeability;
    }
    wave->spacing = wm_fdtd_width(&plan->grid, axis, wave->entry[axis] + 0.5 * direction);
    return WM_OK;
}

// Cells of other widths than the mean put the wave out of phase with the line.
static void warn_of_grading(const wm_fdtd_source *source, const double spacings[3]) {
    const wm_fdtd_grid *grid = &source->plan->grid;
    const double wavenumber =
        2 * WM_PI * source->waveform->band[1] * wm_fdtd_index_of(source->medium, INFINITY) / WM_LIGHT_SPEED;
    double leak = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double along = wavenumber * fabs(source->spec->travel[axis]);
        double phase = 0, largest = 0;
        for (int cell = along > 0 ? (int)source->lit.low[axis] : 0;
             along > 0 && cell < source->lit.high[axis]; cell++) {
            const double width = wm_fdtd_width(grid, axis, cell + 0.5);
            const double excess = along * along * (width * width - spacings[axis] * spacings[axis]);
            phase += along * width * excess / 24;
            largest = fmax(largest, fabs(phase) + fabs(excess) / 8);
        }
        leak += largest;
    }
    if (leak > tolerable_leak)
        wm_warn(
            source->spec->region.where,
            "the cells in the box of '%s' differ in width, so about %.0f dB of its oblique wave may leak out",
            source->spec->name, 20 * log10(leak));
}

static wm_status lay_oblique_line(wm_fdtd_plan *plan, const wm_fdtd_source *source, plane_wave *wave) {
    const wm_fdtd_grid *grid = &plan->grid;
    const double *travel = source->spec->travel;
    double spacings[3], skew[3], square = 0, length = 0, overhang = 0;
    wm_fdtd_mean_spacings(grid, &source->lit, spacings);
    warn_of_grading(source, spacings);
    for (int axis = 0; axis < 3; axis++) {
        skew[axis] = travel[axis] * travel[axis] * travel[axis] * spacings[axis] * spacings[axis] / 24;
        square += 24 * skew[axis] * travel[axis];
        if (travel[axis] == 0)
            continue;
        length +=
            fabs(travel[axis]) * wm_fdtd_length(grid, axis, source->lit.low[axis], source->lit.high[axis]);
        overhang = fmax(overhang, fabs(travel[axis]) * grid->axes[axis].widest / 2);
    }
    wave->spacing = sqrt(square);
    wave->margin = (int)ceil(overhang / wave->spacing) + STENCIL / 2;
    WM_TRY(wm_fdtd_line_open((int)ceil(length / wave->spacing) + 2 * wave->margin + 2, &plan->arena,
                             &wave->line));
    const double courant = WM_LIGHT_SPEED * grid->time_step / wave->spacing;
    for (int cell = 0; cell < wave->line.cells; cell++) {
        wave->line.electric_factors[cell] = courant / source->medium->permittivity;
        wave->line.magnetic_factors[cell] = courant / source->medium->permeability;
    }
    for (int component = 0; component < WM_COMPONENTS; component++)
        wave->curvatures[component] =
            -travel[component % 3] * wm_dot(skew, wave->amplitudes + component / 3 * 3) / square;
    return WM_OK;
}

// Between Bloch sides the wave has their wavenumber across its axis, so its angle changes with frequency.
static wm_status couple_to_bloch(const wm_fdtd_source *source, plane_wave *wave) {
    const wm_fdtd_grid *grid = &source->plan->grid;
    const wm_fdtd_source_case *spec = source->spec;
    double spacings[3], across[3];
    wm_fdtd_mean_spacings(grid, &source->lit, spacings);
    for (int axis = 0; axis < 3; axis++)
        across[axis] = 2 * sin(grid->axes[axis].wavenumber * spacings[axis] / 2) / spacings[axis];
    wave->across = sqrt(wm_dot(across, across));
    if (wave->across == 0)
        return WM_OK;
    const double along = fabs(wm_dot(across, spec->polarisation)) / wave->across;
    if (along > 1e-6 && along < 1 - 1e-6)
        return wm_refuse_at(
            spec->where, "between Bloch sides, the E of '%s' must lie in the plane of incidence or across it",
            spec->name);
    wave->line.couples_magnetic = along > 0.5;
    wave->line.couplings[0] = WM_LIGHT_SPEED * grid->time_step * wave->across / source->medium->permittivity;
    wave->line.couplings[1] = WM_LIGHT_SPEED * grid->time_step * wave->across / source->medium->permeability;
    const double grazing = WM_LIGHT_SPEED * wave->across / (2 * WM_PI * wm_fdtd_index_of(source->medium, 0)),
                 *band = source->waveform->band;
    if (grazing > band[0] - (band[1] - band[0]) / 2)
        wm_warn(
            spec->signal.where,
            "'%s' grazes its plane at %.4g Hz, where the fields ring on and below which they do not travel; "
            "keep its band half its width above that",
            spec->name, grazing);
    return WM_OK;
}

static wm_status plan_wave(wm_fdtd_plan *plan, wm_fdtd_source *source) {
    const wm_fdtd_source_case *spec = source->spec;
    plane_wave *wave = NULL;
    WM_TAKE(&plan->arena, wave, 1);
    double distance = 0;
    WM_TRY(spec->kind == WM_SOURCE_TOTAL_FIELD ? light_box(source, wave, &distance)
                                               : light_plane(source, wave, &distance));
    memcpy(wave->amplitudes, spec->polarisation, sizeof spec->polarisation);
    wm_cross(spec->travel, spec->polarisation, wave->amplitudes + WM_HX);
    WM_TRY(wave->oblique ? lay_oblique_line(plan, source, wave) : lay_axial_line(plan, source, wave));
    WM_TRY(wm_fdtd_line_add_poles(&wave->line, source->medium, plan->grid.time_step, &plan->arena));
    WM_TRY(couple_to_bloch(source, wave));
    wave->delay = (distance - wave->margin * wave->spacing) *
                  wm_fdtd_index_of(source->medium, wm_fdtd_middle_frequency(source->waveform)) /
                  WM_LIGHT_SPEED;
    wave->next_step = (int64_t)fmin(floor(wave->delay / plan->grid.time_step), 0);
    source->details = wave;
    source->column_count = 2 * (size_t)wave->line.used;
    source->scale = wm_fdtd_wave_scale(source);
    // The far faces go on until the wave has crossed the box. Poles slow it down.
    const double slowness =
        sqrt(wm_optics_clear_permittivity(source->medium, INFINITY) / source->medium->permittivity);
    if (spec->kind == WM_SOURCE_TOTAL_FIELD)
        for (int cell = 1; cell < wave->line.used; cell++)
            source->tail += slowness * plan->grid.time_step /
                            sqrt(wave->line.electric_factors[cell] * wave->line.magnetic_factors[cell]);
    return WM_OK;
}

// Lagrange's weight of one node for a place in the stencil, and its second derivative.
static void interpolate(int node, double place, double *value, double *curvature) {
    double slope = 0;
    *value = 1;
    *curvature = 0;
    for (int other = 0; other < STENCIL; other++)
        if (other != node) {
            *curvature = (*curvature * (place - other) + 2 * slope) / (node - other);
            slope = (slope * (place - other) + *value) / (node - other);
            *value *= (place - other) / (node - other);
        }
}

static void add_incident(const wm_fdtd_source *source, int component, const int index[3], double factor,
                         wm_fdtd_drive *drive) {
    const plane_wave *wave = source->details;
    const wm_fdtd_grid *grid = &source->plan->grid;
    const wm_fdtd_source_case *spec = source->spec;
    const int start = component < WM_HX ? 0 : wave->line.used;
    double place = wave->margin + (component < WM_HX ? 0 : 0.5);
    for (int axis = 0; axis < 3; axis++) {
        const double coordinate = index[axis] + wm_fdtd_stagger(grid, component, axis);
        place += spec->travel[axis] *
                 (wave->oblique ? wm_fdtd_length(grid, axis, wave->entry[axis], coordinate) / wave->spacing
                                : coordinate - wave->entry[axis]);
    }
    if (!wave->oblique) {
        wm_fdtd_drive_add(drive, start + (int)place, factor * wave->amplitudes[component]);
        return;
    }
    const int first = (int)place + 1 - STENCIL / 2;
    for (int node = 0; node < STENCIL; node++) {
        double value = 0, curvature = 0;
        interpolate(node, place - first, &value, &curvature);
        wm_fdtd_drive_add(
            drive, start + first + node,
            factor * (wave->amplitudes[component] * value + wave->curvatures[component] * curvature));
    }
}

// A resumed run replays the line from the start, so it needs no place in a checkpoint.
static void fill_wave(const wm_fdtd_source *source, int64_t step, double scale, double *columns) {
    plane_wave *wave = source->details;
    const size_t used = (size_t)wave->line.used;
    for (; wave->next_step <= step; wave->next_step++) {
        const double time = (double)(wave->next_step + 1) * source->plan->grid.time_step - wave->delay;
        memcpy(columns, wave->line.electric, used * sizeof *columns);
        wm_fdtd_line_step(&wave->line, time < 0 ? 0 : scale * wm_fdtd_waveform_value(source->waveform, time));
    }
    memcpy(columns + used, wave->line.magnetic, used * sizeof *columns);
}

// A flux probe averages H over two places a cell apart, which gives the cosine of half their difference in
// phase.
static double intensity(const wm_fdtd_source *source, double frequency) {
    const plane_wave *wave = source->details;
    const double whole = wm_fdtd_vacuum_wavenumber(&source->plan->grid, frequency) *
                         wm_fdtd_index_of(source->medium, frequency);
    const double cosine = sqrt(1 - pow(wave->across / whole, 2)), sine = whole * cosine * wave->spacing / 2;
    return wm_fdtd_wave_intensity(source, frequency) * sqrt(1 - sine * sine) *
           (wave->line.couples_magnetic ? 1 / cosine : cosine);
}

const wm_fdtd_source_type wm_fdtd_plane_wave_source = {.plan = plan_wave,
                                                       .cover = wm_fdtd_cover_faces,
                                                       .drive = wm_fdtd_drive_faces,
                                                       .fill = fill_wave,
                                                       .incident = add_incident,
                                                       .power = intensity};
