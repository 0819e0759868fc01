// A guide's mode as a source. A signal of amplitude 1 carries 1 W.
#include "engine/fdtd/modes/guide.h"
#include "engine/fdtd/sources/delays.h"
#include "engine/fdtd/sources/huygens.h"
#include "engine/util/log.h"

#include <math.h>

static const double tolerable_misfit = 2e-3;

typedef struct launcher {
    wm_fdtd_delays delays;
    wm_fdtd_guide guide;
    wm_fdtd_mode modes[WM_FDTD_MOST_TAPS];
    // For E on the plane and for H half a cell behind it: the phase from the source's true position.
    double complex phases[2][WM_FDTD_MOST_TAPS];
} launcher;

// The largest E in the middle of the band sets the scale, and shows whether the taps can follow the mode.
static void measure_peak(wm_fdtd_source *source) {
    const launcher *launch = source->details;
    const wm_fdtd_section *section = &launch->guide.section;
    double complex values[WM_FDTD_MOST_TAPS];
    WM_FOR_EACH_INDEX(index, section->box) {
        for (const int *component = section->across; component < section->across + 2; component++) {
            const double size =
                cabs(wm_fdtd_mode_field(&launch->modes[launch->delays.taps / 2], *component, index));
            for (int sample = 0; size > source->scale && sample < launch->delays.taps; sample++)
                values[sample] = wm_fdtd_mode_field(&launch->modes[sample], *component, index);
            source->scale = fmax(source->scale, size);
        }
    }
    const double misfit = wm_fdtd_delays_misfit(source, values);
    if (misfit > tolerable_misfit)
        wm_warn(source->spec->signal.where,
                "the mode of '%s' changes so fast in this band that its amplitude errs by %.2g%%; use a "
                "narrower one",
                source->spec->name, 100 * misfit);
}

static wm_status plan_mode(wm_fdtd_plan *plan, wm_fdtd_source *source) {
    const wm_fdtd_source_case *spec = source->spec;
    launcher *launch = NULL;
    WM_TAKE(&plan->arena, launch, 1);
    source->details = launch;
    int node = 0;
    double distance = 0;
    WM_TRY(wm_fdtd_light_half(source, &node, &distance));
    WM_TRY(wm_fdtd_delays_plan(source, 0, 0, &launch->delays));
    const wm_fdtd_mode_wish wish = {.choice = spec->mode, .band = source->waveform->band};
    WM_TRY(wm_fdtd_guide_solve(plan, spec->name, &spec->region, spec->axis, node, &wish, wish.band,
                               &launch->guide));
    source->mode = &launch->guide.chosen;
    const double ahead = wm_fdtd_width(&plan->grid, spec->axis, node + 0.5 * spec->direction),
                 around = wm_fdtd_width(&plan->grid, spec->axis, node);
    for (int sample = 0; sample < launch->delays.taps; sample++) {
        const wm_fdtd_mode mode = launch->modes[sample] =
            wm_fdtd_guide_mode(&launch->guide, launch->delays.frequencies[sample], ahead);
        if (!isfinite(mode.half_turn))
            return wm_refuse_at(spec->region.where, "the cells are too long to carry the mode of '%s'",
                                spec->name);
        launch->phases[0][sample] = cexp(CMPLX(0, 2 * mode.half_turn * distance / ahead));
        launch->phases[1][sample] = spec->direction * launch->phases[0][sample] *
                                    (cexp(CMPLX(0, mode.half_turn)) - CMPLX(0, mode.wavenumber * around));
    }
    measure_peak(source);
    return WM_OK;
}

static void add_incident(const wm_fdtd_source *source, int component, const int index[3], double factor,
                         wm_fdtd_drive *drive) {
    const launcher *launch = source->details;
    double complex values[WM_FDTD_MOST_TAPS];
    for (int sample = 0; sample < launch->delays.taps; sample++)
        values[sample] = wm_fdtd_mode_field(&launch->modes[sample], component, index) *
                         launch->phases[component / 3][sample];
    wm_fdtd_delays_add(source, component, values, 0, factor / source->scale, drive);
}

static double unit_power(const wm_fdtd_source *source, double frequency) {
    (void)source;
    (void)frequency;
    return 1;
}

static void describe_mode(const wm_fdtd_source *source, wm_text *text) {
    wm_fdtd_guide_describe(&((const launcher *)source->details)->guide, source->spec->name, text);
}

const wm_fdtd_source_type wm_fdtd_mode_source = {
    plan_mode,    wm_fdtd_cover_faces, wm_fdtd_drive_faces, wm_fdtd_delays_fill,
    add_incident, unit_power,          describe_mode};
