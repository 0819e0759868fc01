// A port's generator, as Norton's equivalent: the resistor is in the grid already, and a current flows beside
// it. A wave port sends its mode instead.
#include "engine/fdtd/sources/mode.h"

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

typedef struct wave {
    wm_fdtd_source source;
    wm_fdtd_source_case spec;
    int excitation;
} wave;

// The waves share their columns, and that of the generators follows. Of the boxes, those of the edges come
// first.
typedef struct drivers {
    edge_list edges;
    wave *waves;
    size_t wave_count;
    double edge_weight, wave_weight;
} drivers;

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

static wm_status plan_edges(wm_fdtd_plan *plan, const wm_fdtd_source_case *spec, edge_list *list) {
    const wm_fdtd_port *ports = plan->fdtd->scene.circuit.ports;
    size_t room = 0;
    for (size_t excitation = 0; excitation < spec->ports.count; excitation++) {
        const wm_fdtd_port *port = &ports[spec->ports.numbers[excitation]];
        if (port->is_wave)
            continue;
        const wm_fdtd_bridge bridge = wm_fdtd_bridge_of(&plan->grid, &port->gap);
        WM_TRY(check_mirrors(plan, port, &bridge));
        room += wm_fdtd_box_count(&bridge.edges);
    }
    WM_TAKE(&plan->arena, list->items, room);
    for (size_t excitation = 0; excitation < spec->ports.count; excitation++)
        if (!ports[spec->ports.numbers[excitation]].is_wave)
            add_edges(&plan->grid, &ports[spec->ports.numbers[excitation]], (int)excitation, list);
    if (list->strongest == 0)
        return wm_refuse_at(spec->where, "'%s' drives no edge of the grid", spec->name);
    return WM_OK;
}

// The probes that are not of ports see the first excitation, so to them the source is that port's wave.
static wm_status plan_wave(wm_fdtd_plan *plan, const wm_fdtd_wave_port *port, wm_fdtd_source *whole,
                           wave *own) {
    const wm_fdtd_gap *plane = &port->port->gap;
    own->spec = *whole->spec;
    own->spec.name = port->port->name;
    own->spec.region = plane->region;
    own->spec.axis = plane->axis;
    own->spec.direction = plane->direction;
    own->source = (wm_fdtd_source){&wm_fdtd_mode_source, plan, &own->spec, .waveform = whole->waveform};
    WM_TRY(wm_fdtd_launch_port(plan, port, &own->source));
    whole->column_count = own->source.column_count;
    whole->tail = own->source.tail;
    if (own->excitation == 0) {
        whole->lead = own->source.lead;
        whole->lit = own->source.lit;
        whole->window = own->source.window;
        whole->mode = own->source.mode;
    }
    return WM_OK;
}

static wm_status plan_ports(wm_fdtd_plan *plan, wm_fdtd_source *source) {
    const wm_fdtd_source_case *spec = source->spec;
    const wm_fdtd_circuit *circuit = &plan->fdtd->scene.circuit;
    const bool has_edges = wm_fdtd_first_generator(circuit, &spec->ports) != NULL;
    drivers *all = NULL;
    WM_TAKE(&plan->arena, all, 1);
    WM_TAKE(&plan->arena, all->waves, spec->ports.count);
    source->details = all;
    WM_TRY(has_edges ? plan_edges(plan, spec, &all->edges) : WM_OK);
    const double edge_scale = wm_fdtd_current_scale(&plan->grid, WM_EX) * all->edges.strongest,
                 amplitude = sqrt(wm_fdtd_available_power(circuit, &spec->ports));
    source->scale = edge_scale;
    for (size_t excitation = 0; excitation < spec->ports.count; excitation++) {
        const wm_fdtd_wave_port *port = &plan->wave_ports[spec->ports.numbers[excitation]];
        if (!port->port)
            continue;
        wave *own = &all->waves[all->wave_count++];
        own->excitation = (int)excitation;
        WM_TRY(plan_wave(plan, port, source, own));
        source->scale = fmax(fabs(source->scale), amplitude * own->source.scale);
    }
    source->column_count += has_edges;
    all->edge_weight = edge_scale / source->scale;
    all->wave_weight = amplitude / source->scale;
    return WM_OK;
}

// The wave that has one of the boxes after those of the edges, or NULL. Leaves the box's number among its
// own.
static const wave *find_wave(const wm_fdtd_source *source, size_t *number) {
    const drivers *all = source->details;
    const size_t faces = 2 * (size_t)source->plan->grid.dimensions,
                 place = (*number - all->edges.count) / faces;
    *number = (*number - all->edges.count) % faces;
    return place < all->wave_count ? &all->waves[place] : NULL;
}

static bool cover_ports(const wm_fdtd_source *source, int component, size_t number, wm_fdtd_box *box) {
    const edge_list *list = &((const drivers *)source->details)->edges;
    if (number >= list->count) {
        const wave *own = find_wave(source, &number);
        return own && own->source.type->cover(&own->source, component, number, box);
    }
    const edge *own = &list->items[number];
    for (int axis = 0; axis < 3; axis++) {
        box->first[axis] = own->index[axis];
        box->end[axis] = own->index[axis] + (own->component == component);
    }
    return true;
}

static wm_status drive_ports(const wm_fdtd_source *source, wm_fdtd_visit visit, const int index[3],
                             wm_fdtd_drive *drive) {
    const drivers *all = source->details;
    if (visit.box < all->edges.count) {
        const edge *own = &all->edges.items[visit.box];
        if (own->excitation == visit.excitation)
            wm_fdtd_drive_add(drive, (int)source->column_count - 1,
                              own->density / all->edges.strongest * all->edge_weight);
        return WM_OK;
    }
    const wave *own = find_wave(source, &visit.box);
    const int first = drive->count;
    if (own->excitation == visit.excitation)
        WM_TRY(own->source.type->drive(&own->source, visit, index, drive));
    for (int term = first; term < drive->count; term++)
        drive->weights[term] *= own->source.scale * all->wave_weight;
    return WM_OK;
}

static void fill_signals(const wm_fdtd_source *source, int64_t step, double scale, double *columns) {
    const drivers *all = source->details;
    if (all->wave_count > 0)
        all->waves->source.type->fill(&all->waves->source, step, scale, columns);
    if (all->edges.count > 0)
        columns[source->column_count - 1] =
            scale *
            wm_fdtd_waveform_value(source->waveform, ((double)step + 0.5) * source->plan->grid.time_step);
}

const wm_fdtd_source_type wm_fdtd_port_source = {
    .plan = plan_ports, .cover = cover_ports, .drive = drive_ports, .fill = fill_signals};
