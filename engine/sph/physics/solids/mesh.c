// Makes a solid's cells and nodes on its grid.
#include "engine/sph/physics/solids/state.h"

// A cell that the solid fills less of is left out.
static const double least_share = 0.02;
// A solid with more of its volume in cut cells gets so many cells across its thickness, down to a share of
// the spacing.
static const double most_cut_share = 0.3, cells_across = 3, finest_share = 0.1;
// Of the longest stable sub-step. Viscosity and contacts take the rest.
static const double courant_number = 0.85;

static uint64_t key_of(const wm_solid_grid *grid, const int64_t index[3]) {
    return (uint64_t)index[0] +
           grid->planes[0].count * ((uint64_t)index[1] + grid->planes[1].count * (uint64_t)index[2]);
}

static bool next_index(const int64_t low[3], const int64_t high[3], int64_t index[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (++index[axis] < high[axis])
            return true;
        index[axis] = low[axis];
    }
    return false;
}

static wm_point point_in(const wm_sph *sph, const wm_solid_grid *grid, const int64_t index[3],
                         const double place[3]) {
    double own[3] = {0};
    for (int axis = 0; axis < sph->lattice.dimensions && axis < 3; axis++) {
        const double *planes = grid->planes[axis].items + index[axis];
        own[axis] = planes[0] + place[axis] * (planes[1] - planes[0]);
    }
    return wm_solid_from_grid(grid, own);
}

// How far the point lies beyond the nearest side of the domain.
static double beyond_domain(const wm_sph_lattice *lattice, const double point[3]) {
    double beyond = -INFINITY;
    for (int axis = 0; axis < lattice->dimensions && axis < 3; axis++) {
        const double offset = point[axis] - lattice->domain_min[axis];
        beyond = fmax(beyond, fmax(-offset, offset - (double)lattice->sites[axis] * lattice->step[axis]));
    }
    return beyond;
}

// Gives the share of the cell that the solid fills.
static double measure_cell(const wm_sph *sph, const wm_solid *solid, const int64_t index[3],
                           wm_cell_shape *cell) {
    const wm_shape *shape = &solid->description->shape;
    const int dimensions = sph->lattice.dimensions;
    double sizes[3] = {0}, sums[2][3] = {0}, count = 0, total = 0;
    for (int axis = 0; axis < dimensions && axis < 3; axis++)
        sizes[axis] =
            solid->grid.planes[axis].items[index[axis] + 1] - solid->grid.planes[axis].items[index[axis]];
    const wm_point middle = point_in(sph, &solid->grid, index, (const double[]){0.5, 0.5, 0.5});
    const double radius = sqrt(wm_dot(sizes, sizes)) / 2,
                 distance = fmax(wm_shape_distance(shape, middle.at, 2 * radius),
                                 beyond_domain(&sph->lattice, middle.at));
    if (distance > radius)
        return 0;
    const int64_t across = distance < -radius && !shape->condition && !shape->is_stepped ? 1
                           : dimensions == 2                                             ? 16
                                                                                         : 6;
    const int64_t low[3] = {0}, high[3] = {across, across, dimensions == 3 ? across : 1};
    int64_t sample[3] = {0};
    do {
        double place[3];
        for (int axis = 0; axis < 3; axis++)
            place[axis] = ((double)sample[axis] + 0.5) / (double)high[axis];
        const wm_point point = point_in(sph, &solid->grid, index, place);
        total++;
        if (beyond_domain(&sph->lattice, point.at) > 0 || !wm_shape_contains(shape, point.at))
            continue;
        count++;
        for (int axis = 0; axis < 3; axis++) {
            sums[0][axis] += place[axis] - 0.5;
            sums[1][axis] += pow(place[axis] - 0.5, 2);
        }
    } while (next_index(low, high, sample));
    *cell = (wm_cell_shape){.volume = count / total};
    for (int axis = 0; axis < dimensions && axis < 3 && count > 0; axis++) {
        const double mean = sums[0][axis] / count;
        cell->volume *= sizes[axis];
        cell->inverse_size[axis] = 1 / sizes[axis];
        cell->centroid[axis] = 0.5 + mean;
        cell->spread[axis] = pow(sizes[axis], 2) *
                             (sums[1][axis] / count - mean * mean + 1 / (12.0 * (double)(across * across)));
    }
    return count / total;
}

// A node is clamped if it is nearer to the clamp than the next one is.
static bool is_clamped(const wm_sph *sph, const wm_solid *solid, const int64_t node[3]) {
    const wm_elastic_solid *given = solid->description->motion.elastic;
    const int64_t low[3] = {-2, -2, sph->lattice.dimensions == 3 ? -2 : 0}, high[3] = {3, 3, 1 - low[2]};
    int64_t way[3] = {low[0], low[1], low[2]};
    for (bool goes_on = given->is_clamped; goes_on; goes_on = next_index(low, high, way)) {
        int64_t cell[3];
        double place[3];
        for (int axis = 0; axis < 3; axis++) {
            cell[axis] =
                WM_MAX(WM_MIN(node[axis] - (way[axis] < 0), (int64_t)solid->grid.planes[axis].count - 2), 0);
            place[axis] =
                (double)(node[axis] - cell[axis]) + (double)way[axis] * (way[axis] % 2 ? 0.01 : 0.225);
        }
        if (wm_shape_contains(&given->clamp, point_in(sph, &solid->grid, cell, place).at))
            return true;
    }
    return false;
}

// A cut cell keeps some mass on its far corners, or a sliver would shorten the sub-step without bound.
static double mass_place(double centroid) {
    return fmin(fmax(centroid, 0.25), 0.75);
}

// From a bound on the highest frequency of the cell alone.
static double stable_step(const wm_solid_constants *constants, const wm_cell_shape *cell, int dimensions) {
    double sum = 0, most = 0, skew = 1;
    for (int axis = 0; axis < dimensions && axis < 3; axis++) {
        const double centroid = cell->centroid[axis], place = mass_place(centroid),
                     square = pow(cell->inverse_size[axis], 2) / (place * (1 - place));
        sum += square;
        most = fmax(most, square);
        skew += fabs(centroid - 0.5) / 2 + 2 * fabs(centroid - place);
    }
    const double lambda = constants->swelling_modulus - constants->shear_modulus;
    return 2 * courant_number *
           sqrt(constants->density / (skew * (lambda * sum + 2 * constants->shear_modulus * most)));
}

static wm_status add_node(wm_sph *sph, size_t index, const int64_t node[3], const wm_point *home) {
    wm_sph_solids *all = wm_solids_of(sph);
    wm_node_links links = {.solid = (uint32_t)index,
                           .is_clamped = is_clamped(sph, &all->solids[index], node)};
    memset(links.corners, 0xFF, sizeof links.corners);
    wm_node_lever lever = {0};
    const size_t carrier = all->solids[index].description->motion.elastic->carrier;
    if (carrier != WM_NO_BODY)
        wm_subtract(home->at, wm_bodies_of(sph)->bodies[carrier].reference, lever.lever);
    if (links.is_clamped)
        WM_APPEND(&all->clamped, (uint32_t)all->links.count);
    WM_APPEND(&all->links, links);
    WM_APPEND(&all->levers, lever);
    WM_APPEND(&all->homes, *home);
    return WM_OK;
}

bool wm_solid_cell_is_held(const wm_sph *sph, uint32_t cell) {
    const wm_sph_solids *all = wm_solids_of(sph);
    bool is_held = true;
    for (int corner = 0; corner < 1 << sph->lattice.dimensions; corner++)
        is_held &= all->links.items[all->cells.items[cell].nodes[corner]].is_clamped != 0;
    return is_held;
}

static wm_status link_cell(wm_sph *sph, size_t index, const int64_t at[3], wm_index_map *node_map) {
    wm_sph_solids *all = wm_solids_of(sph);
    wm_solid *solid = &all->solids[index];
    wm_solid_constants *constants = &all->constants[index];
    const wm_cell_shape *shape = &all->shapes.items[all->cells.count];
    const int dimensions = sph->lattice.dimensions, corners = 1 << dimensions;
    const double place[] = {mass_place(shape->centroid[0]), mass_place(shape->centroid[1]),
                            mass_place(shape->centroid[2])};
    wm_cell_links cell = {.solid = (uint32_t)index};
    for (int corner = 0; corner < corners; corner++) {
        const int64_t node[] = {at[0] + (corner & 1), at[1] + (corner >> 1 & 1), at[2] + (corner >> 2)};
        size_t found;
        WM_TRY(wm_index_map_enter(node_map, key_of(&solid->grid, node), all->links.count, &found));
        if (found == all->links.count) {
            const wm_point home =
                point_in(sph, &solid->grid, at, (const double[]){corner & 1, corner >> 1 & 1, corner >> 2});
            WM_TRY(add_node(sph, index, node, &home));
        }
        cell.nodes[corner] = (uint32_t)found;
        all->links.items[found].corners[corner] =
            (uint32_t)(all->cells.count * (size_t)corners) + (uint32_t)corner;
        all->levers.items[found].mass +=
            constants->density * shape->volume * wm_corner_weight(dimensions, corner, place);
    }
    WM_APPEND(&all->cells, cell);
    if (!wm_solid_cell_is_held(sph, (uint32_t)all->cells.count - 1))
        constants->stable_step = fmin(constants->stable_step, stable_step(constants, shape, dimensions));
    solid->mass += constants->density * shape->volume;
    return WM_OK;
}

static void count_cells(const wm_solid_grid *grid, int64_t counts[3]) {
    for (int axis = 0; axis < 3; axis++)
        counts[axis] = (int64_t)grid->planes[axis].count - 1;
}

static wm_status fill_grid(wm_sph *sph, wm_solid *solid, double spacing) {
    wm_sph_solids *all = wm_solids_of(sph);
    const double cells = sph->fit->bodies[solid->body].volume / pow(spacing, sph->lattice.dimensions),
                 cell_bytes = 500;
    WM_TRY(wm_partitions_require_memory(
        sph->context.partitions, 0, cell_bytes * (cells + solid->first_cell), 0, solid->description->where,
        "each device holds all cells of the solids; give them a wider 'spacing'"));
    wm_solid_grid_free(&solid->grid);
    wm_index_map_free(&solid->cell_map);
    all->shapes.count = solid->first_cell;
    WM_TRY(wm_solid_grid_make(sph->fit, solid->body, spacing, &solid->grid));
    int64_t at[3] = {0}, counts[3];
    double volumes[2] = {0};
    count_cells(&solid->grid, counts);
    do {
        wm_cell_shape shape;
        const double share = measure_cell(sph, solid, at, &shape);
        if (share < least_share)
            continue;
        volumes[share < 1] += shape.volume;
        WM_TRY(
            wm_index_map_enter(&solid->cell_map, key_of(&solid->grid, at), all->shapes.count, &(size_t){0}));
        WM_APPEND(&all->shapes, shape);
    } while (next_index((const int64_t[3]){0}, counts, at));
    solid->cut_share = volumes[1] > 0 ? volumes[1] / (volumes[0] + volumes[1]) : volumes[0] == 0;
    solid->end_cell = (uint32_t)all->shapes.count;
    return WM_OK;
}

// Cut cells bend well only where several lie across the solid.
static wm_status choose_cells(wm_sph *sph, wm_solid *solid) {
    const wm_sph_body *body = solid->description;
    const wm_setting *spacing = &body->motion.elastic->spacing;
    const double thickness = wm_solid_thickness(sph->fit, solid->body), wanted = thickness / cells_across;
    WM_TRY(fill_grid(sph, solid, spacing->value));
    if (solid->cut_share <= most_cut_share || wanted >= spacing->value)
        return WM_OK;
    if (spacing->given ? 2 * wanted < spacing->value : wanted < finest_share * spacing->value)
        return wm_refuse_at(spacing->given ? spacing->where : body->where,
                            "'%s' is curved and only about %.3g m thick, so its cells must be as small as "
                            "%.3g m; give it that "
                            "'spacing', or draw it with flat faces at right angles",
                            body->name, thickness, wanted);
    return spacing->given ? WM_OK : fill_grid(sph, solid, wanted);
}

wm_status wm_solids_mesh(wm_sph *sph, size_t index) {
    wm_sph_solids *all = wm_solids_of(sph);
    wm_solid *solid = &all->solids[index];
    solid->first_cell = (uint32_t)all->shapes.count;
    WM_TRY(choose_cells(sph, solid));
    if (solid->end_cell == solid->first_cell)
        return wm_refuse_at(solid->description->where, "'%s' fills no cell; give it a finer 'spacing'",
                            solid->description->name);
    memcpy(all->constants[index].axes, solid->grid.axes, sizeof solid->grid.axes);
    all->constants[index].stable_step = INFINITY;
    WM_SCOPED(wm_index_map_free) wm_index_map node_map = {0};
    int64_t at[3] = {0}, counts[3];
    count_cells(&solid->grid, counts);
    do {
        if (wm_index_map_find(&solid->cell_map, key_of(&solid->grid, at)) >= 0)
            WM_TRY(link_cell(sph, index, at, &node_map));
    } while (next_index((const int64_t[3]){0}, counts, at));
    return WM_OK;
}

double wm_solid_locate(const wm_sph *sph, const wm_solid *solid, const double point[3], double reach,
                       wm_solid_spot *spot) {
    const wm_solid_grid *grid = &solid->grid;
    const wm_point own = wm_solid_to_grid(grid, point);
    int64_t low[3], high[3], at[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = low[axis] = wm_solid_grid_index(grid, axis, own.at[axis] - reach);
        high[axis] = wm_solid_grid_index(grid, axis, own.at[axis] + reach) + 1;
    }
    double nearest = INFINITY;
    do {
        const int32_t cell = wm_index_map_find(&solid->cell_map, key_of(grid, at));
        if (cell < 0)
            continue;
        wm_solid_spot found = {.cell = (uint32_t)cell};
        double distance = 0;
        for (int axis = 0; axis < sph->lattice.dimensions && axis < 3; axis++) {
            const double *planes = grid->planes[axis].items + at[axis],
                         within = fmin(fmax(own.at[axis], planes[0]), planes[1]);
            found.place[axis] = (within - planes[0]) / (planes[1] - planes[0]);
            distance = hypot(distance, own.at[axis] - within);
        }
        if (distance < nearest && distance <= reach) {
            nearest = distance;
            *spot = found;
        }
    } while (next_index(low, high, at));
    return nearest;
}

wm_point wm_solid_home(const wm_sph *sph, const wm_solid_spot *spot) {
    const wm_sph_solids *all = wm_solids_of(sph);
    wm_point home = {0};
    for (int corner = 0; corner < 1 << sph->lattice.dimensions; corner++)
        for (int axis = 0; axis < 3; axis++)
            home.at[axis] += wm_corner_weight(sph->lattice.dimensions, corner, spot->place) *
                             all->homes.items[all->cells.items[spot->cell].nodes[corner]].at[axis];
    return home;
}
