#include "engine/fdtd/monitors/spectra/radiator.h"

#include "engine/fdtd/grid/dispersion.h"
#include "engine/fdtd/materials/surroundings.h"
#include "engine/fdtd/monitors/field_map.h"
#include "engine/geometry/space/vector.h"
#include "engine/util/log.h"

// A box is at most about 300 wavelengths long.
enum { MOST_ORDER = 1024 };

static wm_status find_walls(wm_fdtd_radiator *radiator) {
    const wm_fdtd_grid *grid = &radiator->spectrum->plan->grid;
    const wm_fdtd_probe *probe = radiator->spectrum->probe;
    for (int side = 0; side < 2 * grid->dimensions; side++) {
        const int axis = side / 2, end = side % 2;
        const wm_fdtd_side kind = grid->axes[axis].sides[end];
        if (kind == WM_FDTD_PML)
            continue;
        if (kind == WM_FDTD_PERIODIC || radiator->walls[axis].sign != 0)
            return wm_refuse_at(probe->where, "'%s' needs open space, but neither side on %c is 'pml'",
                                probe->name, "xyz"[axis]);
        radiator->walls[axis] =
            (struct wm_fdtd_wall){kind == WM_FDTD_PEC ? -1 : 1, end ? -1 : 1,
                                  wm_fdtd_position(grid, axis, end * grid->axes[axis].cells)};
    }
    return WM_OK;
}

static wm_status find_medium(wm_fdtd_radiator *radiator) {
    const wm_fdtd_plan *plan = radiator->spectrum->plan;
    const wm_fdtd_probe *probe = radiator->spectrum->probe;
    const wm_fdtd_span *span = &radiator->spectrum->surfaces[WM_FDTD_OWN].span;
    wm_fdtd_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.first[axis] = (int)span->low[axis];
        cells.end[axis] = WM_MAX((int)span->high[axis], cells.first[axis] + 1);
    }
    wm_fdtd_surroundings found = {0};
    for (int side = 0; side < 2 * plan->grid.dimensions; side++) {
        const int node = (side % 2 ? cells.end : cells.first)[side / 2];
        if (node > 0 && node < plan->grid.axes[side / 2].cells)
            WM_TRY(wm_fdtd_survey_plane(&plan->scenes[WM_FDTD_MAIN], side / 2, node, &cells, &found));
    }
    radiator->medium = found.medium;
    if (!found.medium)
        return wm_refuse_at(probe->region.where, "the box of '%s' must lie in a lossless, isotropic material",
                            probe->name);
    if (found.intruder[0])
        wm_warn(probe->region.where,
                "the box of '%s' cuts through %s, so its far field is only that of the fields on it in '%s'",
                probe->name, found.intruder, found.medium->name);
    return WM_OK;
}

int wm_fdtd_radiator_order(const wm_fdtd_radiator *radiator, double frequency, double half_length) {
    // The grid's waves are a little shorter than the true ones.
    const double phase = 1.05 * 2 * WM_PI * frequency * wm_fdtd_index_of(radiator->medium, frequency) /
                         WM_LIGHT_SPEED * half_length;
    return (int)(phase + 5 * cbrt(phase)) + 4;
}

static double chebyshev_angle(int point, int order) {
    return WM_PI * (point + 0.5) / order;
}

wm_status wm_fdtd_radiator_plan(const wm_fdtd_spectrum *spectrum, wm_fdtd_radiator *radiator) {
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    const wm_fdtd_span *span = &spectrum->surfaces[WM_FDTD_OWN].span;
    *radiator = (wm_fdtd_radiator){.spectrum = spectrum};
    WM_TRY(find_walls(radiator));
    WM_TRY(find_medium(radiator));
    wm_fdtd_mean_spacings(grid, span, radiator->spacings);
    double band[2];
    wm_fdtd_probe_band(spectrum->probe, band);
    for (int axis = 0; axis < 3; axis++) {
        const struct wm_fdtd_wall *wall = &radiator->walls[axis];
        const double low = wm_fdtd_position(grid, axis, span->low[axis]),
                     high = wm_fdtd_position(grid, axis, span->high[axis]);
        const double half = (high - low) / 2;
        radiator->radius =
            hypot(radiator->radius, wall->sign ? fmax(high - wall->position, wall->position - low) : half);
        const int order = radiator->orders[axis] =
            axis < grid->dimensions ? wm_fdtd_radiator_order(radiator, band[1], half) : 1;
        if (order > MOST_ORDER)
            return wm_refuse_at(spectrum->probe->region.where,
                                "the box of '%s' is too many wavelengths long along %c",
                                spectrum->probe->name, "xyz"[axis]);
        WM_TAKE(&spectrum->plan->arena, radiator->points[axis], order);
        for (int point = 0; point < order; point++)
            radiator->points[axis][point] = low + half + half * cos(chebyshev_angle(point, order));
    }
    return WM_OK;
}

// Lagrange's weights, in barycentric form, of the Chebyshev points for each of a patch's indices along an
// axis.
static wm_status list_shares(const wm_fdtd_radiator *radiator, const wm_fdtd_patch *patch, int axis,
                             wm_arena *arena, double **shares) {
    const wm_fdtd_grid *grid = &radiator->spectrum->plan->grid;
    const wm_fdtd_span *span = &radiator->spectrum->surfaces[WM_FDTD_OWN].span;
    const int order = radiator->orders[axis];
    WM_TAKE(arena, *shares, (patch->box.end[axis] - patch->box.first[axis]) * order);
    double *own = *shares;
    for (int index = patch->box.first[axis]; index < patch->box.end[axis]; index++, own += order) {
        const double coordinate = index + wm_fdtd_stagger(grid, patch->component, axis);
        const double position =
            wm_fdtd_position(grid, axis, fmin(fmax(coordinate, span->low[axis]), span->high[axis]));
        double sum = 0;
        for (int point = 0; point < order; point++) {
            const double gap = position - radiator->points[axis][point];
            sum += own[point] =
                (point % 2 ? -1 : 1) * sin(chebyshev_angle(point, order)) / (gap != 0 ? gap : 1e-100);
        }
        for (int point = 0; point < order; point++)
            own[point] /= sum;
    }
    return WM_OK;
}

// Row by row: first along the row, and then across.
static wm_status compress_patch(const wm_fdtd_radiator *radiator, size_t number,
                                const double complex *drive) {
    const wm_fdtd_spectrum *spectrum = radiator->spectrum;
    const wm_fdtd_surface *surface = &spectrum->surfaces[WM_FDTD_OWN];
    const wm_fdtd_patch *patch = &surface->transform.patches[number];
    const int normal = surface->transform.patches[number | 1].averaged_axis, u = (normal + 1) % 3,
              v = (normal + 2) % 3;
    const size_t frequencies = spectrum->probe->frequency_count, rows = (size_t)radiator->orders[v],
                 columns = (size_t)radiator->orders[u];
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    double complex *values = NULL, *line = NULL;
    double *along = NULL, *across = NULL;
    WM_TRY(wm_fdtd_patch_gather(&surface->transform, number, &scratch, &values));
    WM_TRY(list_shares(radiator, patch, u, &scratch, &along));
    WM_TRY(list_shares(radiator, patch, v, &scratch, &across));
    WM_TAKE(&scratch, line, frequencies * columns);
    int index[3] = {patch->box.first[0], patch->box.first[1], patch->box.first[2]};
    for (; index[v] < patch->box.end[v]; index[v]++, across += rows) {
        const double *shares = along;
        for (index[u] = patch->box.first[u]; index[u] < patch->box.end[u]; index[u]++, shares += columns) {
            const double area = wm_fdtd_surface_area(&spectrum->plan->grid, surface, number / 2, index);
            const double complex *own = values + wm_fdtd_box_place(&patch->box, index) * frequencies;
            for (size_t frequency = 0; frequency < frequencies; frequency++)
                for (size_t column = 0; column < columns; column++)
                    line[frequency * columns + column] -= area * shares[column] * own[frequency];
        }
        for (size_t frequency = 0; frequency < frequencies; frequency++)
            for (size_t column = 0; column < columns; column++) {
                double complex *sum = &line[frequency * columns + column];
                const double complex value = *sum * wm_fdtd_steady_scale(spectrum, drive[frequency]);
                for (size_t row = 0; row < rows; row++)
                    radiator->moments[number][(frequency * rows + row) * columns + column] +=
                        across[row] * value;
                *sum = 0;
            }
    }
    return WM_OK;
}

wm_status wm_fdtd_radiator_load(wm_fdtd_radiator *radiator, const double complex *drive, wm_arena *arena) {
    const wm_fdtd_transform *transform = &radiator->spectrum->surfaces[WM_FDTD_OWN].transform;
    WM_TAKE(arena, radiator->moments, transform->patch_count);
    for (size_t patch = 0; patch < transform->patch_count; patch++) {
        const int normal = transform->patches[patch | 1].averaged_axis;
        WM_TAKE(arena, radiator->moments[patch],
                transform->probe->frequency_count *
                    (size_t)(radiator->orders[(normal + 1) % 3] * radiator->orders[(normal + 2) % 3]));
        WM_TRY(compress_patch(radiator, patch, drive));
    }
    return WM_OK;
}

static double complex phase_at(double wavenumber, double position) {
    double sine = 0, cosine = 0;
    sincos(wavenumber * position, &sine, &cosine);
    return CMPLX(cosine, -sine);
}

// The Fourier integrals of the electric current, which H gives on the plane of nodes, and of the magnetic
// current, of which E gives half to the H on either side.
static void integrate(const wm_fdtd_radiator *radiator, size_t frequency, const double wavevector[3],
                      double complex currents[WM_COMPONENTS]) {
    const wm_fdtd_grid *grid = &radiator->spectrum->plan->grid;
    const wm_fdtd_transform *transform = &radiator->spectrum->surfaces[WM_FDTD_OWN].transform;
    double complex phases[3][MOST_ORDER];
    for (int axis = 0; axis < 3; axis++)
        for (int point = 0; point < radiator->orders[axis]; point++)
            phases[axis][point] = phase_at(wavevector[axis], radiator->points[axis][point]);
    for (size_t patch = 0; patch < transform->patch_count; patch++) {
        const int normal = transform->patches[patch | 1].averaged_axis, u = (normal + 1) % 3,
                  v = (normal + 2) % 3;
        const double complex *moment =
            radiator->moments[patch] + frequency * (size_t)(radiator->orders[u] * radiator->orders[v]);
        double complex sum = 0;
        for (int row = 0; row < radiator->orders[v]; row++) {
            double complex line = 0;
            for (int column = 0; column < radiator->orders[u]; column++)
                line += *moment++ * phases[u][column];
            sum += line * phases[v][row];
        }
        const double node = transform->patches[patch].box.first[normal], reach = patch % 2 ? 0 : 0.5;
        currents[transform->patches[patch ^ 1].component] +=
            sum / 2 *
            (phase_at(wavevector[normal], wm_fdtd_position(grid, normal, node - reach)) +
             phase_at(wavevector[normal], wm_fdtd_position(grid, normal, node + reach)));
    }
}

// Bit a of `image` mirrors the currents in the wall across axis a.
static void add_image(const wm_fdtd_radiator *radiator, size_t frequency, double wavenumber,
                      const double way[3], int image, double complex total[WM_COMPONENTS]) {
    double wavevector[3];
    double complex currents[WM_COMPONENTS] = {0};
    for (int axis = 0; axis < 3; axis++) {
        if (image >> axis & 1 && radiator->walls[axis].sign == 0)
            return;
        wavevector[axis] = wavenumber * (image >> axis & 1 ? -way[axis] : way[axis]);
    }
    integrate(radiator, frequency, wavevector, currents);
    for (int component = 0; component < WM_COMPONENTS; component++) {
        for (int axis = 0; axis < 3; axis++)
            if (image >> axis & 1)
                currents[component] *= radiator->walls[axis].sign *
                                       ((component % 3 == axis) == (component < WM_HX) ? -1 : 1) *
                                       phase_at(wavenumber * way[axis], 2 * radiator->walls[axis].position);
        total[component] += currents[component];
    }
}

// i k times the far part of Green's function. The grid's shorter and slower waves take a little more power
// from a current. That excess is averaged over all directions, so that it leaves the pattern as it is.
static double complex green_factor(const wm_fdtd_radiator *radiator, double perfect) {
    const bool solid = radiator->spectrum->plan->grid.dimensions == 3;
    const double *spacings = radiator->spacings;
    const double mean =
        solid ? sqrt(wm_dot(spacings, spacings) / 5) : hypot(spacings[0], spacings[1]) * sqrt(3.0 / 8);
    const wm_fdtd_grid_wave wave =
        wm_fdtd_grid_wave_of((const double[]){mean, mean, mean}, perfect, (const double[]){1, 0, 0});
    return (solid ? CMPLX(0, wave.wavenumber / (4 * WM_PI))
                  : CMPLX(-1, 1) * sqrt(wave.wavenumber / (16 * WM_PI))) /
           sqrt(wave.group_share);
}

wm_fdtd_far_field wm_fdtd_radiate(const wm_fdtd_radiator *radiator, size_t frequency,
                                  const double angles[2]) {
    const wm_fdtd_grid *grid = &radiator->spectrum->plan->grid;
    const double sine = sin(angles[0]), cosine = cos(angles[0]), x = cos(angles[1]), y = sin(angles[1]);
    const double way[3] = {sine * x, sine * y, cosine},
                 units[2][3] = {{cosine * x, cosine * y, -sine}, {-y, x, 0}};
    const double hertz = radiator->spectrum->probe->frequencies[frequency];
    wm_fdtd_far_field field = {.impedance = wm_fdtd_impedance_of(radiator->medium, hertz)};
    for (int axis = 0; axis < 3; axis++)
        if (way[axis] * radiator->walls[axis].open_way < -1e-9)
            return field;
    const double perfect = wm_fdtd_index_of(radiator->medium, hertz) * wm_fdtd_vacuum_wavenumber(grid, hertz);
    const wm_fdtd_grid_wave wave = wm_fdtd_grid_wave_of(radiator->spacings, perfect, way);
    double complex currents[WM_COMPONENTS] = {0};
    for (int image = 0; image < 8; image++)
        add_image(radiator, frequency, wave.wavenumber, way, image, currents);
    const double complex green = green_factor(radiator, perfect);
    for (int which = 0; which < 2; which++) {
        double crossed[3];
        wm_cross(wave.normal, units[which], crossed);
        const double along = wm_dot(wave.normal, units[which]);
        for (int axis = 0; axis < 3; axis++)
            field.along[which] +=
                green * (field.impedance * currents[axis] * (units[which][axis] - along * wave.normal[axis]) +
                         currents[WM_HX + axis] * crossed[axis]);
    }
    return field;
}

double wm_fdtd_radiant_intensity(const wm_fdtd_far_field *field) {
    return (wm_fdtd_squared(field->along[0]) + wm_fdtd_squared(field->along[1])) /
           (2 * WM_VACUUM_IMPEDANCE * field->impedance);
}
