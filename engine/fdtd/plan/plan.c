#include "engine/fdtd/plan/plan.h"

#include "engine/fdtd/materials/scene_symmetry.h"
#include "engine/fdtd/materials/surroundings.h"
#include "engine/fdtd/plan/resolution.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(name, component)                                                                               \
    { name, "new_" name, component, -1 }
#define ELECTRIC_AUXILIARY(name, component, axis)                                                            \
    { name, NULL, component, axis }
// The fused kernel reads the old auxiliary fields of H at its neighbours, so they need a second array too.
#define MAGNETIC_AUXILIARY(name, component, axis)                                                            \
    { name, "new_" name, component, axis }

const wm_fdtd_array wm_fdtd_arrays[WM_FDTD_ARRAYS] = {
    FIELD("Ex", WM_EX),
    FIELD("Ey", WM_EY),
    FIELD("Ez", WM_EZ),
    FIELD("Hx", WM_HX),
    FIELD("Hy", WM_HY),
    FIELD("Hz", WM_HZ),
    ELECTRIC_AUXILIARY("Ey_x", WM_EY, 0),
    ELECTRIC_AUXILIARY("Ez_x", WM_EZ, 0),
    ELECTRIC_AUXILIARY("Ez_y", WM_EZ, 1),
    ELECTRIC_AUXILIARY("Ex_y", WM_EX, 1),
    ELECTRIC_AUXILIARY("Ex_z", WM_EX, 2),
    ELECTRIC_AUXILIARY("Ey_z", WM_EY, 2),
    MAGNETIC_AUXILIARY("Hy_x", WM_HY, 0),
    MAGNETIC_AUXILIARY("Hz_x", WM_HZ, 0),
    MAGNETIC_AUXILIARY("Hz_y", WM_HZ, 1),
    MAGNETIC_AUXILIARY("Hx_y", WM_HX, 1),
    MAGNETIC_AUXILIARY("Hx_z", WM_HX, 2),
    MAGNETIC_AUXILIARY("Hy_z", WM_HY, 2),
};

// The fused kernel is chosen only if its arrays leave this much of the memory for materials and probes.
static const double spare_memory = 0.15;

size_t wm_fdtd_array_length(const wm_fdtd_grid *grid, const wm_fdtd_layout *layout, int index) {
    const int axis = wm_fdtd_arrays[index].layer_axis;
    return !wm_fdtd_has_array(grid, index) ? 0 : axis < 0 ? layout->cell_values : layout->layer_values[axis];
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

// WAVEMOTE_FDTD_TUNING holds words such as "lanes=4 group=32x4x1". Leaves `values` as they are without the
// key.
static void read_override(const char *key, int *values, int count) {
    const char *text = getenv("WAVEMOTE_FDTD_TUNING"), *found = text ? strstr(text, key) : NULL;
    char *next = found ? strchr(found, '=') : NULL;
    for (int index = 0; next && index < count && (*next == '=' || *next == 'x'); index++)
        values[index] = (int)strtol(next + 1, &next, 10);
}

static wm_status choose_tuning(const wm_fdtd_plan *plan, const wm_device_info *device,
                               wm_fdtd_tuning *tuning) {
    const int native = (int)device->float_lanes / (plan->grid.precision == WM_F64 ? 2 : 1);
    int whole_rows = !device->prefers_many_items;
    // Wider vectors gain a fifth at best, and thicken the layers across x.
    tuning->lanes = native >= 8 ? 8 : 4;
    read_override("lanes", &tuning->lanes, 1);
    read_override("whole_rows", &whole_rows, 1);
    read_override("group", tuning->group, 3);
    tuning->ahead = -1;
    read_override("ahead", &tuning->ahead, 1);
    read_override("strip", &tuning->strip, 1);
    read_override("steps", &tuning->steps, 1);
    read_override("slabs", &tuning->slabs, 1);
    tuning->whole_rows = whole_rows != 0;
    tuning->fused =
        plan->fdtd->update == WM_UPDATE_AUTOMATIC ? device->is_gpu : plan->fdtd->update == WM_UPDATE_FUSED;
    if (tuning->lanes != 4 && tuning->lanes != 8 && tuning->lanes != 16)
        return wm_refuse("WAVEMOTE_FDTD_TUNING: 'lanes' is 4, 8 or 16, not %d", tuning->lanes);
    if (tuning->group[0] < 0 || tuning->group[1] < 0 || tuning->group[2] < 0)
        return wm_refuse("WAVEMOTE_FDTD_TUNING: 'group' cannot be negative");
    return WM_OK;
}

static double bytes_needed(const wm_fdtd_plan *plan, const wm_fdtd_share *share) {
    const wm_fdtd_layout *layout = &share->layout;
    double values = 0, indices = 0;
    for (int index = 0; index < WM_FDTD_ARRAYS; index++)
        values += (double)wm_fdtd_array_length(&plan->grid, layout, index) *
                  (share->tuning.fused && wm_fdtd_arrays[index].new_name ? 2 : 1);
    for (int scene = 0; scene < plan->scene_count; scene++)
        if (plan->scenes[scene].dielectric || plan->scenes[scene].magnetic)
            indices += (double)layout->cell_values / layout->lanes;
    return (values * plan->scene_count * (double)wm_type_size(plan->grid.precision) +
            indices * sizeof(uint32_t)) *
           (wm_fdtd_is_complex(&plan->grid) ? 2 : 1);
}

static wm_status plan_share(const wm_fdtd_plan *plan, int local, wm_fdtd_share *share) {
    const wm_partitions *partitions = plan->context.partitions;
    const wm_device_info *device = wm_device_describe(partitions->devices[local]);
    WM_TRY(wm_device_require_precision(device, plan->grid.precision));
    WM_TRY(choose_tuning(plan, device, &share->tuning));
    wm_fdtd_layout_plan(&plan->grid, &plan->decomposition, partitions->first + local, share->tuning.lanes,
                        &share->layout);
    const double room = (1 - spare_memory) * (double)device->memory_bytes / WM_MAX(device->sharers, 1);
    if (plan->fdtd->update == WM_UPDATE_AUTOMATIC && bytes_needed(plan, share) > room)
        share->tuning.fused = false;
    share->bytes = bytes_needed(plan, share);
    return wm_partitions_require_memory(
        partitions, local, share->bytes,
        (double)share->layout.cell_values * (double)wm_type_size(plan->grid.precision),
        plan->fdtd->spacing.where,
        share->tuning.fused ? "set 'fdtd.update' to in_place, or use a larger 'spacing' or more devices"
                            : "use a larger 'spacing', a smaller domain or more devices");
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
        WM_TRY(wm_fdtd_survey_layers(&plan->scenes[scene], wm_fdtd_middle_frequency(plan->waveforms)));
    const wm_partitions *partitions = context->partitions;
    int wanted[3] = {0};
    read_override("cuts", wanted, 3);
    WM_TRY(wm_fdtd_decompose(&plan->grid, &fdtd->scene, partitions->speed, partitions->count, wanted,
                             &plan->arena, &plan->decomposition));
    WM_TAKE(&plan->arena, plan->shares, partitions->local_count);
    for (int local = 0; local < partitions->local_count; local++)
        WM_TRY(plan_share(plan, local, &plan->shares[local]));
    return WM_OK;
}
