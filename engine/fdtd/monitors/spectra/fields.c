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

static wm_status pull_back_fields(const wm_fdtd_spectrum *spectrum, const double complex *drive,
                                  const double *slopes, wm_arena *arena, double complex *const *weights) {
    const wm_fdtd_transform *transform = &spectrum->surfaces[WM_FDTD_OWN].transform;
    const wm_fdtd_map map = wm_fdtd_map_of(spectrum);
    const size_t count = spectrum->probe->frequency_count;
    (void)arena;
    for (size_t frequency = 0; frequency < count; frequency++)
        WM_FOR_EACH_INDEX(point, map.points) {
            double row[WM_FDTD_MOST_COLUMNS], coordinates[3];
            slopes += wm_fdtd_map_row(spectrum, &map, frequency, point, coordinates, row) - row;
            for (size_t number = 0; number < transform->patch_count; number++, slopes += 2) {
                const wm_fdtd_patch *patch = &transform->patches[number];
                const double complex slope = CMPLX(slopes[0], -slopes[1]) *
                                             wm_fdtd_steady_scale(spectrum, drive[frequency]) /
                                             (patch->component < WM_HX ? 1 : WM_VACUUM_IMPEDANCE);
                wm_fdtd_tap taps[8];
                const int tap_count =
                    wm_fdtd_taps_around(&spectrum->plan->grid, patch->component, coordinates, taps);
                for (const wm_fdtd_tap *tap = taps; tap < taps + tap_count; tap++)
                    weights[number][wm_fdtd_box_place(&patch->box, tap->index) * count + frequency] +=
                        slope * tap->weight * cexp(CMPLX(0, tap->angle));
            }
        }
    return WM_OK;
}

const wm_fdtd_spectrum_type wm_fdtd_field_spectrum = {plan_fields, fill_fields, NULL, pull_back_fields};
