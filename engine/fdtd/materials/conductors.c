#include "engine/fdtd/materials/conductors.h"

#include "engine/fdtd/materials/cuts.h"
#include "engine/geometry/space/vector.h"

#include <math.h>

// Along each axis a solid is sounded with the square of this many lines.
enum { SOUNDINGS = 7 };
// A good conductor's current is this many times its displacement current, and an opaque one lets through at
// most this share of a field.
static const double least_loss_tangent = 20, most_passed = 1e-4;
// A thin layer is averaged if its current is less than this many times the displacement current of a cell.
static const double least_sheet_current = 3;
// In skin depths and in cells: the two sides of a film that is thinner than both need no skin.
static const double thinnest_with_sides = 0.3, thinnest_with_room = 0.03;
// In steps. A longer delay shifts the phase, and a shorter one leaves the wall an inductance.
static const double leak_delay = 0.4;
// In cells: about what the edges that reach on to a wall lose of their permittivity along it.
static const double least_capacitance = 0.4;

// The coordinates of the part of the domain that a solid may be in.
static wm_fdtd_span span_of(const wm_fdtd_geometry *geometry, int solid) {
    const wm_shape *shape = &geometry->solids[solid].shape;
    wm_fdtd_region region = {0};
    for (int axis = 0; axis < wm_fdtd_axis_count(geometry->grid->dimensions); axis++) {
        const wm_fdtd_axis *own = &geometry->grid->axes[axis];
        region.min[axis] = solid == 0 ? own->min : fmax(shape->min[axis], own->min);
        region.max[axis] = solid == 0 ? own->max : fmin(shape->max[axis], own->max);
    }
    return wm_fdtd_span_of(geometry->grid, &region, false);
}

// The cells that could resolve a solid's skin: its widest ones, along the axis where those are narrowest.
static double resolving_cell(const wm_fdtd_grid *grid, const wm_fdtd_span *span) {
    double narrowest = INFINITY;
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        double widest = wm_fdtd_width(grid, axis, floor(span->low[axis]) + 0.5);
        for (int cell = (int)span->low[axis]; grid->axes[axis].nodes && cell < span->high[axis]; cell++)
            widest = fmax(widest, wm_fdtd_width(grid, axis, cell + 0.5));
        narrowest = fmin(narrowest, widest);
    }
    return narrowest;
}

// Adds the length of a line within the solid, and how often it crosses the solid's surface.
static void sound(const wm_fdtd_view *view, int solid, wm_point start, int axis, double end, double *length,
                  double *crossings) {
    bool was_inside = wm_fdtd_solid_in(view, start) == solid;
    for (; start.at[axis] < end; start.at[axis]++) {
        wm_fdtd_trace trace;
        wm_fdtd_trace_line(view, start, wm_fdtd_moved(start, axis, 1), &trace);
        WM_FOR_EACH_STRETCH(stretch, &trace) {
            const bool is_inside = stretch->solid == solid;
            *crossings += is_inside != was_inside;
            *length += is_inside * (stretch->to - stretch->from) *
                       wm_fdtd_width(view->geometry->grid, axis, start.at[axis] + 0.5);
            was_inside = is_inside;
        }
    }
}

// Twice the volume over the surface of what later solids leave of it. It is infinite if no line meets that.
// `fill` becomes the share of its bounds that it holds.
static double sounded_thickness(const wm_fdtd_view *view, int solid, const wm_fdtd_span *span, double *fill) {
    const int axes = wm_fdtd_axis_count(view->geometry->grid->dimensions);
    double sum = 0;
    for (int axis = 0; axis < axes; axis++) {
        double length = 0, crossings = 0;
        for (int line = 0; line < SOUNDINGS * SOUNDINGS; line++) {
            // A lattice of rank 1, so that no two lines share a plane.
            const double shares[3] = {0, (line + 0.5) / (SOUNDINGS * SOUNDINGS),
                                      fmod((line + 0.5) * (sqrt(5) - 1) / 2, 1)};
            wm_point start = {0};
            for (int turn = 0; turn < axes; turn++) {
                const int own = (axis + turn) % axes;
                start.at[own] = span->low[own] + shares[turn] * (span->high[own] - span->low[own]);
            }
            start.at[axis] = ceil(start.at[axis]) - 1;
            sound(view, solid, start, axis, span->high[axis] + WM_FDTD_NUDGE, &length, &crossings);
        }
        *fill = fmin(*fill, length / (SOUNDINGS * SOUNDINGS) /
                                wm_fdtd_length(view->geometry->grid, axis, ceil(span->low[axis]) - 1,
                                               floor(span->high[axis]) + 1));
        sum += length > 0 ? pow(crossings / (2 * length), 2) : 0;
    }
    return 1 / sqrt(sum);
}

static double thickness_of(const wm_fdtd_geometry *geometry, int solid, const wm_fdtd_span *span,
                           int *scratch, double *fill) {
    const wm_fdtd_grid *grid = geometry->grid;
    const wm_shape *shape = &geometry->solids[solid].shape;
    wm_fdtd_box cells = {.end = {0, 0, 1}};
    double domain = 0;
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        cells.first[axis] = (int)span->low[axis];
        cells.end[axis] = (int)span->high[axis] + 1;
        domain = fmax(domain, grid->axes[axis].max - grid->axes[axis].min);
    }
    wm_fdtd_overlay overlay = {.cutting = scratch};
    wm_fdtd_narrow_around(geometry, &geometry->everywhere, &cells, 1, &overlay);
    const double known = fmin(solid == 0 ? INFINITY : wm_shape_thinnest(shape), domain);
    const bool is_plain = solid > 0 && overlay.count > 0 && overlay.cutting[overlay.count - 1] == solid &&
                          !shape->condition && !shape->mesh && (!shape->inner || wm_shape_is_hollow(shape));
    *fill = !is_plain;
    return is_plain ? known
                    : fmin(known, sounded_thickness(&(wm_fdtd_view){geometry, &overlay}, solid, span, fill));
}

// Voxels of one material may be scattered among others that are as dense.
double wm_fdtd_densest_fill(const wm_fdtd_geometry *geometry, int solid, int *scratch) {
    const wm_fdtd_span span = span_of(geometry, solid);
    if (!geometry->method.fitted || geometry->solids[solid].shape.is_stepped)
        return 1;
    double fill = 1;
    const double thickness = thickness_of(geometry, solid, &span, scratch, &fill);
    return fmin(fmax(thickness / resolving_cell(geometry->grid, &span), fill), 1);
}

static bool is_good_conductor(const wm_fdtd_geometry *geometry, const wm_optics *optics) {
    const double frequency = geometry->method.frequency;
    if (!geometry->method.fitted || optics->axes || optics->nonlinear || frequency == 0)
        return false;
    const double conduction = optics->conductivity / (2 * WM_PI * frequency * WM_VACUUM_PERMITTIVITY);
    return conduction >=
           least_loss_tangent * cabs(wm_optics_permittivity(optics, frequency) - I * conduction);
}

// Along how many axes a solid's bounds are thinner than a cell. The background has none.
static int thin_axes(const wm_fdtd_geometry *geometry, int solid) {
    int count = 0;
    for (int axis = 0; solid > 0 && axis < geometry->grid->dimensions; axis++)
        count += wm_fdtd_is_thin_along(geometry->grid, &geometry->solids[solid].shape, axis);
    return count;
}

// A grain or a thread keeps its conductivity, which reaches the edges around it.
wm_fdtd_wall_kind wm_fdtd_find_wall(const wm_fdtd_geometry *geometry, int solid, const wm_optics *optics,
                                    int *scratch, wm_fdtd_skin *skin) {
    const double frequency = geometry->method.frequency;
    if (!is_good_conductor(geometry, optics) || thin_axes(geometry, solid) >= 2)
        return WM_FDTD_NO_WALL;
    *skin = (wm_fdtd_skin){.conductivity = optics->conductivity, .permeability = optics->permeability};
    const wm_fdtd_span span = span_of(geometry, solid);
    const double depth = wm_fdtd_skin_depth(skin, frequency), cell = resolving_cell(geometry->grid, &span);
    const bool is_blocky =
        solid == 0 || (geometry->solids[solid].shape.is_blocky && !geometry->solids[solid].shape.condition);
    if (depth >= cell && is_blocky)
        return WM_FDTD_NO_WALL;
    const double thickness = skin->thickness = thickness_of(geometry, solid, &span, scratch, &(double){0});
    const double complex inward = CMPLX(1, -1) / depth;
    const double passed =
        cabs(2 * inward / (optics->conductivity * WM_VACUUM_IMPEDANCE)) / sinh(thickness / depth);
    if (depth < cell && thickness > depth && passed < most_passed)
        return WM_FDTD_OPAQUE_WALL;
    const bool has_sides = thickness > thinnest_with_sides * depth;
    if (solid == 0 || thickness >= cell || (is_blocky && !has_sides) ||
        optics->conductivity * thickness <
            least_sheet_current * 2 * WM_PI * frequency * WM_VACUUM_PERMITTIVITY * cell)
        return WM_FDTD_NO_WALL;
    if (!has_sides && optics->permeability * thickness < thinnest_with_room * cell)
        return WM_FDTD_LEAKY_FILM;
    skin->shared_lag = wm_fdtd_passing_lag(skin, frequency);
    return WM_FDTD_LEAKY_WALL;
}

// The faces within the wall have next to no area, so that its edges act as one layer. They are stable only
// with a capacitance on those edges, which delays the wall's voltage by a part of a step.
void wm_fdtd_leak_plan(const wm_fdtd_grid *grid, const wm_fdtd_skin *skin, wm_fdtd_leak *leak) {
    const double conductance = skin->conductivity * skin->thickness,
                 cell = fmin(grid->axes[0].spacing, grid->axes[1].spacing),
                 delay = fmax(leak_delay * WM_FDTD_CUT_STEP * wm_fdtd_grid_limit(grid, 1),
                              least_capacitance * cell * WM_VACUUM_PERMITTIVITY / conductance),
                 lag = skin->shared_lag * wm_fdtd_diffusion_time(skin) - delay;
    *leak = (wm_fdtd_leak){skin->thickness,
                           {{.elastance = 1 / (conductance * delay)},
                            {.resistance = 1 / conductance},
                            {.elastance = lag > 0 ? 1 / (conductance * lag) : 0}},
                           {leak->branches + 1, 1 + (lag > 0), -1},
                           {leak->branches, 1, -1}};
}

static bool overlap(const wm_fdtd_grid *grid, const wm_shape *first, const wm_shape *second) {
    bool does = true;
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        const double slack = WM_FDTD_NUDGE * grid->axes[axis].spacing;
        does &= first->min[axis] < second->max[axis] - slack && first->max[axis] > second->min[axis] + slack;
    }
    return does;
}

// A thicker bar holds an unbroken chain of nodes.
static bool is_too_thin(const wm_fdtd_grid *grid, const wm_fdtd_span *span, wm_rod *rod) {
    double line[3], narrowest = INFINITY;
    wm_subtract(rod->ends[1], rod->ends[0], line);
    const double length = sqrt(wm_dot(line, line));
    int across = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(line[axis]) > length * (1 - 1e-9))
            continue;
        across++;
        for (int cell = (int)span->low[axis] - 1; cell <= span->high[axis] + 1; cell++)
            narrowest = fmin(narrowest, wm_fdtd_width(grid, axis, cell + 0.5));
    }
    const bool is_thin =
        rod->radius < sqrt(across) / 2 * narrowest && length > fmax(2 * narrowest, 4 * rod->radius);
    rod->radius = fmin(rod->radius, narrowest / 2);
    return is_thin;
}

bool wm_fdtd_is_wire(const wm_fdtd_geometry *geometry, int solid, const wm_optics *optics, wm_rod *rod) {
    const wm_fdtd_grid *grid = geometry->grid;
    const wm_shape *shape = &geometry->solids[solid].shape;
    // A box along the grid has its true faces unless it is thin both ways, and of pec it then moves to the
    // nodes.
    const bool conducts = optics->perfect_conductor
                              ? geometry->method.fitted && !shape->is_blocky
                              : optics->pole_count == 0 && is_good_conductor(geometry, optics) &&
                                    (!shape->is_blocky || thin_axes(geometry, solid) == 2);
    if (!conducts || !wm_shape_as_rod(shape, rod))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        const double low = fmin(rod->ends[0][axis], rod->ends[1][axis]),
                     high = fmax(rod->ends[0][axis], rod->ends[1][axis]);
        const bool is_along = high - low > 0.999 * (shape->max[axis] - shape->min[axis]);
        if (is_along ? high < grid->axes[axis].min || low > grid->axes[axis].max
                     : low < grid->axes[axis].min || high > grid->axes[axis].max)
            return false;
    }
    const wm_fdtd_span span = span_of(geometry, solid);
    if (!is_too_thin(grid, &span, rod))
        return false;
    for (int later = solid + 1; later <= geometry->everywhere.count; later++)
        if (geometry->scene->bodies[later - 1].optics != optics &&
            overlap(grid, shape, &geometry->solids[later].shape))
            return false;
    return true;
}

static bool lies_on_nodes(const wm_fdtd_grid *grid, const wm_shape *shape, double tolerance) {
    if (!shape->is_blocky || shape->condition)
        return false;
    for (int direction = 0; direction < wm_fdtd_axis_count(grid->dimensions); direction++) {
        const wm_fdtd_axis *axis = &grid->axes[direction];
        const double margin = tolerance * axis->spacing;
        for (double face = axis->min + margin;
             (face = wm_shape_next_face(shape, direction, face)) < axis->max - margin;) {
            const double coordinate = wm_fdtd_coordinate(grid, direction, face);
            if (fabs(coordinate - round(coordinate)) > tolerance)
                return false;
        }
    }
    return true;
}

static bool is_conductor(const wm_fdtd_material *material) {
    return material->optics->perfect_conductor;
}

static bool is_plasmonic(const wm_fdtd_material *material) {
    return material->is_plasmonic;
}

static bool is_off_nodes(const wm_fdtd_grid *grid, const wm_shape *shape, double tolerance) {
    return tolerance < 0 ? !shape->is_blocky : !lies_on_nodes(grid, shape, tolerance);
}

// Whether a solid that lies off the nodes is of a kind of material, or may be cut out of an earlier one that
// is. With a negative tolerance only curved solids count.
static bool is_shaped_off_nodes(const wm_fdtd_geometry *geometry, bool is_of_kind(const wm_fdtd_material *),
                                double tolerance) {
    const wm_fdtd_solid *solids = geometry->solids;
    int last = geometry->everywhere.count;
    while (last > 0 && !is_off_nodes(geometry->grid, &solids[last].shape, tolerance))
        last--;
    for (int own = 0; own <= last; own++)
        for (int later = WM_MAX(own, 1);
             later <= last && is_of_kind(&geometry->materials[solids[own].material]); later++)
            if ((own == 0 || own == later ||
                 overlap(geometry->grid, &solids[own].shape, &solids[later].shape)) &&
                is_off_nodes(geometry->grid, &solids[later].shape, tolerance))
                return true;
    return false;
}

bool wm_fdtd_conductors_cut_cells(const wm_fdtd_geometry *geometry, double tolerance) {
    return is_shaped_off_nodes(geometry, is_conductor, tolerance);
}

// Ez in 2-D runs along every surface, and has no plasmons.
bool wm_fdtd_plasmons_are_curved(const wm_fdtd_geometry *geometry) {
    return wm_fdtd_holds(geometry->grid->components, WM_EX) &&
           is_shaped_off_nodes(geometry, is_plasmonic, -1);
}

bool wm_fdtd_is_thin_along(const wm_fdtd_grid *grid, const wm_shape *shape, int axis) {
    return isfinite(shape->max[axis] - shape->min[axis]) &&
           wm_fdtd_coordinate(grid, axis, shape->max[axis]) -
                   wm_fdtd_coordinate(grid, axis, shape->min[axis]) <
               1 - WM_FDTD_NUDGE;
}
