#include "engine/fdtd/circuits/subcell.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// In skin depths: a thinner sheet has the same field on both sides.
static const double thinnest_with_sides = 0.3;

typedef struct workshop {
    wm_fdtd_subcells *subcells;
    wm_arena *arena;
    double frequency;
    int *pole_count;
    wm_fdtd_changes *changes;
} workshop;

static uint64_t key_of(const wm_fdtd_grid *grid, int component, const int index[3]) {
    const wm_fdtd_box whole = wm_fdtd_all_points(grid);
    return wm_fdtd_box_place(&whole, index) * WM_COMPONENTS + (unsigned)component;
}

wm_status wm_fdtd_change_add(const wm_fdtd_grid *grid, int component, const int index[3],
                             wm_fdtd_change change, wm_fdtd_changes *changes) {
    int stored[3] = {index[0], index[1], index[2]};
    if (!wm_fdtd_is_stored(grid, component, stored))
        return WM_OK;
    change.key = key_of(grid, component, stored);
    WM_APPEND(changes, change);
    return WM_OK;
}

// Like parts, which often follow each other, share a load. It is the last of the list.
static wm_status add_load(workshop *work, const wm_fdtd_branch *branches, int count, wm_location where) {
    wm_fdtd_load *load = &work->subcells->loads[work->subcells->load_count];
    const size_t bytes = (size_t)count * sizeof *branches;
    if (work->subcells->load_count > 0 && load[-1].branch_count == count &&
        memcmp(load[-1].branches, branches, bytes) == 0)
        return WM_OK;
    *load = (wm_fdtd_load){NULL, count, -1};
    WM_COPY(work->arena, load->branches, branches, count);
    work->subcells->load_count++;
    for (int branch = 0; branch < count; branch++)
        load->first_pole = wm_fdtd_branch_has_poles(&branches[branch]) ? *work->pole_count : load->first_pole;
    *work->pole_count += load->first_pole < 0 ? 0 : count * WM_FDTD_BRANCH_POLES;
    if (*work->pole_count > UINT16_MAX)
        return wm_refuse_at(where, "the materials, sheets and elements have more than %d poles in all",
                            UINT16_MAX);
    return WM_OK;
}

static wm_status add_sheet(workshop *work, const wm_fdtd_sheet *sheet) {
    wm_fdtd_subcells *subcells = work->subcells;
    wm_fdtd_laid_sheet *laid = &subcells->sheets[subcells->sheet_count++];
    wm_fdtd_sheet_lay(subcells->grid, sheet, laid);
    if (sheet->conductance == 0)
        return WM_OK;
    wm_fdtd_branch branches[WM_FDTD_MOST_BRANCHES];
    const double shortest = subcells->grid->axes[sheet->axis].spacing / (4 * WM_LIGHT_SPEED);
    const wm_fdtd_skin skin = wm_fdtd_skin_of_sheet(sheet);
    laid->has_two_sides = sheet->thickness > thinnest_with_sides * wm_fdtd_skin_depth(&skin, work->frequency);
    int count = 0;
    if (laid->has_two_sides) {
        branches[count++] = (wm_fdtd_branch){.resistance = 1 / sheet->conductance};
        branches[count++] = (wm_fdtd_branch){
            .elastance = 1 / (sheet->conductance * skin.shared_lag * wm_fdtd_diffusion_time(&skin))};
    } else {
        count = wm_fdtd_branches_of_sheet(sheet, shortest, branches);
    }
    WM_TRY(add_load(work, branches, count, sheet->where));
    laid->load = &subcells->loads[subcells->load_count - 1];
    return WM_OK;
}

static wm_status add_wire(workshop *work, const wm_fdtd_wire *wire) {
    const wm_fdtd_grid *grid = work->subcells->grid;
    if (!wire->metal)
        return wm_fdtd_wire_lay(grid, wire, -1, work->changes);
    wm_fdtd_branch branches[WM_FDTD_MOST_BRANCHES];
    const double narrowest = fmin(fmin(grid->axes[0].spacing, grid->axes[1].spacing), grid->axes[2].spacing);
    WM_TRY(add_load(work, branches,
                    wm_fdtd_branches_of_wire(wire, narrowest / (4 * WM_LIGHT_SPEED), branches), wire->where));
    return wm_fdtd_wire_lay(grid, wire, (int)work->subcells->load_count - 1, work->changes);
}

static wm_status add_element(workshop *work, const wm_fdtd_lumped *element) {
    const wm_fdtd_grid *grid = work->subcells->grid;
    wm_fdtd_branch branches[WM_FDTD_MOST_BRANCHES];
    WM_TRY(add_load(work, branches, wm_fdtd_branches_of_element(element, branches), element->where));
    const wm_fdtd_bridge bridge = wm_fdtd_bridge_of(grid, &element->gap);
    WM_FOR_EACH_INDEX(index, bridge.edges) {
        const wm_fdtd_change change = {.kind = WM_CHANGE_LOAD,
                                       .load = (int)work->subcells->load_count - 1,
                                       .value = bridge.length * wm_fdtd_bridge_density(grid, &bridge, index)};
        WM_TRY(wm_fdtd_change_add(grid, bridge.axis, index, change, work->changes));
    }
    return WM_OK;
}

static int by_key(const void *first, const void *second) {
    const wm_fdtd_change *a = first, *b = second;
    if (a->key != b->key)
        return a->key > b->key ? 1 : -1;
    return a->load != b->load ? a->load - b->load : (a->value > b->value) - (a->value < b->value);
}

static wm_status keep_changes(workshop *work, wm_location where) {
    wm_fdtd_subcells *subcells = work->subcells;
    const size_t count = subcells->change_count = work->changes->count;
    WM_COPY(work->arena, subcells->changes, work->changes->items, count);
    qsort(subcells->changes, count, sizeof *subcells->changes, by_key);
    int loads = 0;
    for (const wm_fdtd_change *change = subcells->changes; change < subcells->changes + count; change++) {
        subcells->magnetic |= change->key % WM_COMPONENTS >= WM_HX;
        loads = (change > subcells->changes && change[-1].key == change->key ? loads : 0) +
                (change->kind == WM_CHANGE_LOAD);
        if (loads > WM_FDTD_MOST_LOADS)
            return wm_refuse_at(where, "more than %d elements and ports share an edge of the grid; join some",
                                WM_FDTD_MOST_LOADS);
    }
    return WM_OK;
}

wm_status wm_fdtd_subcells_plan(const wm_fdtd_grid *grid, const wm_fdtd_circuit *circuit, double frequency,
                                wm_arena *arena, int *pole_count, wm_fdtd_subcells *subcells) {
    *subcells = (wm_fdtd_subcells){.grid = grid};
    WM_TAKE(arena, subcells->sheets, circuit->sheet_count);
    WM_TAKE(arena, subcells->loads,
            circuit->sheet_count + circuit->wire_count + circuit->element_count + circuit->port_count);
    WM_SCOPED(wm_list_free) wm_fdtd_changes changes = {0};
    workshop work = {subcells, arena, frequency, pole_count, &changes};
    wm_location last = {0};
    for (size_t index = 0; index < circuit->sheet_count; index++)
        WM_TRY(add_sheet(&work, &circuit->sheets[index]));
    for (size_t index = 0; index < circuit->wire_count; index++)
        WM_TRY(add_wire(&work, &circuit->wires[index]));
    for (const wm_fdtd_port *port = circuit->ports; port < circuit->ports + circuit->port_count; port++) {
        if (port->is_wave)
            continue;
        last = port->where;
        WM_TRY(add_element(&work,
                           &(wm_fdtd_lumped){port->name, last, port->gap, .resistance = port->impedance}));
    }
    for (size_t index = 0; index < circuit->element_count; index++) {
        last = circuit->elements[index].where;
        WM_TRY(add_element(&work, &circuit->elements[index]));
    }
    return keep_changes(&work, last);
}

// The first change whose key is not below this one.
static const wm_fdtd_change *find_change(const wm_fdtd_subcells *subcells, uint64_t key) {
    size_t low = 0, high = subcells->change_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (subcells->changes[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return subcells->changes + low;
}

bool wm_fdtd_subcells_touch(const wm_fdtd_subcells *subcells, const wm_fdtd_box *row) {
    if (!wm_fdtd_has_subcells(subcells))
        return false;
    // The ghost of a periodic side stands for the row's other end.
    if (row->first[0] < 0 || row->end[0] > subcells->grid->axes[0].points)
        return true;
    const wm_fdtd_grid *grid = subcells->grid;
    const int first[3] = {row->first[0], wm_fdtd_wrap(grid, 1, row->first[1]),
                          wm_fdtd_wrap(grid, 2, row->first[2])};
    const uint64_t key = key_of(grid, 0, first);
    const wm_fdtd_change *change = find_change(subcells, key);
    if (change < subcells->changes + subcells->change_count &&
        change->key < key + (uint64_t)(row->end[0] - first[0]) * WM_COMPONENTS)
        return true;
    for (size_t index = 0; index < subcells->sheet_count; index++) {
        const wm_fdtd_box *cells = &subcells->sheets[index].cells;
        if (first[2] >= cells->first[2] && first[2] < cells->end[2] && first[1] >= cells->first[1] &&
            first[1] < cells->end[1] && row->end[0] > cells->first[0] && first[0] < cells->end[0])
            return true;
    }
    return false;
}

static void place_load(wm_fdtd_subcell *subcell, const wm_fdtd_load *load, double share) {
    if (subcell->load_count == 0 || subcell->loads[subcell->load_count - 1].load != load)
        subcell->loads[subcell->load_count++] = (struct wm_fdtd_placed_load){load, 0};
    subcell->loads[subcell->load_count - 1].share += share;
}

// A perfect conductor takes all of an edge. Otherwise each side of the edge has the last sheet that covers
// it.
static void add_sheets(const wm_fdtd_subcells *subcells, int component, const int index[3],
                       wm_fdtd_subcell *subcell) {
    struct wm_fdtd_placed_load sides[3][2] = {{{0}}};
    for (const wm_fdtd_laid_sheet *laid = subcells->sheets; laid < subcells->sheets + subcells->sheet_count;
         laid++)
        for (int side = 0; side < 2 && wm_fdtd_box_holds(&laid->cells, index); side++) {
            const double share = wm_fdtd_sheet_share(subcells->grid, laid, component, index, side);
            subcell->shorted |= share > 0 && !laid->load;
            if (share > 0)
                sides[laid->sheet->axis][side] = (struct wm_fdtd_placed_load){laid->load, share};
        }
    for (int slot = 0; slot < 6 && !subcell->shorted; slot++) {
        const struct wm_fdtd_placed_load *side = &sides[slot / 2][slot % 2];
        int known = 0;
        while (known < subcell->load_count && subcell->loads[known].load != side->load)
            known++;
        if (known < subcell->load_count)
            subcell->loads[known].share += side->share;
        else if (side->load)
            subcell->loads[subcell->load_count++] = *side;
    }
}

// Of the sheets on one side of a face, the one that has the most of it counts.
static void add_sheet_walls(const wm_fdtd_subcells *subcells, int component, const int index[3],
                            wm_fdtd_subcell *subcell) {
    wm_fdtd_lining sides[3][2] = {{{0}}};
    for (const wm_fdtd_laid_sheet *laid = subcells->sheets; laid < subcells->sheets + subcells->sheet_count;
         laid++) {
        if (!laid->skin || !wm_fdtd_box_holds(&laid->cells, index))
            continue;
        const int axis = laid->sheet->axis;
        const wm_fdtd_lining wall = wm_fdtd_sheet_wall(subcells->grid, laid, component, index);
        wm_fdtd_lining *side = &sides[axis][index[axis] == laid->low[axis]];
        *side = wall.density >= side->density ? wall : *side;
    }
    for (int slot = 0; slot < 6; slot++)
        wm_fdtd_lining_add(&subcell->wall, sides[slot / 2][slot % 2]);
}

void wm_fdtd_subcell_at(const wm_fdtd_subcells *subcells, int component, const int index[3],
                        wm_fdtd_subcell *subcell) {
    wm_fdtd_subcell_clear(subcell);
    int stored[3] = {index[0], index[1], index[2]};
    if (!wm_fdtd_has_subcells(subcells) || !wm_fdtd_is_stored(subcells->grid, component, stored))
        return;
    const uint64_t key = key_of(subcells->grid, component, stored);
    // A wire that lowers a value raises those around it, for stability. So of several the largest holds.
    double scale = 0;
    const wm_fdtd_change *metal = NULL;
    for (const wm_fdtd_change *change = find_change(subcells, key);
         change < subcells->changes + subcells->change_count && change->key == key; change++) {
        subcell->shorted |= change->kind == WM_CHANGE_SHORT;
        scale = fmax(scale, change->kind == WM_CHANGE_SCALE ? change->value : 0);
        metal = change->kind == WM_CHANGE_METAL ? change : metal;
        if (change->kind == WM_CHANGE_LOAD)
            place_load(subcell, &subcells->loads[change->load], change->value);
    }
    subcell->excess = scale > 0 ? scale - 1 : 0;
    if (subcell->load_count > 0) {
        subcell->shorted = false;
    } else if (component < WM_HX) {
        add_sheets(subcells, component, stored, subcell);
        if (metal && !subcell->shorted)
            place_load(subcell, &subcells->loads[metal->load], metal->value);
    } else {
        add_sheet_walls(subcells, component, stored, subcell);
    }
}
