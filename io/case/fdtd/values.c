// The values that FDTD sources and probes share: regions, components and directions.
#include "io/case/fdtd/fdtd.h"

const wm_key wm_axis_directions[] = {{"+x", "towards higher x", WM_OPTIONAL},
                                     {"-x", "towards lower x", WM_OPTIONAL},
                                     {"+y", "towards higher y", WM_OPTIONAL},
                                     {"-y", "towards lower y", WM_OPTIONAL},
                                     {"+z", "towards higher z", WM_OPTIONAL},
                                     {"-z", "towards lower z", WM_OPTIONAL},
                                     {0}};

static const wm_key region_keys[] = {{"x", "a coordinate, or [low, high]; the whole domain", WM_OPTIONAL},
                                     {"y", "a coordinate, or [low, high]; the whole domain", WM_OPTIONAL},
                                     {"z", "a coordinate, or [low, high]; the whole domain", WM_OPTIONAL},
                                     {"min", "the low corner", WM_OPTIONAL},
                                     {"max", "the high corner", WM_OPTIONAL},
                                     {"center", "the middle", WM_OPTIONAL},
                                     {"size", "the edges, of which some may be 0", WM_OPTIONAL},
                                     {"box", "{min, max} or {center, size}", WM_OPTIONAL},
                                     {0}};

// In the order of wm_component, and then the two vectors.
static const wm_key component_words[] = {{"Ex", "the electric field along x", WM_OPTIONAL},
                                         {"Ey", "the electric field along y", WM_OPTIONAL},
                                         {"Ez", "the electric field along z", WM_OPTIONAL},
                                         {"Hx", "the magnetic field along x", WM_OPTIONAL},
                                         {"Hy", "the magnetic field along y", WM_OPTIONAL},
                                         {"Hz", "the magnetic field along z", WM_OPTIONAL},
                                         {"E", "all of the electric field", WM_OPTIONAL},
                                         {"H", "all of the magnetic field", WM_OPTIONAL},
                                         {0}};

static wm_status read_extent(wm_reader *reader, const wm_node *node, int axis, wm_fdtd_region *region) {
    if (axis >= reader->description->dimensions)
        return wm_refuse_at(node->key_where, "a 2-D case has no 'z'");
    const bool listed = node->kind == WM_NODE_LIST;
    if (listed && node->count != 2)
        return wm_refuse_at(node->where, "'%s' must be a coordinate or [low, high]", node->key);
    WM_TRY(wm_read_coordinate(reader, listed ? &node->children[0] : node, axis, &region->min[axis]));
    return wm_read_coordinate(reader, listed ? &node->children[1] : node, axis, &region->max[axis]);
}

static wm_status read_centred(wm_reader *reader, const wm_node *center, const wm_node *size,
                              wm_fdtd_region *region) {
    const wm_case *description = reader->description;
    double middle[3] = {0}, edges[3] = {0};
    WM_TRY(wm_read_point(reader, center, middle));
    WM_TRY(wm_read_numbers(reader, size, WM_LENGTH, WM_AT_LEAST(0), (size_t)description->dimensions, edges));
    for (int axis = 0; axis < description->dimensions && axis < 3; axis++) {
        const double low = description->domain_min[axis], high = description->domain_max[axis];
        if (edges[axis] / 2 > fmin(middle[axis] - low, high - middle[axis]) + 1e-9 * (high - low))
            return wm_refuse_at(size->where,
                                "'size' reaches outside the domain, which spans %g to %g m along %c", low,
                                high, "xyz"[axis]);
        region->min[axis] = fmax(middle[axis] - edges[axis] / 2, low);
        region->max[axis] = fmin(middle[axis] + edges[axis] / 2, high);
    }
    return WM_OK;
}

static wm_status read_region_map(wm_reader *reader, const wm_node *node, wm_fdtd_region *region) {
    const wm_node *min = wm_node_find(node, "min"), *max = wm_node_find(node, "max");
    const wm_node *center = wm_node_find(node, "center"), *size = wm_node_find(node, "size");
    const bool by_axes = wm_node_find(node, "x") || wm_node_find(node, "y") || wm_node_find(node, "z");
    if (!min != !max || !center != !size || by_axes + (min != NULL) + (center != NULL) != 1)
        return wm_refuse_at(node->where,
                            "'%s' takes {min, max}, {center, size}, or axes as in {x: 1 mm, y: [0, 2 mm]}",
                            node->key);
    if (center)
        return read_centred(reader, center, size, region);
    WM_TRY(wm_read_point(reader, min, region->min));
    WM_TRY(wm_read_point(reader, max, region->max));
    for (int axis = 0; axis < 3; axis++) {
        const wm_node *extent = wm_node_find(node, region_keys[axis].name);
        if (extent)
            WM_TRY(read_extent(reader, extent, axis, region));
    }
    return WM_OK;
}

wm_status wm_read_region(wm_reader *reader, const wm_node *node, const wm_key *more, wm_fdtd_region *region) {
    const wm_case *description = reader->description;
    *region = (wm_fdtd_region){.where = node->where};
    for (int axis = 0; axis < description->dimensions; axis++) {
        region->min[axis] = -INFINITY;
        region->max[axis] = INFINITY;
    }
    if (node->kind == WM_NODE_LIST) {
        WM_TRY(wm_read_point(reader, node, region->min));
        return wm_read_point(reader, node, region->max);
    }
    if (node->kind == WM_NODE_TEXT && (wm_node_is(node, "all") || wm_node_is(node, "")))
        return WM_OK;
    WM_TRY(wm_read_keys(node, region_keys, more));
    const wm_node *box = wm_node_find(node, "box");
    if (box && node->count > 1)
        return wm_refuse_at(box->key_where, "'box' stands alone in '%s'", node->key);
    WM_TRY(box ? wm_read_keys(box, region_keys, NULL) : WM_OK);
    WM_TRY(read_region_map(reader, box ? box : node, region));
    for (int axis = 0; axis < description->dimensions; axis++) {
        // Two ways of writing one coordinate may differ by rounding.
        if (fabs(region->max[axis] - region->min[axis]) < 1e-5 * description->fdtd->spacing.value)
            region->max[axis] = region->min[axis];
        if (region->min[axis] > region->max[axis])
            return wm_refuse_at(node->where, "'%s' ends before it begins along %c", node->key, "xyz"[axis]);
    }
    return WM_OK;
}

int wm_region_flatness(const wm_reader *reader, const wm_fdtd_region *region) {
    int count = 0;
    for (int axis = 0; axis < reader->description->dimensions; axis++)
        count += region->min[axis] == region->max[axis];
    return count;
}

wm_status wm_read_components(const wm_node *node, bool several, unsigned *components) {
    const bool listed = several && node->kind == WM_NODE_LIST && node->count > 0;
    *components = 0;
    for (size_t index = 0; index < (listed ? node->count : 1); index++) {
        int row = 0;
        WM_TRY(wm_read_word(listed ? &node->children[index] : node, component_words, &row));
        if (row >= WM_COMPONENTS && !several)
            return wm_refuse_at(node->where, "'%s' must be one component here, such as %sz", node->key,
                                component_words[row].name);
        *components |= row < WM_COMPONENTS ? 1U << row : 7U << 3 * (row - WM_COMPONENTS);
    }
    return WM_OK;
}
