// A material's loss tangent, which becomes a conductivity or Debye poles.
#include "io/case/materials/optics.h"

#include "engine/case/loss_tangent.h"

// A pulse's band may begin at 0, where no loss tangent can be constant.
static const double widest_pulse_band = 30;

static wm_status settle(wm_reader *reader, wm_location where, wm_optics *optics) {
    const double *band = optics->loss_band;
    if (band[0] == band[1]) {
        optics->conductivity +=
            2 * WM_PI * band[0] * WM_VACUUM_PERMITTIVITY * optics->permittivity * optics->loss_tangent;
        return WM_OK;
    }
    const wm_loss_fit fit = wm_loss_fit_find(optics->permittivity, optics->loss_tangent, band);
    if (!(fit.error < 0.1 && fit.permittivity > 0.1 * optics->permittivity))
        return wm_refuse_at(
            where,
            "no causal material keeps the loss tangent of '%s' at %g from %.4g to %.4g Hz; give "
            "'loss_frequency' a narrower band, or one frequency",
            optics->name, optics->loss_tangent, band[0], band[1]);
    WM_COPY(reader->arena, optics->poles, fit.poles, fit.pole_count);
    optics->pole_count = fit.pole_count;
    optics->permittivity = fit.permittivity;
    return WM_OK;
}

wm_status wm_read_loss_tangent(wm_reader *reader, const wm_node *material, const wm_optics **optics) {
    const wm_node *tangent = wm_node_find(material, "loss_tangent"),
                  *frequency = wm_node_find(material, "loss_frequency");
    if (!tangent)
        return frequency ? wm_refuse_at(frequency->key_where, "'loss_frequency' needs a 'loss_tangent'")
                         : WM_OK;
    if ((*optics)->pole_count > 0)
        return wm_refuse_at(tangent->key_where,
                            "a material with poles takes no 'loss_tangent': they set its loss");
    wm_optics *lossy = NULL;
    WM_COPY(reader->arena, lossy, *optics, 1);
    *optics = lossy;
    WM_TRY(wm_read_number(reader, tangent, WM_PURE_NUMBER, WM_FROM_TO(0, 1e3), &lossy->loss_tangent));
    if (frequency && frequency->kind == WM_NODE_LIST) {
        WM_TRY(wm_read_band(reader, frequency, WM_FREQUENCY, WM_POSITIVE, lossy->loss_band));
    } else {
        WM_TRY(wm_read_number(reader, frequency, WM_FREQUENCY, WM_POSITIVE, lossy->loss_band));
        lossy->loss_band[1] = lossy->loss_band[0];
    }
    return frequency && lossy->loss_tangent > 0 ? settle(reader, tangent->where, lossy) : WM_OK;
}

static wm_status settle_in_band(wm_reader *reader, const wm_material *material, const double band[2]) {
    for (int axis = 0; axis < wm_optics_part_count(material->optics); axis++) {
        wm_optics *optics = wm_optics_to_settle(material, axis);
        if (optics->loss_tangent == 0 || optics->loss_band[1] > 0)
            continue;
        if (band[1] == 0)
            return wm_refuse_at(
                material->where,
                "the loss tangent of '%s' needs a 'loss_frequency', since the sources have no band",
                material->name);
        optics->loss_band[0] = fmax(band[0], band[1] / widest_pulse_band);
        optics->loss_band[1] = band[1];
        WM_TRY(settle(reader, material->where, optics));
    }
    return WM_OK;
}

wm_status wm_settle_loss_tangents(wm_reader *reader, const wm_fdtd_case *fdtd) {
    double band[2] = {INFINITY, 0};
    for (const wm_fdtd_source_case *source = fdtd->sources; source < fdtd->sources + fdtd->source_count;
         source++)
        if (source->signal.band[1] > 0) {
            band[0] = fmin(band[0], source->signal.band[0]);
            band[1] = fmax(band[1], source->signal.band[1]);
        }
    for (size_t index = 0; index < reader->materials.count; index++)
        WM_TRY(settle_in_band(reader, reader->materials.items[index], band));
    return WM_OK;
}
