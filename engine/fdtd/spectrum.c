#include "engine/fdtd/spectrum.h"

#include "engine/base/log.h"
#include "engine/fdtd/field_map.h"
#include "engine/fdtd/resolution.h"

#include <math.h>

// A pulse has 3e-4 of its peak amplitude this many half-widths of its band from the middle.
static const double usable_half_widths = 2;

static wm_status check_frequencies(const wm_fdtd_plan *plan, const wm_fdtd_probe *probe) {
    double band[2] = {INFINITY, 0};
    for (size_t index = 0; index < probe->frequency_count; index++) {
        band[0] = fmin(band[0], probe->frequencies[index]);
        band[1] = fmax(band[1], probe->frequencies[index]);
    }
    const wm_fdtd_source *source = plan->fdtd->sources;
    const double *driven = plan->waveforms->band, slack = 1e-9 * driven[1];
    // Those that the source drives have been checked, and warned of.
    if (band[0] < driven[0] - slack || band[1] > driven[1] + slack)
        WM_TRY(wm_fdtd_check_band(plan, band, probe->where));
    const double middle = (driven[0] + driven[1]) / 2,
                 reach = usable_half_widths * (driven[1] - middle) + slack;
    if (source->signal.kind != WM_SIGNAL_EXPRESSION && (band[0] < middle - reach || band[1] > middle + reach))
        wm_warn(
            probe->where,
            "'%s' is divided by the spectrum of '%s', which is nearly 0 at %.4g Hz; widen the source's band",
            probe->name, source->name, band[0] < middle - reach ? band[0] : band[1]);
    return WM_OK;
}

// How many cells the probe's plane lies past the plane wave's start, in its direction.
static double distance_downstream(const wm_fdtd_sources *sources, const wm_fdtd_spectrum *spectrum) {
    const wm_fdtd_source *source = sources->plan->fdtd->sources;
    return source->direction *
           (spectrum->surfaces[WM_FDTD_OWN].span.low[source->axis] - sources->waves->node);
}

static wm_status check_against_wave(const wm_fdtd_sources *sources, const wm_fdtd_spectrum *spectrum) {
    const wm_fdtd_plan *plan = sources->plan;
    const wm_fdtd_probe *probe = spectrum->probe;
    const wm_fdtd_source *source = plan->fdtd->sources;
    if (plan->fdtd->source_count != 1 || source->kind != WM_SOURCE_PLANE_WAVE)
        return wm_refuse_at(
            probe->where,
            "'%s' needs to know the incident power: use a 'plane_wave' as the only source, or give "
            "'fdtd.reference' the bodies without the scatterer",
            probe->name);
    if (wm_fdtd_flat_axis(&plan->grid, &probe->region) != source->axis)
        return wm_refuse_at(probe->region.where, "'%s' must be a plane across the wave, as in {%c: ...}",
                            probe->name, "xyz"[source->axis]);
    const double distance = distance_downstream(sources, spectrum);
    if (fabs(distance) < 1)
        return wm_refuse_at(probe->region.where,
                            "'%s' lies on the plane wave's start; move it at least 2 cells away",
                            probe->name);
    if (probe->kind == WM_FDTD_TRANSMITTANCE && distance < 0)
        return wm_refuse_at(
            probe->region.where,
            "'%s' lies behind the plane wave's start; move it, or turn the wave's 'direction'", probe->name);
    return WM_OK;
}

static wm_status add_table(wm_fdtd_plan *plan, unsigned components, wm_fdtd_spectrum *spectrum) {
    const wm_fdtd_probe *probe = spectrum->probe;
    wm_probe_column columns[4 + 2 * WM_COMPONENTS] = {
        {probe->by_wavelength ? "wavelength" : "frequency", probe->by_wavelength ? "m" : "Hz"}};
    size_t count = 1;
    if (probe->kind == WM_FDTD_FLUX)
        columns[count++] = (wm_probe_column){"flux", plan->grid.dimensions == 3 ? "W" : "W/m"};
    else if (probe->kind != WM_FDTD_FIELDS)
        columns[count++] =
            (wm_probe_column){probe->kind == WM_FDTD_REFLECTANCE ? "reflectance" : "transmittance", "1"};
    for (int axis = 0; probe->kind == WM_FDTD_FIELDS && axis < plan->grid.dimensions; axis++)
        columns[count++] = (wm_probe_column){axis == 0 ? "x" : axis == 1 ? "y" : "z", "m"};
    for (int component = 0; component < WM_COMPONENTS; component++)
        for (int part = 0; wm_fdtd_holds(components, component) && part < 2; part++) {
            const char *name = wm_arena_print(&plan->arena, "%s_%s", wm_component_name(component),
                                              part ? "imaginary" : "real");
            WM_TRY_MEMORY(name);
            columns[count++] = (wm_probe_column){name, wm_fdtd_unit_name(component)};
        }
    WM_TRY(wm_probe_tables_add(plan->context.probes, probe->name, columns, count, &spectrum->table));
    spectrum->table->derived = true;
    return WM_OK;
}

wm_status wm_fdtd_spectrum_plan(wm_fdtd_plan *plan, const wm_fdtd_sources *sources,
                                const wm_fdtd_probe *probe, unsigned components, wm_fdtd_spectrum *spectrum) {
    *spectrum = (wm_fdtd_spectrum){.probe = probe};
    WM_TRY(check_frequencies(plan, probe));
    WM_TRY(add_table(plan, components, spectrum));
    wm_fdtd_surface *surfaces = spectrum->surfaces;
    if (probe->kind == WM_FDTD_FIELDS)
        return wm_fdtd_field_map_plan(plan, probe, components, &surfaces[WM_FDTD_OWN].transform);
    WM_TRY(wm_fdtd_surface_plan(plan, probe, &probe->region, &surfaces[WM_FDTD_OWN]));
    if (probe->kind == WM_FDTD_FLUX)
        return WM_OK;
    if (!plan->fdtd->has_reference)
        return check_against_wave(sources, spectrum);
    if (probe->kind == WM_FDTD_REFLECTANCE)
        WM_TRY(wm_fdtd_surface_plan(plan, probe, &probe->region, &surfaces[WM_FDTD_UNSCATTERED]));
    return wm_fdtd_surface_plan(plan, probe, &plan->fdtd->incident, &surfaces[WM_FDTD_INCIDENT]);
}

wm_status wm_fdtd_spectrum_open(wm_fdtd_spectrum *spectrum, const wm_fdtd_solver *solvers, wm_arena *arena) {
    for (int role = 0; role < WM_FDTD_ROLES; role++)
        if (spectrum->surfaces[role].transform.probe)
            WM_TRY(wm_fdtd_transform_open(&spectrum->surfaces[role].transform,
                                          &solvers[role == WM_FDTD_OWN ? WM_FDTD_MAIN : WM_FDTD_REFERENCE],
                                          arena));
    return WM_OK;
}

wm_status wm_fdtd_spectrum_sample(wm_fdtd_spectrum *spectrum) {
    for (int role = 0; role < WM_FDTD_ROLES; role++)
        if (spectrum->surfaces[role].transform.probe)
            WM_TRY(wm_fdtd_transform_sample(&spectrum->surfaces[role].transform));
    return WM_OK;
}

wm_status wm_fdtd_spectrum_archive(const wm_fdtd_archive *archive, const wm_fdtd_spectrum *spectrum) {
    static const char *const names[WM_FDTD_ROLES] = {"own", "unscattered", "incident"};
    for (int role = 0; role < WM_FDTD_ROLES; role++)
        WM_TRY(wm_fdtd_transform_archive(archive, &spectrum->surfaces[role].transform, names[role]));
    return WM_OK;
}

// Between a plane wave's start and the first body the flux is the incident less the reflected. Behind the
// start only the reflected wave travels.
static double share_of_wave(const wm_fdtd_spectrum *spectrum, const wm_fdtd_sources *sources,
                            double frequency, double flux) {
    const wm_fdtd_plan *plan = sources->plan;
    const wm_fdtd_source *source = plan->fdtd->sources;
    const wm_fdtd_span *span = &spectrum->surfaces[WM_FDTD_OWN].span;
    double incident = wm_fdtd_wave_intensity(sources, frequency);
    for (int axis = 0; axis < plan->grid.dimensions; axis++)
        incident *=
            axis == source->axis ? 1 : (span->high[axis] - span->low[axis]) * plan->grid.axes[axis].spacing;
    const double onward = source->direction * flux / incident;
    return spectrum->probe->kind == WM_FDTD_TRANSMITTANCE
               ? onward
               : (distance_downstream(sources, spectrum) > 0) - onward;
}

static wm_status fill_table(const wm_fdtd_spectrum *spectrum, const wm_fdtd_sources *sources,
                            wm_arena *arena) {
    const wm_fdtd_probe *probe = spectrum->probe;
    const wm_fdtd_surface *own = &spectrum->surfaces[WM_FDTD_OWN],
                          *unscattered = &spectrum->surfaces[WM_FDTD_UNSCATTERED],
                          *reference = &spectrum->surfaces[WM_FDTD_INCIDENT];
    double complex *drive = NULL;
    double *flux = NULL, *incident = NULL;
    WM_TAKE(arena, drive, probe->frequency_count);
    WM_TAKE(arena, flux, probe->frequency_count);
    WM_TAKE(arena, incident, probe->frequency_count);
    for (size_t index = 0; index < probe->frequency_count; index++)
        drive[index] =
            wm_fdtd_source_spectrum(sources, probe->frequencies[index], sources->plan->context.clock->step);
    if (probe->kind == WM_FDTD_FIELDS)
        return wm_fdtd_field_map_fill(&own->transform, drive, spectrum->table);
    WM_TRY(wm_fdtd_surface_flux(own, unscattered->transform.probe ? unscattered : NULL, flux));
    if (reference->transform.probe)
        WM_TRY(wm_fdtd_surface_flux(reference, NULL, incident));
    for (size_t index = 0; index < probe->frequency_count; index++) {
        double value = flux[index] / cabs(drive[index]) / cabs(drive[index]);
        if (reference->transform.probe)
            value = fabs(flux[index] / incident[index]);
        else if (probe->kind != WM_FDTD_FLUX)
            value = share_of_wave(spectrum, sources, probe->frequencies[index], value);
        WM_TRY(wm_probe_table_append(spectrum->table, (const double[]){probe->axis_values[index], value}));
    }
    return WM_OK;
}

wm_status wm_fdtd_spectrum_conclude(const wm_fdtd_spectrum *spectrum, const wm_fdtd_sources *sources) {
    spectrum->table->values.count = 0;
    wm_arena arena = {0};
    const wm_status status = fill_table(spectrum, sources, &arena);
    wm_arena_free(&arena);
    return status;
}
