#include "engine/fdtd/spectra.h"

#include "engine/fdtd/spectrum.h"

#define FOR_EACH_SPECTRUM(spectrum, spectra)                                                                 \
    for (wm_fdtd_spectrum *spectrum = (spectra)->items; /* NOLINT(bugprone-macro-parentheses) */             \
         (spectrum) < (spectra)->items + (spectra)->count; (spectrum)++)

wm_status wm_fdtd_spectra_add(wm_fdtd_spectra *spectra, const wm_fdtd_probe *probe, unsigned components) {
    if (!spectra->items) {
        WM_TAKE(&spectra->plan->arena, spectra->items, spectra->plan->fdtd->probe_count);
        spectra->first = probe;
    }
    return wm_fdtd_spectrum_plan(spectra->plan, spectra->sources, probe, components,
                                 &spectra->items[spectra->count++]);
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

wm_status wm_fdtd_spectra_require_memory(wm_fdtd_spectra *spectra) {
    for (int local = 0; local < spectra->plan->context.partitions->local_count; local++)
        WM_TRY(require_memory(spectra, local));
    return WM_OK;
}

void wm_fdtd_spectra_describe(const wm_fdtd_spectra *spectra, wm_text *text) {
    (void)spectra;
    (void)text;
}

wm_status wm_fdtd_spectra_open(wm_fdtd_spectra *spectra, const wm_fdtd_solver *solvers) {
    FOR_EACH_SPECTRUM(spectrum, spectra) {
        WM_TRY(wm_fdtd_spectrum_open(spectrum, solvers, &spectra->plan->arena));
    }
    return WM_OK;
}

wm_status wm_fdtd_spectra_sample(wm_fdtd_spectra *spectra) {
    FOR_EACH_SPECTRUM(spectrum, spectra) {
        WM_TRY(wm_fdtd_spectrum_sample(spectrum));
    }
    return WM_OK;
}

wm_status wm_fdtd_spectra_archive(const wm_fdtd_archive *archive, const wm_fdtd_spectra *spectra) {
    FOR_EACH_SPECTRUM(spectrum, spectra) {
        WM_TRY(wm_fdtd_spectrum_archive(archive, spectrum));
    }
    return WM_OK;
}

wm_status wm_fdtd_spectra_conclude(const wm_fdtd_spectra *spectra) {
    FOR_EACH_SPECTRUM(spectrum, spectra) {
        WM_TRY(wm_fdtd_spectrum_conclude(spectrum, spectra->sources));
    }
    return WM_OK;
}
