// Fits poles to the materials that are given by their index, once the run's band is known.
#include "io/case/materials/optics.h"

#include "engine/case/index_curve.h"
#include "engine/util/work_limit.h"

enum { MOST_POLES_IN_CASE = WM_WORK_LIMIT(200) };
static const double default_tolerance = 0.002, rounding = 1e-9;
// A band is at least this wide either way, as a share of its middle, so that the group index is right.
static const double narrowest = 0.02;
// Times the band's relative width, the error of a clear material at which its group index is right too.
static const double slope_tolerance = 3e-4;
// A material is clear if its k stays below this.
static const double clear_k = 1e-3;
// Errors of k count against k plus a floor: a tenth of the largest k, within these bounds.
static const double loss_floors[2] = {1e-6, 1e-4};
// A fit is refused with these errors, of the index and of k: in the root mean square, and at the worst. There
// the floor is the k at which a wave loses `negligible_loss` across the domain, up to `clear_k`.
static const double index_limits[2] = {0.02, 0.08}, loss_limits[2] = {0.1, 0.25}, negligible_loss = 0.02;

// The poles are written as a case would have them.
static wm_status note_fit(wm_reader *reader, const wm_optics *optics, const wm_pole_fit *fit) {
    const wm_fitted_index *index = optics->fitted;
    const wm_index_rows samples = index->samples;
    const double lowest = samples.items[0].frequency, highest = samples.items[samples.count - 1].frequency;
    const wm_fit_errors errors = wm_pole_fit_errors(fit, samples.items, samples.count, index->loss_floor);
    wm_text note = {0};
    wm_text_print(&note,
                  "%s, from %s: %zu pole%s fitted to %zu samples, for %.4g to %.4g Hz (%.4g to %.4g m)\n",
                  optics->name, index->origin, fit->pole_count, fit->pole_count == 1 ? "" : "s",
                  samples.count, lowest, highest, WM_LIGHT_SPEED / highest, WM_LIGHT_SPEED / lowest);
    wm_text_print(&note, "  error of n + ik: %.2g%% rms, at most %.2g%%, at %.4g Hz (%.4g m)\n",
                  100 * errors.index.rms, 100 * errors.index.worst, errors.index.frequency,
                  WM_LIGHT_SPEED / errors.index.frequency);
    if (errors.loss.worst > 0)
        wm_text_print(&note, "  error of k, over k + %.2g: %.2g%% rms, at most %.2g%%, at %.4g Hz (%.4g m)\n",
                      index->loss_floor, 100 * errors.loss.rms, 100 * errors.loss.worst,
                      errors.loss.frequency, WM_LIGHT_SPEED / errors.loss.frequency);
    wm_text_print(&note, "  permittivity %.6g\n", fit->permittivity);
    if (fit->conductivity > 0)
        wm_text_print(&note, "  conductivity %.6g S/m\n", fit->conductivity);
    for (const wm_pole *pole = fit->poles; pole < fit->poles + fit->pole_count; pole++)
        if (pole->kind == WM_POLE_DRUDE)
            wm_text_print(&note, "  drude {plasma_frequency: %.6g, damping: %.6g}\n", pole->frequency,
                          pole->damping);
        else if (pole->kind == WM_POLE_LORENTZ)
            wm_text_print(&note, "  lorentz {strength: %.6g, frequency: %.6g, damping: %.6g}\n",
                          pole->strength, pole->frequency, pole->damping);
        else
            wm_text_print(&note, "  debye {strength: %.6g, relaxation_time: %.6g}\n", pole->strength,
                          pole->relaxation_time);
    return wm_add_note(reader, wm_text_keep(reader->arena, &note));
}

// A looser `tolerance` loosens the limits too.
static wm_status judge(const wm_case *description, const wm_optics *optics, const wm_pole_fit *fit) {
    const wm_fitted_index *index = optics->fitted;
    const wm_index_rows samples = index->samples;
    double length = 0;
    for (int axis = 0; axis < description->dimensions; axis++)
        length = fmax(length, description->domain_max[axis] - description->domain_min[axis]);
    const double wavelength = WM_LIGHT_SPEED / samples.items[samples.count - 1].frequency,
                 floor = fmin(negligible_loss * wavelength / (4 * WM_PI * length), clear_k),
                 slack = fmax(index->tolerance / default_tolerance, 1);
    const wm_fit_errors errors =
        wm_pole_fit_errors(fit, samples.items, samples.count, fmax(floor, index->loss_floor));
    const bool misses_index =
        errors.index.rms > slack * index_limits[0] || errors.index.worst > slack * index_limits[1];
    if (!misses_index && errors.loss.rms <= slack * loss_limits[0] &&
        errors.loss.worst <= slack * loss_limits[1])
        return WM_OK;
    const wm_fit_error *miss = misses_index ? &errors.index : &errors.loss;
    return wm_refuse_at(
        index->where,
        "no passive material of up to %zu poles follows '%s' from %.4g to %.4g m: its %s errs by "
        "%.3g%% rms, and by %.3g%% at %.4g m. Narrow the band of the sources and probes, or with a "
        "'signal' the material's 'band'; or accept the error with a larger 'tolerance' of an 'index_table'",
        index->most_poles, optics->name, wavelength, WM_LIGHT_SPEED / samples.items->frequency,
        misses_index ? "index" : "k", 100 * miss->rms, 100 * miss->worst, WM_LIGHT_SPEED / miss->frequency);
}

// A band that lies outside the material's is refused later, at the source or the probe.
static wm_status take_samples(wm_reader *reader, const wm_optics *optics, const double used[2]) {
    wm_fitted_index *index = optics->fitted;
    const double *holds = optics->band;
    if (used[1] == 0 && holds[1] == 0)
        return wm_refuse_at(index->where, "'%s' needs a 'band', since a 'signal' tells none", optics->name);
    const double lowest = holds[0] > 0 ? holds[0] : 1e-3 * (used[1] > 0 ? used[1] : holds[1]),
                 highest = holds[1] > 0 ? holds[1] : INFINITY;
    double band[2] = {lowest, highest};
    if (used[1] > 0) {
        const double low = fmin(fmax(used[0], lowest), highest), high = fmin(fmax(used[1], lowest), highest);
        band[0] = fmax(fmin(low, (1 - narrowest) * (low + high) / 2), lowest);
        band[1] = fmin(fmax(high, (1 + narrowest) * (low + high) / 2), highest);
    }
    WM_TRY(wm_index_curve_sample(&index->curve, band, reader->arena, &index->samples));
    for (size_t row = 0; row < index->samples.count; row++) {
        const wm_index_sample *sample = &index->samples.items[row];
        if (!(sample->n >= 0 && sample->n < 1e9 && sample->n + sample->k > 1e-9))
            return wm_refuse_at(index->where,
                                "the formula of '%s' gives no real index at a wavelength of %.4g m",
                                optics->name, WM_LIGHT_SPEED / sample->frequency);
    }
    return WM_OK;
}

// A stored case before version 3 has the poles of all rows in the material's band, and the next beyond either
// end.
static void take_stored_rows(const wm_optics *optics) {
    wm_index_rows rows = optics->fitted->curve.n;
    for (; rows.count > 2 && rows.items[1].frequency <= optics->band[0] * (1 + rounding); rows.count--)
        rows.items++;
    while (rows.count > 2 && rows.items[rows.count - 2].frequency >= optics->band[1] * (1 - rounding))
        rows.count--;
    optics->fitted->samples = rows;
}

wm_status wm_count_fitted_poles(wm_reader *reader, wm_location where, size_t count) {
    reader->fitted_poles += count;
    return reader->fitted_poles <= MOST_POLES_IN_CASE || reader->description->predates_version_3
               ? WM_OK
               : wm_refuse_at(where,
                              "the case's tables take more than %d poles to fit; remove unused materials, or "
                              "give some the poles that 'wavemote check' prints",
                              MOST_POLES_IN_CASE);
}

static wm_status fit_index(wm_reader *reader, const double used[2], wm_optics *optics) {
    wm_fitted_index *index = optics->fitted;
    const bool is_stored = reader->description->predates_version_3;
    if (is_stored)
        take_stored_rows(optics);
    else
        WM_TRY(take_samples(reader, optics, used));
    const wm_index_rows samples = index->samples;
    const double lowest = samples.items[0].frequency, highest = samples.items[samples.count - 1].frequency;
    double largest_k = 0;
    for (size_t row = 0; row < samples.count; row++)
        largest_k = fmax(largest_k, samples.items[row].k);
    index->loss_floor = fmin(fmax(largest_k / 10, loss_floors[0]), loss_floors[1]);
    const bool is_clear = largest_k < clear_k && !is_stored;
    wm_fit_goal goal = {.tolerance = index->tolerance < 0 ? default_tolerance : index->tolerance,
                        .most_poles = index->most_poles,
                        .loss_floor = is_stored ? 0 : index->loss_floor};
    goal.smooth_tolerance =
        is_clear && index->tolerance < 0 ? slope_tolerance * (1 - lowest / highest) : goal.tolerance;
    wm_pole_fit fit;
    WM_TRY(wm_pole_fit_find(samples.items, samples.count, &goal, &fit));
    WM_TRY(wm_count_fitted_poles(reader, index->where, fit.pole_count));
    WM_TRY(is_stored ? WM_OK : judge(reader->description, optics, &fit));
    WM_COPY(reader->arena, optics->poles, fit.poles, fit.pole_count);
    optics->pole_count = fit.pole_count;
    optics->permittivity = fit.permittivity;
    optics->conductivity = fit.conductivity;
    optics->clear_band[0] = is_clear ? lowest : 0;
    optics->clear_band[1] = is_clear ? highest : 0;
    return note_fit(reader, optics, &fit);
}

static void widen(double band[2], double frequency) {
    band[0] = fmin(band[0], frequency);
    band[1] = fmax(band[1], frequency);
}

// The top is 0 if the band is not known: where a signal is an expression, and its fields are recorded in
// time. A nonlinear medium adds the third harmonic.
static void find_used_band(const wm_reader *reader, const wm_fdtd_case *fdtd, double band[2]) {
    bool is_open = false, in_time = reader->description->snapshots.every > 0 || fdtd->user;
    band[0] = INFINITY;
    band[1] = 0;
    for (size_t index = 0; index < fdtd->source_count; index++) {
        const wm_signal_case *signal = &fdtd->sources[index].signal;
        is_open |= signal->kind == WM_SIGNAL_EXPRESSION;
        for (int end = 0; end < 2 && signal->kind != WM_SIGNAL_EXPRESSION; end++)
            widen(band, signal->band[end]);
    }
    for (const wm_fdtd_probe *probe = fdtd->probes; probe < fdtd->probes + fdtd->probe_count; probe++) {
        in_time |= probe->frequency_count == 0;
        for (size_t index = 0; index < probe->frequency_count; index++)
            widen(band, probe->frequencies[index]);
    }
    for (size_t index = 0; index < reader->materials.count; index++) {
        const wm_material *material = reader->materials.items[index];
        if (material->is_used && material->optics && material->optics->nonlinear) {
            band[1] *= 3;
            break;
        }
    }
    band[1] = is_open && in_time ? 0 : band[1];
}

wm_status wm_fit_materials(wm_reader *reader, const wm_fdtd_case *fdtd) {
    double band[2];
    find_used_band(reader, fdtd, band);
    for (size_t index = 0; index < reader->materials.count; index++) {
        const wm_material *material = reader->materials.items[index];
        for (int axis = 0; material->is_used && axis < wm_optics_part_count(material->optics); axis++) {
            wm_optics *optics = wm_optics_to_settle(material, axis);
            WM_TRY(optics->fitted ? fit_index(reader, band, optics) : WM_OK);
        }
    }
    return WM_OK;
}
