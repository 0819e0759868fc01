// Flux, and reflectance and transmittance: the flux over the incident power.
#include "engine/fdtd/monitors/field_map.h"

// How many cells the probe's plane lies past the wave's start, in its direction.
static double distance_downstream(const wm_fdtd_spectrum *spectrum) {
    const wm_fdtd_source *source = spectrum->sources->items;
    const int axis = source->spec->axis, direction = source->spec->direction;
    return direction * (spectrum->surfaces[WM_FDTD_OWN].span.low[axis] -
                        (direction > 0 ? source->lit.low : source->lit.high)[axis]);
}

static bool is_across_wave(const wm_fdtd_spectrum *spectrum) {
    return wm_fdtd_flat_axis(&spectrum->plan->grid, &spectrum->probe->region) ==
           spectrum->plan->fdtd->sources->axis;
}

static wm_status check_against_wave(const wm_fdtd_spectrum *spectrum) {
    const wm_fdtd_probe *probe = spectrum->probe;
    const wm_fdtd_source_case *spec = spectrum->plan->fdtd->sources;
    const bool is_plane = wm_fdtd_only_source(spectrum, WM_SOURCE_PLANE_WAVE);
    if (!is_plane && !wm_fdtd_only_source(spectrum, WM_SOURCE_BEAM) &&
        !wm_fdtd_only_source(spectrum, WM_SOURCE_MODE))
        return wm_refuse_at(probe->where,
                            "'%s' needs to know the incident power: use a 'plane_wave' from a plane, a "
                            "'gaussian_beam' or a 'mode' "
                            "as the only source, or give 'fdtd.reference' the bodies without the scatterer",
                            probe->name);
    if (!is_across_wave(spectrum) && !is_plane && probe->kind == WM_FDTD_TRANSMITTANCE)
        return WM_OK;
    if (!is_across_wave(spectrum))
        return wm_refuse_at(probe->region.where, "'%s' must be a plane across the wave, as in {%c: ...}",
                            probe->name, "xyz"[spec->axis]);
    const double distance = distance_downstream(spectrum);
    const char *wave = is_plane ? "plane wave" : "wave";
    if (fabs(distance) < 1)
        return wm_refuse_at(probe->region.where, "'%s' lies on the %s's start; move it at least 2 cells away",
                            probe->name, wave);
    if (probe->kind == WM_FDTD_TRANSMITTANCE && distance < 0 && is_plane)
        return wm_refuse_at(
            probe->region.where,
            "'%s' lies behind the plane wave's start; move it, or turn the wave's 'direction'", probe->name);
    return WM_OK;
}

static wm_status plan_power(wm_fdtd_spectrum *spectrum) {
    wm_fdtd_plan *plan = spectrum->plan;
    const wm_fdtd_probe *probe = spectrum->probe;
    wm_fdtd_surface *surfaces = spectrum->surfaces;
    wm_fdtd_columns columns = {0};
    if (probe->kind == WM_FDTD_FLUX)
        wm_fdtd_column(&columns, "flux", wm_fdtd_power_unit(plan->grid.dimensions));
    else
        wm_fdtd_column(&columns, probe->kind == WM_FDTD_REFLECTANCE ? "reflectance" : "transmittance", "1");
    WM_TRY(wm_fdtd_spectrum_add_table(spectrum, WM_SPECTRUM_TABLE, &columns));
    WM_TRY(wm_fdtd_surface_plan(plan, probe, &probe->region, &surfaces[WM_FDTD_OWN]));
    if (probe->kind == WM_FDTD_FLUX)
        return WM_OK;
    if (!plan->fdtd->has_reference)
        return check_against_wave(spectrum);
    if (probe->kind == WM_FDTD_REFLECTANCE)
        WM_TRY(wm_fdtd_surface_plan(plan, probe, &probe->region, &surfaces[WM_FDTD_UNSCATTERED]));
    return wm_fdtd_surface_plan(plan, probe, &plan->fdtd->incident, &surfaces[WM_FDTD_INCIDENT]);
}

// Between a wave's start and the first body the flux is the incident less the reflected. Behind the start
// only the reflected wave travels.
static double share_of_wave(const wm_fdtd_spectrum *spectrum, double frequency, double flux) {
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    const wm_fdtd_source *source = spectrum->sources->items;
    const wm_fdtd_source_case *spec = source->spec;
    const wm_fdtd_span *span = &spectrum->surfaces[WM_FDTD_OWN].span;
    double incident = source->type->power(source, frequency);
    for (int axis = 0; spec->kind == WM_SOURCE_PLANE_WAVE && axis < grid->dimensions; axis++)
        incident *= axis == spec->axis ? 1 : wm_fdtd_length(grid, axis, span->low[axis], span->high[axis]);
    const double onward = spec->direction * flux / incident;
    if (spectrum->probe->kind == WM_FDTD_REFLECTANCE)
        return (distance_downstream(spectrum) > 0) - onward;
    return spec->kind == WM_SOURCE_PLANE_WAVE ? onward : fabs(onward);
}

static wm_status measure(const wm_fdtd_spectrum *spectrum, wm_arena *arena, double **flux,
                         double **incident) {
    const wm_fdtd_surface *unscattered = &spectrum->surfaces[WM_FDTD_UNSCATTERED],
                          *reference = &spectrum->surfaces[WM_FDTD_INCIDENT];
    WM_TAKE(arena, *flux, spectrum->probe->frequency_count);
    WM_TAKE(arena, *incident, spectrum->probe->frequency_count);
    WM_TRY(wm_fdtd_surface_flux(&spectrum->surfaces[WM_FDTD_OWN],
                                unscattered->transform.probe ? unscattered : NULL, *flux));
    return reference->transform.probe ? wm_fdtd_surface_flux(reference, NULL, *incident) : WM_OK;
}

static double value_of(const wm_fdtd_spectrum *spectrum, size_t index, double complex drive, double flux,
                       double incident) {
    if (spectrum->surfaces[WM_FDTD_INCIDENT].transform.probe)
        return fabs(flux / incident);
    const double power = flux / cabs(drive) / cabs(drive);
    return spectrum->probe->kind == WM_FDTD_FLUX
               ? power
               : share_of_wave(spectrum, spectrum->probe->frequencies[index], power);
}

static wm_status fill_power(const wm_fdtd_spectrum *spectrum, const double complex *drive, wm_arena *arena) {
    const wm_fdtd_probe *probe = spectrum->probe;
    double *flux = NULL, *incident = NULL;
    WM_TRY(measure(spectrum, arena, &flux, &incident));
    for (size_t index = 0; index < probe->frequency_count; index++) {
        const double value = value_of(spectrum, index, drive[index], flux[index], incident[index]);
        WM_TRY(wm_probe_table_append(spectrum->table, (const double[]){probe->axis_values[index], value}));
    }
    return WM_OK;
}

// Each field of a pair is weighed by the other's conjugate.
static wm_status pull_back_patch(const wm_fdtd_spectrum *spectrum, size_t patch, const double *by_flux,
                                 double complex *weights) {
    const wm_fdtd_surface *surface = &spectrum->surfaces[WM_FDTD_OWN];
    const wm_fdtd_transform *unscattered = &spectrum->surfaces[WM_FDTD_UNSCATTERED].transform;
    const size_t count = spectrum->probe->frequency_count;
    const double unit = spectrum->plan->field_unit * (double)surface->transform.stride;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double complex *other = NULL, *less = NULL;
    WM_TRY(wm_fdtd_patch_gather(&surface->transform, patch ^ 1, &arena, &other));
    WM_TRY(unscattered->probe ? wm_fdtd_patch_gather(unscattered, patch ^ 1, &arena, &less) : WM_OK);
    size_t place = 0;
    WM_FOR_EACH_INDEX(index, surface->transform.patches[patch].box) {
        const double weight = wm_fdtd_surface_area(&spectrum->plan->grid, surface, patch / 2, index) * unit *
                              unit / (2 * WM_VACUUM_IMPEDANCE);
        for (size_t frequency = 0; frequency < count; frequency++, place++)
            weights[place] += weight * by_flux[frequency] * conj(other[place] - (less ? less[place] : 0));
    }
    return WM_OK;
}

static wm_status pull_back_power(const wm_fdtd_spectrum *spectrum, const double complex *drive,
                                 const double *slopes, wm_arena *arena, double complex *const *weights) {
    double *flux = NULL, *incident = NULL;
    WM_TRY(measure(spectrum, arena, &flux, &incident));
    // The value is linear in a flux of one sign.
    for (size_t index = 0; index < spectrum->probe->frequency_count; index++) {
        const double rise = value_of(spectrum, index, drive[index], 2 * flux[index], incident[index]) -
                            wm_table_cell(spectrum->table, index, 1);
        flux[index] = flux[index] != 0 ? slopes[2 * index + 1] * rise / flux[index] : 0;
    }
    for (size_t patch = 0; patch < spectrum->surfaces[WM_FDTD_OWN].transform.patch_count; patch++)
        WM_TRY(pull_back_patch(spectrum, patch, flux, weights[patch]));
    return WM_OK;
}

const wm_fdtd_spectrum_type wm_fdtd_power_spectrum = {plan_power, fill_power, NULL, pull_back_power};
