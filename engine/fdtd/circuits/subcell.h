// Subcell models: what a scene's sheets, wires, elements and ports do to single components of the grid.
#pragma once

#include "engine/case/fdtd_skin.h"
#include "engine/fdtd/circuits/branch.h"
#include "engine/fdtd/circuits/gap.h"
#include "engine/util/list.h"

enum { WM_FDTD_MOST_LOADS = 6 };

// All zeros leave a component as it is.
typedef struct wm_fdtd_subcell {
    bool shorted;
    double excess;       // the material's permittivity or permeability is multiplied by 1 plus this
    wm_fdtd_lining wall; // beside a component of H
    int load_count;
    struct wm_fdtd_placed_load {
        const wm_fdtd_load *load;
        double share;                // the edge's length over its area, for its part of the load
    } loads[WM_FDTD_MOST_LOADS + 3]; // a wire and a leaky wall may come on top of that many sheets
} wm_fdtd_subcell;

static inline void wm_fdtd_subcell_clear(wm_fdtd_subcell *subcell) {
    subcell->shorted = false;
    subcell->excess = 0;
    subcell->wall = (wm_fdtd_lining){0};
    subcell->load_count = 0;
}

// A metal is the load of a wire, which that of an element or a port replaces.
typedef enum wm_fdtd_change_kind {
    WM_CHANGE_SHORT,
    WM_CHANGE_SCALE,
    WM_CHANGE_LOAD,
    WM_CHANGE_METAL
} wm_fdtd_change_kind;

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
    wm_fdtd_box cells;        // holds all of its edges, and the faces beside them
    const wm_fdtd_load *load; // NULL for a perfect conductor
    bool has_two_sides;       // it is so thick that each side has a current of its own, in this skin:
    const wm_fdtd_skin *skin;
} wm_fdtd_laid_sheet;

typedef struct wm_fdtd_subcells {
    const wm_fdtd_grid *grid;
    wm_fdtd_laid_sheet *sheets;
    wm_fdtd_change *changes; // by ascending key
    wm_fdtd_load *loads;
    size_t sheet_count, change_count, load_count;
    bool magnetic;
} wm_fdtd_subcells;

// The loads' poles are numbered from `*pole_count` on, which grows. `frequency` tells which sheets have two
// sides; the caller gives them their skins.
wm_status wm_fdtd_subcells_plan(const wm_fdtd_grid *grid, const wm_fdtd_circuit *circuit, double frequency,
                                wm_arena *arena, int *pole_count, wm_fdtd_subcells *subcells);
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
wm_fdtd_skin wm_fdtd_skin_of_sheet(const wm_fdtd_sheet *sheet);
// What a face has of the two sides of a sheet.
wm_fdtd_lining wm_fdtd_sheet_wall(const wm_fdtd_grid *grid, const wm_fdtd_laid_sheet *laid, int component,
                                  const int index[3]);
// A path of edges, with the materials beside it changed to give the wire its radius. They are shorted, or
// unless `load` is -1 have that load of a metre of the wire.
wm_status wm_fdtd_wire_lay(const wm_fdtd_grid *grid, const wm_fdtd_wire *wire, int load,
                           wm_fdtd_changes *changes);

static inline bool wm_fdtd_has_subcells(const wm_fdtd_subcells *subcells) {
    return subcells->sheet_count + subcells->change_count > 0;
}
