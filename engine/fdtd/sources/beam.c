// A Gaussian beam that solves Maxwell's equations exactly, however tight its focus: plane waves from all
// directions n, each weighted by exp(k b (n.d - 1)), where d is the beam's direction and b its Rayleigh
// length. That is the field of crossed electric and magnetic dipoles at the complex point focus + i b d.
#include "engine/fdtd/grid/dispersion.h"
#include "engine/fdtd/materials/surroundings.h"
#include "engine/fdtd/sources/delays.h"
#include "engine/fdtd/sources/huygens.h"
#include "engine/geometry/space/vector.h"
#include "engine/util/log.h"

enum { POWER_STEPS = 1024 };
// Shares of the field at the focus: what is left out, and what draws a warning where the plane ends.
static const double negligible = 1e-6, clipped = 0.02;

typedef struct beam {
    wm_fdtd_delays delays;
    int node;
    double fields[2][3]; // the directions of E and of H
    double spacings[3];  // between the plane and the focus
    double wavenumbers[WM_FDTD_MOST_TAPS], at_focus[WM_FDTD_MOST_TAPS];
} beam;

// What a plane wave along n has of `own` is own - n (n.own) - n x other.
typedef struct ray {
    const double *travel;
    double own[3], other[3], offset[3];
    double wavenumber, length;
    int axis;
} ray;

// The integrals over a sphere of directions are spherical Bessel functions.
static double complex solid_field(const ray *at) {
    double complex point[3], square = 0, along = 0;
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = at->wavenumber * CMPLX(at->offset[axis], -at->length * at->travel[axis]);
        square += point[axis] * point[axis];
        along += point[axis] * at->own[axis];
    }
    const double complex x = csqrt(square), depth = at->wavenumber * at->length;
    // j0, j1 / x and j2 / x^2, all times exp(-k b).
    double complex zeroth, first, second;
    if (cabs(x) < 0.02) {
        zeroth = cexp(-depth) * (1 - square / 6);
        first = cexp(-depth) * (1 - square / 10) / 3;
        second = cexp(-depth) * (1 - square / 14) / 15;
    } else {
        const double complex onward = cexp(I * x - depth), back = cexp(-I * x - depth);
        zeroth = (onward - back) / (2 * I * x);
        first = (zeroth - (onward + back) / 2) / square;
        second = (3 * first - zeroth) / square;
    }
    const int next = (at->axis + 1) % 3, previous = (at->axis + 2) % 3;
    return (zeroth - first) * at->own[at->axis] + second * point[at->axis] * along -
           I * first * (point[next] * at->other[previous] - point[previous] * at->other[next]);
}

// Over a circle of directions the trapezoidal rule converges exponentially.
static double complex flat_field(const ray *at) {
    const double depth = at->wavenumber * at->length, reach = fmin(8 / sqrt(depth), WM_PI);
    const int count = 24 + (int)(at->wavenumber * hypot(at->offset[0], at->offset[1]) * reach / WM_PI);
    const double heading = atan2(at->travel[1], at->travel[0]);
    double complex sum = 0;
    for (int step = -count; step < count; step++) {
        const double angle = reach * (step + 0.5) / count,
                     way[3] = {cos(heading + angle), sin(heading + angle)};
        double crossed[3];
        wm_cross(way, at->other, crossed);
        sum += cexp(CMPLX(depth * (cos(angle) - 1), at->wavenumber * wm_dot(way, at->offset))) *
               (at->own[at->axis] - way[at->axis] * wm_dot(way, at->own) - crossed[at->axis]);
    }
    return sum * reach / count;
}

// `field` is 0 for E and 1 for H, and the result is its part along the axis.
static double complex field_at(const wm_fdtd_source *source, int sample, int field, int axis,
                               const double offset[3]) {
    const beam *light = source->details;
    const double wavenumber = light->wavenumbers[sample], waist = source->spec->waist;
    ray at = {source->spec->travel, .wavenumber = wavenumber, .length = wavenumber * waist * waist / 2,
              .axis = axis};
    for (int part = 0; part < 3; part++) {
        at.own[part] = light->fields[field][part];
        at.other[part] = field ? -light->fields[0][part] : light->fields[1][part];
        at.offset[part] = offset[part];
    }
    return source->plan->grid.dimensions == 3 ? solid_field(&at) : flat_field(&at);
}

// By the paraxial formula: the time from the focus, and the amplitude over that on the axis.
static double delay_at(const wm_fdtd_source *source, int sample, const double offset[3], double *envelope) {
    const double waist = source->spec->waist;
    const double length = ((const beam *)source->details)->wavenumbers[sample] * waist * waist / 2;
    const double along = wm_dot(offset, source->spec->travel);
    const double across = fmax(wm_dot(offset, offset) - along * along, 0);
    const double complex distance =
        csqrt(CMPLX(along * along - length * length + across, -2 * along * length));
    *envelope = exp(2 * length / (waist * waist) * (fabs(cimag(distance)) - length));
    return copysign(creal(distance), along) *
           wm_fdtd_index_of(source->medium, wm_fdtd_middle_frequency(source->waveform)) / WM_LIGHT_SPEED;
}

static void offset_of(const wm_fdtd_source *source, int component, const int index[3], double offset[3]) {
    const wm_fdtd_grid *grid = &source->plan->grid;
    offset[2] = 0;
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++)
        offset[axis] = wm_fdtd_position(grid, axis, index[axis] + wm_fdtd_stagger(grid, component, axis)) -
                       source->spec->focus[axis];
}

static wm_fdtd_grid_wave wave_at(const wm_fdtd_source *source, double frequency) {
    const double perfect = wm_fdtd_index_of(source->medium, frequency) *
                           wm_fdtd_vacuum_wavenumber(&source->plan->grid, frequency);
    return wm_fdtd_grid_wave_of(((const beam *)source->details)->spacings, perfect, source->spec->travel);
}

static void set_wavenumbers(const wm_fdtd_source *source, beam *light) {
    const wm_fdtd_grid *grid = &source->plan->grid;
    wm_fdtd_span way = wm_fdtd_domain_span(grid);
    const int axis = source->spec->axis;
    const double focus = wm_fdtd_coordinate(grid, axis, source->spec->focus[axis]);
    way.low[axis] = fmin(focus, light->node - 1);
    way.high[axis] = fmax(focus, light->node + 1);
    wm_fdtd_mean_spacings(grid, &way, light->spacings);
    for (int sample = 0; sample < light->delays.taps; sample++) {
        light->wavenumbers[sample] = wave_at(source, light->delays.frequencies[sample]).wavenumber;
        for (int part = 0; part < 3; part++)
            light->at_focus[sample] +=
                light->fields[0][part] * creal(field_at(source, sample, 0, part, (const double[3]){0}));
    }
}

// Finds the range of delays, and checks that the plane holds the beam.
static wm_status survey_plane(const wm_fdtd_source *source, double *earliest, double *latest) {
    const beam *light = source->details;
    const wm_fdtd_grid *grid = &source->plan->grid;
    const wm_fdtd_source_case *spec = source->spec;
    const wm_fdtd_span span = wm_fdtd_span_of(grid, &spec->region, false);
    wm_fdtd_box plane = source->window;
    plane.first[spec->axis] = light->node;
    plane.end[spec->axis] = light->node + 1;
    double inside = 0, outside = 0;
    WM_FOR_EACH_INDEX(index, plane) {
        double offset[3], envelope = 0, ignored = 0;
        offset_of(source, WM_HX + spec->axis, index, offset);
        delay_at(source, 0, offset, &envelope);
        const double delay = delay_at(source, light->delays.taps / 2, offset, &ignored);
        bool on_rim = false;
        for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++)
            on_rim |=
                axis != spec->axis && (index[axis] < span.low[axis] + 1 || index[axis] > span.high[axis] - 2);
        *(on_rim ? &outside : &inside) = fmax(on_rim ? outside : inside, envelope);
        *earliest = envelope > negligible ? fmin(*earliest, delay) : *earliest;
        *latest = envelope > negligible ? fmax(*latest, delay) : *latest;
    }
    if (inside < clipped)
        return wm_refuse_at(spec->region.where,
                            "the beam '%s' misses its plane; move its 'focus' or turn its 'direction'",
                            spec->name);
    if (outside > clipped * inside)
        wm_warn(spec->region.where,
                "the beam '%s' still has %.2g of its amplitude where its plane ends; widen the plane or the "
                "domain",
                spec->name, outside / inside);
    return WM_OK;
}

static wm_status plan_beam(wm_fdtd_plan *plan, wm_fdtd_source *source) {
    const wm_fdtd_source_case *spec = source->spec;
    beam *light = NULL;
    WM_TAKE(&plan->arena, light, 1);
    source->details = light;
    double distance = 0, earliest = 0, latest = 0;
    WM_TRY(wm_fdtd_light_half(source, &light->node, &distance));
    WM_TRY(wm_fdtd_find_medium(source, "a beam", "move its plane clear, or make it smaller"));
    source->scale = wm_fdtd_wave_scale(source);
    for (int axis = 0; axis < 3; axis++)
        light->fields[0][axis] = spec->polarisation[axis];
    wm_cross(spec->travel, spec->polarisation, light->fields[1]);
    WM_TRY(wm_fdtd_delays_plan(source, 0, 0, &light->delays));
    set_wavenumbers(source, light);
    const double wavelength = 2 * WM_PI / light->wavenumbers[0];
    if (spec->waist < 0.4 * wavelength)
        return wm_refuse_at(
            spec->where,
            "no beam is that narrow: its 'waist' must be at least %.3g m, 0.4 of its longest wavelength",
            0.4 * wavelength);
    WM_TRY(survey_plane(source, &earliest, &latest));
    return wm_fdtd_delays_plan(source, earliest, latest, &light->delays);
}

static void add_incident(const wm_fdtd_source *source, int component, const int index[3], double factor,
                         wm_fdtd_drive *drive) {
    const beam *light = source->details;
    double offset[3], envelope = 0, widest = 0;
    offset_of(source, component, index, offset);
    delay_at(source, 0, offset, &widest);
    const double delay = delay_at(source, light->delays.taps / 2, offset, &envelope);
    if (fmax(envelope, widest) < negligible)
        return;
    double complex values[WM_FDTD_MOST_TAPS];
    for (int sample = 0; sample < light->delays.taps; sample++)
        values[sample] =
            field_at(source, sample, component / 3, component % 3, offset) / light->at_focus[sample] /
            (component < WM_HX ? 1 : wm_fdtd_impedance_of(source->medium, light->delays.frequencies[sample]));
    wm_fdtd_delays_add(source, component, values, delay, factor, drive);
}

// The plane waves carry their powers independently.
static double beam_power(const wm_fdtd_source *source, double frequency) {
    const bool solid = source->plan->grid.dimensions == 3;
    const wm_fdtd_grid_wave wave = wave_at(source, frequency);
    const double depth = pow(wave.wavenumber * source->spec->waist, 2) / 2,
                 reach = fmin(8 / sqrt(depth), WM_PI);
    double at_focus = 0, squares = 0;
    for (int step = 0; step < POWER_STEPS; step++) {
        const double angle = reach * (step + 0.5) / POWER_STEPS, cosine = cos(angle);
        const double amplitude = exp(depth * (cosine - 1)) * (1 + cosine);
        const double measure = reach / POWER_STEPS * (solid ? 2 * WM_PI * sin(angle) : 2);
        const bool in_plane = !solid && source->spec->polarisation[2] == 0;
        at_focus += measure * amplitude * (solid ? (1 + cosine) / 2 : in_plane ? cosine : 1);
        squares += measure * amplitude * amplitude;
    }
    return pow(2 * WM_PI / wave.wavenumber, solid ? 2 : 1) * squares / (at_focus * at_focus) *
           wave.group_share * wm_fdtd_wave_intensity(source, frequency);
}

const wm_fdtd_source_type wm_fdtd_beam_source = {.plan = plan_beam,
                                                 .cover = wm_fdtd_cover_faces,
                                                 .drive = wm_fdtd_drive_faces,
                                                 .fill = wm_fdtd_delays_fill,
                                                 .incident = add_incident,
                                                 .power = beam_power};
