// Halves the lattice until each block is of one kind throughout, or is one cell, which is then cut.
#include "engine/geometry/chord.h"
#include "engine/geometry/condition.h"
#include "engine/sph/setup/fit/stages.h"
#include "engine/util/scoped.h"

typedef struct search {
    wm_sph_fit *fit;
    bool of_bodies;
    WM_LIST(wm_sph_layer) layers; // those of each block on the way down, one after the other
} search;

typedef struct block {
    int64_t low[3], high[3];
    size_t first, end; // of the layers that may meet it
} block;

static bool is_body(const search *self, const wm_sph_layer *layer) {
    return layer->owner >= (int32_t)self->fit->description->sph->fluid_count;
}

static const wm_sph_pool *pool_of(const search *self, const wm_sph_layer *layer) {
    return is_body(self, layer) ? NULL : self->fit->description->sph->fluids[layer->owner].pool;
}

static wm_bounds grown(const search *self, wm_bounds box, double spacings) {
    box = wm_bounds_grown(box, spacings * self->fit->lattice.spacing);
    if (self->fit->lattice.dimensions == 2)
        box.min[2] = box.max[2] = 0;
    return box;
}

// A body has facets on the faces of its cells too, while a fluid that ends there needs no cut.
static wm_cover cover_of(const search *self, const wm_sph_layer *layer, wm_bounds box, bool *is_cut) {
    const wm_bounds tested = grown(self, box, (is_body(self, layer) ? 2 : -2) * WM_SPH_FACE_TOLERANCE),
                    around = grown(self, box, 0.75);
    if (!wm_bounds_meet(&tested, &layer->clip) ||
        (pool_of(self, layer) && wm_shape_cover(&self->fit->description->sph->fluids[layer->owner].shape,
                                                &around, 0) == WM_COVER_NONE))
        return WM_COVER_NONE;
    const wm_cover cover = layer->is_cut ? wm_shape_trimmed_cover(layer->shape, &tested) : WM_COVER_ALL;
    *is_cut = cover == WM_COVER_CUT;
    for (int axis = 0; axis < 3 && cover == WM_COVER_ALL; axis++)
        if (tested.min[axis] < layer->clip.min[axis] || tested.max[axis] > layer->clip.max[axis])
            return WM_COVER_CUT;
    return cover;
}

// Interval arithmetic knows nothing of some functions, and would have every cell cut. Such a condition is
// judged from the corners and the centre of a cell.
static void judge_by_points(const search *self, const wm_bounds *box, wm_sph_layer *layer, wm_cover *cover) {
    const wm_point odd = wm_point_beside(box->min, 0.377 * self->fit->lattice.spacing);
    const wm_bounds speck = grown(self, wm_bounds_of(odd.at, odd.at), 1e-9),
                    corners = grown(self, *box, 1e-3);
    if (!layer->shape->condition || wm_condition_cover(layer->shape->condition, &speck) != WM_COVER_CUT)
        return;
    const int count = 1 << self->fit->lattice.dimensions;
    int inside = 0;
    for (int corner = 0; corner <= count; corner++) {
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = corner == count ? (box->min[axis] + box->max[axis]) / 2
                                          : (corner >> axis & 1 ? corners.max : corners.min)[axis];
        inside += wm_expression_value(layer->shape->condition, point, 0) != 0;
    }
    if (inside == 0)
        *cover = WM_COVER_NONE;
}

// Poured fluid fills only those parts that see one of its sites.
static bool is_reached(const wm_sph_fit *fit, const int64_t index[3], const wm_sph_part *part) {
    const wm_sph_case *sph = fit->description->sph;
    for (int64_t span = 0; span < 2; span++)
        WM_FOR_CELLS_AROUND (around, &fit->lattice, index, span) {
            const wm_point centre = wm_sph_cell_centre(&fit->lattice, around.index);
            wm_point image = wm_sph_separation(&fit->lattice, centre.at, part->centre);
            for (int axis = 0; axis < 3; axis++)
                image.at[axis] += part->centre[axis];
            if (wm_shape_contains(&sph->fluids[part->owner].shape, centre.at) &&
                !wm_sph_is_blocked(sph, image.at, part->centre))
                return true;
        }
    return false;
}

static wm_status cut(search *self, const block *cell) {
    wm_sph_fit *fit = self->fit;
    const wm_sph_case *sph = fit->description->sph;
    wm_sph_cell_rays rays;
    rays.layers = self->layers.items + cell->first;
    rays.layer_count = cell->end - cell->first;
    rays.box = wm_sph_block_bounds(&fit->lattice, cell->low, cell->high);
    wm_sph_cast_rays(&fit->lattice, &rays);
    wm_sph_cut_cell found = {.index = {cell->low[0], cell->low[1], cell->low[2]},
                             .first_part = (uint32_t)fit->parts.count,
                             .first_facet = (uint32_t)fit->facets.count};
    WM_TRY(wm_sph_find_facets(fit, &rays));
    found.facet_count = (uint32_t)fit->facets.count - found.first_facet;
    WM_TRY(wm_sph_find_parts(fit, &rays, &found));
    found.part_count = (uint32_t)fit->parts.count - found.first_part;
    for (wm_sph_part *part = fit->parts.items + found.first_part; part < fit->parts.items + fit->parts.count;
         part++)
        while (part->owner != WM_SPH_NOTHING && part->owner < (int32_t)sph->fluid_count &&
               sph->fluids[part->owner].pool && !is_reached(fit, found.index, part)) {
            size_t earlier = 0;
            while (rays.layers[earlier].owner < part->owner)
                earlier++;
            part->owner = wm_sph_owner_at(rays.layers, earlier, part->centre);
        }
    WM_TRY(wm_index_map_enter(&fit->cut_map, wm_sph_cell_key(&fit->lattice, found.index), fit->cuts.count,
                              &(size_t){0}));
    WM_APPEND(&fit->cuts, found);
    return WM_OK;
}

// Appends the layers that meet the block, from the last that fills it on, and says of which kinds any is cut.
static wm_status narrow(search *self, block *cells, bool is_one, bool *cuts_body, bool *cuts_fluid) {
    const wm_bounds box = wm_sph_block_bounds(&self->fit->lattice, cells->low, cells->high);
    const size_t first = self->layers.count;
    for (size_t index = cells->first; index < cells->end; index++) {
        wm_sph_layer layer = self->layers.items[index];
        wm_cover cover = cover_of(self, &self->layers.items[index], box, &layer.is_cut);
        if (is_one && cover == WM_COVER_CUT)
            judge_by_points(self, &box, &layer, &cover);
        if (cover == WM_COVER_NONE)
            continue;
        if (cover == WM_COVER_ALL && !pool_of(self, &layer)) {
            self->layers.count = first;
            *cuts_body = *cuts_fluid = false;
        }
        *(is_body(self, &layer) ? cuts_body : cuts_fluid) |= cover == WM_COVER_CUT;
        WM_APPEND(&self->layers, layer);
    }
    cells->first = first;
    cells->end = self->layers.count;
    return WM_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the block.
static wm_status visit(search *self, block cells) {
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (cells.high[axis] - cells.low[axis] > cells.high[longest] - cells.low[longest])
            longest = axis;
    const int64_t length = cells.high[longest] - cells.low[longest];
    bool cuts_body = false, cuts_fluid = false;
    WM_TRY(narrow(self, &cells, length == 1, &cuts_body, &cuts_fluid));
    if (self->of_bodies ? !cuts_body : !cuts_fluid || (length == 1 && cuts_body)) {
        const wm_bounds box = wm_sph_block_bounds(&self->fit->lattice, cells.low, cells.high);
        const int32_t body = cells.end > cells.first ? self->layers.items[cells.end - 1].owner -
                                                           (int32_t)self->fit->description->sph->fluid_count
                                                     : -1;
        if (self->of_bodies && body >= 0)
            wm_sph_measure_box(self->fit, body, &box, 1);
    } else if (length == 1) {
        WM_TRY(cut(self, &cells));
    } else {
        block low = cells, high = cells;
        low.high[longest] = high.low[longest] = cells.low[longest] + length / 2;
        WM_TRY(visit(self, low));
        WM_TRY(visit(self, high));
    }
    self->layers.count = cells.first;
    return WM_OK;
}

static wm_status list_layers(search *self) {
    const wm_sph_case *sph = self->fit->description->sph;
    const wm_sph_lattice *lattice = &self->fit->lattice;
    const wm_bounds everywhere = wm_bounds_grown((wm_bounds){0}, INFINITY),
                    domain = wm_sph_block_bounds(lattice, (int64_t[3]){0}, lattice->sites);
    for (size_t index = 0; index < sph->fluid_count; index++) {
        const wm_sph_fluid *fluid = &sph->fluids[index];
        if (!fluid->is_inlet && !fluid->particles)
            WM_APPEND(&self->layers, (wm_sph_layer){fluid->pool ? &fluid->pool->confines : &fluid->shape,
                                                    fluid->pool ? fluid->pool->under_level : everywhere,
                                                    (int32_t)index, true});
    }
    for (size_t index = 0; index < sph->body_count; index++)
        WM_APPEND(&self->layers, (wm_sph_layer){&sph->bodies[index].shape, domain,
                                                (int32_t)(sph->fluid_count + index), true});
    return WM_OK;
}

wm_status wm_sph_cut_cells(wm_sph_fit *fit, bool of_bodies) {
    const int64_t *sites = fit->lattice.sites;
    search self = {fit, of_bodies, {0}};
    wm_status status = list_layers(&self);
    if (status == WM_OK)
        status = visit(&self, (block){.high = {sites[0], sites[1], sites[2]}, .end = self.layers.count});
    free(self.layers.items);
    return status;
}
