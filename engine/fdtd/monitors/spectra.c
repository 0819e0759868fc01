#include "engine/fdtd/monitors/spectra.h"

#include "engine/fdtd/monitors/field_map.h"
#include "engine/fdtd/monitors/spectrum.h"

#define FOR_EACH_SPECTRUM(spectrum, spectra)                                                                 \
    for (wm_fdtd_spectrum *spectrum = (spectra)->items; /* NOLINT(bugprone-macro-parentheses) */             \
         (spectrum) < (spectra)->items + (spectra)->count; (spectrum)++)

static const wm_fdtd_spectrum_type *const types[] = {[WM_FDTD_FLUX] = &wm_fdtd_power_spectrum,
                                                     [WM_FDTD_REFLECTANCE] = &wm_fdtd_power_spectrum,
                                                     [WM_FDTD_TRANSMITTANCE] = &wm_fdtd_power_spectrum,
                                                     [WM_FDTD_FIELDS] = &wm_fdtd_field_spectrum,
                                                     [WM_FDTD_SCATTERING] = &wm_fdtd_cross_section_spectrum,
                                                     [WM_FDTD_ABSORPTION] = &wm_fdtd_cross_section_spectrum,
                                                     [WM_FDTD_MODE] = &wm_fdtd_mode_spectrum,
                                                     [WM_FDTD_MODE_PROFILE] = &wm_fdtd_mode_profile_spectrum,
                                                     [WM_FDTD_FAR_FIELD] = &wm_fdtd_far_spectrum,
                                                     [WM_FDTD_RADIATION] = &wm_fdtd_far_spectrum,
                                                     [WM_FDTD_RADAR_CROSS_SECTION] = &wm_fdtd_far_spectrum,
                                                     [WM_FDTD_DIFFRACTION] = &wm_fdtd_diffraction_spectrum,
                                                     [WM_FDTD_PROJECTION] = &wm_fdtd_projection_spectrum,
                                                     [WM_FDTD_LDOS] = &wm_fdtd_ldos_spectrum,
                                                     [WM_FDTD_ABSORBED_POWER] = &wm_fdtd_heating_spectrum,
                                                     [WM_FDTD_SPECIFIC_ABSORPTION_RATE] =
                                                         &wm_fdtd_heating_spectrum};

wm_status wm_fdtd_spectra_add(wm_fdtd_spectra *spectra, const wm_fdtd_probe *probe, unsigned components) {
    if (!spectra->items) {
        WM_TAKE(&spectra->plan->arena, spectra->items, spectra->plan->fdtd->probe_count);
        spectra->first = probe;
    }
    wm_fdtd_spectrum *spectrum = &spectra->items[spectra->count++];
    *spectrum = (wm_fdtd_spectrum){types[probe->kind], spectra->plan, spectra->sources, probe,
                                   .components = components};
    WM_TRY(wm_fdtd_check_frequencies(spectra->plan, probe));
    return spectrum->type->plan(spectrum);
}

static wm_status require_memory(wm_fdtd_spectra *spectra, int local) {
    const wm_fdtd_plan *plan = spectra->plan;
    double bytes = plan->shares[local].bytes;
    FOR_EACH_SPECTRUM(spectrum, spectra) {
        for (int role = 0; role < WM_FDTD_ROLES; role++) {
            const wm_fdtd_transform *transform = &spectrum->surfaces[role].transform;
            const double own = transform->probe ? wm_fdtd_transform_bytes(plan, transform, local) : 0;
            spectra->bytes += own;
            bytes += own;
            WM_TRY(wm_partitions_require_memory(
                plan->context.partitions, local, bytes, own, spectrum->probe->where,
                "use fewer frequencies or a smaller region, or set 'fdtd.update' to in_place"));
        }
    }
    return WM_OK;
}

// Every rank gathers all components, beside its own part of them, and fills the table.
static double map_bytes(const wm_fdtd_spectrum *spectrum) {
    if (spectrum->host_bytes > 0 || !spectrum->table || spectrum->table->kind != WM_FIELD_TABLE)
        return spectrum->host_bytes;
    const wm_fdtd_map map = wm_fdtd_map_of(spectrum);
    const double gathered = (double)spectrum->surfaces[WM_FDTD_OWN].transform.patch_count * 2 *
                            (1 + 1.0 / spectrum->plan->context.partitions->count);
    return (double)(wm_fdtd_box_count(&map.points) * spectrum->probe->frequency_count * sizeof(double)) *
           ((double)spectrum->table->column_count + gathered);
}

wm_status wm_fdtd_spectra_require_memory(wm_fdtd_spectra *spectra) {
    FOR_EACH_SPECTRUM(spectrum, spectra) {
        spectra->map_bytes += map_bytes(spectrum);
    }
    for (int local = 0; local < spectra->plan->context.partitions->local_count; local++)
        WM_TRY(require_memory(spectra, local));
    return WM_OK;
}

void wm_fdtd_spectra_describe(const wm_fdtd_spectra *spectra, wm_text *text) {
    const wm_fdtd_source *items = spectra->sources->items;
    for (const wm_fdtd_source *source = items; source < items + spectra->plan->fdtd->source_count; source++)
        if (source->type->describe)
            source->type->describe(source, text);
    FOR_EACH_SPECTRUM(spectrum, spectra) {
        if (spectrum->type->describe)
            spectrum->type->describe(spectrum, text);
    }
}

wm_status wm_fdtd_spectra_open(wm_fdtd_spectra *spectra, const wm_fdtd_solver *solvers) {
    FOR_EACH_SPECTRUM(spectrum, spectra) {
        for (int role = 0; role < WM_FDTD_ROLES; role++) {
            const bool in_reference = role == WM_FDTD_UNSCATTERED || role == WM_FDTD_INCIDENT;
            if (spectrum->surfaces[role].transform.probe)
                WM_TRY(wm_fdtd_transform_open(&spectrum->surfaces[role].transform,
                                              &solvers[in_reference ? WM_FDTD_REFERENCE : WM_FDTD_MAIN],
                                              &spectra->plan->arena));
        }
    }
    return WM_OK;
}

bool wm_fdtd_spectra_need_fields(const wm_fdtd_spectra *spectra, const wm_fdtd_solver *solver) {
    bool due = false;
    FOR_EACH_SPECTRUM(spectrum, spectra) {
        for (int role = 0; role < WM_FDTD_ROLES; role++) {
            const wm_fdtd_transform *transform = &spectrum->surfaces[role].transform;
            due |= transform->solver == solver && spectra->plan->context.clock->step % transform->stride == 0;
        }
    }
    return due;
}

wm_status wm_fdtd_spectra_sample(wm_fdtd_spectra *spectra) {
    FOR_EACH_SPECTRUM(spectrum, spectra) {
        for (int role = 0; role < WM_FDTD_ROLES; role++)
            if (spectrum->surfaces[role].transform.probe)
                WM_TRY(wm_fdtd_transform_sample(&spectrum->surfaces[role].transform));
    }
    return WM_OK;
}

wm_status wm_fdtd_spectra_archive(const wm_fdtd_archive *archive, const wm_fdtd_spectra *spectra) {
    static const char *const names[WM_FDTD_ROLES] = {"own", "unscattered", "incident", "sources"};
    FOR_EACH_SPECTRUM(spectrum, spectra) {
        for (int role = 0; role < WM_FDTD_ROLES; role++)
            if (spectrum->surfaces[role].transform.probe)
                WM_TRY(wm_fdtd_transform_archive(archive, &spectrum->surfaces[role].transform, names[role]));
    }
    return WM_OK;
}

static wm_status fill_table(const wm_fdtd_spectrum *spectrum) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double complex *drive = NULL;
    WM_TRY(wm_fdtd_spectrum_drive(spectrum, &arena, &drive));
    spectrum->table->values.count = 0;
    return spectrum->type->fill(spectrum, drive, &arena);
}

wm_status wm_fdtd_spectra_conclude(const wm_fdtd_spectra *spectra) {
    FOR_EACH_SPECTRUM(spectrum, spectra) {
        WM_TRY(fill_table(spectrum));
    }
    return WM_OK;
}
