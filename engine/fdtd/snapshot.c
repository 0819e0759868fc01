#include "engine/fdtd/snapshot.h"

#include "engine/fdtd/reals.h"
#include "engine/fdtd/window.h"

#include <strings.h>

typedef struct picture {
    const wm_fdtd_part *part;
    int component;
} picture;

wm_status wm_fdtd_snapshot_components(const wm_fdtd_plan *plan, unsigned *components) {
    const wm_snapshot_case *snapshots = &plan->context.description->snapshots;
    *components = snapshots->field_count == 0 ? plan->grid.components : 0;
    for (size_t index = 0; index < snapshots->field_count; index++) {
        const char *name = snapshots->fields[index];
        unsigned named = 0;
        wm_text known = {0};
        for (int component = 0; component < WM_COMPONENTS; component++) {
            if (!wm_fdtd_holds(plan->grid.components, component))
                continue;
            const char *own = wm_component_name(component);
            named |=
                (unsigned)(strcasecmp(name, own) == 0 || strcasecmp(name, component < WM_HX ? "E" : "H") == 0)
                << component;
            wm_text_print(&known, "%s, ", own);
        }
        const wm_status status = named ? WM_OK
                                       : wm_refuse_at(snapshots->field_places[index],
                                                      "this run has no field '%.80s'; it has %sE and H", name,
                                                      wm_text_string(&known));
        wm_text_free(&known);
        WM_TRY(status);
        *components |= named;
    }
    return WM_OK;
}

// The last node of a periodic axis is the first.
static wm_fdtd_box domain_nodes(const wm_fdtd_grid *grid) {
    wm_fdtd_box nodes = {.end = {1, 1, 1}};
    for (int axis = 0; axis < grid->dimensions; axis++) {
        nodes.first[axis] = grid->axes[axis].layers[0];
        nodes.end[axis] =
            grid->axes[axis].cells - grid->axes[axis].layers[1] + !wm_fdtd_is_periodic(grid, axis);
    }
    return nodes;
}

// A node needs the cells at its own index and at the one before.
static wm_status interpolate(const picture *view, const wm_region *piece, wm_arena *arena, void *values) {
    const wm_fdtd_plan *plan = view->part->plan;
    const wm_fdtd_box domain = domain_nodes(&plan->grid);
    wm_fdtd_box nodes = {0}, cells;
    wm_fdtd_taps *taps[3];
    for (int axis = 0; axis < 3; axis++) {
        const int first = domain.first[axis] + (int)piece->start[axis];
        nodes.end[axis] = (int)piece->size[axis];
        cells.first[axis] = first - 1;
        cells.end[axis] = first + nodes.end[axis];
        WM_TAKE(arena, taps[axis], nodes.end[axis]);
        for (int node = 0; node < nodes.end[axis]; node++)
            taps[axis][node] = wm_fdtd_taps_at(&plan->grid, view->component, axis, first + node);
    }
    cells = wm_fdtd_box_overlap(&cells, &view->part->layout->updated);
    wm_fdtd_window window = wm_fdtd_window_onto(view->part, view->component, &cells, (const int[3]){0});
    void *stored = wm_arena_take(arena, wm_fdtd_box_count(&cells), wm_type_size(plan->grid.precision));
    WM_TRY_MEMORY(stored);
    WM_TRY(wm_fdtd_window_read(&window, &window.region, stored));
    const size_t row = window.region.size[0], plane = row * window.region.size[1];
    const double unit = wm_fdtd_unit_of(plan, view->component);
    size_t place = 0;
    WM_FOR_EACH_INDEX(node, nodes) {
        const wm_fdtd_taps *x = &taps[0][node[0]], *y = &taps[1][node[1]], *z = &taps[2][node[2]];
        double sum = 0;
        for (int corner = 0; corner < 8; corner++) {
            const int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
            const double weight = x->weight[i] * y->weight[j] * z->weight[k];
            if (weight != 0)
                sum += weight * wm_real_get(plan->grid.precision, stored,
                                            (size_t)(x->index[i] - cells.first[0]) +
                                                (size_t)(y->index[j] - cells.first[1]) * row +
                                                (size_t)(z->index[k] - cells.first[2]) * plane);
        }
        wm_real_set(plan->grid.precision, values, place++, sum * unit);
    }
    return WM_OK;
}

static wm_status read_piece(void *context, const wm_region *piece, void *values) {
    wm_arena arena = {0};
    const wm_status status = interpolate(context, piece, &arena, values);
    wm_arena_free(&arena);
    return status;
}

static wm_status list_blocks(const wm_fdtd_solver *solver, int component, wm_arena *arena, wm_array *array) {
    const wm_fdtd_grid *grid = &solver->plan->grid;
    const wm_fdtd_box domain = domain_nodes(grid);
    picture *pictures = NULL;
    wm_block *blocks = NULL;
    WM_TAKE(arena, pictures, solver->part_count);
    WM_TAKE(arena, blocks, solver->part_count);
    *array = (wm_array){
        .property = {wm_component_name(component), grid->precision, 1, wm_fdtd_unit_name(component), 0},
        .blocks = blocks};
    WM_FOR_EACH_PART(part, solver) {
        // The node on a PEC at the high end is not stored.
        wm_fdtd_box nodes = part->layout->own;
        for (int axis = 0; axis < 3; axis++)
            nodes.end[axis] += nodes.end[axis] == grid->axes[axis].points;
        nodes = wm_fdtd_box_overlap(&nodes, &domain);
        wm_block *block = &blocks[array->block_count];
        pictures[array->block_count] = (picture){part, component};
        *block = (wm_block){.context = &pictures[array->block_count], .read = read_piece};
        for (int axis = 0; axis < 3; axis++) {
            array->size[axis] = (uint64_t)(domain.end[axis] - domain.first[axis]);
            block->region.start[axis] = (uint64_t)(nodes.first[axis] - domain.first[axis]);
            block->region.size[axis] = (uint64_t)(nodes.end[axis] - nodes.first[axis]);
        }
        array->block_count += wm_fdtd_box_count(&nodes) > 0;
    }
    return WM_OK;
}

wm_status wm_fdtd_snapshot(const wm_fdtd_solver *solver, unsigned components, wm_snapshot_writer *writer) {
    const wm_fdtd_grid *grid = &solver->plan->grid;
    double origin[3], spacing[3];
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = wm_fdtd_position(grid, axis, grid->axes[axis].layers[0]);
        spacing[axis] = grid->axes[axis < grid->dimensions ? axis : 0].spacing;
    }
    wm_array fields[WM_COMPONENTS];
    size_t count = 0;
    wm_arena arena = {0};
    wm_status status = WM_OK;
    for (int component = 0; status == WM_OK && component < WM_COMPONENTS; component++)
        if (wm_fdtd_holds(components, component))
            status = list_blocks(solver, component, &arena, &fields[count++]);
    if (status == WM_OK)
        status = writer->image(writer, "fields", origin, spacing, fields, count);
    wm_arena_free(&arena);
    return status;
}
