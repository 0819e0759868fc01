#include "engine/fdtd/monitors/transform.h"

#include "engine/fdtd/grid/mirror.h"

#include <math.h>
#include <stdio.h>

enum { PHASOR_ROWS = 128 };
// Of the time after the sources.
static const double fading_share = 0.7;

wm_status wm_fdtd_transform_plan(const wm_fdtd_plan *plan, const wm_fdtd_probe *probe,
                                 wm_fdtd_transform *transform) {
    const double highest = wm_fdtd_highest_sampled(probe), step = plan->grid.time_step,
                 stride = wm_fdtd_spectrum_stride(plan, probe);
    if (probe->every > 0 && stride * step * highest > 0.5)
        return wm_refuse_at(
            probe->where,
            "samples %.3g s apart cannot hold %.4g Hz; set 'every' to at most %.3g s, or leave it out",
            probe->every, highest, 0.4 / highest);
    *transform = (wm_fdtd_transform){.probe = probe, .stride = (int64_t)fmin(fmax(stride, 1), INT32_MAX)};
    return WM_OK;
}

static wm_fdtd_samples samples_of(const wm_fdtd_patch *patch) {
    return (wm_fdtd_samples){patch->component, patch->averaged_axis};
}

// Mirror images share their transforms, so a partition stores only these points.
static wm_fdtd_box stored_box(const wm_fdtd_grid *grid, const wm_fdtd_patch *patch,
                              const wm_fdtd_layout *layout) {
    const wm_fdtd_box kept = wm_fdtd_kept_box(grid, samples_of(patch), &patch->box);
    return wm_fdtd_box_overlap(&kept, &layout->own);
}

static size_t points_before(const wm_fdtd_grid *grid, const wm_fdtd_transform *transform,
                            const wm_fdtd_layout *layout, size_t patch) {
    size_t count = 0;
    for (size_t earlier = 0; earlier < patch; earlier++) {
        const wm_fdtd_box box = stored_box(grid, &transform->patches[earlier], layout);
        count += wm_fdtd_box_count(&box);
    }
    return count;
}

double wm_fdtd_transform_bytes(const wm_fdtd_plan *plan, const wm_fdtd_transform *transform, int local) {
    return (double)points_before(&plan->grid, transform, &plan->shares[local].layout,
                                 transform->patch_count) *
           (double)(2 * transform->probe->frequency_count * wm_type_size(plan->grid.precision) +
                    sizeof(uint64_t));
}

int wm_fdtd_transform_pieces(const wm_fdtd_transform *transform) {
    return transform->solver->local_count * wm_fdtd_image_count(&transform->solver->plan->grid);
}

wm_fdtd_box wm_fdtd_transform_box(const wm_fdtd_transform *transform, int piece, size_t patch) {
    const wm_fdtd_solver *solver = transform->solver;
    const wm_fdtd_box image = wm_fdtd_image_of(&solver->plan->grid, samples_of(&transform->patches[patch]),
                                               &solver->subdomains[piece % solver->local_count].layout->own,
                                               piece / solver->local_count);
    return wm_fdtd_box_overlap(&transform->patches[patch].box, &image);
}

static wm_status open_subdomain(const wm_fdtd_transform *transform, int local) {
    wm_fdtd_subdomain *subdomain = &transform->solver->subdomains[local];
    struct wm_fdtd_transform_subdomain *own = &transform->subdomains[local];
    const wm_fdtd_grid *grid = &subdomain->plan->grid;
    own->count = points_before(grid, transform, subdomain->layout, transform->patch_count);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    uint64_t *addresses = NULL;
    WM_TAKE(&arena, addresses, own->count);
    uint64_t *next = addresses;
    for (size_t number = 0; number < transform->patch_count; number++) {
        const wm_fdtd_patch *patch = &transform->patches[number];
        const wm_fdtd_box box = stored_box(grid, patch, subdomain->layout);
        WM_FOR_EACH_INDEX(index, box) {
            *next++ = wm_fdtd_address(subdomain->layout, patch->component, index) |
                      (uint64_t)(patch->averaged_axis + 1) << 3;
        }
    }
    WM_TRY(wm_fdtd_upload(subdomain, "transform addresses", WM_U64, own->count, addresses, &own->addresses));
    wm_arena_free(&arena);
    const size_t reals = 2 * transform->probe->frequency_count;
    for (int imaginary = 0; imaginary <= wm_fdtd_is_complex(grid); imaginary++)
        WM_TRY(wm_fdtd_upload_reals(subdomain, "phasors", own->count > 0 ? 2 * reals * PHASOR_ROWS : 0, NULL,
                                    &own->phasors[imaginary]));
    return wm_fdtd_upload_reals(subdomain, transform->probe->name, own->count * reals, NULL, &own->values);
}

wm_status wm_fdtd_transform_open(wm_fdtd_transform *transform, const wm_fdtd_solver *solver,
                                 wm_arena *arena) {
    transform->solver = solver;
    WM_TAKE(arena, transform->subdomains, solver->local_count);
    WM_TAKE(arena, transform->phasors, 4 * transform->probe->frequency_count * PHASOR_ROWS);
    for (int local = 0; local < solver->local_count; local++)
        WM_TRY(open_subdomain(transform, local));
    return WM_OK;
}

static wm_status write_phasors(const wm_fdtd_transform *transform, int imaginary) {
    for (int local = 0; local < transform->solver->local_count; local++)
        if (transform->subdomains[local].count > 0)
            WM_TRY(wm_fdtd_write_reals(transform->subdomains[local].phasors[imaginary], 0,
                                       4 * transform->probe->frequency_count * PHASOR_ROWS,
                                       transform->phasors));
    return WM_OK;
}

// A resonance that is cut off sharply leaks into all frequencies.
static double fade_at(const wm_fdtd_plan *plan, double time) {
    const double end = plan->context.description->time.end.value,
                 length = fading_share * (end - plan->sources_end);
    return plan->fades && time > end - length ? pow(sin(WM_PI / 2 * fmax(end - time, 0) / length), 2) : 1;
}

static wm_status load_phasors(wm_fdtd_transform *transform, int64_t first) {
    const size_t count = transform->probe->frequency_count;
    const double time_step = transform->solver->plan->grid.time_step;
    double *next = transform->phasors;
    for (int64_t sample = first; sample < first + PHASOR_ROWS; sample++)
        for (int field = 0; field < 2; field++)
            for (size_t index = 0; index < count; index++, next += 2) {
                const double turns = transform->probe->frequencies[index] *
                                     ((double)(sample * transform->stride) - 0.5 * field) * time_step;
                sincos(2 * WM_PI * (turns - round(turns)), next + 1, next);
                const double fade = fade_at(transform->solver->plan,
                                            ((double)(sample * transform->stride) - 0.5 * field) * time_step);
                next[0] *= fade;
                next[1] *= fade;
            }
    transform->first_sample = first;
    transform->end_sample = first + PHASOR_ROWS;
    WM_TRY(write_phasors(transform, 0));
    if (!wm_fdtd_is_complex(&transform->solver->plan->grid))
        return WM_OK;
    for (double *phasor = transform->phasors; phasor < next; phasor += 2) {
        const double real = phasor[0];
        phasor[0] = -phasor[1];
        phasor[1] = real;
    }
    return write_phasors(transform, 1);
}

wm_status wm_fdtd_transform_sample(wm_fdtd_transform *transform) {
    const int64_t step = transform->solver->plan->context.clock->step, sample = step / transform->stride;
    if (step % transform->stride != 0)
        return WM_OK;
    if (sample >= transform->end_sample)
        WM_TRY(load_phasors(transform, sample));
    const size_t count = transform->probe->frequency_count;
    const wm_fdtd_solver *solver = transform->solver;
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        const struct wm_fdtd_transform_subdomain *own =
            &transform->subdomains[(subdomain - solver->subdomains) % solver->local_count];
        WM_TRY(WM_FDTD_LAUNCH(subdomain, "add_to_transforms",
                              wm_range_of(own->count * (subdomain->tuning->whole_rows ? 1 : count)),
                              WM_BUFFER("addresses", own->addresses), WM_UNSIGNED("count", own->count),
                              WM_FDTD_STRIDES(subdomain),
                              WM_BUFFER("phasors", own->phasors[subdomain->imaginary]),
                              WM_UNSIGNED("row", 2 * count * (size_t)(sample - transform->first_sample)),
                              WM_UNSIGNED("frequency_count", count), WM_BUFFER("transforms", own->values)));
    }
    return WM_OK;
}

// Gives the factor on the value at `place` in the stored box.
static double find_stored(const wm_fdtd_grid *grid, const wm_fdtd_patch *patch, const wm_fdtd_box *seen,
                          const wm_fdtd_box *stored, size_t point, size_t *place) {
    int index[3];
    double factor = 1;
    wm_fdtd_box_index(seen, point, index);
    for (int axis = 0; axis < 3; axis++)
        factor *= wm_fdtd_reflect(grid, samples_of(patch), axis, &index[axis]);
    *place = wm_fdtd_box_place(stored, index);
    return factor;
}

wm_status wm_fdtd_transform_read(const wm_fdtd_transform *transform, int piece, size_t patch, size_t first,
                                 size_t count, double complex *values) {
    const wm_fdtd_grid *grid = &transform->solver->plan->grid;
    const int local = piece % transform->solver->local_count;
    const wm_fdtd_layout *layout = transform->solver->subdomains[local].layout;
    const wm_buffer *buffer = transform->subdomains[local].values;
    const size_t frequencies = transform->probe->frequency_count,
                 before = points_before(grid, transform, layout, patch);
    if (wm_fdtd_image_count(grid) == 1)
        return wm_fdtd_read_reals(buffer, 2 * frequencies * (before + first), 2 * frequencies * count,
                                  (double *)values);
    if (count == 0)
        return WM_OK;
    const wm_fdtd_patch *own = &transform->patches[patch];
    const wm_fdtd_box seen = wm_fdtd_transform_box(transform, piece, patch),
                      stored = stored_box(grid, own, layout);
    size_t lowest = SIZE_MAX, highest = 0, place = 0;
    for (size_t point = first; point < first + count; point++) {
        find_stored(grid, own, &seen, &stored, point, &place);
        lowest = WM_MIN(lowest, place);
        highest = WM_MAX(highest, place);
    }
    const size_t length = (highest + 1 - lowest) * frequencies;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double complex *kept = NULL;
    WM_TAKE(&arena, kept, length);
    WM_TRY(wm_fdtd_read_reals(buffer, 2 * frequencies * (before + lowest), 2 * length, (double *)kept));
    for (size_t point = first; point < first + count; point++) {
        const double factor = find_stored(grid, own, &seen, &stored, point, &place);
        for (size_t frequency = 0; frequency < frequencies; frequency++)
            *values++ = factor * kept[(place - lowest) * frequencies + frequency] + 0.0;
    }
    return WM_OK;
}

static wm_status archive_patch(const wm_fdtd_archive *archive, const wm_fdtd_transform *transform,
                               const char *role, size_t patch) {
    const wm_fdtd_grid *grid = &transform->solver->plan->grid;
    const wm_fdtd_patch *own = &transform->patches[patch];
    const wm_fdtd_box kept = wm_fdtd_kept_box(grid, samples_of(own), &own->box);
    const size_t reals = 2 * transform->probe->frequency_count;
    WM_SCOPED(wm_list_free) wm_fdtd_windows windows = {0};
    for (int local = 0; local < transform->solver->local_count; local++) {
        const wm_fdtd_box box = stored_box(grid, own, transform->solver->subdomains[local].layout);
        wm_fdtd_window window = {
            .buffer = transform->subdomains[local].values,
            .first = points_before(grid, transform, transform->solver->subdomains[local].layout, patch),
            .components = reals};
        for (int axis = 0; axis < 3; axis++) {
            window.region.start[axis] = (uint64_t)(box.first[axis] - kept.first[axis]);
            window.region.size[axis] = (uint64_t)(box.end[axis] - box.first[axis]);
        }
        window.row = window.region.size[0];
        window.plane = window.row * window.region.size[1];
        if (wm_fdtd_box_count(&box) > 0)
            WM_APPEND(&windows, window);
    }
    const char *name = wm_component_name(transform->patches[patch].component);
    const int size[3] = {kept.end[0] - kept.first[0], kept.end[1] - kept.first[1],
                         kept.end[2] - kept.first[2]};
    char path[WM_FDTD_PATH_SIZE];
    snprintf(path, sizeof path, "fdtd/transforms/%s/%s_%zu_%s", transform->probe->name, role, patch, name);
    const wm_property property = {name, transform->solver->plan->grid.precision, (int)reals, "field_unit",
                                  WM_PROPERTY_STATE};
    return wm_fdtd_archive_array(archive, path, property, size, &windows);
}

wm_status wm_fdtd_transform_archive(const wm_fdtd_archive *archive, const wm_fdtd_transform *transform,
                                    const char *role) {
    for (size_t patch = 0; patch < transform->patch_count; patch++)
        WM_TRY(archive_patch(archive, transform, role, patch));
    return WM_OK;
}
