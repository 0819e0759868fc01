#include "engine/fdtd/plan/plan.h"

#include "engine/fdtd/materials/scene_symmetry.h"
#include "engine/fdtd/materials/surroundings.h"
#include "engine/fdtd/plan/resolution.h"

#include <math.h>

#define FIELD(name, component)                                                                               \
    { name, "new_" name, component, -1 }
#define AUXILIARY(name, component, axis)                                                                     \
    { name, "new_" name, component, axis }

const wm_fdtd_array wm_fdtd_arrays[WM_FDTD_ARRAYS] = {
    FIELD("Ex", WM_EX),          FIELD("Ey", WM_EY),          FIELD("Ez", WM_EZ),
    FIELD("Hx", WM_HX),          FIELD("Hy", WM_HY),          FIELD("Hz", WM_HZ),
    AUXILIARY("Ey_x", WM_EY, 0), AUXILIARY("Ez_x", WM_EZ, 0), AUXILIARY("Ez_y", WM_EZ, 1),
    AUXILIARY("Ex_y", WM_EX, 1), AUXILIARY("Ex_z", WM_EX, 2), AUXILIARY("Ey_z", WM_EY, 2),
    AUXILIARY("Hy_x", WM_HY, 0), AUXILIARY("Hz_x", WM_HZ, 0), AUXILIARY("Hz_y", WM_HZ, 1),
    AUXILIARY("Hx_y", WM_HX, 1), AUXILIARY("Hx_z", WM_HX, 2), AUXILIARY("Hy_z", WM_HY, 2),
};

// The fused kernel is chosen only if its arrays leave this much of the memory for materials and probes.
static const double spare_memory = 0.15;
// Where a dispersive medium varies from cell to cell, its coefficients and states outweigh the fields, and a
// second set of arrays saves little. Its blocks then take over this many values for each cell.
static const double varied_medium = 1.5;
// Tiles have no registers for the states of poles, and lose their gain beyond so many for each cell.
static const double tiled_states = 0.5;

size_t wm_fdtd_array_length(const wm_fdtd_grid *grid, const wm_fdtd_layout *layout, int index) {
    const int axis = wm_fdtd_arrays[index].layer_axis;
    return !wm_fdtd_has_array(grid, index) ? 0 : axis < 0 ? layout->cell_values : layout->layer_values[axis];
}

double wm_fdtd_highest_sampled(const wm_fdtd_probe *probe) {
    double highest = 0;
    for (size_t index = 0; index < probe->frequency_count; index++)
        highest = fmax(highest, probe->frequencies[index]);
    return highest;
}

// Sampling at a rate r mirrors a frequency f to r - f, which must stay above all that is asked for.
double wm_fdtd_spectrum_stride(const wm_fdtd_plan *plan, const wm_fdtd_probe *probe) {
    const double highest = wm_fdtd_highest_sampled(probe), step = plan->grid.time_step;
    return probe->every > 0 ? round(probe->every / step)
                            : floor(1 / ((highest + fmax(plan->highest_frequency, highest)) * step));
}

// A shift lets the layers absorb evanescent and static fields, but stops them absorbing slower waves. It must
// not depend on `time.end`, which a resumed run may change.
static wm_status plan_sources(wm_fdtd_plan *plan) {
    double longest = 0;
    for (int axis = 0; axis < plan->grid.dimensions; axis++)
        longest = fmax(longest, wm_fdtd_length(&plan->grid, axis, 0, plan->grid.axes[axis].cells));
    plan->grid.layer_shift = 0.05 * WM_LIGHT_SPEED / longest;
    WM_TAKE(&plan->arena, plan->waveforms, plan->fdtd->source_count);
    for (size_t index = 0; index < plan->fdtd->source_count; index++) {
        const wm_signal_case *signal = &plan->fdtd->sources[index].signal;
        wm_fdtd_waveform *waveform = &plan->waveforms[index];
        WM_TRY(wm_fdtd_waveform_plan(signal, plan->grid.time_step, plan->context.description->time.end.value,
                                     waveform));
        WM_TRY(wm_fdtd_check_band(plan, waveform->band, signal->where));
        plan->highest_frequency = fmax(plan->highest_frequency, waveform->highest);
        plan->sources_end = fmax(plan->sources_end, waveform->end);
        if (signal->kind != WM_SIGNAL_EXPRESSION)
            plan->grid.layer_shift =
                fmin(plan->grid.layer_shift, 0.5 * fmax(signal->band[0], signal->band[1] / 20));
    }
    return WM_OK;
}

static double bytes_needed(const wm_fdtd_plan *plan, const wm_fdtd_share *share) {
    const wm_fdtd_layout *layout = &share->layout;
    double values = 0, indices = 0;
    for (int index = 0; index < WM_FDTD_ARRAYS; index++)
        values += (double)wm_fdtd_array_length(&plan->grid, layout, index) *
                  (wm_fdtd_is_doubled(&share->tuning, index) ? 2 : 1);
    for (int scene = 0; scene < plan->scene_count; scene++)
        indices += (double)layout->cell_values / layout->lanes *
                   ((plan->scenes[scene].dielectric || plan->scenes[scene].magnetic) +
                    (plan->scenes[scene].pole_count > 0) + share->tuning.tiled);
    return (values * plan->scene_count * (double)wm_type_size(plan->grid.precision) +
            indices * sizeof(uint32_t) + share->medium.blocks +
            share->medium.pole_states * (share->tuning.tiled ? 2 : 1)) *
           (wm_fdtd_is_complex(&plan->grid) ? 2 : 1);
}

static wm_status fit_memory(const wm_fdtd_plan *plan, int local, wm_fdtd_share *share) {
    const wm_partitions *partitions = plan->context.partitions;
    const wm_device_info *device = wm_device_describe(partitions->devices[local]);
    wm_fdtd_layout_plan(&plan->grid, &plan->decomposition, partitions->first + local, share->tuning.lanes,
                        plan->halo_depth, &share->layout);
    const double array_bytes =
        (double)share->layout.cell_values * plan->scene_count * (double)wm_type_size(plan->grid.precision);
    const double room = (1 - spare_memory) * (double)device->memory_bytes / WM_MAX(device->sharers, 1);
    if (!share->tuning.is_forced &&
        (bytes_needed(plan, share) > room || share->medium.pole_states > tiled_states * array_bytes))
        share->tuning.tiled = false;
    if (plan->fdtd->update == WM_UPDATE_AUTOMATIC &&
        (bytes_needed(plan, share) > room || share->medium.blocks > varied_medium * array_bytes))
        share->tuning.fused = share->tuning.tiled = false;
    share->bytes = bytes_needed(plan, share);
    return wm_partitions_require_memory(
        partitions, local, share->bytes,
        (double)share->layout.cell_values * (double)wm_type_size(plan->grid.precision),
        plan->fdtd->spacing.where,
        share->tuning.fused ? "set 'fdtd.update' to in_place, or use a larger 'spacing' or more devices"
                            : "use a larger 'spacing', a smaller domain or more devices");
}

static wm_status estimate_medium(const wm_fdtd_plan *plan, wm_fdtd_share *share) {
    for (int scene = 0; scene < plan->scene_count && plan->scenes[scene].excitation == 0; scene++) {
        const int copies = 1 + (scene == WM_FDTD_MAIN ? plan->fdtd->scene.circuit.extra_excitations : 0);
        wm_fdtd_medium_bytes own = {0};
        if (plan->scenes[scene].pole_count > 0)
            WM_TRY(wm_fdtd_estimate_medium(&plan->scenes[scene], &share->layout, &own));
        share->medium.blocks += copies * own.blocks;
        share->medium.pole_states += copies * own.pole_states;
    }
    return WM_OK;
}

// The arrays must fit before their medium is worth a look. That has a say in the kernels, and those in the
// halos.
static wm_status plan_shares(wm_fdtd_plan *plan) {
    const wm_partitions *partitions = plan->context.partitions;
    WM_TAKE(&plan->arena, plan->shares, partitions->local_count);
    plan->halo_depth = 1;
    for (int local = 0; local < partitions->local_count; local++) {
        const wm_device_info *device = wm_device_describe(partitions->devices[local]);
        wm_fdtd_share *share = &plan->shares[local];
        WM_TRY(wm_device_require_precision(device, plan->grid.precision));
        WM_TRY(wm_fdtd_choose_tuning(plan, device, &share->tuning));
        WM_TRY(fit_memory(plan, local, share));
        WM_TRY(estimate_medium(plan, share));
        WM_TRY(fit_memory(plan, local, share));
    }
    WM_TRY(wm_fdtd_choose_halo_depth(plan));
    for (int local = 0; local < partitions->local_count; local++)
        WM_TRY(fit_memory(plan, local, &plan->shares[local]));
    return WM_OK;
}

// The middle of the highest band.
static wm_status find_frequency(const wm_fdtd_plan *plan, double *frequency) {
    for (size_t index = 0; index < plan->fdtd->source_count; index++) {
        wm_fdtd_waveform waveform;
        WM_TRY(wm_fdtd_waveform_plan(&plan->fdtd->sources[index].signal, wm_fdtd_grid_limit(&plan->grid, 1),
                                     plan->context.description->time.end.value, &waveform));
        *frequency = fmax(*frequency, (waveform.band[0] + waveform.band[1]) / 2);
    }
    return WM_OK;
}

static wm_status plan_scenes(wm_fdtd_plan *plan, wm_fdtd_method method) {
    const wm_fdtd_case *fdtd = plan->fdtd;
    const int distinct = fdtd->has_reference ? 2 : 1,
              count = distinct + fdtd->scene.circuit.extra_excitations;
    WM_TAKE(&plan->arena, plan->scenes, count);
    plan->scene_count = count;
    for (int scene = 0; scene < distinct; scene++) {
        WM_TRY(wm_fdtd_geometry_plan(&plan->grid, scene == WM_FDTD_MAIN ? &fdtd->scene : &fdtd->reference,
                                     method, &plan->arena, &plan->scenes[scene]));
        const wm_optics *medium = plan->scenes[scene].nonlinear;
        // It makes harmonics, which a spectrum must not fold back into its band.
        plan->highest_frequency = medium ? INFINITY : plan->highest_frequency;
        if (medium && fdtd->bloch.given)
            return wm_refuse_at(
                fdtd->bloch.where,
                "'bloch' needs linear materials, but '%s' has '%s'; use a domain of several periods instead",
                medium->name, medium->nonlinear);
    }
    for (int scene = distinct; scene < count; scene++) {
        plan->scenes[scene] = plan->scenes[WM_FDTD_MAIN];
        plan->scenes[scene].excitation = scene - distinct + 1;
    }
    return WM_OK;
}

wm_status wm_fdtd_plan_make(const wm_model_context *context, wm_fdtd_plan *plan) {
    const wm_fdtd_case *fdtd = context->description->fdtd;
    *plan = (wm_fdtd_plan){.context = *context, .fdtd = fdtd};
    WM_TRY(wm_fdtd_grid_plan(context->description, &plan->arena, &plan->grid));
    const bool is_old = context->description->predates_version_3;
    wm_fdtd_method method = {fdtd->smoothing, fdtd->smoothing && !is_old, 0, is_old};
    WM_TRY(find_frequency(plan, &method.frequency));
    WM_TRY(plan_scenes(plan, method));
    if (wm_fdtd_step_forbids_fitting(plan)) {
        method.fitted = false;
        WM_TRY(plan_scenes(plan, method));
    }
    WM_TRY(wm_fdtd_choose_time_step(plan));
    for (int scene = 0; scene < plan->scene_count && plan->scenes[scene].excitation == 0; scene++)
        WM_TRY(wm_fdtd_check_scene_symmetry(&plan->scenes[scene], fdtd->mirrors));
    WM_TRY(plan_sources(plan));
    for (int scene = 0; scene < plan->scene_count; scene++)
        WM_TRY(wm_fdtd_survey_layers(&plan->scenes[scene], wm_fdtd_middle_frequency(plan->waveforms),
                                     &plan->arena));
    const wm_partitions *partitions = context->partitions;
    int wanted[3] = {0};
    wm_fdtd_read_tuning("cuts", wanted, 3);
    WM_TRY(wm_fdtd_decompose(&plan->grid, &fdtd->scene, partitions->speed, partitions->count, wanted,
                             &plan->arena, &plan->decomposition));
    return plan_shares(plan);
}
