// A port's generator, as Norton's equivalent: the resistor is in the grid already, and a current flows beside
// it.
#include "engine/fdtd/sources/source.h"

typedef struct edge {
    int component, index[3];
    double density; // in A/m^2 for a volt
    int excitation; // the copy of the scene that has it
} edge;

typedef struct edge_list {
    edge *items;
    size_t count;
    double strongest;
} edge_list;

// Half of the grid stands for the whole only if the port drives both halves alike.
static wm_status check_mirrors(const wm_fdtd_plan *plan, const wm_fdtd_port *port,
                               const wm_fdtd_bridge *bridge) {
    for (int axis = 0; axis < 3; axis++) {
        const wm_fdtd_mirror *mirror = &plan->fdtd->mirrors[axis];
        if (mirror->given && bridge->low[axis] + bridge->high[axis] != plan->grid.axes[axis].cells)
            return wm_refuse_at(port->gap.region.where,
                                "port '%s' is driven, so it must be centred on the mirror across %c",
                                port->name, "xyz"[axis]);
        if (mirror->given && (mirror->kind == WM_FDTD_PEC) != (axis == bridge->axis))
            return wm_refuse_at(mirror->where,
                                "port '%s' points along %c, so the mirror across %c must be %s", port->name,
                                "xyz"[bridge->axis], "xyz"[axis], axis == bridge->axis ? "pec" : "pmc");
    }
    return WM_OK;
}

static void add_edges(const wm_fdtd_grid *grid, const wm_fdtd_port *port, int excitation, edge_list *list) {
    const wm_fdtd_bridge bridge = wm_fdtd_bridge_of(grid, &port->gap);
    WM_FOR_EACH_INDEX(index, bridge.edges) {
        edge next = {bridge.axis,
                     {index[0], index[1], index[2]},
                     bridge.direction * wm_fdtd_bridge_density(grid, &bridge, index) / port->impedance,
                     excitation};
        if (!wm_fdtd_is_stored(grid, bridge.axis, next.index))
            continue;
        list->items[list->count++] = next;
        list->strongest = fmax(list->strongest, fabs(next.density));
    }
}

static wm_status plan_ports(wm_fdtd_plan *plan, wm_fdtd_source *source) {
    const wm_fdtd_source_case *spec = source->spec;
    const wm_fdtd_port *ports = plan->fdtd->scene.circuit.ports;
    size_t room = 0;
    for (size_t excitation = 0; excitation < spec->ports.count; excitation++) {
        const wm_fdtd_port *port = &ports[spec->ports.numbers[excitation]];
        const wm_fdtd_bridge bridge = wm_fdtd_bridge_of(&plan->grid, &port->gap);
        WM_TRY(check_mirrors(plan, port, &bridge));
        room += wm_fdtd_box_count(&bridge.edges);
    }
    edge_list *list = NULL;
    WM_TAKE(&plan->arena, list, 1);
    WM_TAKE(&plan->arena, list->items, room);
    for (size_t excitation = 0; excitation < spec->ports.count; excitation++)
        add_edges(&plan->grid, &ports[spec->ports.numbers[excitation]], (int)excitation, list);
    if (list->strongest == 0)
        return wm_refuse_at(spec->where, "'%s' drives no edge of the grid", spec->name);
    source->details = list;
    source->column_count = 1;
    source->scale = wm_fdtd_current_scale(&plan->grid, WM_EX) * list->strongest;
    return WM_OK;
}

static bool cover_edges(const wm_fdtd_source *source, int component, size_t number, wm_fdtd_box *box) {
    const edge_list *list = source->details;
    if (number == list->count)
        return false;
    const edge *own = &list->items[number];
    for (int axis = 0; axis < 3; axis++) {
        box->first[axis] = own->index[axis];
        box->end[axis] = own->index[axis] + (own->component == component);
    }
    return true;
}

static wm_status drive_edge(const wm_fdtd_source *source, wm_fdtd_visit visit, const int index[3],
                            wm_fdtd_drive *drive) {
    (void)index;
    const edge_list *list = source->details;
    const edge *own = &list->items[visit.box];
    if (own->excitation == visit.excitation)
        wm_fdtd_drive_add(drive, 0, own->density / list->strongest);
    return WM_OK;
}

static void fill_voltage(const wm_fdtd_source *source, int64_t step, double scale, double *columns) {
    columns[0] =
        scale * wm_fdtd_waveform_value(source->waveform, ((double)step + 0.5) * source->plan->grid.time_step);
}

const wm_fdtd_source_type wm_fdtd_port_source = {
    .plan = plan_ports, .cover = cover_edges, .drive = drive_edge, .fill = fill_voltage};
