// Subcell models: what a scene's sheets, wires, elements and ports do to single components of the grid.
#pragma once

#include "engine/fdtd/materials/branch.h"
#include "engine/fdtd/materials/gap.h"
#include "engine/util/list.h"

enum { WM_FDTD_MOST_LOADS = 6 };

// All zeros leave a component as it is.
typedef struct wm_fdtd_subcell {
    bool shorted;
    double excess; // the material's permittivity or permeability is multiplied by 1 plus this
    int load_count;
    struct wm_fdtd_placed_load {
        const wm_fdtd_load *load;
        double share; // the edge's length over its area, for its part of the load
    } loads[WM_FDTD_MOST_LOADS];
} wm_fdtd_subcell;

typedef enum wm_fdtd_change_kind { WM_CHANGE_SHORT, WM_CHANGE_SCALE, WM_CHANGE_LOAD } wm_fdtd_change_kind;

// What a wire, an element or a port does to one component.
typedef struct wm_fdtd_change {
    uint64_t key; // the cell's place in the whole grid, times 6, plus the component
    wm_fdtd_change_kind kind;
    int load;
    double value; // the factor, or the load's share
} wm_fdtd_change;

typedef WM_LIST(wm_fdtd_change) wm_fdtd_changes;

// Sheets may be large, so they are not listed component by component.
typedef struct wm_fdtd_laid_sheet {
    const wm_fdtd_sheet *sheet;
    int low[3], high[3];      // nodes
    wm_fdtd_box cells;        // holds all of its edges
    const wm_fdtd_load *load; // NULL for a perfect conductor
} wm_fdtd_laid_sheet;

typedef struct wm_fdtd_subcells {
    const wm_fdtd_grid *grid;
    wm_fdtd_laid_sheet *sheets;
    wm_fdtd_change *changes; // by ascending key
    wm_fdtd_load *loads;
    size_t sheet_count, change_count, load_count;
    bool magnetic;
} wm_fdtd_subcells;

// The loads' poles are numbered from `*pole_count` on, which grows.
wm_status wm_fdtd_subcells_plan(const wm_fdtd_grid *grid, const wm_fdtd_circuit *circuit, wm_arena *arena,
                                int *pole_count, wm_fdtd_subcells *subcells);
// Whether some cells of one row may have subcell models.
bool wm_fdtd_subcells_touch(const wm_fdtd_subcells *subcells, const wm_fdtd_box *row);
// An element or a port replaces the wires and sheets on its edges.
void wm_fdtd_subcell_at(const wm_fdtd_subcells *subcells, int component, const int index[3],
                        wm_fdtd_subcell *subcell);

// Leaves out a component that the grid does not store. The key is set here.
wm_status wm_fdtd_change_add(const wm_fdtd_grid *grid, int component, const int index[3],
                             wm_fdtd_change change, wm_fdtd_changes *changes);

// Leaves the load to the caller. Warns of a sheet that holds no edge.
void wm_fdtd_sheet_lay(const wm_fdtd_grid *grid, const wm_fdtd_sheet *sheet, wm_fdtd_laid_sheet *laid);
// An edge's length over its area, in squares of the sheet that lie on its low or its high side; 0 for none.
double wm_fdtd_sheet_share(const wm_fdtd_grid *grid, const wm_fdtd_laid_sheet *laid, int component,
                           const int index[3], int side);
// A path of shorted edges, with the materials beside it changed to give the wire its radius.
wm_status wm_fdtd_wire_lay(const wm_fdtd_grid *grid, const wm_fdtd_wire *wire, wm_fdtd_changes *changes);

static inline bool wm_fdtd_has_subcells(const wm_fdtd_subcells *subcells) {
    return subcells->sheet_count + subcells->change_count > 0;
}
