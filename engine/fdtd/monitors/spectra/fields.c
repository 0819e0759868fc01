// The steady fields in a region.
#include "engine/fdtd/monitors/field_map.h"

typedef struct gathered {
    const wm_fdtd_box *boxes[WM_COMPONENTS];
    double complex *values[WM_COMPONENTS], *scales;
    size_t frequencies;
} gathered;

static wm_status plan_fields(wm_fdtd_spectrum *spectrum) {
    WM_TRY(wm_fdtd_map_add_table(spectrum, NULL, NULL, spectrum->components));
    return wm_fdtd_map_add_patches(spectrum, spectrum->components);
}

static double complex read_field(const void *context, int component, const int index[3], size_t frequency) {
    const gathered *all = context;
    return all->values[component]
                      [wm_fdtd_box_place(all->boxes[component], index) * all->frequencies + frequency] *
           all->scales[frequency];
}

static wm_status fill_fields(const wm_fdtd_spectrum *spectrum, const double complex *drive, wm_arena *arena) {
    const wm_fdtd_transform *transform = &spectrum->surfaces[WM_FDTD_OWN].transform;
    gathered all = {.frequencies = spectrum->probe->frequency_count};
    WM_TAKE(arena, all.scales, all.frequencies);
    for (size_t frequency = 0; frequency < all.frequencies; frequency++)
        all.scales[frequency] = wm_fdtd_steady_scale(spectrum, drive[frequency]);
    for (size_t patch = 0; patch < transform->patch_count; patch++) {
        const int component = transform->patches[patch].component;
        all.boxes[component] = &transform->patches[patch].box;
        WM_TRY(wm_fdtd_patch_gather(transform, patch, arena, &all.values[component]));
    }
    return wm_fdtd_map_fill(spectrum, read_field, &all);
}

const wm_fdtd_spectrum_type wm_fdtd_field_spectrum = {plan_fields, fill_fields, NULL, NULL};
