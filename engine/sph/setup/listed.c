#include "engine/sph/setup/listed.h"

#include "engine/case/particle_table.h"

static bool is_kept(const wm_case *description, const wm_sph_lattice *lattice, const wm_sph_fluid *fluid,
                    const double position[3]) {
    for (int axis = 0; axis < lattice->dimensions; axis++)
        for (int end = 0; end < 2; end++) {
            const wm_sph_side_kind side = lattice->sides[axis][end];
            const double offset = position[axis] - lattice->domain_min[axis];
            const double beyond = end ? offset - (double)lattice->sites[axis] * lattice->step[axis] : -offset;
            if (beyond > (side == WM_SIDE_OPEN || wm_sph_has_buffer(side) ? 0 : lattice->spacing))
                return false;
        }
    for (size_t body = 0; body < description->sph->body_count; body++)
        if (wm_shape_contains(&description->sph->bodies[body].shape, position))
            return false;
    return wm_shape_contains(&fluid->shape, position);
}

// What the case gives replaces the file's column.
static void fill_site(const wm_sph_fluid *fluid, size_t row, wm_sph_site *site) {
    const wm_particle_table *table = site->table;
    site->row = row;
    for (int axis = 0; axis < 3; axis++) {
        site->position[axis] = table->positions[row][axis];
        site->velocity[axis] = table->velocities && !fluid->velocity[0]
                                   ? table->velocities[row][axis]
                                   : wm_expression_value(fluid->velocity[axis], table->positions[row], 0);
    }
    site->pressure = table->pressures && !fluid->pressure
                         ? table->pressures[row]
                         : wm_expression_value(fluid->pressure, site->position, 0);
    site->is_pressure_given = table->pressures || fluid->pressure;
    site->density = table->densities && !table->pressures && !fluid->pressure ? table->densities[row] : 0;
}

wm_status wm_sph_visit_listed(const wm_case *description, const wm_sph_lattice *lattice,
                              uint64_t ids_per_source, uint64_t first, uint64_t stride,
                              wm_sph_site_visitor *visit, void *context) {
    for (size_t source = 0; source < description->sph->fluid_count; source++) {
        const wm_sph_fluid *fluid = &description->sph->fluids[source];
        const wm_particle_table *table = fluid->particles;
        if (!table)
            continue;
        if (table->count > ids_per_source)
            return wm_refuse_at(fluid->where,
                                "%s has %zu particles, more than the domain holds at a spacing of %g m",
                                table->file, table->count, lattice->spacing);
        const double *rest_densities = NULL;
        WM_TRY(wm_particle_table_find(table, "rest_density", 1, &rest_densities));
        wm_sph_site site = {.is_fluid = true,
                            .is_off_centre = true,
                            .source = source,
                            .table = table,
                            .rest_density = fluid->material->density.value};
        for (uint64_t row = first; row < table->count; row += stride) {
            if (!is_kept(description, lattice, fluid, table->positions[row]) ||
                (rest_densities && fabs(rest_densities[row] / site.rest_density - 1) > 1e-6))
                continue;
            fill_site(fluid, row, &site);
            site.id = source * ids_per_source + row;
            WM_TRY(visit(context, &site));
        }
    }
    return WM_OK;
}

wm_status wm_sph_listed_value(const wm_sph_site *site, const char *name, int components,
                              const double **value) {
    const double *column = NULL;
    WM_TRY(site->table ? wm_particle_table_find(site->table, name, components, &column) : WM_OK);
    *value = column ? column + site->row * components : NULL;
    return WM_OK;
}
