#include "io/case/fdtd/circuit.h"

enum { MOST_PARTS = 100000, MOST_PORTS = 999, MOST_ELEMENTS = 10000 };

typedef struct part_kind {
    const char *key;
    size_t size, most;
    wm_status (*read)(wm_reader *reader, const wm_node *node, void *part);
} part_kind;

static wm_status read_parts(wm_reader *reader, const wm_node *section, part_kind kind, void **parts,
                            size_t *count) {
    const wm_node *node = wm_node_find(section, kind.key), *entries = NULL;
    WM_TRY(wm_read_named(reader, node, &entries, count));
    if (node && *count > kind.most)
        return wm_refuse_at(node->key_where, "a scene has at most %zu %s", kind.most, kind.key);
    WM_TRY_MEMORY(*parts = wm_arena_take(reader->arena, *count, kind.size));
    for (size_t index = 0; index < *count; index++)
        WM_TRY(kind.read(reader, &entries[index], (char *)*parts + index * kind.size));
    return WM_OK;
}

static double *mark(double *next, double position) {
    *next = position;
    return next + (isfinite(position) ? 1 : 0);
}

static double *mark_ends(double *next, const double *min, const double *max, int axis) {
    return mark(mark(next, min[axis]), max[axis]);
}

static wm_status list_marks(wm_reader *reader, int axis, wm_fdtd_circuit *circuit) {
    size_t room = 4 * circuit->sheet_count + 2 * circuit->element_count + 2 * circuit->port_count;
    for (size_t index = 0; index < circuit->wire_count; index++)
        room += circuit->wires[index].point_count;
    double *next = NULL;
    WM_TAKE(reader->arena, next, room);
    circuit->marks[axis] = next;
    for (const wm_fdtd_sheet *sheet = circuit->sheets; sheet < circuit->sheets + circuit->sheet_count;
         sheet++) {
        next = mark_ends(next, sheet->region.min, sheet->region.max, axis);
        if (sheet->outline && axis != sheet->axis)
            next = mark_ends(next, sheet->outline->min, sheet->outline->max, axis);
    }
    for (const wm_fdtd_wire *wire = circuit->wires; wire < circuit->wires + circuit->wire_count; wire++)
        for (size_t point = 0; point < wire->point_count; point++)
            next = mark(next, wire->points[point][axis]);
    for (size_t index = 0; index < circuit->element_count + circuit->port_count; index++) {
        const wm_fdtd_gap *gap = index < circuit->element_count
                                     ? &circuit->elements[index].gap
                                     : &circuit->ports[index - circuit->element_count].gap;
        next = mark_ends(next, gap->region.min, gap->region.max, axis);
    }
    circuit->mark_counts[axis] = (size_t)(next - circuit->marks[axis]);
    return WM_OK;
}

wm_status wm_read_fdtd_circuit(wm_reader *reader, const wm_node *section, const wm_fdtd_circuit *main,
                               wm_fdtd_circuit *circuit) {
    void *parts = NULL;
    WM_TRY(read_parts(reader, section,
                      (part_kind){"sheets", sizeof(wm_fdtd_sheet), MOST_PARTS, wm_read_fdtd_sheet}, &parts,
                      &circuit->sheet_count));
    circuit->sheets = parts;
    WM_TRY(read_parts(reader, section,
                      (part_kind){"wires", sizeof(wm_fdtd_wire), MOST_PARTS, wm_read_fdtd_wire}, &parts,
                      &circuit->wire_count));
    circuit->wires = parts;
    WM_TRY(read_parts(reader, section,
                      (part_kind){"elements", sizeof(wm_fdtd_lumped), MOST_ELEMENTS, wm_read_fdtd_element},
                      &parts, &circuit->element_count));
    circuit->elements = parts;
    WM_TRY(read_parts(reader, section,
                      (part_kind){"ports", sizeof(wm_fdtd_port), MOST_PORTS, wm_read_fdtd_port}, &parts,
                      &circuit->port_count));
    circuit->ports = main ? main->ports : parts;
    circuit->port_count = main ? main->port_count : circuit->port_count;
    for (int axis = 0; axis < wm_axis_count(reader); axis++)
        WM_TRY(list_marks(reader, axis, circuit));
    return WM_OK;
}
