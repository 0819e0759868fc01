#include "engine/fdtd/sources.h"

#include <math.h>
#include <stdlib.h>

// Signals within this many powers of two of 1 are taken as they are, so that the unit rarely depends on how
// much of a signal the run covers.
enum { PLAIN_EXPONENTS = 40, MEDIUM_SAMPLES = 48 };

// Looks at the cells on both sides of the node, on a lattice of points across the domain.
static wm_status find_medium(const wm_fdtd_plan *plan, const wm_fdtd_source *source, wm_fdtd_wave *wave) {
    const wm_fdtd_grid *grid = &plan->grid;
    wm_fdtd_box samples = {
        .end = {MEDIUM_SAMPLES, MEDIUM_SAMPLES, grid->dimensions == 3 ? MEDIUM_SAMPLES : 1}};
    samples.end[source->axis] = 2;
    for (const wm_fdtd_geometry *scene = plan->scenes; scene < plan->scenes + plan->scene_count; scene++)
        WM_FOR_EACH_INDEX(index, samples) {
            double point[3] = {0};
            for (int axis = 0; axis < grid->dimensions; axis++)
                point[axis] = grid->axes[axis].min + (grid->axes[axis].max - grid->axes[axis].min) *
                                                         (index[axis] + 0.5) / MEDIUM_SAMPLES;
            const double across = wave->node + (index[source->axis] - 0.5) * 0.98;
            point[source->axis] =
                wm_fdtd_fold(grid, source->axis, wm_fdtd_position(grid, source->axis, across));
            const wm_optics *optics =
                wm_fdtd_optics_of(scene, wm_fdtd_solid_at(scene, &scene->everywhere, point));
            wave->medium = wave->medium ? wave->medium : optics;
            if (!wm_optics_is_lossless(optics) || optics->permittivity != wave->medium->permittivity ||
                optics->permeability != wave->medium->permeability)
                return wm_refuse_at(source->region.where,
                                    "a plane wave must start in one lossless material, but '%s' meets '%s' "
                                    "there; move it clear, or use a 'sheet'",
                                    source->name, optics->name);
        }
    return WM_OK;
}

static wm_status check_wave_sides(const wm_fdtd_grid *grid, const wm_fdtd_source *source,
                                  const wm_fdtd_wave *wave) {
    if (wm_fdtd_is_periodic(grid, source->axis))
        return wm_refuse_at(source->region.where, "a plane wave cannot travel along the periodic axis %c",
                            "xyz"[source->axis]);
    for (int axis = 0; axis < grid->dimensions; axis++) {
        const wm_fdtd_side shorting = axis == wave->electric ? WM_FDTD_PMC : WM_FDTD_PEC;
        if (axis != source->axis &&
            (grid->axes[axis].sides[0] == shorting || grid->axes[axis].sides[1] == shorting))
            return wm_refuse_at(
                source->region.where,
                "a plane wave with %s cannot pass between %s sides on %c; make them periodic or %s",
                wm_component_name(wave->electric), shorting == WM_FDTD_PEC ? "pec" : "pmc", "xyz"[axis],
                shorting == WM_FDTD_PEC ? "pmc" : "pec");
    }
    return WM_OK;
}

static wm_status plan_wave(const wm_fdtd_plan *plan, const wm_fdtd_source *source, wm_fdtd_wave *wave) {
    const wm_fdtd_grid *grid = &plan->grid;
    const int along = source->axis, given = (int)source->component % 3, other = 3 - along - given;
    wave->electric = source->component < WM_HX ? given : other;
    wave->magnetic = WM_HX + 3 - along - wave->electric;
    wave->magnetic_sign = (wave->electric == (along + 1) % 3 ? 1 : -1) * source->direction;
    WM_TRY(check_wave_sides(grid, source, wave));

    const wm_fdtd_axis *axis = &grid->axes[along];
    const int lowest = axis->layers[0] + 1, highest = axis->cells - axis->layers[1] - 1;
    if (highest < lowest)
        return wm_refuse_at(source->region.where, "a plane wave needs a domain of at least 2 cells along %c",
                            "xyz"[along]);
    // At or past the true position, so that the signal is never needed ahead of its time.
    const double coordinate = wm_fdtd_span_of(grid, &source->region, false).low[along];
    const int nearest = (int)(source->direction > 0 ? ceil(coordinate) : floor(coordinate));
    wave->node = WM_MIN(WM_MAX(nearest, lowest), highest);
    WM_TRY(find_medium(plan, source, wave));
    const double index = sqrt(wave->medium->permittivity * wave->medium->permeability);
    wave->delay = source->direction * (wave->node - coordinate) * axis->spacing * index / WM_LIGHT_SPEED;
    wave->line.electric_factor = wm_fdtd_courant(grid, along) / wave->medium->permittivity;
    wave->line.magnetic_factor = wm_fdtd_courant(grid, along) / wave->medium->permeability;
    return WM_OK;
}

static double wave_impedance(const wm_fdtd_wave *wave) {
    return WM_VACUUM_IMPEDANCE * sqrt(wave->medium->permeability / wave->medium->permittivity);
}

// A current is spread over one cell along each axis on which it is flat.
static double scale_of(const wm_fdtd_grid *grid, const wm_fdtd_source *source, const wm_fdtd_wave *wave) {
    if (source->kind == WM_SOURCE_PLANE_WAVE)
        return source->component < WM_HX ? 1 : wave->magnetic_sign * wave_impedance(wave);
    double scale = -WM_LIGHT_SPEED * grid->time_step * (source->component < WM_HX ? WM_VACUUM_IMPEDANCE : 1);
    for (int axis = 0; axis < grid->dimensions; axis++)
        scale /= source->region.min[axis] == source->region.max[axis] ? grid->axes[axis].spacing : 1;
    return scale;
}

wm_status wm_fdtd_sources_plan(wm_fdtd_plan *plan, wm_fdtd_sources *sources) {
    const size_t count = plan->fdtd->source_count;
    *sources = (wm_fdtd_sources){.plan = plan, .column_count = 2 * count};
    WM_TAKE(&plan->arena, sources->waves, count);
    WM_TAKE(&plan->arena, sources->scales, count);
    WM_TAKE(&plan->arena, sources->rows, 2 * count * WM_FDTD_SIGNAL_ROWS);
    for (size_t index = 0; index < count; index++) {
        const wm_fdtd_source *source = &plan->fdtd->sources[index];
        if (source->kind == WM_SOURCE_PLANE_WAVE)
            WM_TRY(plan_wave(plan, source, &sources->waves[index]));
        sources->scales[index] = scale_of(&plan->grid, source, &sources->waves[index]);
        const int exponent = plan->waveforms[index].peak > 0 ? ilogb(plan->waveforms[index].peak) : 0;
        const double unit =
            ldexp(1, ilogb(sources->scales[index]) + (abs(exponent) > PLAIN_EXPONENTS ? exponent : 0));
        plan->field_unit = fmax(plan->field_unit, unit);
    }
    return WM_OK;
}

static void fill_row(wm_fdtd_sources *sources, int64_t step, double *row) {
    const wm_fdtd_plan *plan = sources->plan;
    const double time_step = plan->grid.time_step;
    for (size_t index = 0; index < plan->fdtd->source_count; index++, row += 2) {
        const wm_fdtd_source *source = &plan->fdtd->sources[index];
        const wm_fdtd_waveform *waveform = &plan->waveforms[index];
        const double scale = sources->scales[index] / plan->field_unit;
        if (source->kind == WM_SOURCE_PLANE_WAVE) {
            wm_fdtd_wave *wave = &sources->waves[index];
            const double courant = wm_fdtd_courant(&plan->grid, source->axis),
                         time = (double)(step + 1) * time_step - wave->delay;
            row[0] = courant * wave->magnetic_sign * wave->line.electric[0];
            row[1] =
                courant *
                wm_fdtd_line_step(&wave->line, time < 0 ? 0 : scale * wm_fdtd_waveform_value(waveform, time));
        } else {
            const int electric = source->component < WM_HX;
            row[electric] =
                scale * wm_fdtd_waveform_value(waveform, ((double)step + 0.5 * electric) * time_step);
        }
    }
}

// A resumed run replays the plane waves from the start, so they need no place in a checkpoint.
bool wm_fdtd_sources_reach(wm_fdtd_sources *sources, int64_t step) {
    const wm_fdtd_case *fdtd = sources->plan->fdtd;
    if (step < sources->next_step)
        return false;
    bool replays = false;
    for (size_t index = 0; index < fdtd->source_count; index++)
        replays |= fdtd->sources[index].kind == WM_SOURCE_PLANE_WAVE;
    sources->first_step = step;
    for (int64_t next = replays ? sources->next_step : step; next < step + WM_FDTD_SIGNAL_ROWS; next++)
        fill_row(sources, next, sources->rows + 2 * fdtd->source_count * (size_t)WM_MAX(next - step, 0));
    sources->next_step = step + WM_FDTD_SIGNAL_ROWS;
    return true;
}

double complex wm_fdtd_source_spectrum(const wm_fdtd_sources *sources, double frequency, int64_t steps) {
    const wm_fdtd_plan *plan = sources->plan;
    return wm_fdtd_waveform_spectrum(plan->waveforms, frequency, plan->grid.time_step, 0.5, steps);
}

// A flux probe averages H over two places a cell apart, which gives the cosine of half their difference in
// phase.
double wm_fdtd_wave_intensity(const wm_fdtd_sources *sources, double frequency) {
    const wm_fdtd_wave *wave = sources->waves;
    const double sine = sin(WM_PI * frequency * sources->plan->grid.time_step) /
                        sqrt(wave->line.electric_factor * wave->line.magnetic_factor);
    return sources->scales[0] * sources->scales[0] * sqrt(1 - sine * sine) / (2 * wave_impedance(wave));
}
