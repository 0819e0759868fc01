#include "io/formats/gds.h"
#include "engine/geometry/outlines/loop_union.h"
#include "engine/util/work_limit.h"
#include "io/case/geometry/shape.h"

#include <stdio.h>
#include <string.h>

static const wm_key gds_keys[] = {
    {"file", "a GDSII file", WM_REQUIRED},
    {"layer", "a number, for all its datatypes, or LAYER/DATATYPE", WM_REQUIRED},
    {"cell", "the name of a cell; the one at the top", WM_OPTIONAL},
    {"z", "[low, high] in 3-D; without it the prism has no ends", WM_OPTIONAL},
    {0}};

// Layout editors write a layer as 2/1, which must not be taken for a quotient.
static wm_status read_layer(wm_reader *reader, const wm_node *node, wm_gds_request *request) {
    wm_node parts[2] = {*node, *node};
    const char *slash = strchr(node->text, '/');
    const bool is_pair = node->kind == WM_NODE_LIST && node->count == 2;
    if (is_pair) {
        memcpy(parts, node->children, sizeof parts);
    } else if (slash) {
        WM_TRY_MEMORY(parts[0].text =
                          wm_arena_print(reader->arena, "%.*s", (int)(slash - node->text), node->text));
        parts[1].text = slash + 1;
    }
    int64_t layer = 0, datatype = WM_ANY_DATATYPE;
    WM_TRY(wm_read_integer(reader, slash || is_pair ? &parts[0] : node, 0, UINT16_MAX, &layer));
    WM_TRY(wm_read_integer(reader, slash || is_pair ? &parts[1] : NULL, 0, UINT16_MAX, &datatype));
    request->layer = (int)layer;
    request->datatype = (int)datatype;
    return WM_OK;
}

// A layer may have so many edges for each byte of its file. Arrays and references may make so many more, in
// all the layers of a case.
enum { EDGES_FOR_BYTE = 8, MOST_COPIED_EDGES = WM_WORK_LIMIT(1 << 21) };

static size_t count_loops(const wm_segments *segments) {
    size_t loops = 0;
    for (size_t index = 0; index < segments->count; index++)
        loops += segments->items[index].starts_group;
    return loops;
}

static wm_status read_gds(wm_reader *reader, const wm_node *map, const wm_node *node, wm_shape *shape) {
    wm_gds_request request = {0};
    wm_input_file file = {0};
    int axis = 0;
    double ends[2] = {0};
    WM_TRY(wm_read_keys(node, gds_keys, NULL));
    WM_TRY(read_layer(reader, wm_node_find(node, "layer"), &request));
    WM_TRY(wm_read_text(wm_node_find(node, "cell"), &request.cell));
    WM_TRY(wm_read_extrusion(reader, node, &axis, ends));
    WM_TRY(wm_read_named_file(reader, wm_node_find(node, "file"), WM_MAX_GEOMETRY_BYTES, &file));
    WM_SCOPED(wm_list_free) wm_segments segments = {0};
    // A stored run goes on with the edges that its grid and its cells' averages were made from.
    const bool is_stored = reader->description->is_version_1;
    const size_t own = EDGES_FOR_BYTE * file.size;
    request.most_edges =
        WM_MIN(is_stored ? SIZE_MAX : own + MOST_COPIED_EDGES - reader->copied_edges, WM_MOST_LAYOUT_EDGES);
    double unit = 0;
    WM_TRY(wm_gds_parse(&file, &request, &segments, &unit));
    const size_t polygons = count_loops(&segments), edges = segments.count;
    reader->copied_edges += edges - WM_MIN(edges, own);
    bool is_too_intricate = false;
    WM_TRY(is_stored ? WM_OK : wm_loops_unite(&segments, unit, &is_too_intricate));
    if (is_too_intricate)
        wm_warn_of_inner_walls(map, file.name);
    const wm_outline *outline = NULL;
    WM_TRY(wm_outline_make(reader->arena, &segments, WM_FILL_WOUND, NULL, &outline));
    *shape = wm_polygon_shape(shape->dimensions, outline, axis, ends);
    char facts[192];
    const int length = snprintf(facts, sizeof facts, "layer %d has %zu polygon%s with %zu edges",
                                request.layer, polygons, polygons == 1 ? "" : "s", edges);
    if (segments.count != edges || count_loops(&segments) != polygons)
        snprintf(facts + length, sizeof facts - (size_t)length, ", and their union %zu", segments.count);
    return wm_note_shape(reader, map, &file, wm_shape_bounds(shape), facts);
}

const wm_shape_reader wm_gds_reader = {
    .key = {"gds", "a layer of a GDSII layout: {file, layer, z}", WM_OPTIONAL}, .read = read_gds};
