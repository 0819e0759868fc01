#include "engine/geometry/voxels.h"
#include "io/case/geometry/shape.h"
#include "io/case/materials/materials.h"
#include "io/case/yaml/copies.h"
#include "io/formats/gprmax_materials.h"
#include "io/hdf5/voxel_file.h"

#include <stdio.h>

// Values are the numbers of materials. A negative one, as in gprMax, leaves its voxel as it was.
enum { VALUE_COUNT = 1 << 16, NO_SET = -1 };
// Each material takes a bit for every voxel of the box around it.
static const double most_bits = 0x1p37;

static const wm_key voxel_keys[] = {
    {"file", "an HDF5 file", WM_REQUIRED},
    {"dataset", "the array of whole numbers in it; data, or the only one", WM_OPTIONAL},
    {"order", "of the array's axes, xyz or zyx; xyz", WM_OPTIONAL},
    {"spacing", "the edge of a voxel, or one for each axis; the file's dx_dy_dz", WM_OPTIONAL},
    {"origin", "the lowest corner of the array; 0", WM_OPTIONAL},
    {"values", "those that belong to the shape; all above 0", WM_OPTIONAL},
    {"materials", "in place of 'material', {VALUE: MATERIAL} or a materials file of gprMax", WM_OPTIONAL},
    {0}};

typedef struct voxel_source {
    wm_arena *scratch;
    wm_input_file file;
    wm_voxel_array array;
    int axes[3];    // that of the case for each of the array's
    wm_voxels grid; // the whole array
    bool *is_present;
    int *set_of_value;
} voxel_source;

static wm_status read_grid(wm_reader *reader, const wm_node *node, voxel_source *source) {
    static const wm_key orders[] = {
        {"xyz", "the first index runs along x, as in gprMax", WM_OPTIONAL},
        {"zyx", "the last index runs along x, as in a stack of images", WM_OPTIONAL},
        {0}};
    const wm_voxel_array *array = &source->array;
    wm_voxels *grid = &source->grid;
    int is_reversed = 0;
    WM_TRY(wm_read_word(wm_node_find(node, "order"), orders, &is_reversed));
    grid->dimensions = reader->description->dimensions;
    for (int index = 0; index < 3; index++) {
        source->axes[index] = is_reversed && index < array->rank ? array->rank - 1 - index : index;
        grid->end[source->axes[index]] = (int64_t)array->size[index];
        grid->step[index] = array->spacing[index];
    }
    if (grid->dimensions == 2 ? grid->end[2] != 1 : array->rank != 3)
        return wm_refuse_at(node->key_where, "the array in %s is %d-D, and the case is %d-D",
                            source->file.name, array->rank, grid->dimensions);
    WM_TRY(wm_read_lengths(reader, wm_node_find(node, "spacing"), WM_POSITIVE, grid->dimensions, grid->step));
    for (int axis = 0; axis < grid->dimensions; axis++)
        if (!(grid->step[axis] > 1e-30 && grid->step[axis] < 1e30))
            return wm_refuse_at(node->key_where, "%s does not give the size of its voxels; add 'spacing'",
                                source->file.name);
    return wm_read_vector(reader, wm_node_find(node, "origin"), WM_LENGTH, grid->origin);
}

static wm_status open_source(wm_reader *reader, const wm_node *node, voxel_source *source) {
    const char *dataset = NULL;
    WM_TRY(wm_read_keys(node, voxel_keys, NULL));
    WM_TRY(wm_read_text(wm_node_find(node, "dataset"), &dataset));
    WM_TRY(wm_read_named_file(reader, wm_node_find(node, "file"), WM_MAX_GEOMETRY_BYTES, &source->file));
    WM_TRY(wm_voxel_file_read(&source->file, dataset, reader->description->is_version_1, source->scratch,
                              &source->array));
    WM_TRY(read_grid(reader, node, source));
    WM_TAKE(source->scratch, source->is_present, VALUE_COUNT);
    WM_TAKE(source->scratch, source->set_of_value, VALUE_COUNT);
    for (int value = 0; value < VALUE_COUNT; value++)
        source->set_of_value[value] = NO_SET;
    const wm_voxel_array *array = &source->array;
    for (size_t index = 0; index < array->size[0] * array->size[1] * array->size[2]; index++) {
        if (array->values[index] >= VALUE_COUNT)
            return wm_refuse_at(node->key_where, "%s holds the value %d; the largest allowed is %d",
                                source->file.name, array->values[index], VALUE_COUNT - 1);
        if (array->values[index] >= 0)
            source->is_present[array->values[index]] = true;
    }
    return WM_OK;
}

// Widens each set to hold its voxels, or once they have memory, adds those.
static void sort_voxels(const voxel_source *source, wm_voxels *sets) {
    const int32_t *value = source->array.values;
    const int64_t *end = source->grid.end;
    const int slow = source->axes[0], middle = source->axes[1], fast = source->axes[2];
    int64_t cell[3];
    for (cell[slow] = 0; cell[slow] < end[slow]; cell[slow]++)
        for (cell[middle] = 0; cell[middle] < end[middle]; cell[middle]++)
            for (cell[fast] = 0; cell[fast] < end[fast]; cell[fast]++, value++) {
                if (*value < 0 || source->set_of_value[*value] == NO_SET)
                    continue;
                wm_voxels *set = &sets[source->set_of_value[*value]];
                if (set->words)
                    wm_voxels_add(set, cell);
                for (int axis = 0; !set->words && axis < 3; axis++) {
                    set->first[axis] = WM_MIN(set->first[axis], cell[axis]);
                    set->end[axis] = WM_MAX(set->end[axis], cell[axis] + 1);
                }
            }
}

// Each set must have a value that is present.
static wm_status make_shapes(wm_reader *reader, const wm_node *map, const voxel_source *source, size_t count,
                             wm_fdtd_body *parts) {
    if (count == 0)
        return wm_refuse_at(map->key_where, "no voxel of %s has one of the chosen values", source->file.name);
    const wm_node *hollow = wm_node_find(map, "hollow");
    if (hollow)
        return wm_refuse_at(hollow->key_where, "'voxels' cannot be hollow");
    wm_voxels *sets = NULL;
    WM_TAKE(reader->arena, sets, count);
    for (size_t set = 0; set < count; set++) {
        sets[set] = source->grid;
        for (int axis = 0; axis < 3; axis++) {
            sets[set].first[axis] = source->grid.end[axis];
            sets[set].end[axis] = 0;
        }
    }
    sort_voxels(source, sets);
    double bits = 0;
    for (const wm_voxels *set = sets; set < sets + count; set++)
        bits += (double)(set->end[0] - set->first[0] + 63) * (double)(set->end[1] - set->first[1]) *
                (double)(set->end[2] - set->first[2]);
    if (bits > most_bits && !reader->description->is_version_1)
        return wm_refuse_at(map->key_where,
                            "the boxes around the %zu materials of %s hold %.3g voxels in all, more than "
                            "%.3g; use fewer values",
                            count, source->file.name, bits, most_bits);
    for (size_t set = 0; set < count; set++)
        WM_TRY(wm_voxels_allocate(reader->arena, &sets[set]));
    sort_voxels(source, sets);
    const wm_shape whole = wm_voxel_shape(&source->grid);
    for (size_t set = 0; set < count; set++) {
        parts[set].shape = wm_voxel_shape(&sets[set]);
        WM_TRY(wm_read_shape_changes(reader, map, wm_shape_bounds(&whole), &parts[set].shape));
    }
    char facts[128];
    snprintf(facts, sizeof facts, "%" PRId64 " x %" PRId64 " x %" PRId64 " voxels of %zu material%s",
             source->grid.end[0], source->grid.end[1], source->grid.end[2], count, count == 1 ? "" : "s");
    return wm_note_shape(reader, map, &source->file, wm_shape_bounds(&whole), facts);
}

static wm_status read_voxels(wm_reader *reader, const wm_node *map, const wm_node *node, wm_shape *shape) {
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    voxel_source source = {.scratch = &scratch};
    const wm_node *materials = wm_node_find(node, "materials"), *values = wm_node_find(node, "values");
    if (materials)
        return wm_refuse_at(materials->key_where,
                            "'materials' is for the bodies of an fdtd section; here, choose 'values'");
    WM_TRY(open_source(reader, node, &source));
    const size_t listed = !values ? VALUE_COUNT - 1 : values->kind == WM_NODE_LIST ? values->count : 1;
    bool has_any = false;
    for (size_t index = 0; index < listed; index++) {
        int64_t value = (int64_t)index + 1;
        WM_TRY(wm_read_integer(reader,
                               values && values->kind == WM_NODE_LIST ? &values->children[index] : values, 0,
                               VALUE_COUNT - 1, &value));
        source.set_of_value[value] = 0;
        has_any |= source.is_present[value];
    }
    wm_fdtd_body part = {0};
    WM_TRY(make_shapes(reader, map, &source, has_any, &part));
    *shape = part.shape;
    return WM_OK;
}

// Voxels turn about the middle of their whole array.
const wm_shape_reader wm_voxels_reader = {
    .key = {"voxels", "an array in an HDF5 file: {file, spacing, origin}", WM_OPTIONAL},
    .read = read_voxels,
    .reads_changes = true};

// What each value stands for. A value that is named and has no optics leaves its voxels as they were.
typedef struct legend_entry {
    bool is_named;
    const wm_optics *optics;
} legend_entry;

static wm_status read_legend_entry(wm_reader *reader, const wm_node *entry, legend_entry *legend) {
    const wm_node key = {
        .where = entry->key_where, .key = "materials", .key_where = entry->key_where, .text = entry->key};
    const wm_material *material = NULL;
    int64_t value = 0;
    WM_TRY(wm_read_integer(reader, &key, 0, VALUE_COUNT - 1, &value));
    legend[value].is_named = true;
    if (wm_node_is(entry, "none"))
        return WM_OK;
    WM_TRY(wm_read_material(reader, entry, &material));
    legend[value].optics = material->optics;
    return material->optics
               ? WM_OK
               : wm_refuse_at(entry->where, "the material '%s' has no 'permittivity' or other optical key",
                              material->name);
}

static wm_status read_legend(wm_reader *reader, const wm_node *node, legend_entry *legend) {
    if (node->kind == WM_NODE_MAP) {
        for (size_t index = 0; index < node->count; index++)
            WM_TRY(read_legend_entry(reader, &node->children[index], legend));
        return WM_OK;
    }
    if (node->kind == WM_NODE_LIST)
        return wm_refuse_at(node->where,
                            "'materials' must be a map, as in {0: air, 1: soil}, or the name of a file");
    wm_input_file file = {0};
    const wm_optics *materials = NULL;
    size_t count = 0;
    WM_TRY(wm_read_named_file(reader, node, WM_MAX_GPRMAX_BYTES, &file));
    WM_TRY(wm_gprmax_materials_parse(&file, reader->arena, &materials, &count));
    for (size_t value = 0; value < WM_MIN(count, VALUE_COUNT); value++)
        legend[value] = (legend_entry){true, &materials[value]};
    return WM_OK;
}

wm_status wm_read_voxel_bodies(wm_reader *reader, const wm_node *body, const wm_fdtd_body **parts,
                               size_t *count) {
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    voxel_source source = {.scratch = &scratch};
    *count = 0;
    const wm_node *node = wm_node_find(body, "voxels"), *materials = wm_node_find(node, "materials");
    const wm_node *rival =
        wm_node_find(body, "material") ? wm_node_find(body, "material") : wm_node_find(node, "values");
    if (rival)
        return wm_refuse_at(rival->key_where, "give '%s' or the voxels' 'materials', not both", rival->key);
    int row = 0;
    static const wm_key keys[] = {WM_REPEAT_KEY, {0}};
    WM_TRY(wm_read_keys(body, wm_shape_keys(), keys));
    WM_TRY(wm_read_one_of(body, wm_shape_kind_keys(), &row, &node));
    WM_TRY(open_source(reader, node, &source));
    legend_entry *legend = NULL;
    WM_TAKE(&scratch, legend, VALUE_COUNT);
    WM_TRY(read_legend(reader, materials, legend));
    for (int value = 0; value < VALUE_COUNT; value++) {
        if (source.is_present[value] && !legend[value].is_named)
            return wm_refuse_at(materials->key_where,
                                "%s holds the value %d, which needs a material, or 'none'", source.file.name,
                                value);
        if (source.is_present[value] && legend[value].optics)
            source.set_of_value[value] = (int)(*count)++;
    }
    wm_fdtd_body *made = NULL;
    WM_TAKE(reader->arena, made, *count);
    *parts = made;
    for (int value = 0; value < VALUE_COUNT; value++) {
        if (source.set_of_value[value] == NO_SET)
            continue;
        wm_fdtd_body *part = &made[source.set_of_value[value]];
        *part = (wm_fdtd_body){.where = body->key_where, .optics = legend[value].optics};
        WM_TRY_MEMORY(part->name = wm_arena_print(reader->arena, "%s, value %d", body->key, value));
    }
    return make_shapes(reader, body, &source, *count, made);
}
