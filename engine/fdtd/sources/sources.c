#include "engine/fdtd/sources/sources.h"

#include "engine/fdtd/sources/shorts.h"

#include <math.h>
#include <stdlib.h>

// Signals within this many powers of two of 1 are taken as they are, so that the unit rarely depends on how
// much of a signal the run covers.
enum { PLAIN_EXPONENTS = 40 };

static const wm_fdtd_source_type *const types[] = {[WM_SOURCE_DIPOLE] = &wm_fdtd_current_source,
                                                   [WM_SOURCE_SHEET] = &wm_fdtd_current_source,
                                                   [WM_SOURCE_PORT] = &wm_fdtd_port_source,
                                                   [WM_SOURCE_PLANE_WAVE] = &wm_fdtd_plane_wave_source,
                                                   [WM_SOURCE_BEAM] = &wm_fdtd_beam_source,
                                                   [WM_SOURCE_MODE] = &wm_fdtd_mode_source,
                                                   [WM_SOURCE_TOTAL_FIELD] = &wm_fdtd_plane_wave_source};

wm_status wm_fdtd_sources_plan(wm_fdtd_plan *plan, wm_fdtd_sources *sources) {
    *sources = (wm_fdtd_sources){.plan = plan, .count = plan->fdtd->source_count};
    WM_TAKE(&plan->arena, sources->items, plan->fdtd->source_count);
    for (size_t index = 0; index < plan->fdtd->source_count; index++) {
        const wm_fdtd_source_case *spec = &plan->fdtd->sources[index];
        const wm_fdtd_waveform *waveform = &plan->waveforms[index];
        wm_fdtd_source *source = &sources->items[index];
        *source =
            (wm_fdtd_source){types[spec->kind], plan, spec, waveform, .first_column = sources->column_count};
        if (wm_fdtd_source_is_wave(spec) && spec->kind != WM_SOURCE_PLANE_WAVE &&
            wm_fdtd_is_complex(&plan->grid))
            return wm_refuse_at(spec->where,
                                "of the waves, only a 'plane_wave' from a whole plane can have Bloch sides");
        WM_TRY(source->type->plan(plan, source));
        if (!wm_fdtd_source_is_wave(spec) && !plan->context.description->predates_version_3)
            WM_TRY(wm_fdtd_check_not_shorted(source));
        sources->column_count += source->column_count;
        plan->sources_end = fmax(plan->sources_end, waveform->end + source->tail);
        const int exponent = waveform->peak > 0 ? ilogb(waveform->peak) : 0;
        const double unit = ldexp(1, ilogb(source->scale) + (abs(exponent) > PLAIN_EXPONENTS ? exponent : 0));
        plan->field_unit = fmax(plan->field_unit, unit);
    }
    int narrow = 0;
    WM_TRY(wm_narrow_to_int(sources->column_count * WM_FDTD_BATCH_STEPS, "the number of signal values",
                            &narrow));
    WM_TAKE(&plan->arena, sources->rows, narrow);
    return wm_fdtd_check_source_symmetry(plan, sources->items);
}

void wm_fdtd_sources_fill(wm_fdtd_sources *sources, int64_t step) {
    const wm_fdtd_plan *plan = sources->plan;
    for (const wm_fdtd_source *source = sources->items; source < sources->items + sources->count; source++)
        for (size_t row = 0; row < WM_FDTD_BATCH_STEPS; row++)
            source->type->fill(source, step + (int64_t)row, source->scale / plan->field_unit,
                               sources->rows + row * sources->column_count + source->first_column);
    sources->first_step = step;
    sources->next_step = step + WM_FDTD_BATCH_STEPS;
}

double complex wm_fdtd_source_spectrum(const wm_fdtd_sources *sources, double frequency, int64_t steps) {
    const wm_fdtd_plan *plan = sources->plan;
    const double lead = sources->items->lead, time_step = plan->grid.time_step;
    return cexp(CMPLX(0, 2 * WM_PI * frequency * lead)) *
           wm_fdtd_waveform_spectrum(plan->waveforms, frequency, time_step, 0.5,
                                     steps - llround(lead / time_step));
}
