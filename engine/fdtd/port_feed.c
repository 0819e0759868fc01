#include "engine/fdtd/port_feed.h"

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

// Norton's equivalent: the resistor is in the grid already, and a current flows beside it.
wm_status wm_fdtd_port_feed(wm_fdtd_plan *plan, const wm_fdtd_source *source,
                            const wm_fdtd_element **elements, size_t *count) {
    const wm_fdtd_port *ports = plan->fdtd->scene.circuit.ports;
    size_t room = 0;
    for (size_t turn = 0; turn < source->ports.count; turn++) {
        const wm_fdtd_bridge bridge = wm_fdtd_bridge_of(&plan->grid, &ports[source->ports.numbers[turn]].gap);
        WM_TRY(check_mirrors(plan, &ports[source->ports.numbers[turn]], &bridge));
        room += wm_fdtd_box_count(&bridge.edges);
    }
    wm_fdtd_element *next = NULL;
    WM_TAKE(&plan->arena, next, room);
    *elements = next;
    for (size_t turn = 0; turn < source->ports.count; turn++) {
        const wm_fdtd_port *port = &ports[source->ports.numbers[turn]];
        const wm_fdtd_bridge bridge = wm_fdtd_bridge_of(&plan->grid, &port->gap);
        WM_FOR_EACH_INDEX(index, bridge.edges) {
            const double density =
                bridge.direction * wm_fdtd_bridge_density(&plan->grid, &bridge, index) / port->impedance;
            *next = (wm_fdtd_element){bridge.axis, {index[0], index[1], index[2]}, density, (int)turn};
            next += wm_fdtd_is_stored(&plan->grid, bridge.axis, next->index);
        }
    }
    *count = (size_t)(next - *elements);
    return WM_OK;
}
