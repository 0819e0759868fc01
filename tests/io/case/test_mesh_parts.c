// Meshes of several parts. Those made of boxes on a lattice are compared with the unit cubes that they fill.
#include "engine/util/log.h"
#include "tests/support/geometry_files.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 8, MOST_BOXES = 6 };
typedef enum role { END, SOLID, MIRRORED, CAVITY } role; // a cavity is one of the part before it

typedef struct lattice_box {
    role role;
    double min[3], max[3];
} lattice_box;

typedef enum change { INVERTED = 1, SHUFFLED = 2, TURNED = 4 } change;

static const char *warning = "";

static void keep_warning(void *context, const char *line) {
    (void)context;
    warning = strstr(line, "cavity") ? text_of("%s", line) : warning;
}

static void flip_from(wm_facets *facets, size_t first) {
    for (size_t index = first; index < facets->count; index++)
        flip_facet(&facets->items[index]);
}

static bool holds(const lattice_box *box, const double point[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (point[axis] < box->min[axis] || point[axis] >= box->max[axis])
            return false;
    return true;
}

static bool is_filled(const lattice_box *boxes, const double point[3]) {
    for (const lattice_box *part = boxes; part->role != END; part++) {
        bool is_in_part = part->role != CAVITY && holds(part, point);
        for (const lattice_box *cavity = part + 1; cavity->role == CAVITY; cavity++)
            is_in_part &= !holds(cavity, point);
        if (is_in_part)
            return true;
    }
    return false;
}

// The cubes that the boxes fill, with a layer of empty ones around them.
typedef struct cubes {
    bool is_filled[SIDE + 2][SIDE + 2][SIDE + 2];
    double volume, area;
} cubes;

// With its indices in `at`.
#define FOR_EACH_CUBE                                                                                        \
    for (int cube = 0, at[3] = {0}; cube < (SIDE + 2) * (SIDE + 2) * (SIDE + 2); cube++,                     \
             at[0] = cube % (SIDE + 2), at[1] = cube / (SIDE + 2) % (SIDE + 2),                              \
             at[2] = cube / (SIDE + 2) / (SIDE + 2))

static void count_cubes(const lattice_box *boxes, cubes *solid) {
    solid->volume = solid->area = 0;
    FOR_EACH_CUBE {
        const bool is_in = is_filled(boxes, (double[]){at[0] - 0.5, at[1] - 0.5, at[2] - 0.5});
        solid->is_filled[at[0]][at[1]][at[2]] = is_in;
        solid->volume += is_in;
        for (int axis = 0; axis < 3; axis++)
            solid->area +=
                at[axis] > 0 &&
                is_in != solid->is_filled[at[0] - (axis == 0)][at[1] - (axis == 1)][at[2] - (axis == 2)];
    }
}

// To the nearest cube of the other kind; in 2-D, in the point's own layer.
static double exact_distance(const cubes *solid, const double point[3], int dimensions) {
    const bool is_in = solid->is_filled[(int)(point[0] + 1)][(int)(point[1] + 1)][(int)(point[2] + 1)];
    double least = INFINITY;
    FOR_EACH_CUBE {
        if (solid->is_filled[at[0]][at[1]][at[2]] == is_in ||
            (dimensions == 2 && at[2] != (int)(point[2] + 1)))
            continue;
        double square = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double gap = WM_MAX(WM_MAX(at[axis] - 1 - point[axis], point[axis] - at[axis]), 0);
            square += gap * gap;
        }
        least = WM_MIN(least, square);
    }
    return is_in ? -sqrt(least) : sqrt(least);
}

static wm_input_file mesh_of(const lattice_box *boxes, int changes, const wm_placement *place,
                             uint64_t *seed) {
    wm_facets facets = {0};
    bool is_mirrored = false;
    for (const lattice_box *box = boxes; box->role != END; box++) {
        const size_t first = facets.count;
        is_mirrored = box->role == CAVITY ? is_mirrored : box->role == MIRRORED;
        add_cuboid(&facets, box->min, box->max);
        flip_from(&facets, is_mirrored != (box->role == CAVITY) ? first : facets.count);
    }
    flip_from(&facets, changes & INVERTED ? 0 : facets.count);
    for (size_t index = 0; index < facets.count; index++) {
        const size_t other = changes & SHUFFLED ? random_bits(seed) % (index + 1) : index;
        wm_facet facet = facets.items[index];
        for (int corner = 0; corner < 3; corner++)
            wm_placement_apply(place, facet.corners[corner], facet.corners[corner]);
        facets.items[index] = facets.items[other];
        facets.items[other] = facet;
    }
    const wm_input_file file = binary_stl("a.stl", &facets);
    free(facets.items);
    return file;
}

// Half of the points lie on the lattice's planes, where parts touch.
static int count_wrong_points(const wm_shape *shape, const cubes *solid, const wm_placement *place,
                              uint64_t *seed) {
    int wrong = 0;
    for (int trial = 0; trial < 60; trial++) {
        double own[3], point[3];
        for (int axis = 0; axis < 3; axis++)
            own[axis] = SIDE * random_unit(seed);
        own[trial % 3] = trial % 2 ? own[trial % 3] : floor(own[trial % 3]);
        own[2] = shape->dimensions == 2 ? 3.5 : own[2];
        const double exact = fmin(exact_distance(solid, own, shape->dimensions), 2 * SIDE);
        wm_placement_apply(place, own, point);
        point[2] = shape->dimensions == 2 ? 0 : point[2];
        const wm_bounds box = wm_bounds_grown(wm_bounds_of(point, point), 0.5 * fabs(exact));
        wrong += fabs(wm_shape_distance(shape, point, 2 * SIDE) - exact) > 1e-4;
        if (fabs(exact) > 1e-3)
            wrong += wm_shape_contains(shape, point) != (exact < 0) ||
                     wm_shape_cover(shape, &box, 0) != (exact < 0 ? WM_COVER_ALL : WM_COVER_NONE);
    }
    return wrong;
}

static void check_union(const char *name, const lattice_box *boxes, int changes, int dimensions,
                        uint64_t *seed) {
    cubes solid;
    count_cubes(boxes, &solid);
    wm_placement place = WM_IN_PLACE;
    if (changes & TURNED)
        wm_placement_turn(&place, dimensions == 2 ? (double[]){0, 0, 1} : (double[]){0.48, 0.6, 0.64},
                          6 * random_unit(seed), (double[]){1.3, -2.1, 0.7});
    wm_case *description = require_case_with(
        dimensions == 2 ? plane_case : solid_case,
        text_of("sph.bodies.it={stl: {file: a.stl%s}}", dimensions == 2 ? ", section: 3.5" : ""),
        mesh_of(boxes, changes, &place, seed));
    const wm_shape *shape = &description->sph->bodies[0].shape;
    const int wrong = count_wrong_points(shape, &solid, &place, seed);
    const double volume = shape->mesh ? shape->mesh->volume / solid.volume : 1,
                 area = shape->mesh ? shape->mesh->area / solid.area : 1;
    record_check(wrong == 0 && fabs(volume - 1) < 2e-5 && fabs(area - 1) < 2e-5, __FILE__, __LINE__,
                 "%s, changes %d, %d-D: %d wrong points, shares of volume %.7f and area %.7f", name, changes,
                 dimensions, wrong, volume, area);
    wm_case_free(description);
}

static void parts_are_united_and_cavities_kept(void) {
    static const struct {
        const char *name;
        lattice_box boxes[MOST_BOXES];
    } meshes[] = {
        {"overlapping", {{SOLID, {0, 0, 0}, {5, 6, 6}}, {SOLID, {3, 1, 2}, {8, 4, 5}}}},
        {"pierced by a mirrored part", {{SOLID, {0, 0, 0}, {5, 6, 6}}, {MIRRORED, {3, 1, 2}, {8, 4, 5}}}},
        {"flush", {{SOLID, {0, 0, 0}, {5, 4, 4}}, {MIRRORED, {3, 0, 0}, {8, 4, 4}}}},
        {"sharing an edge", {{SOLID, {0, 0, 0}, {8, 2, 4}}, {MIRRORED, {0, 0, 0}, {2, 7, 4}}}},
        {"face to face", {{SOLID, {0, 0, 0}, {4, 6, 6}}, {SOLID, {4, 0, 0}, {8, 6, 6}}}},
        {"facing its mirror image", {{SOLID, {0, 0, 0}, {4, 6, 6}}, {MIRRORED, {4, 0, 0}, {8, 6, 6}}}},
        {"standing on a face", {{SOLID, {0, 0, 0}, {4, 8, 8}}, {MIRRORED, {4, 2, 2}, {8, 6, 6}}}},
        {"doubled", {{SOLID, {1, 1, 1}, {7, 6, 5}}, {SOLID, {1, 1, 1}, {7, 6, 5}}}},
        {"doubled inside out", {{SOLID, {1, 1, 1}, {7, 6, 5}}, {MIRRORED, {1, 1, 1}, {7, 6, 5}}}},
        {"nested", {{SOLID, {0, 0, 0}, {8, 8, 8}}, {SOLID, {2, 2, 2}, {6, 6, 6}}}},
        {"a cavity", {{SOLID, {0, 0, 0}, {8, 8, 8}}, {CAVITY, {2, 2, 2}, {6, 6, 6}}}},
        {"a bore", {{SOLID, {0, 0, 0}, {8, 8, 8}}, {CAVITY, {2, 2, 0}, {6, 6, 8}}}},
        {"an island",
         {{SOLID, {0, 0, 0}, {8, 8, 8}}, {CAVITY, {1, 1, 1}, {7, 7, 7}}, {SOLID, {2, 2, 2}, {6, 6, 6}}}},
        {"islands that overlap, one mirrored",
         {{SOLID, {0, 0, 0}, {8, 8, 8}},
          {CAVITY, {1, 1, 1}, {7, 7, 7}},
          {MIRRORED, {2, 2, 2}, {5, 5, 5}},
          {SOLID, {3, 3, 3}, {6, 6, 6}}}},
        {"a mirrored rib through a cavity",
         {{SOLID, {0, 0, 0}, {8, 8, 8}}, {CAVITY, {2, 2, 2}, {6, 6, 6}}, {MIRRORED, {1, 3, 3}, {7, 5, 5}}}},
        {"hollow parts that overlap, one mirrored",
         {{SOLID, {0, 0, 0}, {6, 6, 6}},
          {CAVITY, {1, 1, 1}, {5, 5, 5}},
          {MIRRORED, {2, 2, 2}, {8, 8, 8}},
          {CAVITY, {3, 3, 3}, {7, 7, 7}}}},
        {"a hollow part doubled inside out",
         {{SOLID, {0, 0, 0}, {8, 8, 8}},
          {CAVITY, {2, 2, 2}, {6, 6, 6}},
          {MIRRORED, {0, 0, 0}, {8, 8, 8}},
          {CAVITY, {2, 2, 2}, {6, 6, 6}}}},
        {"a mirrored pin within two blocks",
         {{SOLID, {0, 0, 0}, {5, 8, 8}}, {SOLID, {4, 1, 1}, {8, 7, 7}}, {MIRRORED, {2, 3, 3}, {7, 5, 5}}}}};
    uint64_t seed = 3;
    for (size_t index = 0; index < WM_COUNT(meshes); index++) {
        warning = "";
        const int changes[] = {0, INVERTED | TURNED, SHUFFLED | (index % 2 ? TURNED : INVERTED)};
        for (size_t which = 0; which < WM_COUNT(changes); which++)
            check_union(meshes[index].name, meshes[index].boxes, changes[which], 3, &seed);
        check_union(meshes[index].name, meshes[index].boxes, index % 2 ? TURNED : INVERTED, 2, &seed);
        CHECK((strstr(warning, "crosses a cavity") != NULL) == (strstr(meshes[index].name, "rib") != NULL));
    }
}

static bool lies_within(const lattice_box *inner, const lattice_box *outer) {
    bool is_within = true;
    for (int axis = 0; axis < 3; axis++)
        is_within &= inner->min[axis] >= outer->min[axis] && inner->max[axis] <= outer->max[axis];
    return is_within;
}

static void random_boxes_are_united(void) {
    uint64_t seed = 8;
    for (int trial = 0; trial < 20; trial++) {
        lattice_box boxes[MOST_BOXES] = {0};
        for (int count = 0; count < MOST_BOXES - 1;) {
            lattice_box *box = &boxes[count];
            box->role = random_bits(&seed) % 2 ? SOLID : MIRRORED;
            for (int axis = 0; axis < 3; axis++) {
                const uint64_t low = random_bits(&seed) % 4;
                box->min[axis] = 2 * (double)low;
                box->max[axis] = 2 * (double)(low + 1 + random_bits(&seed) % (4 - low));
            }
            bool is_cavity = false;
            for (const lattice_box *other = boxes; other < box; other++)
                is_cavity |= other->role != box->role && lies_within(box, other) != lies_within(other, box);
            count += !is_cavity;
        }
        check_union(text_of("trial %d", trial), boxes, trial % 8, 3, &seed);
    }
}

static wm_case *read_mesh(const char *text, const char *keys, wm_facets *facets) {
    const wm_input_file file = binary_stl("a.stl", facets);
    free(facets->items);
    *facets = (wm_facets){0};
    return require_case_with(text, text_of("sph.bodies.it={%s}", keys), file);
}

static void a_wall_follows_the_union(void) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        wm_facets facets = {0};
        add_cuboid(&facets, (double[]){0, 0, 0}, (double[]){0.6, 0.5, 0.5});
        add_cuboid(&facets, (double[]){0.3, 0, 0}, (double[]){1, 0.5, 0.5});
        flip_from(&facets, 12);
        wm_case *description = read_mesh(dimensions == 2 ? plane_case : solid_case,
                                         "stl: a.stl, rotate: 90 deg, hollow: 0.1", &facets);
        CHECK_CONTAINS(description->notes,
                       "2 parts (1 inside out, 0 cavities), area 2.5 m^2, volume 0.25 m^3");
        CHECK_NEAR(filled_volume(&description->sph->bodies[0].shape, 10),
                   dimensions == 2 ? 0.5 - 0.8 * 0.3 : 0.25 - 0.8 * 0.3 * 0.3, 1e-7);
        wm_case_free(description);
    }
}

// Balls of radius r whose centres are r apart share 5/16 of one. The facets cost a ball 0.7% of its volume.
static void round_parts_with_holes_are_united(void) {
    for (size_t holes = 0; holes < 2; holes++) {
        wm_facets facets = {0};
        add_ball(&facets, (double[]){0.35, 0.5, 0.5}, 0.3, 12);
        facets.count -= holes;
        const size_t second = facets.count;
        add_ball(&facets, (double[]){0.2, 0.5, 0.5}, 0.1, 12);
        facets.count -= holes;
        add_ball(&facets, (double[]){0.65, 0.5, 0.5}, 0.3, 12);
        facets.count -= holes;
        flip_from(&facets, second);
        wm_case *description = read_mesh(solid_case, "stl: a.stl", &facets);
        const wm_shape *shape = &description->sph->bodies[0].shape;
        const double exact = 4 * WM_PI / 3 * (27.0 / 16 * 0.027 - 0.001);
        CHECK_CONTAINS(description->notes, "3 parts (1 inside out, 1 cavity)");
        CHECK_BETWEEN(shape->mesh->volume / exact, 0.992, 1);
        CHECK_NEAR(filled_volume(shape, 47) / exact, 1, 0.012);
        wm_case_free(description);
    }
}

// All the corners of the bar lie in the two legs of one part.
static void a_mirrored_bar_across_a_gap_is_solid(void) {
    static const double ring[8][2] = {{0, 0},    {9, 0},    {9, 9},    {4.51, 9},
                                      {4.51, 1}, {4.49, 1}, {4.49, 9}, {0, 9}};
    static const int caps[6][3] = {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {0, 4, 5}, {0, 5, 7}, {5, 6, 7}};
    wm_facets facets = {0};
    for (int side = 0; side < 8; side++) {
        const double *a = ring[side], *b = ring[(side + 1) % 8];
        add_facet(&facets, (wm_facet){{{a[0], a[1], 0}, {b[0], b[1], 0}, {b[0], b[1], 3}}});
        add_facet(&facets, (wm_facet){{{a[0], a[1], 0}, {b[0], b[1], 3}, {a[0], a[1], 3}}});
    }
    for (int cap = 0; cap < 12; cap++) {
        const int *corners = caps[cap / 2];
        const double *a = ring[corners[cap % 2]], *b = ring[corners[1 - cap % 2]], *c = ring[corners[2]];
        const double z = cap % 2 ? 0 : 3;
        add_facet(&facets, (wm_facet){{{a[0], a[1], z}, {b[0], b[1], z}, {c[0], c[1], z}}});
    }
    add_cuboid(&facets, (double[]){1, 5, 1}, (double[]){8, 6, 2});
    flip_from(&facets, facets.count - 12);
    wm_case *description = read_mesh(solid_case, "stl: a.stl", &facets);
    CHECK_NEAR(description->sph->bodies[0].shape.mesh->volume, 3 * (81 - 0.16) + 0.02, 1e-4);
    wm_case_free(description);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(parts_are_united_and_cavities_kept), TEST(random_boxes_are_united),
                                      TEST(a_wall_follows_the_union), TEST(round_parts_with_holes_are_united),
                                      TEST(a_mirrored_bar_across_a_gap_is_solid)};
    wm_log_set_sink(keep_warning, NULL);
    return RUN_TESTS(argc, argv, tests);
}
