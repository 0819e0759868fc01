#include "engine/fdtd/grid/grading.h"

#include "engine/fdtd/grid/edges.h"
#include "engine/util/log.h"

#include <math.h>
#include <stdlib.h>

enum { BAND_SAMPLES = 16, MOST_GRADED_CELLS = 1 << 22 };
// A curved body gets so many times the cells across it, and a conductor's edge cells so many times narrower.
static const double curve_factor = 4, edge_factor = 4;
// Ports and sheets must stay apart, so their lines merge only within this share of `finest`.
static const double circuit_clearance = 0.1;
static const double abrupt_ratio = 4;

typedef struct surveyor {
    const wm_case *description;
    const wm_fdtd_grading *rules;
    int direction;
    wm_fdtd_division division;
} surveyor;

static void release(surveyor *survey) {
    free(survey->division.demands.items);
    free(survey->division.wishes.items);
    free(survey->division.undivided.items);
}

bool wm_fdtd_is_graded(const wm_fdtd_case *fdtd, int direction) {
    const wm_fdtd_grading *rules = &fdtd->grading;
    bool graded = rules->automatic[direction] || rules->lines[direction].count > 0;
    for (size_t index = 0; index < rules->refinement_count; index++)
        graded |= isfinite(rules->refinements[index].region.min[direction]);
    return graded;
}

// The widest cell for the waves in a material. A skin depth that is too thin for the grid asks for nothing,
// and the material then counts as a conductor.
static double isotropic_width_for(const wm_fdtd_grading *rules, const wm_optics *optics, bool *conducts) {
    double width = INFINITY;
    *conducts = optics->perfect_conductor;
    for (int sample = 1; rules->band[1] > 0 && !optics->perfect_conductor && sample <= BAND_SAMPLES;
         sample++) {
        const double frequency = rules->band[0] + (rules->band[1] - rules->band[0]) * sample / BAND_SAMPLES;
        const double complex permittivity = wm_optics_permittivity(optics, frequency);
        const double wanted = WM_LIGHT_SPEED / frequency / sqrt(cabs(permittivity) * optics->permeability) /
                              rules->cells_per_wavelength;
        if (wanted >= rules->finest || creal(permittivity) > cimag(permittivity) / 2)
            width = fmin(width, wanted);
        else
            *conducts = true;
    }
    return width;
}

static double width_for(const wm_fdtd_grading *rules, const wm_optics *optics, bool *conducts) {
    double width = INFINITY;
    for (int axis = 0; axis < (optics->axes ? 3 : 1); axis++)
        width =
            fmin(width, isotropic_width_for(rules, optics->axes ? &optics->axes[axis] : optics, conducts));
    return width;
}

static bool is_inside(const surveyor *survey, int axis, double position) {
    const double low = survey->description->domain_min[axis], high = survey->description->domain_max[axis];
    return position > low + 1e-9 * (high - low) && position < high - 1e-9 * (high - low);
}

static wm_status demand(surveyor *survey, double low, double high, double width) {
    WM_APPEND(&survey->division.demands, (wm_fdtd_demand){low, high, width});
    return WM_OK;
}

static wm_status wish(surveyor *survey, double position, int rank) {
    const double share = rank == WM_FDTD_GIVEN_LINE     ? 0
                         : rank == WM_FDTD_CIRCUIT_LINE ? circuit_clearance
                                                        : 1;
    WM_APPEND(&survey->division.wishes, (wm_fdtd_wish){position, rank, share * survey->rules->finest});
    return WM_OK;
}

// The field is singular at a conductor's edge.
static wm_status add_face(surveyor *survey, double position, int rank, bool sharp) {
    if (!is_inside(survey, survey->direction, position))
        return WM_OK;
    WM_TRY(wish(survey, position, rank));
    const double width = fmax(survey->division.widest / edge_factor, survey->rules->finest);
    return sharp ? demand(survey, position, position, width) : WM_OK;
}

static wm_status add_inner_faces(surveyor *survey, const wm_shape *shape, int rank, bool sharp) {
    wm_face face;
    for (size_t index = 0; wm_shape_inner_face(shape, survey->direction, index, &face); index++)
        if (face.width >= survey->rules->finest)
            WM_TRY(add_face(survey, face.position, face.is_of_wall ? WM_FDTD_THIN_BODY : rank,
                            sharp && !face.is_of_wall));
    return WM_OK;
}

static wm_status add_shape(surveyor *survey, const wm_shape *shape, double width, bool conducts) {
    const wm_case *description = survey->description;
    const int axis = survey->direction;
    int bounded_axes = 0;
    for (int other = 0; other < wm_fdtd_axis_count(description->dimensions); other++) {
        if (shape->max[other] < description->domain_min[other] ||
            shape->min[other] > description->domain_max[other])
            return WM_OK;
        bounded_axes +=
            is_inside(survey, other, shape->min[other]) || is_inside(survey, other, shape->max[other]);
    }
    const double low = shape->min[axis], high = shape->max[axis], finest = survey->rules->finest;
    const bool square = wm_shape_is_square_to(shape, axis), sharp = conducts && square && bounded_axes > 1;
    if (high - low < finest)
        return add_face(survey, (low + high) / 2, WM_FDTD_THIN_BODY, sharp);
    const double across = (high - low) / (survey->rules->cells_across * (square ? 1 : curve_factor));
    const bool ends_here = is_inside(survey, axis, low) || is_inside(survey, axis, high);
    WM_TRY(demand(survey, low, high, fmin(width, ends_here ? fmax(across, finest) : INFINITY)));
    const int rank = conducts ? WM_FDTD_CONDUCTOR_FACE : WM_FDTD_OTHER_FACE;
    WM_TRY(add_face(survey, low, rank, sharp));
    WM_TRY(add_face(survey, high, rank, sharp));
    return add_inner_faces(survey, shape, rank, sharp);
}

static wm_status add_circuit(surveyor *survey, const wm_fdtd_circuit *circuit) {
    for (size_t index = 0; index < circuit->mark_counts[survey->direction]; index++)
        WM_TRY(wish(survey, circuit->marks[survey->direction][index], WM_FDTD_CIRCUIT_LINE));
    for (size_t index = 0; index < circuit->sheet_count; index++) {
        const wm_fdtd_sheet *sheet = &circuit->sheets[index];
        wm_shape flat = sheet->outline ? *sheet->outline : wm_box_shape(3, WM_NO_BOUNDS);
        for (int axis = 0; axis < 3; axis++) {
            const bool trimmed = sheet->outline && axis != sheet->axis;
            flat.min[axis] = fmax(sheet->region.min[axis], trimmed ? flat.min[axis] : -INFINITY);
            flat.max[axis] = fmin(sheet->region.max[axis], trimmed ? flat.max[axis] : INFINITY);
        }
        WM_TRY(add_shape(survey, &flat, INFINITY, true));
    }
    return WM_OK;
}

static wm_status add_scene(surveyor *survey, const wm_fdtd_scene *scene) {
    bool conducts = false;
    const wm_optics *background = scene->background ? scene->background : &wm_vacuum_optics;
    survey->division.widest = fmin(survey->division.widest, width_for(survey->rules, background, &conducts));
    for (size_t index = 0; index < scene->body_count; index++) {
        const double width = width_for(survey->rules, scene->bodies[index].optics, &conducts);
        WM_TRY(add_shape(survey, &scene->bodies[index].shape, width, conducts));
    }
    return add_circuit(survey, &scene->circuit);
}

// A symmetric scene may be made of bodies that are not.
static wm_status add_images(surveyor *survey) {
    wm_fdtd_division *division = &survey->division;
    const double twice_middle = division->min + division->max;
    for (size_t index = 0, count = division->demands.count; index < count; index++) {
        const wm_fdtd_demand own = division->demands.items[index];
        WM_TRY(demand(survey, twice_middle - own.high, twice_middle - own.low, own.width));
    }
    for (size_t index = 0, count = division->wishes.count; index < count; index++) {
        const wm_fdtd_wish own = division->wishes.items[index];
        WM_APPEND(&division->wishes, (wm_fdtd_wish){twice_middle - own.position, own.rank, own.clearance});
    }
    return WM_OK;
}

// A total-field box leaks where an oblique wave crosses uneven cells.
static bool needs_even_cells(const wm_fdtd_case *fdtd, int axis) {
    for (const wm_fdtd_source_case *source = fdtd->sources; source < fdtd->sources + fdtd->source_count;
         source++)
        if (source->kind == WM_SOURCE_TOTAL_FIELD && source->travel[axis] != 0 &&
            (source->travel[(axis + 1) % 3] != 0 || source->travel[(axis + 2) % 3] != 0))
            return true;
    return false;
}

static void make_even(wm_fdtd_division *division) {
    for (size_t index = 0; index < division->demands.count; index++)
        division->widest = fmin(division->widest, division->demands.items[index].width);
    division->demands.count = division->wishes.count = 0;
}

// The lines at an edge depend on the plate that has it, and a plate's image may be made of other plates.
static wm_status mirror_upper_half(surveyor *survey) {
    wm_fdtd_division *division = &survey->division;
    const double twice_middle = division->min + division->max, slack = 1e-9 * (division->max - division->min);
    size_t kept = 0;
    for (const wm_fdtd_wish *own = division->wishes.items;
         own < division->wishes.items + division->wishes.count; own++)
        if (own->rank == WM_FDTD_GIVEN_LINE || 2 * own->position > twice_middle - slack)
            division->wishes.items[kept++] = *own;
    division->wishes.count = kept;
    for (size_t index = 0, count = division->undivided.count; index < count; index++) {
        const double upper =
            fmax(division->undivided.items[index], twice_middle - division->undivided.items[index]);
        division->undivided.items[index] = upper;
        WM_APPEND(&division->undivided, twice_middle - upper);
    }
    return add_images(survey);
}

static wm_status add_edges(surveyor *survey) {
    const wm_fdtd_scene *scene = &survey->description->fdtd->scene;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    bool *conducts = NULL;
    WM_TAKE(&arena, conducts, scene->body_count);
    for (size_t index = 0; index < scene->body_count; index++)
        width_for(survey->rules, scene->bodies[index].optics, &conducts[index]);
    WM_TRY(wm_fdtd_resolve_edges(survey->description, conducts, survey->direction, &survey->division));
    return survey->description->fdtd->mirrors[survey->direction].given ? mirror_upper_half(survey) : WM_OK;
}

static wm_status survey_case(surveyor *survey) {
    const wm_fdtd_case *fdtd = survey->description->fdtd;
    const wm_fdtd_grading *rules = survey->rules;
    const int axis = survey->direction;
    if (rules->automatic[axis]) {
        WM_TRY(add_scene(survey, &fdtd->scene));
        WM_TRY(fdtd->has_reference ? add_scene(survey, &fdtd->reference) : WM_OK);
        WM_TRY(fdtd->mirrors[axis].given ? add_images(survey) : WM_OK);
        if (needs_even_cells(fdtd, axis))
            make_even(&survey->division);
    }
    for (size_t index = 0; index < rules->lines[axis].count; index++)
        WM_TRY(wish(survey, rules->lines[axis].at[index], WM_FDTD_GIVEN_LINE));
    for (size_t index = 0; index < rules->refinement_count; index++) {
        const wm_fdtd_region *region = &rules->refinements[index].region;
        if (isfinite(region->min[axis]))
            WM_TRY(demand(survey, region->min[axis], region->max[axis], rules->refinements[index].spacing));
    }
    if (!rules->automatic[axis] || needs_even_cells(fdtd, axis) || survey->description->predates_version_3)
        return WM_OK;
    return add_edges(survey);
}

static void lay_out(double *nodes, int inner, wm_fdtd_axis *axis) {
    const int first = axis->layers[0], last = first + inner;
    axis->cells = last + axis->layers[1];
    for (int node = 0; node < first; node++)
        nodes[node] = nodes[first] - (first - node) * (nodes[first + 1] - nodes[first]);
    for (int node = last + 1; node <= axis->cells; node++)
        nodes[node] = nodes[last] + (node - last) * (nodes[last] - nodes[last - 1]);
    axis->nodes = nodes;
    axis->origin = nodes[0];
    axis->spacing = INFINITY;
    for (int cell = first; cell < last; cell++) {
        axis->spacing = fmin(axis->spacing, nodes[cell + 1] - nodes[cell]);
        axis->widest = fmax(axis->widest, nodes[cell + 1] - nodes[cell]);
    }
}

static void warn_of_jump(const wm_fdtd_axis *axis, int direction, wm_location where) {
    const double *nodes = axis->nodes;
    for (int node = 1; node < axis->cells; node++) {
        const double before = nodes[node] - nodes[node - 1], after = nodes[node + 1] - nodes[node];
        if (fmax(before, after) > abrupt_ratio * fmin(before, after)) {
            wm_warn(where,
                    "cells of %.3g and %.3g m meet at %c = %g m, and such a jump reflects; add lines there, "
                    "or remove one that is too close",
                    before, after, "xyz"[direction], nodes[node]);
            return;
        }
    }
}

wm_status wm_fdtd_grade_axis(const wm_case *description, int direction, wm_arena *arena, wm_fdtd_axis *axis) {
    const wm_fdtd_case *fdtd = description->fdtd;
    WM_SCOPED(release)
    surveyor survey = {description, &fdtd->grading, direction,
                       .division = {.min = axis->min,
                                    .max = axis->max,
                                    .periodic = fdtd->sides[direction][0] == WM_FDTD_PERIODIC,
                                    .keeps_gaps = !fdtd->grading.automatic[direction],
                                    .widest = fdtd->spacing.value,
                                    .growth = fdtd->grading.growth}};
    double *nodes = NULL, cells = 0;
    WM_TRY(survey_case(&survey));
    WM_TRY(wm_fdtd_divide(&survey.division, axis->layers[0], axis->layers[1], MOST_GRADED_CELLS, arena,
                          &nodes, &cells));
    if (!nodes)
        return wm_refuse_at(fdtd->grading.where,
                            "the graded grid would have %.3g cells along %c; ask for wider cells", cells,
                            "xyz"[direction]);
    lay_out(nodes, (int)cells, axis);
    // With stretched layers this is the second division.
    if (axis->stretched[0] + axis->stretched[1] == 0)
        warn_of_jump(axis, direction, fdtd->grading.where);
    return WM_OK;
}
