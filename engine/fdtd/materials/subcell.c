#include "engine/fdtd/materials/subcell.h"

#include "engine/fdtd/materials/sheet.h"
#include "engine/fdtd/materials/wire.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct workshop {
    wm_fdtd_fittings *fittings;
    wm_arena *arena;
    int pole_count;
    wm_fdtd_changes changes;
} workshop;

static uint64_t key_of(const wm_fdtd_grid *grid, int component, const int index[3]) {
    const wm_fdtd_box whole = {.end = {grid->axes[0].points, grid->axes[1].points, grid->axes[2].points}};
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
    wm_fdtd_load *load = &work->fittings->loads[work->fittings->load_count];
    const size_t bytes = (size_t)count * sizeof *branches;
    if (work->fittings->load_count > 0 && load[-1].branch_count == count &&
        memcmp(load[-1].branches, branches, bytes) == 0)
        return WM_OK;
    wm_fdtd_branch *kept = NULL;
    WM_TAKE(work->arena, kept, count);
    *load = (wm_fdtd_load){memcpy(kept, branches, bytes), count, -1};
    work->fittings->load_count++;
    for (int branch = 0; branch < count; branch++)
        load->first_pole = wm_fdtd_branch_has_poles(&branches[branch]) ? work->pole_count : load->first_pole;
    work->pole_count += load->first_pole < 0 ? 0 : count * WM_FDTD_BRANCH_POLES;
    if (work->pole_count > UINT16_MAX)
        return wm_refuse_at(where, "the materials, sheets and elements have more than %d poles in all",
                            UINT16_MAX);
    return WM_OK;
}

static wm_status add_sheet(workshop *work, const wm_fdtd_sheet *sheet) {
    wm_fdtd_fittings *fittings = work->fittings;
    wm_fdtd_laid_sheet *laid = &fittings->sheets[fittings->sheet_count++];
    wm_fdtd_sheet_lay(fittings->grid, sheet, laid);
    if (sheet->conductance == 0)
        return WM_OK;
    wm_fdtd_branch branches[WM_FDTD_MOST_BRANCHES];
    const double shortest = fittings->grid->axes[sheet->axis].spacing / (4 * WM_LIGHT_SPEED);
    WM_TRY(add_load(work, branches, wm_fdtd_branches_of_sheet(sheet, shortest, branches), sheet->where));
    laid->load = &fittings->loads[fittings->load_count - 1];
    return WM_OK;
}

static wm_status add_element(workshop *work, const wm_fdtd_lumped *element) {
    const wm_fdtd_grid *grid = work->fittings->grid;
    wm_fdtd_branch branches[WM_FDTD_MOST_BRANCHES];
    WM_TRY(add_load(work, branches, wm_fdtd_branches_of_element(element, branches), element->where));
    const wm_fdtd_bridge bridge = wm_fdtd_bridge_of(grid, &element->gap);
    WM_FOR_EACH_INDEX(index, bridge.edges) {
        const wm_fdtd_change change = {.kind = WM_CHANGE_LOAD,
                                       .load = (int)work->fittings->load_count - 1,
                                       .value = bridge.length * wm_fdtd_bridge_density(grid, &bridge, index)};
        WM_TRY(wm_fdtd_change_add(grid, bridge.axis, index, change, &work->changes));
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
    wm_fdtd_fittings *fittings = work->fittings;
    const size_t count = fittings->change_count = work->changes.count;
    WM_TAKE(work->arena, fittings->changes, count);
    if (count > 0)
        memcpy(fittings->changes, work->changes.items, count * sizeof *fittings->changes);
    qsort(fittings->changes, count, sizeof *fittings->changes, by_key);
    int loads = 0;
    for (const wm_fdtd_change *change = fittings->changes; change < fittings->changes + count; change++) {
        fittings->magnetic |= change->key % WM_COMPONENTS >= WM_HX;
        loads = (change > fittings->changes && change[-1].key == change->key ? loads : 0) +
                (change->kind == WM_CHANGE_LOAD);
        if (loads > WM_FDTD_MOST_LOADS)
            return wm_refuse_at(where, "more than %d elements and ports share an edge of the grid; join some",
                                WM_FDTD_MOST_LOADS);
    }
    return WM_OK;
}

static wm_status add_all(workshop *work, const wm_fdtd_circuit *circuit) {
    wm_location last = {0};
    for (size_t index = 0; index < circuit->sheet_count; index++)
        WM_TRY(add_sheet(work, &circuit->sheets[index]));
    for (size_t index = 0; index < circuit->wire_count; index++)
        WM_TRY(wm_fdtd_wire_lay(work->fittings->grid, &circuit->wires[index], &work->changes));
    for (const wm_fdtd_port *port = circuit->ports; port < circuit->ports + circuit->port_count; port++) {
        last = port->where;
        WM_TRY(
            add_element(work, &(wm_fdtd_lumped){port->name, last, port->gap, .resistance = port->impedance}));
    }
    for (size_t index = 0; index < circuit->element_count; index++) {
        last = circuit->elements[index].where;
        WM_TRY(add_element(work, &circuit->elements[index]));
    }
    return keep_changes(work, last);
}

wm_status wm_fdtd_fittings_plan(const wm_fdtd_grid *grid, const wm_fdtd_circuit *circuit, wm_arena *arena,
                                int *pole_count, wm_fdtd_fittings *fittings) {
    *fittings = (wm_fdtd_fittings){.grid = grid};
    WM_TAKE(arena, fittings->sheets, circuit->sheet_count);
    WM_TAKE(arena, fittings->loads, circuit->sheet_count + circuit->element_count + circuit->port_count);
    workshop work = {.fittings = fittings, .arena = arena, .pole_count = *pole_count};
    const wm_status status = add_all(&work, circuit);
    free(work.changes.items);
    *pole_count = work.pole_count;
    return status;
}

// The first change whose key is not below this one.
static const wm_fdtd_change *find_change(const wm_fdtd_fittings *fittings, uint64_t key) {
    size_t low = 0, high = fittings->change_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (fittings->changes[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return fittings->changes + low;
}

bool wm_fdtd_fittings_touch(const wm_fdtd_fittings *fittings, const wm_fdtd_box *row) {
    if (!wm_fdtd_has_fittings(fittings))
        return false;
    // The ghost of a periodic side stands for the row's other end.
    if (row->first[0] < 0)
        return true;
    const wm_fdtd_grid *grid = fittings->grid;
    const int first[3] = {row->first[0], wm_fdtd_wrap(grid, 1, row->first[1]),
                          wm_fdtd_wrap(grid, 2, row->first[2])};
    const uint64_t key = key_of(grid, 0, first);
    const wm_fdtd_change *change = find_change(fittings, key);
    if (change < fittings->changes + fittings->change_count &&
        change->key < key + (uint64_t)(row->end[0] - first[0]) * WM_COMPONENTS)
        return true;
    for (size_t index = 0; index < fittings->sheet_count; index++) {
        const wm_fdtd_box *cells = &fittings->sheets[index].cells;
        if (first[2] >= cells->first[2] && first[2] < cells->end[2] && first[1] >= cells->first[1] &&
            first[1] < cells->end[1] && row->end[0] > cells->first[0] && first[0] < cells->end[0])
            return true;
    }
    return false;
}

static void place_load(wm_fdtd_fitting *fitting, const wm_fdtd_load *load, double share) {
    if (fitting->load_count == 0 || fitting->loads[fitting->load_count - 1].load != load)
        fitting->loads[fitting->load_count++] = (struct wm_fdtd_placed_load){load, 0};
    fitting->loads[fitting->load_count - 1].share += share;
}

// A perfect conductor takes all of an edge. Otherwise each side of the edge has the last sheet that covers
// it.
static void fit_sheets(const wm_fdtd_fittings *fittings, int component, const int index[3],
                       wm_fdtd_fitting *fitting) {
    struct wm_fdtd_placed_load sides[3][2] = {{{0}}};
    for (const wm_fdtd_laid_sheet *laid = fittings->sheets; laid < fittings->sheets + fittings->sheet_count;
         laid++)
        for (int side = 0; side < 2 && wm_fdtd_box_holds(&laid->cells, index); side++) {
            const double share = wm_fdtd_sheet_share(fittings->grid, laid, component, index, side);
            fitting->shorted |= share > 0 && !laid->load;
            if (share > 0)
                sides[laid->sheet->axis][side] = (struct wm_fdtd_placed_load){laid->load, share};
        }
    for (int slot = 0; slot < 6 && !fitting->shorted; slot++) {
        const struct wm_fdtd_placed_load *side = &sides[slot / 2][slot % 2];
        int known = 0;
        while (known < fitting->load_count && fitting->loads[known].load != side->load)
            known++;
        if (known < fitting->load_count)
            fitting->loads[known].share += side->share;
        else if (side->load)
            fitting->loads[fitting->load_count++] = *side;
    }
}

void wm_fdtd_fit(const wm_fdtd_fittings *fittings, int component, const int index[3],
                 wm_fdtd_fitting *fitting) {
    fitting->shorted = false;
    fitting->excess = 0;
    fitting->load_count = 0;
    int stored[3] = {index[0], index[1], index[2]};
    if (!wm_fdtd_has_fittings(fittings) || !wm_fdtd_is_stored(fittings->grid, component, stored))
        return;
    const uint64_t key = key_of(fittings->grid, component, stored);
    // A wire that lowers a value raises those around it, for stability. So of several the largest holds.
    double scale = 0;
    for (const wm_fdtd_change *change = find_change(fittings, key);
         change < fittings->changes + fittings->change_count && change->key == key; change++) {
        fitting->shorted |= change->kind == WM_CHANGE_SHORT;
        scale = fmax(scale, change->kind == WM_CHANGE_SCALE ? change->value : 0);
        if (change->kind == WM_CHANGE_LOAD)
            place_load(fitting, &fittings->loads[change->load], change->value);
    }
    fitting->excess = scale > 0 ? scale - 1 : 0;
    if (fitting->load_count > 0)
        fitting->shorted = false;
    else if (component < WM_HX)
        fit_sheets(fittings, component, stored, fitting);
}
