#include "engine/fdtd/modes/metal.h"

#include "engine/fdtd/modes/filling.h"

#include <math.h>

// The permittivities from which a sheet or a wire, and any material, count as metal.
static const double metal_load = 100, metal_permittivity = 1e4;
// Of a profile's e, whose mean square is 1: less is noise, and less between two nodes joins their conductors.
static const double noise = 1e-6, joining_field = 0.3;
// Conductors with this share of the largest current may be the core. In a line that is about as wide as high,
// the integral of H squared is less than so many times the square of that current.
static const double core_share = 0.7, most_inductance = 4;

// Places in a box, joined into groups. Each points to a lower one of its group, or to itself.
static size_t group_of(size_t *links, size_t place) {
    while (links[place] != place)
        place = links[place] = links[links[place]];
    return place;
}

static void join(size_t *links, size_t first, size_t second) {
    const size_t one = group_of(links, first), other = group_of(links, second);
    links[WM_MAX(one, other)] = WM_MIN(one, other);
}

static wm_status take_links(size_t count, wm_arena *arena, size_t **links) {
    WM_TAKE(arena, *links, count);
    for (size_t place = 0; place < count; place++)
        (*links)[place] = place;
    return WM_OK;
}

// Moves an index by one along an axis of the section. False if it leaves the box.
static bool step(const wm_fdtd_section *section, const wm_fdtd_box *box, int axis, int way, int index[3]) {
    index[axis] =
        section->wraps[axis] ? wm_fdtd_wrap(section->grid, axis, index[axis] + way) : index[axis] + way;
    return wm_fdtd_box_holds(box, index);
}

static bool is_metal(const wm_fdtd_section *section, wm_fdtd_sampler *sampler, double frequency,
                     int component, const int index[3]) {
    const wm_fdtd_grid *grid = section->grid;
    const int held[3] = {wm_fdtd_wrap(grid, 0, index[0]), wm_fdtd_wrap(grid, 1, index[1]),
                         wm_fdtd_wrap(grid, 2, index[2])};
    if (wm_fdtd_is_on_pec_side(grid, component, held))
        return true;
    if (wm_fdtd_box_holds(&section->box, held)) {
        wm_fdtd_section_visit(section, component, held, sampler);
    } else {
        wm_fdtd_sampler_narrow(
            sampler, &(wm_fdtd_box){{held[0], held[1], held[2]}, {held[0] + 1, held[1] + 1, held[2] + 1}});
        wm_fdtd_sampler_visit(sampler, component, held);
    }
    const wm_fdtd_subcell *subcell = &sampler->average.subcell;
    return wm_fdtd_sampler_is_shorted(sampler) ||
           cabs(wm_fdtd_sampler_relative(sampler, frequency)) / (1 + subcell->excess) >
               (subcell->load_count > 0 ? metal_load : metal_permittivity);
}

static double distance_from_middle(const wm_fdtd_section *section, const int cell[3]) {
    double distance = 0;
    for (const int *axis = section->across; axis < section->across + 2; axis++) {
        const int first = section->box.first[*axis];
        if (*axis < section->grid->dimensions)
            distance = hypot(
                distance, wm_fdtd_length(section->grid, *axis, first, cell[*axis] + 0.5) -
                              wm_fdtd_length(section->grid, *axis, first, first + section->cells[*axis]) / 2);
    }
    return distance;
}

// The cell that an edge bounds: the one above it, or on the high side of the rim the one below.
static size_t cell_beside(const wm_fdtd_section *section, int which, const int index[3]) {
    int cell[3] = {index[0], index[1], index[2]};
    const int axis = section->across[1 - which];
    cell[axis] -=
        axis < section->grid->dimensions && cell[axis] == section->box.first[axis] + section->cells[axis];
    return wm_fdtd_box_place(&section->box, cell);
}

// Cells that share an open edge belong together. The open edge nearest to the middle picks the part.
static wm_status keep_middle_part(wm_fdtd_sampler *sampler, double frequency, const wm_fdtd_section *section,
                                  bool *left_out) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    size_t *links = NULL, middle = 0;
    WM_TRY(take_links(section->points, &arena, &links));
    double nearest = INFINITY;
    WM_FOR_EACH_INDEX(index, section->box) {
        for (int which = 0; which < 2; which++) {
            const int component = section->across[which];
            const int64_t point = wm_fdtd_section_point(section, component, index);
            if (point < 0 || is_metal(section, sampler, frequency, component, index))
                continue;
            left_out[2 * point + which] = true;
            const size_t cell = cell_beside(section, which, index);
            int before[3] = {index[0], index[1], index[2]};
            if (step(section, &section->box, section->across[1 - which], -1, before))
                join(links, cell, wm_fdtd_box_place(&section->box, before));
            const double distance = distance_from_middle(section, index);
            middle = distance < 1.001 * nearest ? cell : middle;
            nearest = fmin(nearest, distance);
        }
    }
    WM_FOR_EACH_INDEX(index, section->box) {
        for (int which = 0; which < 2; which++) {
            bool *slot = &left_out[2 * wm_fdtd_box_place(&section->box, index) + (size_t)which];
            *slot = *slot && group_of(links, cell_beside(section, which, index)) != group_of(links, middle);
        }
    }
    return WM_OK;
}

wm_status wm_fdtd_find_metal(const wm_fdtd_geometry *geometry, double frequency, bool keep_middle,
                             wm_arena *arena, wm_fdtd_section *section) {
    const wm_fdtd_box nodes = wm_fdtd_section_nodes(section);
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    wm_fdtd_sampler sampler;
    WM_TRY(wm_fdtd_sampler_open(geometry, &scratch, &sampler));
    bool *metal = NULL, *left_out = NULL;
    WM_TAKE(arena, metal, wm_fdtd_box_count(&nodes));
    section->metal_nodes = metal;
    WM_FOR_EACH_INDEX(index, nodes) {
        *metal++ = is_metal(section, &sampler, frequency, section->normal, index);
    }
    if (!keep_middle)
        return WM_OK;
    WM_TAKE(arena, left_out, 2 * section->points);
    section->left_out = left_out;
    return keep_middle_part(&sampler, frequency, section, left_out);
}

// Of the edge that leads up an axis from a node: its e, or its g.
static double complex on_edge(const wm_fdtd_section *section, const wm_fdtd_profile *profile, int axis,
                              bool magnetic, const int index[3]) {
    const int64_t point = wm_fdtd_section_point(section, axis, index);
    return point < 0 ? 0 : profile->fields[magnetic ? WM_HX + 3 - section->normal - axis : axis][point];
}

bool wm_fdtd_rim_is_open(const wm_fdtd_section *section, const wm_fdtd_profile *profile, int axis, int end) {
    if (!section->cut_off[axis][end])
        return false;
    const wm_fdtd_box nodes = wm_fdtd_section_nodes(section);
    wm_fdtd_box side = nodes;
    side.first[axis] += end * section->cells[axis];
    side.end[axis] = side.first[axis] + 1;
    bool has_metal = false, is_reached = false;
    WM_FOR_EACH_INDEX(index, side) {
        int edge[3] = {index[0], index[1], index[2]};
        edge[axis] -= end;
        const bool is_closed = section->metal_nodes[wm_fdtd_box_place(&nodes, index)];
        const int along = 3 - section->normal - axis;
        int inside[3] = {index[0], index[1], index[2]};
        inside[axis] += 1 - 2 * end;
        has_metal |= is_closed;
        is_reached |= !is_closed && cabs(on_edge(section, profile, axis, false, edge)) +
                                            cabs(on_edge(section, profile, along, false, inside)) >
                                        noise;
    }
    return is_reached || !has_metal;
}

// The rim is a conductor too.
static bool conducts(const wm_fdtd_section *section, const wm_fdtd_box *nodes, const int index[3]) {
    return section->metal_nodes[wm_fdtd_box_place(nodes, index)] ||
           wm_fdtd_section_point(section, section->normal, index) < 0;
}

// A thin wall may run across the diagonal of a cell.
static void join_conductors(const wm_fdtd_section *section, const wm_fdtd_profile *profile, size_t *links) {
    const wm_fdtd_box nodes = wm_fdtd_section_nodes(section);
    WM_FOR_EACH_INDEX(index, nodes) {
        int corners[4][3];
        bool held[4], metal[4];
        for (int corner = 0; corner < 4; corner++) {
            held[corner] = true;
            for (int axis = 0; axis < 3; axis++)
                corners[corner][axis] = index[axis];
            for (int which = 0; which < 2; which++)
                if (corner >> which & 1)
                    held[corner] &= step(section, &nodes, section->across[which], 1, corners[corner]);
            metal[corner] = held[corner] && conducts(section, &nodes, corners[corner]);
        }
        for (int which = 0; which < 2; which++) {
            if (metal[0] && metal[1 + which] &&
                cabs(on_edge(section, profile, section->across[which], false, index)) < joining_field)
                join(links, wm_fdtd_box_place(&nodes, index), wm_fdtd_box_place(&nodes, corners[1 + which]));
            if (metal[which] && metal[3 - which] && !metal[1 - which] && !metal[2 + which])
                join(links, wm_fdtd_box_place(&nodes, corners[which]),
                     wm_fdtd_box_place(&nodes, corners[3 - which]));
        }
    }
}

// By Ampere's law: the g on the edges that leave a node, times their breadths.
static double complex current_at(const wm_fdtd_section *section, const wm_fdtd_profile *profile,
                                 const int index[3]) {
    const wm_fdtd_box nodes = wm_fdtd_section_nodes(section);
    double complex sum = 0;
    for (int which = 0; which < 2; which++) {
        const int axis = section->across[which], other = section->across[1 - which];
        int before[3] = {index[0], index[1], index[2]};
        if (axis < section->grid->dimensions)
            sum += wm_fdtd_section_width(section, axis, other, index[other]) *
                   (on_edge(section, profile, axis, true, index) -
                    (step(section, &nodes, axis, -1, before) ? on_edge(section, profile, axis, true, before)
                                                             : 0));
    }
    return sum;
}

// The modes of hollow and dielectric guides leave at most a little current in what conductors there are.
static bool is_current_of_line(const wm_fdtd_section *section, const wm_fdtd_profile *profile,
                               double current) {
    double integral = 0, sides[2];
    WM_FOR_EACH_INDEX(index, section->box) {
        for (const int *axis = section->across; axis < section->across + 2; axis++)
            integral += wm_fdtd_section_area(section, *axis, index) *
                        pow(cabs(on_edge(section, profile, *axis, true, index)), 2);
    }
    for (int which = 0; which < 2; which++) {
        const int axis = section->across[which], first = section->box.first[axis];
        sides[which] = wm_fdtd_length(section->grid, axis, first, first + section->cells[axis]);
    }
    const double aspect = section->grid->dimensions == 2 ? sides[section->across[0] == 2]
                                                         : fmax(sides[0] / sides[1], sides[1] / sides[0]);
    return integral < most_inductance * aspect * current * current;
}

typedef struct conductor {
    double complex current;
    int low[3], high[3], span; // its nodes lie within these; the sum of their differences
} conductor;

static void add_node(conductor *own, bool is_first, const int index[3]) {
    own->span = 0;
    for (int axis = 0; axis < 3; axis++) {
        own->low[axis] = is_first ? index[axis] : WM_MIN(own->low[axis], index[axis]);
        own->high[axis] = is_first ? index[axis] : WM_MAX(own->high[axis], index[axis]);
        own->span += own->high[axis] - own->low[axis];
    }
}

wm_status wm_fdtd_find_live_nodes(const wm_fdtd_section *section, const wm_fdtd_profile *profile,
                                  bool *live) {
    const wm_fdtd_box nodes = wm_fdtd_section_nodes(section);
    const size_t count = wm_fdtd_box_count(&nodes);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    size_t *links = NULL;
    conductor *conductors = NULL; // by their first node
    WM_TRY(take_links(count, &arena, &links));
    WM_TAKE(&arena, conductors, count);
    join_conductors(section, profile, links);
    WM_FOR_EACH_INDEX(index, nodes) {
        const size_t place = wm_fdtd_box_place(&nodes, index), first = group_of(links, place);
        if (conducts(section, &nodes, index)) {
            conductors[first].current += current_at(section, profile, index);
            add_node(&conductors[first], place == first, index);
        }
    }
    double largest = 0;
    for (size_t place = 0; place < count; place++)
        largest = fmax(largest, cabs(conductors[place].current));
    // Of two of about one size, the later is the core.
    const conductor *core = NULL;
    for (const conductor *own = conductors; own < conductors + count; own++)
        if (cabs(own->current) > core_share * largest && (!core || own->span <= core->span + 2))
            core = own;
    const bool is_line = core && is_current_of_line(section, profile, largest);
    for (size_t place = 0; place < count; place++)
        live[place] = is_line && creal(conductors[group_of(links, place)].current / core->current) > 0;
    return WM_OK;
}

double complex wm_fdtd_live_current(const wm_fdtd_section *section, const wm_fdtd_profile *profile,
                                    const bool *live) {
    const wm_fdtd_box nodes = wm_fdtd_section_nodes(section);
    double complex sum = 0;
    WM_FOR_EACH_INDEX(index, nodes) {
        sum += *live++ ? current_at(section, profile, index) : 0;
    }
    return sum;
}

double wm_fdtd_rim_current(const wm_fdtd_section *section, const wm_fdtd_profile *profile) {
    const wm_fdtd_box nodes = wm_fdtd_section_nodes(section);
    const bool *metal = section->metal_nodes;
    double sum = 0;
    WM_FOR_EACH_INDEX(index, nodes) {
        sum += !*metal++ && conducts(section, &nodes, index) ? cabs(current_at(section, profile, index)) : 0;
    }
    return sum;
}
