// Puts the solids' wall particles, their coats, on their cells.
#include "engine/sph/physics/solids/state.h"

// The point of the facet's disc that lies nearest.
static wm_point foot_on(const wm_sph_lattice *lattice, const wm_sph_facet *facet, const double point[3]) {
    double apart[3];
    wm_subtract(point, facet->centre, apart);
    const double height = wm_dot(apart, facet->normal);
    for (int axis = 0; axis < 3; axis++)
        apart[axis] -= height * facet->normal[axis];
    const double share = fmin(0.7 * lattice->spacing / (wm_vector_length(apart) + 1e-30), 1);
    return (wm_point){{facet->centre[0] + share * apart[0], facet->centre[1] + share * apart[1],
                       facet->centre[2] + share * apart[2]}};
}

static wm_status find_spot(const wm_sph *sph, const wm_sph_wall_particle *wall, wm_solid_spot *spot,
                           double offset[3]) {
    const wm_solid *solid = &wm_solids_of(sph)->solids[(size_t)wall->solid - wm_first_elastic(sph)];
    const wm_sph_lattice *lattice = &sph->lattice;
    double place[3];
    // A ghost may lie beyond a periodic side.
    const wm_sph_facet *facet = &sph->fit->facets.items[wall->nearest_facet];
    for (int axis = 0; axis < 3; axis++)
        place[axis] = wall->position[axis] -
                      (lattice->periodic[axis] && wall->ghost_share > 0
                           ? lattice->range[axis] *
                                 rint((wall->position[axis] - facet->centre[axis]) / lattice->range[axis])
                           : 0);
    memset(offset, 0, 3 * sizeof *offset);
    if (isfinite(wm_solid_locate(sph, solid, place, 1e-3 * solid->grid.spacing, spot)))
        return WM_OK;
    const wm_point foot =
        wall->ghost_share > 0 ? foot_on(lattice, facet, place) : (wm_point){{place[0], place[1], place[2]}};
    for (int round = 0;
         isinf(wm_solid_locate(sph, solid, foot.at, ldexp(solid->grid.spacing, round - 1), spot)); round++)
        if (ldexp(solid->grid.spacing, round - 1) > lattice->support)
            return wm_refuse_at(
                solid->description->where,
                "'%s' is too thin for its cells near (%g, %g, %g); give it a finer 'spacing' than %g m",
                solid->description->name, foot.at[0], foot.at[1], foot.at[2], solid->grid.spacing);
    wm_subtract(place, wm_solid_home(sph, spot).at, place);
    memcpy(offset, wm_solid_to_grid(&solid->grid, place).at, 3 * sizeof *offset);
    return WM_OK;
}

// What the clamp holds may lie against its body, and makes no contact.
static bool makes_contact(const wm_sph *sph, const wm_sph_wall_particle *wall) {
    const wm_elastic_solid *solid = sph->description->sph->bodies[wall->solid].motion.elastic;
    for (int way = 0; solid->is_clamped && way < (sph->lattice.dimensions == 2 ? 9 : 27); way++) {
        const int steps[] = {way % 3 - 1, way / 3 % 3 - 1, sph->lattice.dimensions == 2 ? 0 : way / 9 - 1};
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = wall->position[axis] + 0.75 * sph->lattice.spacing * steps[axis];
        if (wall->facet == WM_SPH_NOTHING || wm_shape_contains(&solid->clamp, point))
            return false;
    }
    return wall->facet != WM_SPH_NOTHING;
}

// The mass that a facet may count on when all others push too.
static wm_status share_masses(wm_sph *sph) {
    const wm_sph_solids *all = wm_solids_of(sph);
    const int dimensions = sph->lattice.dimensions;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double *pressed;
    WM_TAKE(&arena, pressed, all->links.count);
    for (int pass = 0; pass < 2; pass++)
        for (size_t coat = 0; coat < all->coat_count; coat++) {
            wm_coat_place *own = &all->coat_places[coat];
            double mobility = 0;
            for (int corner = 0; all->coats[coat].facet != WM_SOLID_NONE && corner < 1 << dimensions;
                 corner++) {
                const uint32_t node = all->cells.items[all->coats[coat].cell].nodes[corner];
                const double weight = wm_corner_weight(dimensions, corner, own->place);
                pressed[node] += pass == 0 ? weight * own->area : 0;
                mobility += weight * pressed[node] / all->levers.items[node].mass;
            }
            own->contact_mass = mobility > 0 ? own->area / mobility : 0;
        }
    return WM_OK;
}

wm_status wm_solids_attach_coats(wm_sph *sph) {
    wm_sph_solids *all = wm_solids_of(sph);
    const wm_sph_fit *fit = sph->fit;
    const int32_t first_elastic = (int32_t)wm_first_elastic(sph);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_solid_spot *spots;
    double(*offsets)[3];
    WM_TAKE(&arena, spots, fit->walls.count);
    WM_TAKE(&arena, offsets, fit->walls.count);
    for (size_t index = 0; index < fit->walls.count; index++)
        if (fit->walls.items[index].solid >= first_elastic) {
            WM_TRY(find_spot(sph, &fit->walls.items[index], &spots[index], offsets[index]));
            all->cells.items[spots[index].cell].end_coat++;
        }
    for (wm_cell_links *cell = all->cells.items; cell < all->cells.items + all->cells.count; cell++) {
        cell->first_coat = (uint32_t)all->coat_count;
        all->coat_count += cell->end_coat;
        cell->end_coat = cell->first_coat;
    }
    WM_TAKE(&sph->arena, all->coats, all->coat_count);
    WM_TAKE(&sph->arena, all->coat_places, all->coat_count);
    WM_TAKE(&sph->arena, all->coat_of_wall, fit->walls.count);
    for (size_t index = 0; index < fit->walls.count; index++) {
        const wm_sph_wall_particle *wall = &fit->walls.items[index];
        if (wall->solid < first_elastic)
            continue;
        const uint32_t coat = all->cells.items[spots[index].cell].end_coat++;
        all->coat_of_wall[index] = coat + 1;
        all->coats[coat] = (wm_coat_links){
            spots[index].cell, makes_contact(sph, wall) ? (uint32_t)all->facet_count++ : WM_SOLID_NONE};
        wm_coat_place *own = &all->coat_places[coat];
        memcpy(own->place, spots[index].place, sizeof own->place);
        memcpy(own->offset, offsets[index], sizeof own->offset);
        if (wall->facet != WM_SPH_NOTHING)
            own->area = fit->facets.items[wall->facet].area * sph->lattice.volume / sph->lattice.spacing;
    }
    return share_masses(sph);
}
