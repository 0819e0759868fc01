// What the probes of diffraction, projection and the density of states take.
#include "io/case/fdtd/fdtd.h"

#include <stdlib.h>
#include <string.h>

enum { HIGHEST_ORDER = 1000000, MOST_POINTS = 1 << 24 };
// In metres. Phases stay finite within it.
static const double farthest = 1e12;

static const wm_key diffraction_keys[] = {
    {"direction", "+x to -z: the way that the orders travel; away from the bodies", WM_OPTIONAL}, {0}};

static const wm_key lattice_keys[] = {{"x", "the points' coordinates along x", WM_REQUIRED},
                                      {"y", "the points' coordinates along y", WM_REQUIRED},
                                      {"z", "the points' coordinates along z, in 3-D", WM_OPTIONAL},
                                      {0}};

static wm_status read_order(wm_reader *reader, const wm_node *node, wm_fdtd_probe *probe) {
    const size_t count = (size_t)reader->description->dimensions - 1;
    const bool listed = node->kind == WM_NODE_LIST;
    if ((listed ? node->count : 1) != count)
        return wm_refuse_at(node->where, "'order' has a whole number for each axis in the plane, as in %s",
                            count == 1 ? "[1]" : "[1, 0]");
    probe->has_order = true;
    for (size_t index = 0; index < count; index++) {
        int64_t order = 0;
        WM_TRY(wm_read_integer(reader, listed ? &node->children[index] : node, -HIGHEST_ORDER, HIGHEST_ORDER,
                               &order));
        probe->order[index] = (int)order;
    }
    return WM_OK;
}

wm_status wm_read_diffraction(wm_reader *reader, const wm_node *place, const wm_node *order,
                              wm_fdtd_probe *probe) {
    WM_TRY(wm_read_region(reader, place, diffraction_keys, &probe->region));
    if (wm_region_flatness(reader, &probe->region) != 1)
        return wm_refuse_at(place->where, "'%s' must be a plane, as in {x: 0}", place->key);
    while (probe->region.min[probe->axis] != probe->region.max[probe->axis])
        probe->axis++;
    const wm_node *way = wm_node_find(place, "direction");
    int row = 0;
    WM_TRY(wm_read_word(way, wm_axis_directions, &row));
    if (way && row / 2 != probe->axis)
        return wm_refuse_at(way->where, "the orders cross their plane, so their 'direction' is +%c or -%c",
                            "xyz"[probe->axis], "xyz"[probe->axis]);
    probe->direction = !way ? 0 : row % 2 == 0 ? 1 : -1;
    return order ? read_order(reader, order, probe) : WM_OK;
}

wm_status wm_read_emitter(const wm_reader *reader, const wm_node *place, wm_fdtd_probe *probe) {
    const wm_fdtd_case *fdtd = reader->description->fdtd;
    const char *name = NULL;
    if (place->kind != WM_NODE_TEXT)
        return wm_refuse_at(place->where, "'%s' takes the name of a 'dipole' among the sources", place->key);
    WM_TRY(wm_read_text(place, &name));
    while (probe->source < fdtd->source_count && strcmp(fdtd->sources[probe->source].name, name) != 0)
        probe->source++;
    if (probe->source == fdtd->source_count || fdtd->sources[probe->source].kind != WM_SOURCE_DIPOLE)
        return wm_refuse_at(place->where,
                            "'%s' takes the name of a 'dipole' among the sources, and '%s' is none",
                            place->key, name);
    probe->region = fdtd->sources[probe->source].region;
    probe->region.where = place->where;
    return WM_OK;
}

static int compare_coordinates(const void *first, const void *second) {
    const double left = *(const double *)first, right = *(const double *)second;
    return (left > right) - (left < right);
}

// A map's coordinates ascend.
static wm_status read_lattice_axis(wm_reader *reader, const wm_node *node, int axis, wm_fdtd_places *points) {
    const double *given = NULL;
    double *sorted = NULL;
    size_t count = 0;
    WM_TRY(wm_read_values(reader, node, WM_LENGTH, WM_FROM_TO(-farthest, farthest), &given, &count));
    WM_COPY(reader->arena, sorted, given, count);
    qsort(sorted, count, sizeof *sorted, compare_coordinates);
    for (size_t index = 1; index < count; index++)
        if (sorted[index] == sorted[index - 1])
            return wm_refuse_at(node->where, "'%s' has %g m twice", node->key, sorted[index]);
    if ((double)points->count * (double)count > MOST_POINTS)
        return wm_refuse_at(points->where, "a projection has at most %d points", MOST_POINTS);
    points->along[axis] = sorted;
    points->counts[axis] = count;
    points->count *= count;
    return WM_OK;
}

static wm_status read_lattice(wm_reader *reader, const wm_node *node, wm_fdtd_places *points) {
    const int dimensions = reader->description->dimensions;
    WM_TRY(wm_read_keys(node, lattice_keys, NULL));
    const wm_node *height = wm_node_find(node, "z");
    if (dimensions == 2 && height)
        return wm_refuse_at(height->key_where, "a 2-D case has no 'z'");
    if (dimensions == 3 && !height)
        return wm_refuse_at(node->where, "'%s' needs the key 'z'", node->key);
    for (int axis = 0; axis < (height ? 3 : 2); axis++)
        WM_TRY(read_lattice_axis(reader, wm_node_find(node, lattice_keys[axis].name), axis, points));
    return WM_OK;
}

wm_status wm_read_projected_points(wm_reader *reader, const wm_node *probe, wm_fdtd_places *points) {
    const wm_node *node = wm_node_find(probe, "at");
    if (!node)
        return wm_refuse_at(probe->key_where, "'%s' needs the key 'at': the points to which it projects",
                            probe->key);
    *points = (wm_fdtd_places){.where = node->where, .count = 1};
    if (node->kind == WM_NODE_MAP)
        return read_lattice(reader, node, points);
    const bool several =
        node->kind == WM_NODE_LIST && node->count > 0 && node->children->kind == WM_NODE_LIST;
    const size_t dimensions = (size_t)reader->description->dimensions;
    double *listed = NULL;
    points->count = several ? node->count : 1;
    WM_TAKE(reader->arena, listed, 3 * points->count);
    for (size_t index = 0; index < points->count; index++)
        WM_TRY(wm_read_numbers(reader, several ? &node->children[index] : node, WM_LENGTH,
                               WM_FROM_TO(-farthest, farthest), dimensions, listed + 3 * index));
    points->listed = points->count > 1 ? listed : NULL;
    for (size_t axis = 0; axis < dimensions && !points->listed; axis++) {
        points->along[axis] = listed + axis;
        points->counts[axis] = 1;
    }
    return WM_OK;
}
