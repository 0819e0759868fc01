#include "engine/fdtd/materials/circuit_rounding.h"

#include "engine/fdtd/circuits/gap.h"
#include "engine/util/log.h"

#include <math.h>

enum { MOST_LINES = 12 };
// In cells: a move worth a line of `check`, and one worth a warning.
static const double noticeable = 1e-3, harmful = 0.05;

typedef struct listing {
    const wm_fdtd_grid *grid;
    wm_text *text;
    int count;
} listing;

static double move_of(const wm_fdtd_grid *grid, int axis, double position) {
    if (position <= grid->axes[axis].min || position >= grid->axes[axis].max)
        return 0;
    return fabs(wm_fdtd_position(grid, axis, wm_fdtd_nearest_node(grid, axis, position, false)) - position);
}

static double largest_move(const wm_fdtd_grid *grid, const double *first, const double *second) {
    double largest = 0;
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        const double move = fmax(move_of(grid, axis, first[axis]), move_of(grid, axis, second[axis]));
        largest = move > noticeable * grid->axes[axis].spacing ? fmax(largest, move) : largest;
    }
    return largest;
}

static void list_move(listing *list, const char *kind, const char *name, double move) {
    if (move > 0 && list->count++ < MOST_LINES)
        wm_text_print(list->text, "rounded: %s '%s' moves by up to %.3g m, to lie on nodes\n", kind, name,
                      move);
}

void wm_fdtd_describe_circuit(const wm_fdtd_grid *grid, const wm_fdtd_circuit *circuit, wm_text *text) {
    listing list = {grid, text, 0};
    for (const wm_fdtd_port *port = circuit->ports; port < circuit->ports + circuit->port_count; port++)
        if (!port->is_wave)
            list_move(&list, "port", port->name,
                      largest_move(grid, port->gap.region.min, port->gap.region.max));
    for (const wm_fdtd_lumped *part = circuit->elements; part < circuit->elements + circuit->element_count;
         part++)
        list_move(&list, "element", part->name,
                  largest_move(grid, part->gap.region.min, part->gap.region.max));
    for (const wm_fdtd_sheet *sheet = circuit->sheets; sheet < circuit->sheets + circuit->sheet_count;
         sheet++)
        list_move(&list, "sheet", sheet->name, largest_move(grid, sheet->region.min, sheet->region.max));
    for (const wm_fdtd_wire *wire = circuit->wires; wire < circuit->wires + circuit->wire_count; wire++) {
        double move = 0;
        for (size_t point = 1; point < wire->point_count; point++)
            move = fmax(move, largest_move(grid, wire->points[point - 1], wire->points[point]));
        list_move(&list, "wire", wire->name, move);
    }
    if (list.count > MOST_LINES)
        wm_text_print(text, "rounded: %d more parts of the circuit move\n", list.count - MOST_LINES);
}

void wm_fdtd_warn_of_lifted_sheets(const wm_fdtd_grid *grid, const wm_fdtd_scene *scene) {
    const wm_fdtd_circuit *circuit = &scene->circuit;
    for (const wm_fdtd_sheet *sheet = circuit->sheets; sheet < circuit->sheets + circuit->sheet_count;
         sheet++) {
        const int axis = sheet->axis;
        const double plane = sheet->region.min[axis], move = move_of(grid, axis, plane),
                     width = wm_fdtd_width(grid, axis, wm_fdtd_coordinate(grid, axis, plane));
        for (const wm_fdtd_body *body = scene->bodies;
             move > harmful * width && body < scene->bodies + scene->body_count; body++)
            if (!body->optics->perfect_conductor &&
                fmin(fabs(body->shape.min[axis] - plane), fabs(body->shape.max[axis] - plane)) <
                    noticeable * width) {
                wm_warn(sheet->where,
                        "sheet '%s' moves %.3g m off the face of '%s', to the nearest nodes along %c; use a "
                        "graded "
                        "grid, or a spacing that puts nodes on that face",
                        sheet->name, move, body->name, "xyz"[axis]);
                return;
            }
    }
}
