// Lumped masses with Morison's drag and added mass (as in Hall and Goupee 2015), stepped by backward Euler.
// Springs that only pull, a bed that only pushes, and friction under the last step's normal force all have
// convex energies. So a step is the least of one convex function, which Newton's method finds at any
// stiffness.
#include "engine/sph/physics/rigging/cable.h"

#include "engine/sph/physics/bodies/rotation.h"
#include "engine/sph/physics/rigging/bed.h"
#include "engine/sph/setup/sites.h"

#include <math.h>

enum { MOST_ROUNDS = 200, MOST_CUTS = 40 };

// The share of its piece's length by which a node slips before it slides, under the weight that it has on
// Earth.
static const double bed_give = 1e-5, standard_gravity = 9.81;
// A line comes down on the bed smoothly, but a node would strike it and make the tension ring. So a cushion
// takes its weight over this share of a piece, half above the bed and half below, which leaves the catenary
// as it is.
static const double cushion_share = 0.1;

typedef double matrix[3][3];

// A node, and the spring before it.
typedef struct wm_cable_work {
    matrix resistance; // of inertia and drag, to the node's move
    double load[3];    // the force if it does not move
    wm_bed_plane planes[WM_MOST_BED_PLANES];
    int plane_count;
    double weight,
        cushions[WM_MOST_BED_PLANES][2]; // the stiffness with its damper, and the height as that shifts it
    double grip_limit, grip_normal[3];
    double span[3], stiffness, length; // the spring at the start; with its damper, and as that shifts it

    double move[3], direction[3];
    double force[3], support[3], grip[3], pull[3]; // at the last trial
    matrix block, spring;                          // the derivatives of the node's forces, and of the pull
} cable_work;

typedef struct cable_step {
    wm_cable_run *cable;
    double end_moves[2][3];
    double bed_stiffness, grip_stiffness;
} cable_step;

static double piece_of(const wm_cable_run *cable) {
    return cable->link->length / (double)cable->count;
}

// Deeper in the bed, a node would feel no fluid.
static double cushion_of(const wm_cable_run *cable) {
    return fmin(cushion_share * piece_of(cable), cable->description->sph->spacing.value / 2);
}

static double section_of(const wm_cable *given) {
    return WM_PI / 4 * given->diameter * given->diameter;
}

// Of the nodes from 1, and the ends around them.
static const double *place_of(const wm_cable_run *cable, size_t index) {
    return index == 0             ? cable->ends.places[0]
           : index > cable->count ? cable->ends.places[1]
                                  : cable->nodes[index - 1].place;
}

static double normalize(double vector[3]) {
    const double length = wm_vector_length(vector);
    for (int axis = 0; axis < 3 && length > 0; axis++)
        vector[axis] /= length;
    return length;
}

// Adds a matrix that has one value along a unit vector, and another across it.
static void add_axial(matrix sum, const double unit[3], double along, double across) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            sum[row][column] += (along - across) * unit[row] * unit[column] + (row == column ? across : 0);
}

static void add_product(double sum[3], double scale, matrix factor, const double vector[3]) {
    for (int row = 0; row < 3; row++)
        sum[row] += scale * wm_dot(factor[row], vector);
}

// ---- The forces of a trial

static void pull_spring(cable_work *work, const double first_move[3], const double second_move[3]) {
    double unit[3];
    for (int axis = 0; axis < 3; axis++)
        unit[axis] = work->span[axis] + (second_move[axis] - first_move[axis]);
    const double length = normalize(unit), tension = work->stiffness * fmax(length - work->length, 0);
    memset(work->spring, 0, sizeof work->spring);
    if (tension > 0)
        add_axial(work->spring, unit, work->stiffness, tension / length);
    for (int axis = 0; axis < 3; axis++)
        work->pull[axis] = tension * unit[axis];
}

static void touch_bed(const cable_step *step, const wm_cable_node *node, cable_work *work,
                      const double move[3]) {
    memset(work->support, 0, sizeof work->support);
    memset(work->grip, 0, sizeof work->grip);
    const double hard_depth = cushion_of(step->cable);
    for (int index = 0; index < work->plane_count; index++) {
        const wm_bed_plane *plane = &work->planes[index];
        const double depth = plane->level - wm_dot(plane->normal, node->place) - wm_dot(plane->normal, move);
        const double soft = fmax(depth + work->cushions[index][1], 0), hard = fmax(depth - hard_depth, 0);
        for (int axis = 0; axis < 3; axis++)
            work->support[axis] +=
                (work->cushions[index][0] * soft + step->bed_stiffness * hard) * plane->normal[axis];
        add_axial(work->block, plane->normal,
                  (soft > 0) * work->cushions[index][0] + (hard > 0) * step->bed_stiffness, 0);
    }
    if (work->grip_limit == 0)
        return;
    // A spring along the bed, which slips at Coulomb's limit.
    double unit[3];
    for (int axis = 0; axis < 3; axis++)
        unit[axis] = node->grip[axis] - step->grip_stiffness * move[axis];
    const double normal = wm_dot(unit, work->grip_normal);
    for (int axis = 0; axis < 3; axis++)
        unit[axis] -= normal * work->grip_normal[axis];
    const double size = normalize(unit), share = size > work->grip_limit ? work->grip_limit / size : 1;
    for (int axis = 0; axis < 3; axis++)
        work->grip[axis] = share * size * unit[axis];
    add_axial(work->block, work->grip_normal, 0, share * step->grip_stiffness);
    if (share < 1)
        add_axial(work->block, unit, -share * step->grip_stiffness, 0);
}

// Finds the forces this far along the direction, and gives their sum along it.
static double try_move(const cable_step *step, double share) {
    const wm_cable_run *cable = step->cable;
    double before[3], move[3], sum = 0;
    memcpy(before, step->end_moves[0], sizeof before);
    for (size_t index = 0; index < cable->count; index++) {
        cable_work *work = &cable->work[index];
        for (int axis = 0; axis < 3; axis++)
            move[axis] = work->move[axis] + share * work->direction[axis];
        pull_spring(work, before, move);
        memcpy(work->block, work->resistance, sizeof work->block);
        memcpy(work->force, work->load, sizeof work->force);
        add_product(work->force, -1, work->resistance, move);
        touch_bed(step, &cable->nodes[index], work, move);
        memcpy(before, move, sizeof before);
    }
    pull_spring(&cable->work[cable->count], before, step->end_moves[1]);
    for (cable_work *work = cable->work; work < cable->work + cable->count; work++) {
        for (int axis = 0; axis < 3; axis++)
            work->force[axis] +=
                work->support[axis] + work->grip[axis] + work[1].pull[axis] - work->pull[axis];
        sum += wm_dot(work->force, work->direction);
    }
    return sum;
}

// ---- Newton's method

// In place, by Gauss-Jordan without pivoting, since it is positive definite.
static void invert(matrix block) {
    for (int pivot = 0; pivot < 3; pivot++) {
        const double inverse = 1 / block[pivot][pivot];
        block[pivot][pivot] = 1;
        for (int column = 0; column < 3; column++)
            block[pivot][column] *= inverse;
        for (int row = 0; row < 3; row++) {
            const double factor = block[row][pivot];
            for (int column = 0; column < 3 && row != pivot; column++)
                block[row][column] =
                    (column == pivot ? 0 : block[row][column]) - factor * block[pivot][column];
        }
    }
}

// Solves the tridiagonal system of blocks, and gives the sum of the forces along the direction.
static double find_direction(const wm_cable_run *cable) {
    cable_work *first = cable->work, *end = first + cable->count;
    for (cable_work *work = first; work < end; work++) {
        double side[3] = {work->force[0], work->force[1], work->force[2]};
        for (int row = 0; row < 3; row++) {
            double passed[3] = {0};
            if (work > first)
                add_product(passed, 1, work[-1].block, work->spring[row]);
            add_product(work->block[row], -1, work->spring, passed);
            for (int column = 0; column < 3; column++)
                work->block[row][column] += work->spring[row][column] + work[1].spring[row][column];
        }
        if (work > first)
            add_product(side, 1, work->spring, work[-1].direction);
        invert(work->block);
        memset(work->direction, 0, sizeof work->direction);
        add_product(work->direction, 1, work->block, side);
    }
    double sum = 0;
    for (size_t index = cable->count; index-- > 0;) {
        cable_work *work = first + index;
        double side[3] = {0};
        if (work + 1 < end)
            add_product(side, 1, work[1].spring, work[1].direction);
        add_product(work->direction, 1, work->block, side);
        sum += wm_dot(work->force, work->direction);
    }
    return sum;
}

// The sum falls along the direction, so bisection and secants find where it is about 0. They end just beyond,
// so that a spring which has stopped the move is taut in the next round.
static double search_line(const cable_step *step, double start) {
    double low = 0, high = 1, at_low = start, at_high = try_move(step, 1);
    for (int cut = 0; cut < MOST_CUTS && at_high < -0.3 * start; cut++) {
        const double share = low + (high - low) * (cut % 2 ? 0.25 : fmax(at_low / (at_low - at_high), 0.01));
        const double sum = try_move(step, share);
        if (sum > 0.3 * start) {
            low = share;
            at_low = sum;
        } else {
            high = share;
            at_high = sum;
        }
    }
    return high;
}

static void find_moves(const cable_step *step) {
    const wm_cable_run *cable = step->cable;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        try_move(step, 0);
        const double start = find_direction(cable), share = start > 0 ? search_line(step, start) : 0;
        double largest = 0;
        for (cable_work *work = cable->work; work < cable->work + cable->count; work++)
            for (int axis = 0; axis < 3; axis++) {
                work->move[axis] += share * work->direction[axis];
                largest = fmax(largest, fabs(work->direction[axis]));
            }
        if (largest < 1e-11 * piece_of(cable) || share == 0)
            break;
    }
    try_move(step, 0);
}

// ---- A step

// Its damper grows with the depth, and is critical under a node at rest.
static void load_cushions(const wm_cable_run *cable, size_t index, double mass, double time) {
    cable_work *work = &cable->work[index];
    // Next to an end, which cannot sink, it lies higher. Or that end would lift the line and spare it
    // friction.
    const double cushion = cushion_of(cable), stiffness = work->weight / cushion;
    const double height = cushion * fmax(1.4 - 0.45 * (double)WM_MIN(index, cable->count - 1 - index), 0.5);
    for (int plane = 0; plane < work->plane_count; plane++) {
        const double depth = fmax(height + work->planes[plane].level -
                                      wm_dot(work->planes[plane].normal, cable->nodes[index].place),
                                  0);
        const double damping = 2 * sqrt(stiffness * mass) * depth / cushion / time;
        work->cushions[plane][0] = stiffness + damping;
        work->cushions[plane][1] = height - (damping > 0 ? depth * damping / (stiffness + damping) : 0);
    }
}

static void load_node(const wm_cable_run *cable, size_t index, const double gravity[3], double time) {
    const wm_cable *given = cable->link->cable;
    const wm_cable_node *node = &cable->nodes[index];
    const wm_cable_flow *flow = &cable->flows[index];
    cable_work *work = &cable->work[index];
    const double piece = piece_of(cable), mass = given->mass_per_length * piece,
                 displaced = flow->density * section_of(given) * piece;
    double tangent[3], stream[3];
    wm_subtract(place_of(cable, index + 2), place_of(cable, index), tangent);
    normalize(tangent);
    wm_subtract(flow->velocity, node->velocity, stream);
    const double along = wm_dot(stream, tangent),
                 across = sqrt(fmax(wm_dot(stream, stream) - along * along, 0));
    const double drag_scale = flow->density * given->diameter * piece / 2;
    matrix inertia = {0}, drag = {0};
    add_axial(inertia, tangent, mass, mass + given->added_mass * displaced);
    add_axial(drag, tangent, drag_scale * WM_PI * given->axial_drag * fabs(along),
              drag_scale * given->drag * across);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            work->resistance[row][column] = (inertia[row][column] / time + drag[row][column]) / time;
        work->load[row] = (mass - displaced) * gravity[row] + wm_dot(inertia[row], node->velocity) / time +
                          wm_dot(drag[row], flow->velocity);
        work->move[row] = time * node->velocity[row];
        work->grip_normal[row] = node->support[row];
    }
    work->grip_limit = given->friction * normalize(work->grip_normal);
    // An end may lie on a body's surface.
    const double from_end = ((double)WM_MIN(index, cable->count - 1 - index) + 0.5) * piece;
    work->plane_count = wm_bed_near(cable->description, node->place, piece + 2 * wm_vector_length(work->move),
                                    fmin(given->diameter / 2, from_end / 4), cushion_of(cable), work->planes);
    work->weight = fmax(fabs(mass - displaced), mass / 20) * wm_vector_length(gravity);
    load_cushions(cable, index, mass + given->added_mass * displaced, time);
}

// A damper acts only on the stretch beyond the spring's length.
static void load_spring(const wm_cable_run *cable, size_t index, double stiffness, double damping) {
    cable_work *work = &cable->work[index];
    const double share = (index == 0 || index == cable->count ? 0.5 : 1) / (double)cable->count;
    const double length = share * cable->link->length;
    wm_subtract(place_of(cable, index + 1), place_of(cable, index), work->span);
    work->stiffness = (stiffness + damping) / share;
    work->length = length + damping / (stiffness + damping) * fmax(wm_vector_length(work->span) - length, 0);
}

static void take_step(wm_cable_run *cable, double places[2][3], const double gravity[3], double time,
                      double stiffness, double damping) {
    const double grip_stiffness = cable->link->cable->mass_per_length * standard_gravity / bed_give;
    cable_step step = {cable, .grip_stiffness = grip_stiffness,
                       .bed_stiffness = grip_stiffness + stiffness * (double)cable->count};
    for (int end = 0; end < 2; end++)
        wm_subtract(places[end], cable->ends.places[end], step.end_moves[end]);
    for (size_t index = 0; index < cable->count; index++)
        load_node(cable, index, gravity, time);
    for (size_t index = 0; index <= cable->count; index++)
        load_spring(cable, index, stiffness, damping / time);
    find_moves(&step);
    for (int axis = 0; axis < 3; axis++) {
        for (size_t index = 0; index < cable->count; index++) {
            wm_cable_node *node = &cable->nodes[index];
            const cable_work *work = &cable->work[index];
            node->place[axis] += work->move[axis];
            node->velocity[axis] = work->move[axis] / time;
            node->support[axis] = work->support[axis];
            node->grip[axis] = work->grip[axis];
        }
        cable->ends.forces[0][axis] = cable->work[0].pull[axis];
        cable->ends.forces[1][axis] = -cable->work[cable->count].pull[axis];
    }
    memcpy(cable->ends.places, places, sizeof cable->ends.places);
}

void wm_cable_advance(wm_cable_run *cable, double places[2][3], const double gravity[3], double step) {
    take_step(cable, places, gravity, step, cable->link->stiffness, cable->link->damping);
}

double wm_cable_grounded_length(const wm_cable_run *cable) {
    double count = 0;
    for (size_t index = 0; index < cable->count; index++) {
        const double support = wm_vector_length(cable->nodes[index].support);
        count += support > 0 ? fmin(support / cable->work[index].weight, 1) : 0;
    }
    return count * piece_of(cable);
}

// ---- The start

// The mean over a spacing of height, so that it fades across a surface as the particles' does. It looks above
// a node that is on the bed.
static double drawn_density(const wm_case *description, const double place[3], const double down[3]) {
    enum { SAMPLES = 16 };
    const wm_sph_case *sph = description->sph;
    double sum = 0;
    int count = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        double point[3], density = 0;
        bool is_in_domain = true;
        for (int axis = 0; axis < 3; axis++)
            point[axis] = place[axis] + ((sample + 0.5) / SAMPLES - 0.5) * sph->spacing.value * down[axis];
        wm_bed_wrap(description, point, point);
        for (int axis = 0; axis < 3 && axis < description->dimensions; axis++)
            is_in_domain &=
                point[axis] >= description->domain_min[axis] && point[axis] <= description->domain_max[axis];
        for (const wm_sph_fluid *fluid = sph->fluids; fluid < sph->fluids + sph->fluid_count; fluid++)
            if (!fluid->is_inlet && wm_shape_contains(&fluid->shape, point))
                density = fluid->material->density.value;
        sum += is_in_domain ? density : 0;
        count += is_in_domain;
    }
    return count > 0 ? sum / count : 0;
}

// Lets the line sink without momentum or friction, while it stiffens from that of a rubber band.
static void settle(wm_cable_run *cable, const double gravity[3]) {
    const wm_link *link = cable->link;
    const double piece = piece_of(cable), strength = wm_vector_length(gravity);
    double places[2][3], down[3] = {gravity[0], gravity[1], gravity[2]};
    memcpy(places, link->points, sizeof places);
    normalize(down);
    double stiffness =
        strength > 0 ? fmin(link->stiffness, 30 * link->cable->mass_per_length * strength) : link->stiffness;
    for (size_t round = 0; round < 400 + 40 * cable->count; round++) {
        double hurry = 0, largest = 0;
        for (size_t index = 0; index < cable->count; index++) {
            wm_cable_node *node = &cable->nodes[index];
            memset(node->velocity, 0, sizeof node->velocity);
            memset(node->support, 0, sizeof node->support);
            // It follows slowly, or a line that floats would hop across the surface.
            const double density = drawn_density(cable->description, node->place, down);
            cable->flows[index].density += (round == 0 ? 1 : 0.5) * (density - cable->flows[index].density);
            const double displaced = cable->flows[index].density * section_of(link->cable);
            hurry = fmax(hurry, fabs(link->cable->mass_per_length - displaced) /
                                    (link->cable->mass_per_length + link->cable->added_mass * displaced));
        }
        const double fall = fmin(piece, 2 * cable->description->sph->spacing.value) / 4;
        const double time = sqrt(fall / (fmax(hurry, 0.01) * (strength > 0 ? strength : standard_gravity)));
        take_step(cable, places, gravity, time, stiffness, 0);
        for (size_t index = 0; index < cable->count; index++)
            largest = fmax(largest, wm_vector_length(cable->work[index].move));
        if (stiffness == link->stiffness && largest < 1e-7 * fall)
            break;
        if (largest < 0.01 * fall || round > 300 + 20 * cable->count)
            stiffness = fmin(link->stiffness, 2 * stiffness);
    }
    for (size_t index = 0; index < cable->count; index++)
        memset(cable->nodes[index].velocity, 0, sizeof cable->nodes[index].velocity);
}

static wm_status check_ends(const wm_cable_run *cable, const double up[3]) {
    const wm_link *link = cable->link;
    for (int end = 0; end < 2; end++) {
        const wm_sph_body *body = wm_bed_around(cable->description, link->points[end], piece_of(cable) / 4);
        if (!body)
            continue;
        double surface[3];
        memcpy(surface, link->points[end], sizeof surface);
        wm_bed_lift(cable->description, surface, up);
        wm_subtract(surface, link->points[end], surface);
        return wm_refuse_at(link->where,
                            "the '%s' of '%s' lies inside '%s', %.4g m under its top; put it on the surface",
                            end == 0 ? "point" : "anchor", link->name, body->name, wm_vector_length(surface));
    }
    return WM_OK;
}

static wm_status check_way(const wm_cable_run *cable) {
    for (size_t index = 0; index <= cable->count; index++) {
        double middle[3], span[3];
        wm_subtract(place_of(cable, index + 1), place_of(cable, index), span);
        for (int axis = 0; axis < 3; axis++)
            middle[axis] = place_of(cable, index)[axis] + span[axis] / 2;
        const wm_sph_body *body =
            wm_bed_around(cable->description, middle, 0.4 * fmax(wm_vector_length(span), piece_of(cable)));
        if (body)
            return wm_refuse_at(
                cable->link->where,
                "'%s' has a mass, so it cannot pass through '%s', and it finds no way over it",
                cable->link->name, body->name);
    }
    return WM_OK;
}

wm_status wm_cable_lay(wm_arena *arena, const wm_case *description, const wm_link *link,
                       wm_cable_run *cable) {
    *cable = (wm_cable_run){description, link, .count = link->cable->node_count};
    WM_TAKE(arena, cable->nodes, cable->count);
    WM_TAKE(arena, cable->flows, cable->count);
    WM_TAKE(arena, cable->work, cable->count + 1);
    memcpy(cable->ends.places, link->points, sizeof link->points);
    double gravity[3] = {0};
    wm_sph_central_gravity(description, 0, gravity);
    double up[3] = {-gravity[0], -gravity[1], -gravity[2]};
    normalize(up);
    WM_TRY(check_ends(cable, up));
    for (size_t index = 0; index < cable->count; index++) {
        const double share = ((double)index + 0.5) / (double)cable->count;
        for (int axis = 0; axis < 3; axis++)
            cable->nodes[index].place[axis] =
                link->points[0][axis] + share * (link->points[1][axis] - link->points[0][axis]);
        wm_bed_lift(description, cable->nodes[index].place, up);
    }
    settle(cable, gravity);
    return check_way(cable);
}
