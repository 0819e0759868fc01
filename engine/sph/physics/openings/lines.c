// Lays an opening's lines in its mouth.
#include "engine/geometry/outlines/outline.h"
#include "engine/sph/physics/openings/openings.h"
#include "engine/util/log.h"

#include <stdlib.h>

// In spacings: the room that a line needs around itself.
static const double least_room = 0.25;
// The lattice of lines is tried at so many sizes to either side of its own, up to this share.
enum { STRETCHES = 6 };
static const double most_stretch = 0.15;

wm_point wm_opening_point(const wm_opening_plan *plan, const double mouth[3], double depth) {
    wm_point point;
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] = mouth[axis] - depth * plan->description->casing.frame.rotation[axis][2];
    return point;
}

double wm_opening_room(const wm_sph *sph, const wm_opening_plan *plan) {
    return plan->description->casing.depth - sph->lattice.spacing / 2;
}

double wm_opening_gravity(const wm_sph *sph, double time) {
    double gravity[3];
    wm_sph_central_gravity(sph->description, time, gravity);
    return fmax(-gravity[sph->lattice.dimensions - 1], 0);
}

static bool is_in_domain(const wm_sph_lattice *lattice, const double point[3]) {
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        const double offset = point[axis] - lattice->domain_min[axis];
        if (offset < 0 || offset > (double)lattice->sites[axis] * lattice->step[axis])
            return false;
    }
    return true;
}

static wm_point in_case(const wm_opening_plan *plan, double across, double up, double depth) {
    wm_point point;
    wm_placement_apply(&plan->description->casing.frame, (double[]){across, up, -depth}, point.at);
    return point;
}

static bool is_free(const wm_sph *sph, const wm_opening_plan *plan, double across, double up) {
    return is_in_domain(&sph->lattice, in_case(plan, across, up, -0.01 * sph->lattice.spacing).at) &&
           wm_outline_contains(plan->description->casing.outline, (double[]){across, up, 0});
}

static bool has_room(const wm_sph *sph, const wm_opening_plan *plan, const double place[2]) {
    bool is_clear = is_free(sph, plan, place[0], place[1]);
    for (int side = 0; side < 2 * (sph->lattice.dimensions - 1) && is_clear; side++) {
        const double aside = (side % 2 ? least_room : -least_room) * sph->lattice.spacing;
        is_clear = is_free(sph, plan, place[0] + (side < 2 ? aside : 0), place[1] + (side < 2 ? 0 : aside));
    }
    return is_clear;
}

static wm_status check_line(const wm_sph *sph, const wm_opening_plan *plan, const double mouth[3]) {
    const wm_opening *opening = plan->description;
    const wm_sph_case *description = sph->description->sph;
    const double depth = wm_opening_room(sph, plan);
    if (!is_in_domain(&sph->lattice, wm_opening_point(plan, mouth, 0.999 * depth).at))
        return wm_refuse_at(opening->where,
                            "'%s' needs %g m of the domain behind it for its buffer; move it, extend the "
                            "domain, or turn its 'direction'",
                            opening->name, depth);
    for (const wm_opening *other = description->openings;
         other < description->openings + description->opening_count; other++)
        for (int part = 0; other != opening && part < 4; part++)
            if (wm_shape_contains(&description->bodies[other->body].shape,
                                  wm_opening_point(plan, mouth, (part + 0.1) * depth / 4).at))
                return wm_refuse_at(opening->where, "the casing of '%s' blocks '%s'; keep them %g m apart",
                                    other->name, opening->name, other->casing.wall);
    return WM_OK;
}

// Fixed bodies make way for the bore, but one that moves cannot.
static wm_status check_bodies(const wm_sph *sph, const wm_opening_plan *plan) {
    const wm_sph_case *description = sph->description->sph;
    const double depth = wm_opening_room(sph, plan);
    for (const wm_sph_body *body = description->bodies; body < description->bodies + description->body_count;
         body++)
        for (size_t line = 0; wm_body_moves(&body->motion) && line < plan->line_count; line++)
            for (int part = 0; part < 4; part++)
                if (wm_shape_contains(
                        &body->shape,
                        wm_opening_point(plan, plan->lines[line].mouth, (part + 0.5) * depth / 4).at))
                    return wm_refuse_at(plan->description->where,
                                        "'%s' moves, so it must keep out of the %g m behind '%s'", body->name,
                                        depth, plan->description->name);
    return WM_OK;
}

// A given velocity forces liquid through any gap, but a pressure does not.
static wm_status check_width(const wm_sph *sph, const wm_opening_plan *plan, double area) {
    const wm_opening *opening = plan->description;
    const wm_bounds *mouth = &opening->casing.mouth;
    const double spacing = sph->lattice.spacing,
                 length = sph->lattice.dimensions == 2
                              ? 1
                              : fmax(mouth->max[0] - mouth->min[0], mouth->max[1] - mouth->min[1]);
    const double width =
        opening->kind <= WM_OPENING_SPEED ? (double)INFINITY : 1.001 * area / (length * spacing);
    if (plan->line_count == 0 || !(fabs(log2(*plan->numbers.pitch / spacing)) < 1) || width < 1)
        return wm_refuse_at(opening->where,
                            "'%s' is too narrow for the spacing of %g m, or points out of the domain",
                            opening->name, spacing);
    if (width < 3)
        wm_warn(opening->where, "'%s' is only %.2g spacings wide, so too little will flow; use 3 or more",
                opening->name, width);
    return WM_OK;
}

static int lowest_first(const void *first, const void *second, void *up) {
    const wm_opening_line *one = first, *other = second;
    const int order = wm_ascending_doubles(one->mouth + *(int *)up, other->mouth + *(int *)up);
    return order != 0 ? order : one->cell < other->cell ? -1 : 1;
}

bool wm_opening_starts_wet(const wm_sph *sph, const wm_opening_plan *plan, const double mouth[3]) {
    return wm_sph_fluid_at(sph->description->sph,
                           wm_opening_point(plan, mouth, -sph->lattice.spacing / 2).at) != WM_SPH_NOTHING;
}

static void measure_start(const wm_sph *sph, wm_opening_plan *plan) {
    const wm_sph_case *description = sph->description->sph;
    const int up = sph->lattice.dimensions - 1;
    const double spacing = sph->lattice.spacing, top = sph->description->domain_max[up];
    plan->starts_full = true;
    for (const wm_opening_line *line = plan->lines; line < plan->lines + plan->line_count; line++)
        plan->starts_full &= wm_opening_starts_wet(sph, plan, line->mouth);
    wm_point point = wm_opening_point(plan, plan->lines->mouth, -spacing / 2);
    while (point.at[up] < top && wm_sph_fluid_at(description, point.at) != WM_SPH_NOTHING)
        point.at[up] += spacing / 4;
    plan->surface = point.at[up];
    const double height = plan->lines[plan->line_count - 1].mouth[up] - plan->lines->mouth[up];
    plan->width = height > spacing / 2 ? (double)plan->line_count * plan->line_area / (height + spacing)
                                       : (double)INFINITY;
}

static void set_frame(const wm_sph_lattice *lattice, const wm_casing *casing, wm_opening_numbers *numbers) {
    for (int axis = 0; axis < 3; axis++) {
        numbers->center[axis] =
            axis < lattice->dimensions
                ? casing->frame.shift[axis] - lattice->domain_min[axis] + lattice->margin[axis]
                : 0;
        for (int own = 0; own < 3; own++)
            numbers->axes[3 * own + axis] = casing->frame.rotation[axis][own];
    }
    for (int own = 0; own < 2; own++) {
        numbers->low[own] = casing->mouth.min[own] - lattice->spacing;
        numbers->high[own] = casing->mouth.max[own] + lattice->spacing;
    }
    numbers->low[2] = -casing->depth - lattice->spacing;
    // Particles must get past it, though a side of the domain stops them a little early.
    *numbers->depth = casing->depth - 0.6 * lattice->spacing;
}

static double mouth_area(const wm_sph *sph, const wm_opening_plan *plan) {
    const wm_bounds *mouth = &plan->description->casing.mouth;
    int counts[2] = {1, 1};
    double area = 1, inside = 0;
    for (int own = 0; own < 2 && own + 1 < sph->lattice.dimensions; own++) {
        area *= mouth->max[own] - mouth->min[own];
        counts[own] = (int)fmax(2 * (mouth->max[own] - mouth->min[own]) / sph->lattice.spacing, 200);
    }
    for (int row = 0; row < counts[1]; row++)
        for (int column = 0; column < counts[0]; column++)
            inside += is_free(sph, plan,
                              mouth->min[0] + (column + 0.5) / counts[0] * (mouth->max[0] - mouth->min[0]),
                              mouth->min[1] + (row + 0.5) / counts[1] * (mouth->max[1] - mouth->min[1]));
    return area * inside / counts[0] / counts[1];
}

typedef struct line_lattice {
    double start[2], steps[2];
    size_t counts[2];
} line_lattice;

// About the mouth's middle. With a `stretch` of 1 and no `extra` lines, which is a bit for each axis, it fits
// a rectangle.
static line_lattice lattice_for(const wm_sph *sph, const wm_bounds *mouth, double stretch, int extra) {
    line_lattice lines = {{-0.5, -0.5}, {1, 1}, {1, 1}};
    for (int own = 0; own < 2 && own + 1 < sph->lattice.dimensions; own++) {
        const double length = mouth->max[own] - mouth->min[own],
                     count = fmax(round(length / sph->lattice.spacing), 1);
        lines.steps[own] = stretch * length / count;
        lines.counts[own] = (size_t)ceil(count / stretch) + (extra >> own & 1);
        lines.start[own] = mouth->min[own] + (length - (double)lines.counts[own] * lines.steps[own]) / 2;
    }
    return lines;
}

// Counts those that have room, and lists them unless `found` is NULL.
static size_t find_lines(const wm_sph *sph, const wm_opening_plan *plan, const line_lattice *lines,
                         wm_opening_line *found) {
    size_t count = 0;
    for (size_t cell = 0; cell < lines->counts[0] * lines->counts[1]; cell++) {
        const size_t row = cell / lines->counts[0], column = cell % lines->counts[0];
        const double place[2] = {lines->start[0] + ((double)column + 0.5) * lines->steps[0],
                                 lines->start[1] + ((double)row + 0.5) * lines->steps[1]};
        if (!has_room(sph, plan, place))
            continue;
        if (found) {
            found[count].cell = cell;
            memcpy(found[count].mouth, in_case(plan, place[0], place[1], 0).at, sizeof found->mouth);
        }
        count++;
    }
    return count;
}

// The lattice whose lines come nearest to filling the area, and to being a spacing apart.
static line_lattice choose_lattice(const wm_sph *sph, const wm_opening_plan *plan, double area) {
    const wm_bounds *mouth = &plan->description->casing.mouth;
    line_lattice best = lattice_for(sph, mouth, 1, 0);
    double least = INFINITY;
    for (int trial = 0; trial <= 2 * STRETCHES && least > 0.005; trial++)
        for (int extra = 0; extra < 2 * (sph->lattice.dimensions - 1); extra++) {
            const int steps = (trial + 1) / 2;
            const double excess = (trial % 2 ? steps : -steps) * most_stretch / STRETCHES;
            const line_lattice lines = lattice_for(sph, mouth, 1 + excess, extra);
            const double cell = lines.steps[0] * lines.steps[1];
            const double cost = fabs((double)find_lines(sph, plan, &lines, NULL) * cell / area - 1) +
                                fabs(excess) / 4 +
                                fabs(log(cell * sph->lattice.spacing / sph->lattice.volume)) / 4;
            best = cost < least - 1e-9 ? lines : best;
            least = fmin(least, cost);
        }
    return best;
}

// The pitch makes up for what the lines lack of the mouth's area.
wm_status wm_opening_lay_lines(wm_sph *sph, wm_opening_plan *plan) {
    const wm_opening *opening = plan->description;
    wm_opening_numbers *numbers = &plan->numbers;
    const double area = mouth_area(sph, plan);
    const line_lattice lines = choose_lattice(sph, plan, area);
    WM_TAKE(&sph->arena, plan->lines, lines.counts[0] * lines.counts[1]);
    plan->line_count = find_lines(sph, plan, &lines, plan->lines);
    plan->line_area = area / (double)plan->line_count;
    *numbers->pitch = sph->lattice.volume / plan->line_area;
    WM_TRY(check_width(sph, plan, area));
    WM_TRY(check_bodies(sph, plan));
    set_frame(&sph->lattice, &opening->casing, numbers);
    *numbers->kind = opening->kind;
    for (int own = 0; own < 2; own++) {
        numbers->line_start[own] = lines.start[own];
        numbers->lines_per_metre[own] = 1 / lines.steps[own];
        numbers->line_counts[own] = (double)lines.counts[own];
    }
    for (size_t line = 0; line < plan->line_count; line++)
        WM_TRY(check_line(sph, plan, plan->lines[line].mouth));
    qsort_r(plan->lines, plan->line_count, sizeof *plan->lines, lowest_first,
            &(int){sph->lattice.dimensions - 1});
    plan->first_cell = wm_openings_of(sph)->cell_count;
    wm_openings_of(sph)->cell_count += lines.counts[0] * lines.counts[1];
    measure_start(sph, plan);
    return WM_OK;
}
