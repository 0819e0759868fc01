#include "engine/sph/particles/populate.h"

#include "engine/sph/particles/subdomain.h"
#include "engine/sph/physics/user/additions.h"
#include "engine/sph/setup/sites.h"

#include <math.h>
#include <string.h>

enum { BATCH_ROWS = 1 << 16 };

typedef struct batches {
    const wm_sph *sph;
    wm_sph_part *part;
    char *rows[WM_SPH_SETS][WM_ROW_KINDS];
    size_t count[WM_SPH_SETS];
} batches;

static char *field(batches *batch, int set, int property) {
    const wm_sph_physics *physics = &batch->sph->physics;
    const int kind = wm_sph_row_kind(&physics->tables[set].properties[property]);
    return batch->rows[set][kind] + batch->count[set] * physics->layouts[set].bytes[kind] +
           physics->layouts[set].offset[property];
}

static wm_status upload(batches *batch, int set) {
    const size_t count = batch->count[set];
    batch->count[set] = 0;
    return wm_sph_append_rows(batch->sph, batch->part, set, batch->rows[set], count);
}

static void store_position(const wm_sph_lattice *lattice, const wm_sph_site *site, char *position,
                           char *anchor) {
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        const uint64_t wide =
            wm_sph_coordinate(lattice, axis,
                              site->table ? site->position[axis] - lattice->domain_min[axis]
                                          : wm_sph_site_offset(lattice, axis, site->index[axis]));
        const uint32_t narrow = (uint32_t)wide;
        if (lattice->coordinate_bits == 64)
            memcpy(position + axis * sizeof wide, &wide, sizeof wide);
        else
            memcpy(position + axis * sizeof narrow, &narrow, sizeof narrow);
    }
    memcpy(anchor, position, (size_t)(lattice->dimensions * lattice->coordinate_bits / 8));
}

// Takes 0 for a property that the case does not have.
static void set_real(batches *batch, int property, double value) {
    if (property)
        wm_sph_store_reals(field(batch, WM_FLUID, property), batch->sph->description->precision, &value, 1);
}

static wm_status fill_fluid(batches *batch, const wm_sph_site *site) {
    const wm_sph *sph = batch->sph;
    const wm_sph_fluid *fluid = &sph->description->sph->fluids[site->source];
    const wm_sph_extras *extras = &sph->physics.extras;
    double density = site->rest_density, pressure = site->pressure;
    if (site->density > 0) {
        density = site->density;
        pressure = sph->numbers.bulk_modulus * (pow(density / site->rest_density, 7) - 1) / 7;
    } else if (sph->description->sph->scheme != WM_SCHEME_GAS) {
        const double seventh_power = 1 + 7 * site->pressure / sph->numbers.bulk_modulus;
        if (seventh_power <= 0)
            return wm_refuse_at(fluid->where,
                                "no density gives the initial pressure of %g Pa; raise 'sound_speed'",
                                site->pressure);
        density *= pow(seventh_power, 1.0 / 7);
    }
    set_real(batch, WM_PRESSURE, pressure);
    set_real(batch, WM_DENSITY, density);
    wm_sph_store_reals(field(batch, WM_FLUID, WM_VELOCITY), sph->description->precision, site->velocity,
                       (size_t)sph->lattice.dimensions);
    set_real(batch, extras->rest_density, site->rest_density);
    set_real(batch, extras->viscosity, site->rest_density * fluid->material->kinematic_viscosity);
    set_real(batch, extras->material_viscosity, site->rest_density * fluid->material->kinematic_viscosity);
    set_real(batch, extras->thermal_energy,
             site->pressure / ((sph->description->sph->adiabatic_index - 1) * density));
    set_real(batch, extras->smoothing_length, sph->lattice.smoothing_length);
    set_real(batch, extras->smoothing_guess, sph->lattice.smoothing_length);
    set_real(batch, extras->anchor_smoothing, sph->lattice.smoothing_length);
    set_real(batch, extras->limiter, 1);
    if (extras->inlet)
        memcpy(field(batch, WM_FLUID, extras->inlet), &(uint32_t){(uint32_t)site->inlet}, sizeof(uint32_t));
    // The position starts a record, and the id a detail.
    char *const rows[] = {field(batch, WM_FLUID, WM_POSITION), field(batch, WM_FLUID, WM_ID)};
    return wm_sph_additions_fill(sph, site, rows);
}

static wm_status add_site(void *context, const wm_sph_site *site) {
    batches *batch = context;
    const wm_sph *sph = batch->sph;
    const int set = site->is_fluid ? WM_FLUID : WM_WALL;
    memcpy(field(batch, set, WM_ID), &site->id, sizeof site->id);
    store_position(&sph->lattice, site, field(batch, set, WM_POSITION), field(batch, set, WM_ANCHOR));
    if (site->is_fluid) {
        WM_TRY(fill_fluid(batch, site));
    } else {
        const uint32_t surface =
            (wm_sph_solid_at(sph->description->sph, site->source).no_slip ? WM_SURFACE_NO_SLIP : 0) |
            (site->source < sph->description->sph->body_count ? WM_SURFACE_OF_BODY : 0);
        const uint32_t solid = (uint32_t)site->source;
        memcpy(field(batch, set, WM_SURFACE), &surface, sizeof surface);
        memcpy(field(batch, set, WM_SOLID), &solid, sizeof solid);
    }
    return ++batch->count[set] == BATCH_ROWS ? upload(batch, set) : WM_OK;
}

static wm_status populate(wm_sph *sph, wm_arena *arena) {
    const int partitions = sph->context.partitions->count;
    const double counts[] = {sph->survey.fluid_count, sph->survey.wall_count};
    batches batch = {.sph = sph};
    for (int set = 0; set < WM_SPH_SETS; set++)
        for (int kind = 0; kind < WM_ROW_KINDS; kind++)
            WM_TAKE(arena, batch.rows[set][kind], BATCH_ROWS * wm_sph_row_bytes(sph, set, kind));
    WM_FOR_PARTS (part, sph) {
        batch.part = part;
        for (int set = 0; set < WM_SPH_SETS; set++)
            WM_TRY(wm_sph_reserve_rows(sph, part, set, (size_t)(counts[set] / partitions)));
        WM_TRY(wm_sph_visit_sites(sph->description, &sph->lattice, (uint64_t)part->index,
                                  (uint64_t)partitions, add_site, &batch));
        for (int set = 0; set < WM_SPH_SETS; set++)
            WM_TRY(upload(&batch, set));
    }
    return WM_OK;
}

wm_status wm_sph_populate(wm_sph *sph) {
    wm_arena arena = {0};
    const wm_status status = populate(sph, &arena);
    wm_arena_free(&arena);
    return status;
}
