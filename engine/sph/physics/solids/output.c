// The probes that ride on solids, and the solids in snapshots.
#include "engine/sph/physics/solids/state.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const stress_parts[] = WM_STRESS_PARTS;

static wm_point interpolate(const wm_sph *sph, const wm_solid_spot *spot, double corners[8][3]) {
    const wm_sph_solids *all = wm_solids_of(sph);
    double own[3] = {0};
    for (int corner = 0; corner < 1 << sph->lattice.dimensions; corner++)
        for (int axis = 0; axis < 3; axis++)
            own[axis] +=
                wm_corner_weight(sph->lattice.dimensions, corner, spot->place) * corners[corner][axis];
    return wm_solid_from_grid(&all->solids[all->cells.items[spot->cell].solid].grid, own);
}

// ---- Probes

// A probe's point as its own cell sees it, and for a stress also as the next cell along each axis does.
typedef struct probe_spots {
    wm_solid_spot spots[4];
    double weights[4];
    size_t count;
} probe_spots;

static size_t slots_of_cell(const wm_sph *sph) {
    return (size_t)sph->lattice.dimensions << sph->lattice.dimensions;
}

// Every partition knows the nodes, so the first alone records them.
static wm_status sample(wm_sph *sph, const wm_sph_reading *reading, size_t row_slot) {
    const probe_spots *at = reading->details;
    const wm_sph_subdomain *sub = sph->subdomains;
    const wm_solid_subdomain *own = wm_solid_subdomain_of(sph, sub);
    for (size_t index = 0; sub->index == 0 && index < at->count; index++)
        WM_TRY(WM_SPH_RUN(&sub->sets[WM_WALL], own->program, "sample_corners", slots_of_cell(sph),
                          WM_UNSIGNED("cell", at->spots[index].cell),
                          WM_UNSIGNED("of_velocity", reading->probe->solid_field == WM_SOLID_VELOCITY),
                          WM_BUFFER("cells", own->cells), WM_BUFFER("nodes", own->nodes),
                          WM_BUFFER("samples", sub->samples),
                          WM_UNSIGNED("slot", row_slot + reading->slot + index * slots_of_cell(sph))));
    return WM_OK;
}

static void read_sums(const wm_sph *sph, const wm_sph_reading *reading, const wm_exact_sum *sums,
                      double *values) {
    const probe_spots *at = reading->details;
    const wm_solid_field field = reading->probe->solid_field;
    const size_t dimensions = (size_t)sph->lattice.dimensions;
    double parts[6] = {0};
    for (const wm_solid_spot *spot = at->spots; spot < at->spots + at->count; spot++) {
        double corners[8][3] = {0}, own[6] = {0};
        for (size_t slot = 0; slot < slots_of_cell(sph); slot++)
            corners[slot / dimensions][slot % dimensions] = wm_exact_sum_value(sums++);
        if (field >= WM_SOLID_STRESS)
            wm_solid_stress(sph, spot, corners, own);
        else
            memcpy(own, interpolate(sph, spot, corners).at, sizeof(wm_point));
        for (int part = 0; part < 6; part++)
            parts[part] += own[part] * at->weights[spot - at->spots];
    }
    if (field == WM_SOLID_VON_MISES)
        *values = wm_von_mises(parts);
    else
        memcpy(values, parts + WM_MAX(reading->probe->component, 0),
               (reading->column_count - 1) * sizeof *values);
}

static void add_columns(const wm_sph *sph, wm_sph_reading *reading) {
    const wm_sph_probe *probe = reading->probe;
    if (probe->solid_field == WM_SOLID_VON_MISES) {
        wm_sph_add_column(reading, "von_mises_stress", -1, "Pa");
        return;
    }
    const bool is_stress = probe->solid_field == WM_SOLID_STRESS,
               is_velocity = probe->solid_field == WM_SOLID_VELOCITY;
    for (int part = 0; part < (is_stress ? 2 : 1) * sph->lattice.dimensions && part < 6; part++) {
        char name[16];
        snprintf(name, sizeof name, "stress_%s", stress_parts[part]);
        if (probe->component >= 0 && probe->component != part)
            continue;
        if (is_stress)
            wm_sph_add_column(reading, name, -1, "Pa");
        else
            wm_sph_add_column(reading, is_velocity ? "velocity" : "displacement", part,
                              is_velocity ? "m/s" : "m");
    }
}

static double locate_probe(const wm_sph *sph, const wm_sph_probe *probe, const double point[3], double reach,
                           wm_solid_spot *spot) {
    return wm_solid_locate(sph, &wm_solids_of(sph)->solids[probe->body - wm_first_elastic(sph)], point, reach,
                           spot);
}

// Moves the site of a probe of the fluid with the nearest place in the solid.
static wm_status carry_site(wm_sph *sph, const wm_sph_reading *reading) {
    const wm_sph_probe_sites *sites = reading->details;
    wm_solid_spot spot = {0};
    locate_probe(sph, reading->probe, reading->probe->point, sph->lattice.support, &spot);
    double vectors[2][4] = {0};
    for (int axis = 0; axis < sph->lattice.dimensions && axis < 3; axis++) {
        vectors[0][axis] = spot.place[axis];
        vectors[1][axis] = reading->probe->point[axis] - wm_sph_position(&sph->lattice, axis, 0, 0);
    }
    size_t bytes = 0;
    for (int index = 0; index < 2; index++)
        bytes = wm_sph_store_reals(vectors[index], sph->description->precision, vectors[index], 4);
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_solid_subdomain *own = wm_solid_subdomain_of(sph, sub);
        WM_TRY(WM_SPH_RUN(
            &sub->sets[WM_WALL], own->program, "carry_site", 1, WM_UNSIGNED("site", sites->first),
            WM_UNSIGNED("stride", sizeof(wm_sph_probe_site) / sizeof(uint64_t)),
            WM_UNSIGNED("cell", spot.cell), WM_VALUE("spot", vectors[0], bytes),
            WM_VALUE("home", vectors[1], bytes), WM_BUFFER("solids", own->constants),
            WM_BUFFER("cells", own->cells), WM_BUFFER("nodes", own->nodes), WM_BODY_SHARED_ARGUMENT(sph),
            WM_BUFFER("sites", sites->buffers[sub - sph->subdomains])));
    }
    return WM_OK;
}

// Of a cell.
static const double nudge = 1e-4;

// Finds the cell at a place beyond another. One that the clamp holds whole has no stress, and does not count.
static bool find_strained(const wm_sph *sph, const wm_sph_probe *probe, wm_solid_spot beyond,
                          wm_solid_spot *found) {
    return locate_probe(sph, probe, wm_solid_home(sph, &beyond).at, 0, found) == 0 &&
           !wm_solid_cell_is_held(sph, found->cell);
}

// The next cell towards the point, or else that on the other side, gives the slope along an axis.
static void add_next_cell(const wm_sph *sph, const wm_sph_probe *probe, int axis, probe_spots *at) {
    const wm_cell_shape *shapes = wm_solids_of(sph)->shapes.items, *own = &shapes[at->spots->cell];
    const double place = at->spots->place[axis];
    for (int turn = 0; turn < 2; turn++) {
        const int side = (place > own->centroid[axis]) != turn;
        wm_solid_spot beyond = *at->spots, *next = &at->spots[at->count];
        beyond.place[axis] = side ? 1 + nudge : -nudge;
        if (!find_strained(sph, probe, beyond, next))
            continue;
        const double ratio = shapes[next->cell].inverse_size[axis] / own->inverse_size[axis],
                     centroid = side + (shapes[next->cell].centroid[axis] - !side) / ratio;
        next->place[axis] = !side + (place - side) * ratio;
        at->weights[at->count] = (place - own->centroid[axis]) / (centroid - own->centroid[axis]);
        at->weights[0] -= at->weights[at->count++];
        return;
    }
}

// A cell's stress holds at its centroid, so that at the point is interpolated, or extrapolated to an end.
static void add_cells_around(const wm_sph *sph, const wm_sph_probe *probe, probe_spots *at) {
    const int dimensions = sph->lattice.dimensions;
    bool is_strained = false;
    for (int corner = 0; corner < 1 << dimensions && !is_strained; corner++) {
        wm_solid_spot beyond = *at->spots, found;
        for (int axis = 0; axis < dimensions && axis < 3; axis++)
            beyond.place[axis] += corner >> axis & 1 ? nudge : -nudge;
        is_strained = find_strained(sph, probe, beyond, &found);
        *at->spots = is_strained ? found : *at->spots;
    }
    for (int axis = 0; is_strained && axis < dimensions && axis < 3; axis++)
        add_next_cell(sph, probe, axis, at);
}

wm_status wm_solids_plan_probe(wm_sph *sph, wm_sph_reading *reading) {
    const wm_sph_probe *probe = reading->probe;
    if (!probe->solid_field && !(probe->rides && probe->body >= wm_first_elastic(sph)))
        return WM_OK;
    probe_spots *at;
    WM_TAKE(&sph->arena, at, 1);
    if (isinf(locate_probe(sph, probe, probe->point,
                           probe->rides ? sph->lattice.support : sph->lattice.spacing / 2, at->spots)))
        return wm_refuse_at(probe->where,
                            "the point of '%s' does not lie on '%s'; give it where the solid is at the start",
                            probe->name, sph->description->sph->bodies[probe->body].name);
    if (probe->rides) {
        reading->prepare = carry_site;
        return WM_OK;
    }
    at->count = 1;
    at->weights[0] = 1;
    if (probe->solid_field >= WM_SOLID_STRESS)
        add_cells_around(sph, probe, at);
    add_columns(sph, reading);
    reading->details = at;
    reading->slot_count = at->count * slots_of_cell(sph);
    reading->sample = sample;
    reading->read = read_sums;
    return WM_OK;
}

// ---- Snapshots, with a point for each cell and then for each facet

enum { ID, POSITION, BODY, DISPLACEMENT, VELOCITY, VON_MISES, FIRST_STRESS };

typedef struct shown_points {
    const wm_sph *sph;
    WM_LIST(wm_solid_spot) spots;
} shown_points;

static void free_points(shown_points *points) {
    free(points->spots.items);
}

static double wrapped(const wm_sph_lattice *lattice, int axis, double position) {
    return lattice->periodic[axis]
               ? position - lattice->range[axis] *
                                floor((position - lattice->domain_min[axis]) / lattice->range[axis])
               : position;
}

static wm_status read_rows(void *context, int column, size_t first, size_t count, void *values) {
    const shown_points *points = context;
    const wm_sph *sph = points->sph;
    const wm_sph_solids *all = wm_solids_of(sph);
    for (size_t row = 0; row < count; row++) {
        const wm_solid_spot *spot = &points->spots.items[first + row];
        const wm_cell_links *cell = &all->cells.items[spot->cell];
        double corners[8][3] = {0}, stress[6];
        for (int entry = 0; entry < 3 << sph->lattice.dimensions; entry++) {
            const wm_node_state *node = &all->nodes[cell->nodes[entry / 3]];
            corners[entry / 3][entry % 3] = column == VELOCITY
                                                ? node->velocity[entry % 3]
                                                : node->shift[entry % 3] + node->shift_carry[entry % 3];
        }
        if (column == ID) {
            ((uint64_t *)values)[row] = first + row;
        } else if (column == BODY) {
            ((uint32_t *)values)[row] = (uint32_t)all->solids[cell->solid].body;
        } else if (column < VON_MISES) {
            const wm_point vector = interpolate(sph, spot, corners), home = wm_solid_home(sph, spot);
            for (int axis = 0; axis < 3; axis++)
                ((double *)values)[3 * row + (size_t)axis] =
                    column == POSITION ? wrapped(&sph->lattice, axis, home.at[axis] + vector.at[axis])
                                       : vector.at[axis];
        } else {
            wm_solid_stress(sph, spot, corners, stress);
            ((float *)values)[row] =
                (float)(column == VON_MISES ? wm_von_mises(stress) : stress[column - FIRST_STRESS]);
        }
    }
    return WM_OK;
}

static wm_status list_points(const wm_sph_solids *all, shown_points *points) {
    for (uint32_t cell = 0; cell < all->cells.count; cell++) {
        const double *place = all->shapes.items[cell].centroid;
        WM_APPEND(&points->spots, (wm_solid_spot){cell, {place[0], place[1], place[2]}});
    }
    for (size_t coat = 0; coat < all->coat_count; coat++) {
        const double *place = all->coat_places[coat].place;
        if (all->coat_places[coat].area > 0)
            WM_APPEND(&points->spots, (wm_solid_spot){all->coats[coat].cell, {place[0], place[1], place[2]}});
    }
    return WM_OK;
}

wm_status wm_solids_snapshot(wm_sph *sph, wm_snapshot_writer *writer) {
    static const wm_property columns[] = {
        {"id", WM_U64, 1, "1", 0},         {"position", WM_F64, 3, "m", 0},
        {"body", WM_U32, 1, "1", 0},       {"displacement", WM_F64, 3, "m", 0},
        {"velocity", WM_F64, 3, "m/s", 0}, {"von_mises_stress", WM_F32, 1, "Pa", 0},
        {"stress_xx", WM_F32, 1, "Pa", 0}, {"stress_yy", WM_F32, 1, "Pa", 0},
        {"stress_zz", WM_F32, 1, "Pa", 0}, {"stress_xy", WM_F32, 1, "Pa", 0},
        {"stress_yz", WM_F32, 1, "Pa", 0}, {"stress_xz", WM_F32, 1, "Pa", 0}};
    const wm_sph_solids *all = wm_solids_of(sph);
    WM_SCOPED(free_points) shown_points points = {.sph = sph};
    if (wm_ranks_self(sph->ranks) == 0) {
        WM_TRY(wm_bodies_read_reals(sph, all->subdomains[0].nodes, all->nodes,
                                    all->links.count * WM_REALS_IN(wm_node_state)));
        WM_TRY(list_points(all, &points));
    }
    const wm_row_source source = {points.spots.count, &points, read_rows};
    return writer->particles(writer, "solid_particles",
                             &(wm_rows){columns, FIRST_STRESS + 2 * sph->lattice.dimensions, &source, 1});
}
