#include "io/formats/stl.h"
#include "engine/util/log.h"
#include "io/case/geometry/shape.h"

// Below the first closure a mesh encloses nothing, and below the second its holes shape the solid.
static const double least_closure = 0.6, good_closure = 0.95;
// In sizes of the domain.
static const double absurdly_large = 20, absurdly_small = 1e-3;

static const wm_key stl_keys[] = {
    {"file", "an STL file, ASCII or binary", WM_REQUIRED},
    {"scale", "the file's unit of length, such as 1 mm, or one for each axis; 1 m", WM_OPTIONAL},
    WM_ROTATE_KEY,
    WM_TRANSLATE_KEY,
    {"thickness", "makes the surface, which may be open, a wall of this thickness", WM_OPTIONAL},
    {"side", "of the surface that this wall lies on: inside, centered or outside; centered", WM_OPTIONAL},
    {"section", "in 2-D, the z at which the mesh is cut; its middle", WM_OPTIONAL},
    {0}};

static wm_status place_facets(wm_reader *reader, const wm_node *node, wm_facets *facets) {
    const wm_node *scale = wm_node_find(node, "scale");
    double factors[3] = {1, 1, 1};
    wm_placement placement;
    WM_TRY(wm_read_lengths(reader, scale, WM_ANY_VALUE, 3, factors));
    if (scale && (factors[0] == 0 || factors[1] == 0 || factors[2] == 0))
        return wm_refuse_at(scale->where, "'scale' cannot be 0");
    WM_TRY(wm_read_placement(reader, node, 3, (double[3]){0}, &placement));
    const bool is_mirrored = ((factors[0] < 0) + (factors[1] < 0) + (factors[2] < 0)) % 2;
    for (size_t index = 0; index < facets->count; index++) {
        const wm_facet given = facets->items[index];
        for (int corner = 0; corner < 3; corner++) {
            double *placed = facets->items[index].corners[is_mirrored ? 2 - corner : corner];
            for (int axis = 0; axis < 3; axis++)
                placed[axis] = factors[axis] * given.corners[corner][axis];
            wm_placement_apply(&placement, placed, placed);
            if (!isfinite(placed[0] + placed[1] + placed[2]))
                return wm_refuse_at(node->key_where, "triangle %zu is too large once it is scaled",
                                    index + 1);
        }
    }
    return WM_OK;
}

static bool encloses_nothing(const wm_mesh *mesh) {
    return mesh->closure < least_closure ||
           mesh->volume <= 1e-12 * wm_bounds_longest_edge(&mesh->bounds) * mesh->area;
}

static wm_status read_mesh(wm_reader *reader, const wm_node *node, const wm_input_file *file,
                           const wm_mesh **mesh) {
    const wm_mesh_use use = wm_node_find(node, "thickness")     ? WM_MESH_SURFACE
                            : reader->description->is_version_1 ? WM_MESH_AS_FILED
                                                                : WM_MESH_SOLID;
    WM_SCOPED(wm_list_free) wm_facets facets = {0};
    WM_TRY(wm_stl_parse(file, &facets));
    WM_TRY(place_facets(reader, node, &facets));
    wm_status status = wm_mesh_make(reader->arena, &facets, use, mesh);
    if (status == WM_OK && use != WM_MESH_SURFACE && reader->sheet_thickness > 0 && encloses_nothing(*mesh))
        status = wm_mesh_make(reader->arena, &facets, WM_MESH_SURFACE, mesh);
    return wm_error_place(status, (wm_location){.file = file->name});
}

static void judge_size(const wm_case *description, const wm_node *node, const char *name,
                       const wm_mesh *mesh) {
    const wm_bounds domain = wm_bounds_of(description->domain_min, description->domain_max);
    const double size = wm_bounds_longest_edge(&mesh->bounds), room = wm_bounds_longest_edge(&domain);
    if (size <= absurdly_large * room && size >= absurdly_small * room)
        return;
    const char *advice = wm_node_find(node, "scale") || size < room ? "check its 'scale'"
                         : size < 1e3 * absurdly_large * room
                             ? "if it is drawn in millimetres, add 'scale: 1 mm'"
                             : "if it is drawn in micrometres, add 'scale: 1 um'";
    wm_warn(node->key_where, "%s is %g m across, and the domain %g m; %s", name, size, room, advice);
}

static wm_status judge_closure(const wm_node *node, const char *name, const wm_mesh *mesh) {
    if (encloses_nothing(mesh))
        return wm_refuse_at(node->key_where,
                            "%s is an open surface, with %zu open edges, and encloses nothing; give it a "
                            "'thickness' to make it a wall",
                            name, mesh->open_edge_count);
    if (mesh->closure < good_closure)
        wm_warn(node->key_where,
                "%s has large holes, with %zu open edges; it is filled as if they had lids, unless a "
                "'thickness' makes it a wall",
                name, mesh->open_edge_count);
    return WM_OK;
}

static wm_status cut_section(wm_reader *reader, const wm_node *node, const wm_mesh *mesh, wm_shape *shape) {
    const wm_node *section = wm_node_find(node, "section");
    double height = (mesh->bounds.min[2] + mesh->bounds.max[2]) / 2;
    WM_TRY(wm_read_number(reader, section, WM_LENGTH, WM_ANY_VALUE, &height));
    const wm_outline *outline = NULL;
    WM_TRY(wm_error_place(wm_mesh_section(reader->arena, mesh, height, &outline), node->key_where));
    if (!outline)
        return wm_refuse_at(
            section ? section->where : node->key_where,
            "the plane z = %g m does not cut the mesh, which spans z = %g to %g m; set 'section'", height,
            mesh->bounds.min[2], mesh->bounds.max[2]);
    *shape = wm_polygon_shape(2, outline, 2, (double[]){-INFINITY, INFINITY});
    return WM_OK;
}

static wm_status note_mesh(wm_reader *reader, const wm_node *map, const wm_input_file *file,
                           const wm_mesh *mesh) {
    wm_text facts = {0};
    wm_text_print(&facts, "%zu triangles, %zu open edges, ", mesh->triangle_count, mesh->open_edge_count);
    if (mesh->turned_count > 0)
        wm_text_print(&facts, "%zu flipped faces mended, ", mesh->turned_count);
    if (mesh->part_count > 1)
        wm_text_print(&facts, "%zu parts (%zu inside out, %zu cavit%s), ", mesh->part_count,
                      mesh->mirrored_count, mesh->cavity_count, mesh->cavity_count == 1 ? "y" : "ies");
    wm_text_print(&facts, "area %.6g m^2", mesh->area);
    if (!mesh->is_surface)
        wm_text_print(&facts, ", volume %s%.6g m^3",
                      mesh->is_too_intricate      ? "at most "
                      : mesh->open_edge_count > 0 ? "about "
                                                  : "",
                      mesh->volume);
    return wm_note_shape(reader, map, file, mesh->bounds, wm_text_keep(reader->arena, &facts));
}

static wm_status check_keys(const wm_node *map, const wm_node *node, int dimensions) {
    WM_TRY(node->kind == WM_NODE_TEXT ? WM_OK : wm_read_keys(node, stl_keys, NULL));
    const wm_node *section = wm_node_find(node, "section"), *side = wm_node_find(node, "side"),
                  *thickness = wm_node_find(node, "thickness");
    if (section && dimensions == 3)
        return wm_refuse_at(section->key_where, "'section' is for a 2-D case");
    if (side && !thickness)
        return wm_refuse_at(side->key_where, "'side' needs a 'thickness'");
    if (thickness && wm_node_find(map, "hollow"))
        return wm_refuse_at(thickness->key_where, "give 'thickness' or 'hollow', not both");
    return WM_OK;
}

static wm_status read_stl(wm_reader *reader, const wm_node *map, const wm_node *node, wm_shape *shape) {
    wm_input_file file = {0};
    const wm_mesh *mesh = NULL;
    WM_TRY(check_keys(map, node, shape->dimensions));
    WM_TRY(wm_read_named_file(reader, node->kind == WM_NODE_TEXT ? node : wm_node_find(node, "file"),
                              WM_MAX_GEOMETRY_BYTES, &file));
    WM_TRY(read_mesh(reader, node, &file, &mesh));
    judge_size(reader->description, node, file.name, mesh);
    WM_TRY(mesh->is_surface ? WM_OK : judge_closure(node, file.name, mesh));
    if (mesh->doubtful_count > 0)
        wm_warn(
            node->key_where,
            "a part of %s is inside out and crosses a cavity; it is taken as solid, so if it is meant as a "
            "cavity too, unite the two in the program that drew them",
            file.name);
    if (mesh->is_too_intricate)
        wm_warn_of_inner_walls(map, file.name);
    WM_TRY(note_mesh(reader, map, &file, mesh));
    *shape = wm_mesh_shape(mesh);
    WM_TRY(reader->description->dimensions == 2 ? cut_section(reader, node, mesh, shape) : WM_OK);
    return mesh->is_surface ? wm_read_wall(reader, node, true, shape) : WM_OK;
}

const wm_shape_reader wm_stl_reader = {
    .key = {"stl", "a triangle mesh: {file, scale, rotate, translate}", WM_OPTIONAL}, .read = read_stl};
