#include "io/case/read_shape.h"
#include "io/formats/gds.h"

#include <stdio.h>
#include <stdlib.h>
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

wm_status wm_read_gds(wm_reader *reader, const wm_node *map, const wm_node *node, wm_shape *shape) {
    wm_gds_request request = {0};
    wm_input_file file = {0};
    WM_TRY(wm_read_keys(node, gds_keys, NULL));
    WM_TRY(read_layer(reader, wm_node_find(node, "layer"), &request));
    WM_TRY(wm_read_text(wm_node_find(node, "cell"), &request.cell));
    WM_TRY(wm_read_extrusion(reader, node, shape));
    WM_TRY(wm_read_named_file(reader, wm_node_find(node, "file"), WM_MAX_GEOMETRY_BYTES, &file));
    wm_segments segments = {0};
    wm_status status = wm_gds_parse(&file, &request, &segments);
    if (status == WM_OK)
        status = wm_outline_make(reader->arena, &segments, WM_FILL_WOUND, &shape->outline);
    size_t polygons = 0;
    for (size_t index = 0; index < segments.count; index++)
        polygons += segments.items[index].starts_group;
    free(segments.items);
    WM_TRY(status);
    wm_shape_find_bounds(shape);
    char facts[128];
    snprintf(facts, sizeof facts, "layer %d has %zu polygon%s with %zu edges", request.layer, polygons,
             polygons == 1 ? "" : "s", segments.count);
    return wm_note_shape(reader, map, &file, shape, facts);
}
