#include "engine/fdtd/monitors/spectrum.h"

#include "engine/fdtd/plan/resolution.h"
#include "engine/util/log.h"

#include <math.h>

// A pulse has 3e-4 of its peak amplitude this many half-widths of its band from the middle.
static const double usable_half_widths = 2;
// Every rank holds the tables.
static const double most_rows = 1 << 24;

void wm_fdtd_probe_band(const wm_fdtd_probe *probe, double band[2]) {
    band[0] = INFINITY;
    band[1] = 0;
    for (size_t index = 0; index < probe->frequency_count; index++) {
        band[0] = fmin(band[0], probe->frequencies[index]);
        band[1] = fmax(band[1], probe->frequencies[index]);
    }
}

wm_status wm_fdtd_check_frequencies(const wm_fdtd_plan *plan, const wm_fdtd_probe *probe) {
    double band[2];
    wm_fdtd_probe_band(probe, band);
    const wm_fdtd_source_case *spec = plan->fdtd->sources;
    const double *driven = plan->waveforms->band, slack = 1e-9 * driven[1];
    // Those that the source drives have been checked, and warned of.
    if (band[0] < driven[0] - slack || band[1] > driven[1] + slack)
        WM_TRY(wm_fdtd_check_band(plan, band, probe->where));
    const double middle = (driven[0] + driven[1]) / 2,
                 reach = usable_half_widths * (driven[1] - middle) + slack;
    if (spec->signal.kind != WM_SIGNAL_EXPRESSION && (band[0] < middle - reach || band[1] > middle + reach))
        wm_warn(
            probe->where,
            "'%s' is divided by the spectrum of '%s', which is nearly 0 at %.4g Hz; widen the source's band",
            probe->name, spec->name, band[0] < middle - reach ? band[0] : band[1]);
    return WM_OK;
}

wm_status wm_fdtd_spectrum_drive(const wm_fdtd_spectrum *spectrum, wm_arena *arena, double complex **drive) {
    const wm_fdtd_probe *probe = spectrum->probe;
    WM_TAKE(arena, *drive, probe->frequency_count);
    for (size_t index = 0; index < probe->frequency_count; index++)
        (*drive)[index] = wm_fdtd_source_spectrum(spectrum->sources, probe->frequencies[index],
                                                  spectrum->plan->context.clock->step);
    return WM_OK;
}

wm_probe_column wm_fdtd_frequency_axis(const wm_fdtd_probe *probe) {
    return probe->by_wavelength ? (wm_probe_column){"wavelength", "m"} : (wm_probe_column){"frequency", "Hz"};
}

void wm_fdtd_column(wm_fdtd_columns *columns, const char *name, const char *unit) {
    columns->items[1 + columns->count++] = (wm_probe_column){name, unit};
}

wm_status wm_fdtd_complex_column(wm_fdtd_columns *columns, wm_arena *arena, const char *name,
                                 const char *unit) {
    for (int part = 0; part < 2; part++) {
        const char *whole = wm_arena_print(arena, "%s_%s", name, part ? "imaginary" : "real");
        WM_TRY_MEMORY(whole);
        wm_fdtd_column(columns, whole, unit);
    }
    return WM_OK;
}

wm_status wm_fdtd_spectrum_add_table(wm_fdtd_spectrum *spectrum, wm_table_kind kind,
                                     wm_fdtd_columns *columns) {
    const wm_fdtd_probe *probe = spectrum->probe;
    columns->items[0] = wm_fdtd_frequency_axis(probe);
    WM_TRY(wm_probe_tables_add(spectrum->plan->context.probes, probe->name, columns->items,
                               1 + columns->count, &spectrum->table));
    spectrum->table->derived = true;
    spectrum->table->kind = kind;
    return WM_OK;
}

wm_status wm_fdtd_require_rows(const wm_fdtd_probe *probe, double rows_per_frequency) {
    const double rows = rows_per_frequency * (double)probe->frequency_count;
    if (rows > most_rows)
        return wm_refuse_at(
            probe->where,
            "'%s' would have %.0f rows, and a probe holds at most %.0f; use %s or fewer frequencies",
            probe->name, rows, most_rows,
            probe->kind == WM_FDTD_FAR_FIELD     ? "fewer angles"
            : probe->kind == WM_FDTD_PROJECTION  ? "fewer points"
            : probe->kind == WM_FDTD_DIFFRACTION ? "one 'order'"
                                                 : "a smaller region");
    return WM_OK;
}

const wm_fdtd_source *wm_fdtd_only_source(const wm_fdtd_spectrum *spectrum, wm_fdtd_source_kind kind) {
    const wm_fdtd_case *fdtd = spectrum->plan->fdtd;
    return fdtd->source_count == 1 && fdtd->sources->kind == kind ? spectrum->sources->items : NULL;
}
