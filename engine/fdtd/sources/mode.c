// A guide's mode as a source. A signal of amplitude 1 carries 1 W.
#include "engine/fdtd/sources/mode.h"

#include "engine/fdtd/sources/delays.h"
#include "engine/fdtd/sources/huygens.h"
#include "engine/util/log.h"

#include <math.h>

static const double tolerable_misfit = 2e-3;

typedef struct launcher {
    wm_fdtd_delays delays;
    const wm_fdtd_guide *guide;
    wm_fdtd_mode modes[WM_FDTD_MOST_TAPS];
    // For E on the plane and for H half a cell behind it: the phase from the source's true position.
    double complex phases[2][WM_FDTD_MOST_TAPS];
} launcher;

// The probes of ports measure the wave that was sent.
static bool amplitude_matters(const wm_fdtd_source *source) {
    const wm_fdtd_case *fdtd = source->plan->fdtd;
    bool matters = source->spec->kind != WM_SOURCE_PORT;
    for (size_t index = 0; index < fdtd->probe_count; index++)
        matters |= fdtd->probes[index].ports.count == 0;
    return matters;
}

// The largest E in the middle of the band sets the scale, and shows whether the taps can follow the mode.
static void measure_peak(wm_fdtd_source *source) {
    const launcher *launch = source->details;
    const wm_fdtd_section *section = &launch->guide->section;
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
    if (misfit > tolerable_misfit && amplitude_matters(source))
        wm_warn(source->spec->signal.where,
                "the mode of '%s' changes so fast in this band that its amplitude errs by %.2g%%; use a "
                "narrower one",
                source->spec->name, 100 * misfit);
}

// Below the band of its guide, which cannot start at 0, a mode keeps its shape and its speed.
static wm_fdtd_mode mode_at(const wm_fdtd_guide *guide, double frequency, double spacing) {
    const double lowest = guide->frequencies[0];
    if (frequency > (1 - 1e-9) * lowest)
        return wm_fdtd_guide_mode(guide, frequency, spacing);
    wm_fdtd_mode mode = wm_fdtd_guide_mode(guide, lowest, spacing);
    mode.wavenumber *= frequency / lowest;
    mode.half_turn = wm_fdtd_mode_half_turn(&mode, spacing);
    return mode;
}

// Leaves the launcher without its guide.
static wm_status prepare(wm_fdtd_plan *plan, wm_fdtd_source *source, int *node, double *distance) {
    launcher *launch = NULL;
    WM_TAKE(&plan->arena, launch, 1);
    source->details = launch;
    WM_TRY(wm_fdtd_light_half(source, node, distance));
    return wm_fdtd_delays_plan(source, 0, 0, &launch->delays);
}

static wm_status aim(wm_fdtd_source *source, const wm_fdtd_guide *guide, double distance) {
    const wm_fdtd_source_case *spec = source->spec;
    launcher *launch = source->details;
    launch->guide = guide;
    source->mode = &guide->chosen;
    const int node = guide->section.box.first[spec->axis];
    const double ahead = wm_fdtd_width(&source->plan->grid, spec->axis, node + 0.5 * spec->direction),
                 around = wm_fdtd_width(&source->plan->grid, spec->axis, node);
    for (int sample = 0; sample < launch->delays.taps; sample++) {
        const wm_fdtd_mode mode = launch->modes[sample] =
            mode_at(guide, launch->delays.frequencies[sample], ahead);
        if (!isfinite(creal(mode.half_turn)))
            return wm_refuse_at(spec->region.where, "the cells are too long to carry the mode of '%s'",
                                spec->name);
        launch->phases[0][sample] = cexp(I * (2 * mode.half_turn * distance / ahead));
        launch->phases[1][sample] = spec->direction * launch->phases[0][sample] *
                                    (cexp(I * mode.half_turn) - I * (mode.wavenumber * around));
    }
    measure_peak(source);
    return WM_OK;
}

static wm_status plan_mode(wm_fdtd_plan *plan, wm_fdtd_source *source) {
    const wm_fdtd_source_case *spec = source->spec;
    int node = 0;
    double distance = 0;
    WM_TRY(prepare(plan, source, &node, &distance));
    wm_fdtd_guide *guide = NULL;
    WM_TAKE(&plan->arena, guide, 1);
    const wm_fdtd_mode_wish wish = {.choice = spec->mode, .band = source->waveform->band};
    WM_TRY(wm_fdtd_guide_solve(plan, spec->name, &spec->region, spec->axis, node, &wish, wish.band, guide));
    return aim(source, guide, distance);
}

// Some of an open line's current returns in the rim of its plane, where the grid has no conductor. An
// electric current would pile up charge there, without bound towards 0 Hz. So the magnetic one alone sends
// the wave, as a generator in series with the strip, and a second wave leaves backwards.
wm_status wm_fdtd_launch_port(wm_fdtd_plan *plan, const wm_fdtd_wave_port *port, wm_fdtd_source *source) {
    int node = 0;
    double distance = 0;
    WM_TRY(prepare(plan, source, &node, &distance));
    WM_TRY(aim(source, &port->guide, distance));
    launcher *launch = source->details;
    const bool in_series = port->is_line && port->is_open;
    for (int sample = 0; sample < launch->delays.taps; sample++) {
        launch->phases[0][sample] *=
            port->polarity * (in_series ? 1 + cexp(-2 * I * launch->modes[sample].half_turn) : 1);
        launch->phases[1][sample] *= in_series ? 0 : port->polarity;
    }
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
    wm_fdtd_guide_describe(((const launcher *)source->details)->guide, source->spec->name, text);
}

const wm_fdtd_source_type wm_fdtd_mode_source = {
    plan_mode,    wm_fdtd_cover_faces, wm_fdtd_drive_faces, wm_fdtd_delays_fill,
    add_incident, unit_power,          describe_mode};
