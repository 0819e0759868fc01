// A body's `design`: its pixels, and the densities that the grid sees.
#include "engine/util/scoped.h"
#include "io/case/fdtd/fdtd.h"
#include "io/case/geometry/shape.h"
#include "io/csv/csv.h"
#include "io/files/files.h"
#include "io/hdf5/voxel_file.h"

#include <string.h>

static const double most_pixels = 1 << 25, most_filter_work = 2e10, rounding = 1e-6;

static const wm_key design_keys[] = {
    {"materials", "[low, high]: those of the values 0 and 1", WM_REQUIRED},
    {"spacing", "the edge of a pixel, or one for each of their axes; it follows from a 'file'", WM_OPTIONAL},
    {"minimum_feature", "the narrowest feature or gap that 'optimize' may leave; none", WM_OPTIONAL},
    {"file", "values from 0 to 1, first index along x: a .csv table, or else an HDF5 file; all 0.5",
     WM_OPTIONAL},
    {"value", "in place of 'file', an expression of x, y and z", WM_OPTIONAL},
    {"mirrors", "the axes across which it is its own mirror image, as in [y]; none", WM_OPTIONAL},
    {"extrude", "in 3-D, the axis along which nothing changes, or none; z", WM_OPTIONAL},
    {"filter", "the radius of a cone that smooths the values; none, but see 'optimize'", WM_OPTIONAL},
    {"sharpness", "of a projection that then pushes them towards 0 and 1; none", WM_OPTIONAL},
    {0}};

static const wm_key axis_words[] = {{"x", "the first axis", WM_OPTIONAL},
                                    {"y", "the second", WM_OPTIONAL},
                                    {"z", "the third", WM_OPTIONAL},
                                    {"none", "no axis", WM_OPTIONAL},
                                    {0}};

// The axes along which there are pixels, and how many a file has along each.
typedef struct layout {
    int rank, axes[3];
    size_t given[3];
    const double *values;
    const char *file;
} layout;

// `none` is for an override, which cannot remove a key.
static const wm_node *find_given(const wm_node *map, const char *key) {
    const wm_node *node = wm_node_find(map, key);
    return wm_node_is(node, "none") ? NULL : node;
}

static wm_status read_materials(wm_reader *reader, const wm_node *node, wm_fdtd_design *design) {
    if (node->kind != WM_NODE_LIST || node->count != 2)
        return wm_refuse_at(node->where, "'materials' must be a list of two, as in [air, silicon]");
    for (int end = 0; end < 2; end++) {
        WM_TRY(wm_read_optics_of(reader, &node->children[end], &design->materials[end]));
        const wm_optics *optics = design->materials[end];
        if (optics->perfect_conductor || optics->nonlinear || optics->permeability != 1)
            return wm_refuse_at(node->children[end].where,
                                "a design cannot mix '%s': it is a perfect conductor, nonlinear or magnetic",
                                optics->name);
    }
    return design->materials[0] != design->materials[1]
               ? WM_OK
               : wm_refuse_at(node->where, "a design needs two different materials");
}

static wm_status read_region(const wm_reader *reader, const wm_node *body, const wm_shape *shape,
                             wm_fdtd_design *design) {
    const wm_case *description = reader->description;
    if (!wm_node_find(body, "box") || wm_node_find(body, "rotate") || wm_node_find(body, "hollow") ||
        wm_node_find(body, "repeat") || shape->condition)
        return wm_refuse_at(body->key_where,
                            "a design fills a plain 'box'; later bodies may cover parts of it");
    for (int axis = 0; axis < description->dimensions; axis++) {
        const double low = description->domain_min[axis], high = description->domain_max[axis],
                     slack = rounding * (high - low);
        design->min[axis] = shape->min[axis];
        design->max[axis] = shape->max[axis];
        if (design->min[axis] < low - slack || design->max[axis] > high + slack)
            return wm_refuse_at(body->key_where, "the design '%s' reaches out of the domain along %c",
                                body->key, "xyz"[axis]);
        design->pixels.wraps[axis] = description->fdtd->sides[axis][0] == WM_FDTD_PERIODIC &&
                                     design->min[axis] < low + slack && design->max[axis] > high - slack;
    }
    return WM_OK;
}

static wm_status read_table(const wm_input_file *file, wm_arena *arena, layout *found) {
    wm_csv_table table;
    WM_TRY(wm_csv_parse(arena, &(wm_csv_source){.name = file->name, .bytes = file->bytes, .size = file->size},
                        &table));
    double *values = NULL;
    WM_TAKE(arena, values, table.row_count * table.column_count);
    for (size_t column = 0; column < table.column_count; column++) {
        const double *own = NULL;
        WM_TRY(wm_csv_read_column(&table, column, &WM_PURE_NUMBER, &own));
        for (size_t row = 0; row < table.row_count; row++) {
            const wm_csv_cell *cell = wm_csv_cell_at(&table, row, column);
            if (!(own[row] >= 0 && own[row] <= 1))
                return wm_refuse_at(cell->where,
                                    "a pixel must be a number from 0 to 1, not '%.40s'; leave out any "
                                    "numbering of the rows and columns",
                                    cell->text);
            values[row * table.column_count + column] = own[row];
        }
    }
    found->given[0] = table.row_count;
    found->given[1] = table.column_count;
    found->values = values;
    return found->rank == 2
               ? WM_OK
               : wm_refuse_at(table.columns->where, "a table has two axes, and this design three");
}

static wm_status read_file(wm_reader *reader, const wm_node *node, wm_arena *arena, layout *found) {
    wm_input_file file = {0};
    const bool is_table = wm_path_has_ending(node->text, ".csv") || wm_path_has_ending(node->text, ".txt") ||
                          wm_path_has_ending(node->text, ".tsv");
    WM_TRY(wm_read_named_file(reader, node, is_table ? WM_MAX_CSV_BYTES : WM_MAX_GEOMETRY_BYTES, &file));
    found->file = file.name;
    if (is_table)
        return read_table(&file, arena, found);
    wm_voxel_array array = {.takes_fractions = true};
    WM_TRY(wm_voxel_file_read(&file, NULL, false, arena, &array));
    if (array.rank != found->rank)
        return wm_refuse_at(node->where, "the array in %s has %d axes, and the design %d", file.name,
                            array.rank, found->rank);
    memcpy(found->given, array.size, sizeof array.size);
    found->values = array.fractions;
    return WM_OK;
}

// The spacing changes so that whole pixels fill the box.
static wm_status count_pixels(wm_reader *reader, const wm_node *node, const layout *found,
                              wm_fdtd_design *design) {
    const wm_node *given = find_given(node, "spacing");
    double spacing[3] = {0}, total = 1;
    WM_TRY(wm_read_lengths(reader, given, WM_POSITIVE, found->rank, spacing));
    if (!given && !found->file)
        return wm_refuse_at(node->key_where, "the design needs the 'spacing' of its pixels, or a 'file'");
    for (int axis = 0; axis < 3; axis++)
        design->pixels.counts[axis] = 1;
    for (int index = 0; index < found->rank; index++) {
        const int axis = found->axes[index];
        const double length = design->max[axis] - design->min[axis],
                     count = given ? fmax(round(length / spacing[index]), 1) : (double)found->given[index];
        if (given && found->file && count != (double)found->given[index])
            return wm_refuse_at(given->where, "this 'spacing' gives %.0f pixels along %c, but %s has %zu",
                                count, "xyz"[axis], found -> file, found -> given[index]);
        total *= count;
        if (total > most_pixels)
            return wm_refuse_at(node->key_where, "the design has more than %.0f pixels", most_pixels);
        design->pixels.counts[axis] = (int)count;
    }
    for (int axis = 0; axis < 3; axis++)
        design->pixels.sizes[axis] =
            axis < reader->description->dimensions
                ? (design->max[axis] - design->min[axis]) / design->pixels.counts[axis]
                : 1;
    return WM_OK;
}

static wm_status read_mirrors(const wm_reader *reader, const wm_node *node, wm_pixels *pixels) {
    for (size_t index = 0; node && index < (node->kind == WM_NODE_LIST ? node->count : 1); index++) {
        int axis = 0;
        WM_TRY(wm_read_word(node->kind == WM_NODE_LIST ? &node->children[index] : node, axis_words, &axis));
        if (axis == 2 && reader->description->dimensions == 2)
            return wm_refuse_at(node->where, "a 2-D case has no 'z'");
        if (axis < 3)
            pixels->mirrors[axis] = true;
    }
    return WM_OK;
}

static wm_status read_values(wm_reader *reader, const wm_node *node, const layout *found,
                             wm_fdtd_design *design) {
    const wm_node *formula = find_given(node, "value");
    const wm_expression *expression = NULL;
    double *values = NULL;
    if (formula && found->file)
        return wm_refuse_at(formula->key_where,
                            "give 'value' or 'file', not both; either may be set to none");
    WM_TRY(wm_read_expression(reader, formula, WM_PURE_NUMBER, WM_USES_SPACE, &expression));
    WM_TAKE(reader->arena, values, wm_pixel_count(&design->pixels));
    design->values = values;
    design->is_given = formula || found->file;
    for (size_t place = 0; place < wm_pixel_count(&design->pixels); place++) {
        int index[3];
        double point[3] = {0};
        wm_pixel_index(&design->pixels, place, index);
        for (int axis = 0; axis < reader->description->dimensions; axis++)
            point[axis] = design->min[axis] + (index[axis] + 0.5) * design->pixels.sizes[axis];
        values[place] = found->file ? found->values[place]
                        : formula   ? wm_expression_value(expression, point, 0)
                                    : 0.5;
        if (!(values[place] >= -rounding && values[place] <= 1 + rounding))
            return wm_refuse_at((formula ? formula : find_given(node, "file"))->where,
                                "a pixel must lie from 0 to 1, but that at (%g, %g, %g) m is %g", point[0],
                                point[1], point[2], values[place]);
    }
    return WM_OK;
}

static wm_status read_length(wm_reader *reader, const wm_node *node, const wm_pixels *pixels,
                             double *length) {
    WM_TRY(wm_read_number(reader, node, WM_LENGTH, WM_POSITIVE, length));
    if (node && wm_pixels_under_filter(pixels, *length) * (double)wm_pixel_count(pixels) > most_filter_work)
        return wm_refuse_at(node->where,
                            "'%s' spans too many of these pixels: %.3g around each, times their number, is "
                            "over %g; use a larger 'spacing'",
                            node->key, wm_pixels_under_filter(pixels, *length), most_filter_work);
    return WM_OK;
}

// The grid holds one half, so the case's mirrors are the design's too.
static wm_status check_symmetry(const wm_case *description, int axis, wm_fdtd_design *design) {
    const double low = description->domain_min[axis], high = description->domain_max[axis];
    bool is_symmetric = fabs(design->min[axis] + design->max[axis] - low - high) <= rounding * (high - low);
    for (size_t place = 0; is_symmetric && place < wm_pixel_count(&design->pixels); place++) {
        int index[3];
        wm_pixel_index(&design->pixels, place, index);
        index[axis] = design->pixels.counts[axis] - 1 - index[axis];
        is_symmetric = fabs(design->densities[place] -
                            design->densities[wm_pixel_place(&design->pixels, index)]) <= rounding;
    }
    design->pixels.mirrors[axis] = true;
    return is_symmetric ? WM_OK
                        : wm_refuse_at(design->where,
                                       "the design '%s' is not symmetric about the mirror across %c; centre "
                                       "its box, and give it 'mirrors: [%c]' to take the mean of its halves",
                                       design->name, "xyz"[axis], "xyz"[axis]);
}

static wm_status find_densities(wm_reader *reader, const wm_node *node, wm_arena *scratch,
                                wm_fdtd_design *design) {
    const wm_pixels *pixels = &design->pixels;
    WM_TRY(read_length(reader, find_given(node, "minimum_feature"), pixels, &design->minimum_feature));
    WM_TRY(read_length(reader, find_given(node, "filter"), pixels, &design->filter));
    WM_TRY(wm_read_number(reader, find_given(node, "sharpness"), WM_PURE_NUMBER, WM_FROM_TO(1e-3, 1e9),
                          &design->sharpness));
    wm_shaper shaper;
    WM_TRY(wm_shaper_open(pixels, design->filter, scratch, &shaper));
    shaper.sharpness = design->sharpness;
    wm_shaper_apply(&shaper, design->values);
    WM_COPY(reader->arena, design->densities, shaper.densities, wm_pixel_count(pixels));
    for (int axis = 0; axis < 3; axis++)
        WM_TRY(reader->description->fdtd->mirrors[axis].given
                   ? check_symmetry(reader->description, axis, design)
                   : WM_OK);
    return WM_OK;
}

static wm_status add_note(wm_reader *reader, const layout *found, const wm_fdtd_design *design) {
    WM_SCOPED(wm_text_free) wm_text note = {0};
    wm_text_print(&note, "design '%s' of %s and %s:", design->name, design->materials[0]->name,
                  design->materials[1]->name);
    for (int index = 0; index < found->rank; index++)
        wm_text_print(&note, "%s %d pixels of %.4g m along %c", index > 0 ? "," : "",
                      design->pixels.counts[found->axes[index]], design->pixels.sizes[found->axes[index]],
                      "xyz"[found->axes[index]]);
    wm_text_print(&note, "\n");
    return wm_add_note(reader, wm_text_keep(reader->arena, &note));
}

wm_status wm_read_design(wm_reader *reader, const wm_node *body, const wm_shape *shape,
                         const wm_fdtd_design **result) {
    const wm_node *node = wm_node_find(body, "design"), *file = find_given(node, "file"),
                  *extrude = wm_node_find(node, "extrude");
    wm_fdtd_design *design = NULL;
    WM_COPY(reader->arena, design, (&(wm_fdtd_design){.name = body->key, .where = body->key_where}), 1);
    *result = design;
    WM_TRY(wm_read_keys(node, design_keys, NULL));
    WM_TRY(read_materials(reader, wm_node_find(node, "materials"), design));
    WM_TRY(read_region(reader, body, shape, design));
    design->extrusion = 2;
    WM_TRY(wm_read_word(extrude, axis_words, &design->extrusion));
    if (extrude && design->extrusion != 2 && reader->description->dimensions == 2)
        return wm_refuse_at(extrude->key_where, "'extrude' is for a 3-D case");
    layout found = {0};
    for (int axis = 0; axis < 3; axis++)
        if (axis != design->extrusion)
            found.axes[found.rank++] = axis;
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    WM_TRY(file ? read_file(reader, file, &scratch, &found) : WM_OK);
    WM_TRY(count_pixels(reader, node, &found, design));
    WM_TRY(read_mirrors(reader, wm_node_find(node, "mirrors"), &design->pixels));
    WM_TRY(read_values(reader, node, &found, design));
    WM_TRY(find_densities(reader, node, &scratch, design));
    return add_note(reader, &found, design);
}
