// The poles of materials and of lumped parts. The update advances them, but for the sites that it defers,
// which are this term's points.
#include "engine/fdtd/terms/stored_poles.h"
#include "engine/fdtd/update/pole_states.h"
#include "engine/fdtd/update/sweep.h"

#include <stdlib.h>

enum { GROUP_SIZE = 64 };
// What a sweep saves in a step, as the time of so many units: for each site, and in launches.
enum { UNITS_SAVED_BY_SITE = 3, UNITS_SAVED_IN_LAUNCHES = 4096 };

static bool has_poles(const wm_fdtd_geometry *geometry) {
    return geometry->pole_count > 0;
}

static bool has_nonlinear_poles(const wm_fdtd_geometry *geometry) {
    return has_poles(geometry) && geometry->nonlinear;
}

static wm_status upload_recurrences(wm_fdtd_subdomain *subdomain, const wm_fdtd_listed_pole *table) {
    const size_t count = (size_t)subdomain->geometry->pole_count;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_fdtd_recurrence *recurrences = NULL;
    WM_TAKE(&arena, recurrences, count);
    for (size_t pole = 0; pole < count; pole++)
        recurrences[pole] = table[pole].recurrence;
    return wm_fdtd_upload_reals(subdomain, "pole recurrences", WM_FDTD_RECURRENCE_SIZE * count,
                                (const double *)recurrences, &subdomain->poles.recurrences);
}

// Older runs have stored every polarisation, and go on with it.
static uint32_t freedom_of(const wm_fdtd_subdomain *subdomain, const wm_fdtd_listed_pole *pole) {
    return pole->recurrence.restoring == 0 && !subdomain->geometry->method.is_of_old_run ? WM_FDTD_FREE : 0;
}

static wm_status upload_blocks(wm_fdtd_subdomain *subdomain, const wm_fdtd_listed_pole *table,
                               const wm_fdtd_raster *raster) {
    wm_fdtd_pole_arrays *poles = &subdomain->poles;
    wm_fdtd_block_poles *all = &poles->listed;
    size_t slots = 1, listed = 1;
    for (size_t strip = 0; strip < raster->strip_count; strip++) {
        slots += raster->strips[strip].poles.ends.count;
        listed += raster->strips[strip].poles.poles.count;
    }
    WM_RESERVE(&all->ends, slots);
    WM_RESERVE(&all->poles, listed);
    for (size_t strip = 0, damped = 0; strip < raster->strip_count; strip++) {
        WM_TRY(wm_fdtd_block_poles_list(all, &raster->strips[strip].poles, damped));
        damped += raster->strips[strip].poles.damped.count;
    }
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    uint32_t *starts = NULL, *kinds = NULL;
    WM_TAKE(&arena, starts, all->ends.count + 1);
    WM_TAKE(&arena, kinds, all->poles.count);
    for (size_t block = 0; block < all->ends.count; block++) {
        starts[block + 1] = all->ends.items[block];
        poles->most = WM_MAX(poles->most, (int)(starts[block + 1] - starts[block]));
    }
    for (size_t index = 0; index < all->poles.count; index++) {
        const wm_fdtd_block_pole *own = &all->poles.items[index];
        kinds[index] = (own->damped ? WM_FDTD_DAMPED | (own->damped - 1) : own->pole) |
                       freedom_of(subdomain, &table[own->pole]);
    }
    WM_TRY(wm_fdtd_upload(subdomain, "pole starts", WM_U32, all->ends.count + 1, starts, &poles->starts));
    WM_TRY(wm_fdtd_upload(subdomain, "pole kinds", WM_U32, all->poles.count, kinds, &poles->kinds));
    WM_TRY(wm_fdtd_upload_strips(subdomain, "pole shares", raster, offsetof(wm_fdtd_strip, poles.shares),
                                 &poles->shares));
    return wm_fdtd_upload_strips(subdomain, "damped recurrences", raster,
                                 offsetof(wm_fdtd_strip, poles.damped), &poles->damped);
}

// A sweep leaves the poles of a thin metal to one thread, where a launch of their own shares them among all.
static bool crowd_a_thread(const wm_fdtd_subdomain *subdomain, const wm_fdtd_raster *raster) {
    if (!wm_fdtd_sweeps(subdomain->tuning) || subdomain->tuning->steps > 0)
        return false;
    const wm_fdtd_box all = wm_fdtd_all_sites(subdomain->layout);
    const int slabs = wm_fdtd_sweep_over(subdomain, &all, 1).slabs,
              outer = subdomain->plan->grid.dimensions - 1;
    double most = 0, sum = 0;
    for (size_t strip = 1, slab = 0; strip < raster->strip_count; strip++) {
        const int plane = raster->strips[strip].box.first[outer] - subdomain->layout->offset[outer];
        const size_t own = (size_t)plane * (size_t)slabs / (size_t)all.end[outer];
        sum = (own == slab ? sum : 0) + (double)raster->strips[strip].unit_count;
        most = WM_MAX(most, sum);
        slab = own;
    }
    const double even = (double)raster->unit_count / wm_device_describe(subdomain->device)->compute_units;
    return most - even >
           UNITS_SAVED_BY_SITE * (double)wm_fdtd_box_count(&all) / slabs + UNITS_SAVED_IN_LAUNCHES;
}

static wm_status mark_driven(const wm_fdtd_subdomain *subdomain, wm_arena *arena, uint32_t *first_units) {
    const wm_fdtd_currents *electric = &subdomain->currents[1];
    uint64_t *addresses = NULL;
    WM_TAKE(arena, addresses, electric->count);
    WM_TRY(electric->count > 0 ? wm_buffer_read(electric->addresses, 0, electric->count, addresses) : WM_OK);
    for (size_t point = 0; point < electric->count; point++) {
        uint32_t *unit = &first_units[(addresses[point] >> 5) / (size_t)subdomain->layout->lanes];
        *unit |= *unit ? WM_FDTD_DEFERRED : 0;
    }
    return WM_OK;
}

static wm_status upload_sites(wm_fdtd_subdomain *subdomain, const wm_fdtd_listed_pole *table,
                              const wm_fdtd_raster *raster, wm_fdtd_points *deferred) {
    const size_t lanes = (size_t)subdomain->layout->lanes, sites = subdomain->layout->cell_values / lanes;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    uint32_t *first_units = NULL;
    WM_COPY(&arena, first_units, raster->first_unit_of_site, sites);
    WM_TRY(mark_driven(subdomain, &arena, first_units));
    subdomain->poles.is_crowded = crowd_a_thread(subdomain, raster);
    const bool defers_all = subdomain->poles.is_crowded || subdomain->geometry->nonlinear;
    WM_SCOPED(wm_list_free) wm_fdtd_addresses addresses = {0};
    for (size_t site = 0; site < sites; site++) {
        if (first_units[site] == 0)
            continue;
        const wm_fdtd_block_poles *listed = &subdomain->poles.listed;
        const uint32_t slot = wm_fdtd_slot_of(subdomain->geometry, raster->block_of_site[site]),
                       first = listed->poles.items[wm_fdtd_first_pole_of(listed, slot)].pole;
        first_units[site] |= freedom_of(subdomain, &table[first]) | (defers_all ? WM_FDTD_DEFERRED : 0);
        if (first_units[site] & WM_FDTD_DEFERRED)
            WM_APPEND(&addresses, site * lanes << 5);
    }
    deferred->count = addresses.count;
    WM_TRY(wm_fdtd_upload(subdomain, "deferred poles", WM_U64, addresses.count, addresses.items,
                          &deferred->addresses));
    return wm_fdtd_upload(subdomain, "first units", WM_U32, sites, first_units,
                          &subdomain->poles.first_units);
}

static wm_status open_poles(const wm_fdtd_term *term, wm_fdtd_subdomain *subdomain,
                            const wm_fdtd_raster *raster) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_fdtd_listed_pole *table = NULL;
    WM_TRY(wm_fdtd_list_poles(subdomain->geometry, &arena, &table));
    WM_TRY(upload_recurrences(subdomain, table));
    WM_TRY(upload_blocks(subdomain, table, raster));
    WM_TRY(upload_sites(subdomain, table, raster, &subdomain->points[term->slot]));
    const size_t unit_values =
        2 * (size_t)wm_fdtd_electric_count(&subdomain->plan->grid) * (size_t)subdomain->layout->lanes;
    return wm_fdtd_upload_reals(subdomain, "pole states",
                                wm_round_up(raster->unit_count + 1, WM_FDTD_UNIT_RUN) * unit_values, NULL,
                                &subdomain->poles.states);
}

static wm_status launch_deferred(const wm_fdtd_solver *solver, bool takes, bool advances) {
    WM_FOR_EACH_TERM(term, &solver->terms) {
        WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
            const wm_fdtd_points *points = &subdomain->points[term->slot];
            const wm_range range = {{term->type->open == open_poles ? points->count : 0}, {GROUP_SIZE}};
            WM_TRY(WM_FDTD_LAUNCH(subdomain, "deferred_poles", range,
                                  WM_BUFFER("addresses", points->addresses),
                                  WM_UNSIGNED("count", points->count), WM_SIGNED("takes", takes),
                                  WM_SIGNED("advances", advances)));
        }
    }
    return WM_OK;
}

static wm_status take_currents(const wm_fdtd_term *term, wm_fdtd_solver *solver) {
    (void)term;
    return launch_deferred(solver, true, false);
}

static wm_status advance_poles(const wm_fdtd_term *term, wm_fdtd_solver *solver) {
    (void)term;
    return launch_deferred(solver, !solver->subdomains->geometry->nonlinear, true);
}

// It takes the poles' currents from E before the nonlinear terms correct that.
const wm_fdtd_term_type wm_fdtd_pole_currents = {
    .name = "pole_currents", .acts_in = has_nonlinear_poles, .apply = take_currents};

const wm_fdtd_term_type wm_fdtd_poles = {.name = "poles",
                                         .acts_in = has_poles,
                                         .kernels = "fdtd/terms/poles.cl",
                                         .energy = "pole_energy",
                                         .state_count = 2,
                                         .in_update = true,
                                         .open = open_poles,
                                         .apply = advance_poles,
                                         .save = wm_fdtd_poles_save};
