// The poles of materials and of lumped parts. A point has an entry for each pole that acts on it.
#include "engine/fdtd/terms/points.h"

#include <stdlib.h>
#include <string.h>

static bool has_poles(const wm_fdtd_geometry *geometry) {
    return geometry->pole_count > 0;
}

static bool has_nonlinear_poles(const wm_fdtd_geometry *geometry) {
    return has_poles(geometry) && geometry->nonlinear;
}

// The recurrences of the scene's poles, and then of their damped copies in the absorbing layers.
typedef struct pole_table {
    const wm_fdtd_geometry *geometry;
    WM_LIST(wm_fdtd_recurrence) recurrences;
    const wm_fdtd_material **owners;      // by pole; NULL for that of a lumped part
    uint16_t (*copies)[WM_FDTD_UNDAMPED]; // by pole and level; 0 until one is needed
} pole_table;

static void release(pole_table *table) {
    free(table->recurrences.items);
}

static wm_status open_table(const wm_fdtd_geometry *geometry, wm_arena *arena, pole_table *table) {
    const double time_step = geometry->grid->time_step;
    table->geometry = geometry;
    WM_TAKE(arena, table->owners, geometry->pole_count);
    WM_TAKE(arena, table->copies, geometry->pole_count);
    for (int pole = 0; pole < geometry->pole_count; pole++)
        WM_APPEND(&table->recurrences, (wm_fdtd_recurrence){0});
    wm_fdtd_recurrence *all = table->recurrences.items;
    for (int index = 0; index < geometry->material_count; index++) {
        const wm_fdtd_material *material = &geometry->materials[index];
        for (size_t pole = 0; pole < material->optics->pole_count; pole++) {
            all[material->first_pole + pole] =
                wm_fdtd_recurrence_of(&material->optics->poles[pole], time_step);
            table->owners[material->first_pole + pole] = material;
        }
    }
    const wm_fdtd_subcells *subcells = &geometry->subcells;
    for (const wm_fdtd_load *load = subcells->loads; load < subcells->loads + subcells->load_count; load++)
        for (int branch = 0; load->first_pole >= 0 && branch < load->branch_count; branch++) {
            const wm_fdtd_branch_step step = wm_fdtd_branch_step_of(&load->branches[branch], time_step);
            memcpy(&all[load->first_pole + branch * WM_FDTD_BRANCH_POLES], step.poles, sizeof step.poles);
        }
    return WM_OK;
}

// `id` is that of a wm_fdtd_pole_entry.
static wm_status number_entry(pole_table *table, uint64_t id, uint16_t *number) {
    const wm_fdtd_geometry *geometry = table->geometry;
    const wm_fdtd_box whole = wm_fdtd_all_points(geometry->grid);
    const uint16_t pole = *number = (uint16_t)id;
    const wm_fdtd_material *owner = table->owners[pole];
    int index[3];
    wm_fdtd_box_index(&whole, (id >> 16) / 3, index);
    const int level = wm_fdtd_damping_level(geometry->grid, &geometry->damping, (int)((id >> 16) % 3), index);
    if (!owner || level == WM_FDTD_UNDAMPED)
        return WM_OK;
    if (table->copies[pole][level] == 0) {
        if (table->recurrences.count > UINT16_MAX)
            return wm_refuse(
                "too many poles run into the absorbing layers; end some of their bodies inside the domain");
        const wm_pole *own = &owner->optics->poles[pole - owner->first_pole];
        const wm_fdtd_pole_damping damping =
            wm_fdtd_damping_of(geometry->grid, &geometry->damping, level, owner->optics, own);
        table->copies[pole][level] = (uint16_t)table->recurrences.count;
        WM_APPEND(&table->recurrences,
                  wm_fdtd_damped_step_of(owner->optics, own, damping, geometry->grid->time_step).poles[0]);
    }
    *number = table->copies[pole][level];
    return WM_OK;
}

static wm_status upload_points(wm_fdtd_subdomain *subdomain, const wm_fdtd_raster *raster,
                               wm_fdtd_points *poles) {
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    uint64_t *addresses = NULL;
    uint32_t *starts = NULL;
    uint16_t *numbers = NULL;
    double *weights = NULL, *shares = NULL;
    WM_TAKE(&scratch, addresses, poles->count);
    WM_TAKE(&scratch, starts, poles->count + 1);
    WM_TAKE(&scratch, weights, poles->count);
    WM_TAKE(&scratch, numbers, poles->entry_count);
    WM_TAKE(&scratch, shares, poles->entry_count);
    WM_SCOPED(release) pole_table table = {0};
    WM_TRY(open_table(subdomain->geometry, &scratch, &table));
    size_t point = 0, entry = 0;
    for (const wm_fdtd_strip *strip = raster->strips; strip < raster->strips + raster->strip_count; strip++) {
        for (size_t index = 0; index < strip->points.count; index++, point++) {
            addresses[point] = strip->points.items[index].address;
            weights[point] = strip->points.items[index].curl_weight;
            starts[point + 1] = starts[point] + (uint32_t)strip->points.items[index].entry_count;
        }
        for (size_t index = 0; index < strip->entries.count; index++, entry++) {
            poles->ids[entry] = strip->entries.items[index].id;
            WM_TRY(number_entry(&table, poles->ids[entry], &numbers[entry]));
            shares[entry] = strip->entries.items[index].share;
        }
    }
    WM_TRY(wm_fdtd_upload(subdomain, "pole addresses", WM_U64, point, addresses, &poles->addresses));
    WM_TRY(wm_fdtd_upload(subdomain, "pole starts", WM_U32, point + 1, starts, &poles->starts));
    WM_TRY(wm_fdtd_upload(subdomain, "pole numbers", WM_U16, entry, numbers, &poles->kinds));
    WM_TRY(wm_fdtd_upload_reals(subdomain, "pole curl weights", point, weights, &poles->weights));
    WM_TRY(wm_fdtd_upload_reals(subdomain, "pole shares", entry, shares, &poles->shares));
    WM_TRY(wm_fdtd_upload_reals(subdomain, "pole recurrences", 4 * table.recurrences.count,
                                (const double *)table.recurrences.items, &poles->constants));
    return wm_fdtd_upload_reals(subdomain, "pole states", 2 * entry, NULL, &poles->states);
}

// It has the points of the poles, and takes their currents from E before the nonlinear terms correct that.
const wm_fdtd_term_type wm_fdtd_pole_currents = {
    .name = "pole_currents", .acts_in = has_nonlinear_poles, .apply = wm_fdtd_points_apply};

static wm_status open_poles(const wm_fdtd_term *term, wm_fdtd_subdomain *subdomain,
                            const wm_fdtd_raster *raster) {
    wm_fdtd_points *poles = &subdomain->points[term->slot];
    for (size_t strip = 0; strip < raster->strip_count; strip++) {
        poles->count += raster->strips[strip].points.count;
        poles->entry_count += raster->strips[strip].entries.count;
    }
    int narrow = 0;
    WM_TRY(wm_narrow_to_int(poles->entry_count, "the number of poles at a partition's points", &narrow));
    WM_TRY_MEMORY(poles->ids = calloc(poles->entry_count + 1, sizeof *poles->ids));
    WM_TRY(upload_points(subdomain, raster, poles));
    WM_FOR_EACH_TERM(early, subdomain->terms) {
        if (early->type != &wm_fdtd_pole_currents || !early->acts)
            continue;
        subdomain->points[early->slot] = (wm_fdtd_points){poles->addresses, poles->starts, poles->weights,
                                                          .states = poles->states, .count = poles->count};
        // The currents must not be taken again.
        WM_TRY(wm_fdtd_upload_reals(subdomain, "no pole weights", poles->count, NULL, &poles->weights));
    }
    return WM_OK;
}

const wm_fdtd_term_type wm_fdtd_poles = {.name = "poles",
                                         .acts_in = has_poles,
                                         .kernels = "fdtd/terms/poles.cl",
                                         .energy = "pole_energy",
                                         .state_count = 2,
                                         .in_sweeps = true,
                                         .open = open_poles,
                                         .apply = wm_fdtd_points_apply,
                                         .save = wm_fdtd_points_save};
