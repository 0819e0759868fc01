#include "engine/fdtd/ports/terminals.h"

#include "engine/fdtd/materials/response.h"

#include <stdlib.h>

enum { FEWEST_LINE_CELLS = 6 };

typedef struct surveyor {
    const wm_fdtd_geometry *geometry;
    const wm_fdtd_grid *grid;
    int *scratch;
    wm_fdtd_terminals *terminals;
} surveyor;

// What an edge holds. Gives false if the grid does not store it.
static bool inspect(const surveyor *work, int component, const int index[3], wm_fdtd_average *average) {
    int stored[3] = {index[0], index[1], index[2]};
    if (!wm_fdtd_is_stored(work->grid, component, stored))
        return false;
    wm_fdtd_average_cell(work->geometry, &work->geometry->everywhere, work->scratch, component, stored,
                         average);
    return true;
}

static wm_status check_gap(const surveyor *work, const wm_fdtd_gap *gap, const char *name) {
    const wm_fdtd_bridge bridge = wm_fdtd_bridge_of(work->grid, gap);
    WM_FOR_EACH_INDEX(index, bridge.edges) {
        wm_fdtd_average average;
        if (wm_fdtd_is_on_pec_side(work->grid, gap->axis, index))
            return wm_refuse_at(
                gap->region.where,
                "'%s' runs along a pec side of the domain, which shorts it; move it a cell inwards", name);
        if (inspect(work, gap->axis, index, &average) &&
            work->geometry->materials[average.materials[0]].optics->perfect_conductor)
            return wm_refuse_at(
                gap->region.where,
                "'%s' runs through or along a body of pec at (%.4g, %.4g, %.4g) m, which shorts "
                "it; let it end on the body's face",
                name, wm_fdtd_position(work->grid, 0, index[0]), wm_fdtd_position(work->grid, 1, index[1]),
                wm_fdtd_position(work->grid, 2, index[2]));
    }
    return WM_OK;
}

// Whether the edge is of a perfect conductor, or of one in which conduction outweighs all else.
static bool is_metal(const surveyor *work, int component, const int index[3]) {
    wm_fdtd_average average;
    wm_fdtd_response response;
    if (wm_fdtd_is_on_pec_side(work->grid, component, index))
        return true;
    if (!inspect(work, component, index, &average))
        return false;
    wm_fdtd_respond(work->geometry, &average, component, &response);
    return response.curl_weight == 0 || response.old_weight < 0 || average.subcell.load_count > 0;
}

static wm_status add_tap(const surveyor *work, int component, const int index[3], double weight) {
    wm_fdtd_tap tap = {component, {index[0], index[1], index[2]}, .weight = weight};
    if (!wm_fdtd_is_stored(work->grid, component, tap.index))
        return WM_OK;
    tap.weight *=
        wm_fdtd_kept(work->grid, component, tap.index) / (component < WM_HX ? 1 : WM_VACUUM_IMPEDANCE);
    if (tap.weight != 0)
        WM_APPEND(&work->terminals->readings.taps, tap);
    return WM_OK;
}

static wm_status end_reading(const surveyor *work) {
    WM_APPEND(&work->terminals->readings.ends, work->terminals->readings.taps.count);
    return WM_OK;
}

// The mean over the columns, weighted as their currents are, so that voltage times current is the power.
static wm_status add_voltage(const surveyor *work, const wm_fdtd_bridge *bridge) {
    WM_FOR_EACH_INDEX(index, bridge->edges) {
        const double length = wm_fdtd_width(work->grid, bridge->axis, index[bridge->axis] + 0.5);
        WM_TRY(add_tap(work, bridge->axis, index,
                       -bridge->direction * length * wm_fdtd_bridge_share(work->grid, bridge, index)));
    }
    return end_reading(work);
}

// Ampere's law around the edges in `strip`, which point along `along`.
static wm_status add_current(const surveyor *work, const wm_fdtd_box *strip, int along, int heading) {
    WM_FOR_EACH_INDEX(index, *strip) {
        for (int turn = 1; turn <= 2; turn++) {
            const int across = (along + turn) % 3, field = 3 - along - across;
            const double weight =
                (turn == 1 ? heading : -heading) * wm_fdtd_node_width(work->grid, field, index[field]);
            int before[3] = {index[0], index[1], index[2]};
            before[across]--;
            if (across < work->grid->dimensions && index[across] == strip->end[across] - 1)
                WM_TRY(add_tap(work, WM_HX + field, index, weight));
            if (across < work->grid->dimensions && index[across] == strip->first[across])
                WM_TRY(add_tap(work, WM_HX + field, before, -weight));
        }
    }
    return end_reading(work);
}

// The strip may be wider than its port, and thick. Its section grows from the edge at `centre`.
static wm_fdtd_box find_strip(const surveyor *work, int along, const int centre[3]) {
    wm_fdtd_box strip;
    for (int axis = 0; axis < 3; axis++) {
        int reach[2] = {centre[axis], centre[axis]};
        const int cells = work->grid->axes[axis].cells;
        const bool periodic = wm_fdtd_is_periodic(work->grid, axis);
        for (int end = 0; end < 2 && axis != along && axis < work->grid->dimensions; end++) {
            int next[3] = {centre[0], centre[1], centre[2]};
            for (next[axis] += 2 * end - 1;
                 (periodic ? reach[1] - reach[0] + 1 < cells : next[axis] >= 0 && next[axis] <= cells) &&
                 is_metal(work, along, next);
                 next[axis] += 2 * end - 1)
                reach[end] = next[axis];
        }
        strip.first[axis] = reach[0];
        strip.end[axis] = reach[1] + 1;
    }
    return strip;
}

// The line is measured midway, clear of the near fields of the feed and of whatever follows the reference.
static wm_status choose_stations(const surveyor *work, int source, wm_fdtd_terminal *terminal) {
    const wm_fdtd_port *port = terminal->port;
    const int reference = wm_fdtd_nearest_node(work->grid, port->line_axis, port->reference.value, false);
    const int cells = abs(reference - source);
    if (cells < FEWEST_LINE_CELLS)
        return wm_refuse_at(
            port->reference.where,
            "the 'reference' of '%s' lies %d cells from its start, and needs at least %d in which "
            "to measure the line; move it further along, or use a 'lumped' port",
            port->name, cells, FEWEST_LINE_CELLS);
    terminal->heading = reference > source ? 1 : -1;
    terminal->stations = WM_MIN(cells / 3 + 1, WM_FDTD_MOST_STATIONS);
    terminal->first_station = source + terminal->heading * ((cells + 2 - terminal->stations) / 2);
    return WM_OK;
}

static wm_status add_line(const surveyor *work, wm_fdtd_bridge bridge, wm_fdtd_terminal *terminal) {
    const wm_fdtd_port *port = terminal->port;
    const int along = port->line_axis, up = bridge.axis, across = 3 - along - up;
    WM_TRY(choose_stations(work, bridge.low[along], terminal));
    // The voltage is that under the middle of the strip.
    const int twice_middle = bridge.low[across] + bridge.high[across];
    bridge.edges.first[across] = bridge.low[across] = twice_middle / 2;
    bridge.high[across] = (twice_middle + 1) / 2;
    bridge.edges.end[across] = bridge.high[across] + 1;
    for (int station = 0; station < terminal->stations; station++) {
        bridge.edges.first[along] = terminal->first_station + terminal->heading * station;
        bridge.edges.end[along] = bridge.edges.first[along] + 1;
        WM_TRY(add_voltage(work, &bridge));
    }
    for (int station = 0; station + 1 < terminal->stations; station++) {
        int edge[3];
        edge[along] = terminal->first_station + terminal->heading * station - (terminal->heading < 0);
        edge[across] = bridge.low[across];
        for (int is_strip = 0; is_strip < 2; is_strip++) {
            edge[up] = is_strip == (bridge.direction > 0) ? bridge.high[up] : bridge.low[up];
            if (!is_metal(work, along, edge))
                return wm_refuse_at(
                    port->where,
                    "'%s' finds no %s at (%.4g, %.4g, %.4g) m; a sheet or a conductor must run "
                    "from the port to its 'reference'",
                    port->name, is_strip ? "strip" : "ground", wm_fdtd_position(work->grid, 0, edge[0]),
                    wm_fdtd_position(work->grid, 1, edge[1]), wm_fdtd_position(work->grid, 2, edge[2]));
        }
        const wm_fdtd_box strip = find_strip(work, along, edge);
        if (work->grid->axes[across].layers[0] > 0 && strip.first[across] == 0)
            return wm_refuse_at(
                port->where,
                "the strip of '%s' reaches the side of the domain; its 'direction' must point from "
                "the ground to the strip",
                port->name);
        WM_TRY(add_current(work, &strip, along, terminal->heading));
    }
    return WM_OK;
}

wm_status wm_fdtd_terminals_plan(wm_fdtd_plan *plan, wm_fdtd_terminals *terminals) {
    const wm_fdtd_circuit *circuit = &plan->fdtd->scene.circuit;
    surveyor work = {&plan->scenes[WM_FDTD_MAIN], &plan->grid, NULL, terminals};
    WM_TAKE(&plan->arena, work.scratch, work.geometry->everywhere.count);
    WM_TAKE(&plan->arena, terminals->ports, circuit->port_count);
    for (size_t index = 0; index < circuit->element_count; index++)
        WM_TRY(check_gap(&work, &circuit->elements[index].gap, circuit->elements[index].name));
    for (size_t index = 0; index < circuit->port_count; index++) {
        const wm_fdtd_port *port = &circuit->ports[index];
        terminals->ports[index] =
            (wm_fdtd_terminal){.port = port, .first_reading = terminals->readings.ends.count};
        if (port->is_wave)
            continue;
        const wm_fdtd_bridge bridge = wm_fdtd_bridge_of(&plan->grid, &port->gap);
        WM_TRY(check_gap(&work, &port->gap, port->name));
        WM_TRY(add_voltage(&work, &bridge));
        if (port->line_axis >= 0)
            WM_TRY(add_line(&work, bridge, &terminals->ports[index]));
    }
    terminals->width = terminals->plain_count = terminals->readings.ends.count;
    WM_TRY(wm_fdtd_wave_ports_plan(plan));
    for (size_t index = 0; index < circuit->port_count; index++)
        if (circuit->ports[index].is_wave)
            WM_TRY(wm_fdtd_shapes_plan(&plan->wave_ports[index], &plan->arena, &terminals->readings,
                                       &terminals->width, terminals->ports[index].shapes));
    return WM_OK;
}
