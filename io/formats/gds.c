#include "io/formats/gds.h"

#include "engine/util/log.h"
#include "engine/util/scoped.h"
#include "io/formats/gds_library.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_NESTING = 200, MOST_NAMES_LISTED = 12 };

// KLayout keeps its own records in a cell of this name.
static const char bookkeeping[] = "$$$CONTEXT_INFO$$$";

typedef struct cell_survey {
    bool is_placed, is_counted, has_fixed_width, has_bare_path;
    double segment_count; // with those of the cells in it
} cell_survey;

typedef struct flattener {
    wm_gds_library library;
    cell_survey *surveys;
    const wm_gds_cell **targets; // of each reference; NULL if the file lacks the cell
    wm_segments *segments;
} flattener;

static int by_name(const void *first, const void *second) {
    return strcmp(((const wm_gds_cell *)first)->name, ((const wm_gds_cell *)second)->name);
}

static const wm_gds_cell *find_cell(const wm_gds_library *library, const char *name) {
    return bsearch(&(wm_gds_cell){.name = name}, library->cells.items, library->cells.count,
                   sizeof(wm_gds_cell), by_name);
}

static cell_survey *survey_of(const flattener *self, const wm_gds_cell *cell) {
    return &self->surveys[cell - self->library.cells.items];
}

static wm_status link_cells(flattener *self) {
    wm_gds_library *library = &self->library;
    if (library->cells.count == 0)
        return wm_refuse("the layout has no cell");
    qsort(library->cells.items, library->cells.count, sizeof(wm_gds_cell), by_name);
    WM_TAKE(&library->arena, self->surveys, library->cells.count);
    WM_TAKE(&library->arena, self->targets, library->references.count);
    for (size_t index = 0; index < library->cells.count; index++) {
        const wm_gds_cell *cell = &library->cells.items[index];
        if (index > 0 && by_name(cell - 1, cell) == 0)
            return wm_refuse("the layout has two cells named '%.80s'", cell->name);
        const bool is_bookkeeping = strcmp(cell->name, bookkeeping) == 0;
        self->surveys[index].is_placed |= is_bookkeeping;
        for (size_t reference = cell->first_reference; reference < cell->end_reference; reference++) {
            self->targets[reference] = find_cell(library, library->references.items[reference].name);
            if (self->targets[reference] && !is_bookkeeping)
                survey_of(self, self->targets[reference])->is_placed = true;
        }
    }
    return WM_OK;
}

static wm_status choose_cell(flattener *self, const char *name, const wm_gds_cell **chosen) {
    const wm_gds_library *library = &self->library;
    WM_SCOPED(wm_text_free) wm_text names = {0};
    size_t tops = 0;
    for (size_t index = 0; index < library->cells.count; index++) {
        if (self->surveys[index].is_placed)
            continue;
        *chosen = &library->cells.items[index];
        if (tops++ < MOST_NAMES_LISTED)
            wm_text_print(&names, "%s%.80s", tops > 1 ? ", " : "", (*chosen)->name);
    }
    const char *list = wm_text_string(&names);
    if (name)
        *chosen = find_cell(library, name);
    if (name && !*chosen)
        return wm_refuse("the layout has no cell '%.80s'; at its top are: %s", name, list);
    if (!name && tops != 1)
        return wm_refuse("the layout has %zu cells at its top%s%s; choose one with 'cell'", tops,
                         tops ? ": " : "", list);
    return WM_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded.
static wm_status count_segments(flattener *self, const wm_gds_cell *cell, int depth) {
    cell_survey *survey = survey_of(self, cell);
    if (survey->is_counted)
        return WM_OK;
    if (depth == DEEPEST_NESTING)
        return wm_refuse("the cell '%.80s' holds itself, or lies more than %d cells deep", cell->name,
                         DEEPEST_NESTING);
    double count = (double)(cell->end_segment - cell->first_segment);
    survey->has_fixed_width = cell->has_fixed_width;
    survey->has_bare_path = cell->has_bare_path;
    for (size_t index = cell->first_reference; index < cell->end_reference; index++) {
        const wm_gds_reference *reference = &self->library.references.items[index];
        if (!self->targets[index])
            return wm_refuse("the cell '%.80s' places '%.80s', which is not in the file", cell->name,
                             reference->name);
        WM_TRY(count_segments(self, self->targets[index], depth + 1));
        const cell_survey *placed = survey_of(self, self->targets[index]);
        if (placed->has_fixed_width && reference->is_magnified)
            return wm_refuse("'%.80s' is magnified and has a path of absolute width, which is not supported",
                             reference->name);
        survey->has_fixed_width |= placed->has_fixed_width;
        survey->has_bare_path |= placed->has_bare_path;
        count += placed->segment_count * reference->copies[0] * reference->copies[1];
    }
    survey->segment_count = count;
    survey->is_counted = true;
    return WM_OK;
}

typedef struct transform {
    double matrix[2][2], origin[2];
} transform;

static void place_point(const transform *place, double factor, double point[2]) {
    const double x = point[0], y = point[1];
    for (int row = 0; row < 2; row++)
        point[row] = factor * (place->matrix[row][0] * x + place->matrix[row][1] * y + place->origin[row]);
}

static transform place_copy(const transform *outer, const wm_gds_reference *reference, int column, int row) {
    transform inner;
    for (int axis = 0; axis < 2; axis++) {
        inner.origin[axis] =
            reference->origin[axis] + column * reference->steps[0][axis] + row * reference->steps[1][axis];
        for (int other = 0; other < 2; other++)
            inner.matrix[axis][other] = outer->matrix[axis][0] * reference->matrix[0][other] +
                                        outer->matrix[axis][1] * reference->matrix[1][other];
    }
    place_point(outer, 1, inner.origin);
    return inner;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded.
static wm_status add_cell(flattener *self, const wm_gds_cell *cell, const transform *place, int depth) {
    if (depth == DEEPEST_NESTING)
        return wm_refuse("the cell '%.80s' lies more than %d cells deep", cell->name, DEEPEST_NESTING);
    const bool is_mirrored =
        place->matrix[0][0] * place->matrix[1][1] < place->matrix[0][1] * place->matrix[1][0];
    for (size_t index = cell->first_segment; index < cell->end_segment; index++) {
        wm_segment segment = self->library.segments.items[index];
        place_point(place, self->library.unit, segment.from);
        place_point(place, self->library.unit, segment.to);
        if (!(fabs(segment.from[0]) + fabs(segment.from[1]) < 1e30))
            return wm_refuse("the cell '%.80s' is magnified beyond any size", cell->name);
        if (is_mirrored)
            wm_segment_reverse(&segment);
        WM_APPEND(self->segments, segment);
    }
    for (size_t index = cell->first_reference; index < cell->end_reference; index++) {
        const wm_gds_reference *reference = &self->library.references.items[index];
        if (survey_of(self, self->targets[index])->segment_count == 0)
            continue;
        for (int row = 0; row < reference->copies[1]; row++)
            for (int column = 0; column < reference->copies[0]; column++) {
                const transform inner = place_copy(place, reference, column, row);
                WM_TRY(add_cell(self, self->targets[index], &inner, depth + 1));
            }
    }
    return WM_OK;
}

static wm_status refuse_layer(flattener *self, const wm_gds_request *request, const wm_gds_cell *cell) {
    WM_SCOPED(wm_text_free) wm_text list = {0};
    if (request->datatype != WM_ANY_DATATYPE)
        wm_text_print(&list, "/%d", request->datatype);
    for (size_t index = 0; index < self->library.layer_count; index++)
        wm_text_print(&list, "%s%u/%u", index ? ", " : "; the file has ", self->library.layers[index] >> 16,
                      self->library.layers[index] & 0xFFFF);
    return wm_refuse("the cell '%.80s' has nothing on layer %d%s", cell->name, request->layer,
                     wm_text_string(&list));
}

static wm_status flatten(flattener *self, const wm_input_file *file, const wm_gds_request *request) {
    const wm_gds_cell *top = NULL;
    WM_TRY(wm_gds_library_read(file, request, &self->library));
    WM_TRY(link_cells(self));
    WM_TRY(choose_cell(self, request->cell, &top));
    WM_TRY(count_segments(self, top, 0));
    const double count = survey_of(self, top)->segment_count;
    if (count == 0 && survey_of(self, top)->has_bare_path)
        return wm_refuse(
            "the cell '%.80s' has only paths of zero width on layer %d, which cover nothing; give "
            "them a width",
            top->name, request->layer);
    if (count == 0)
        return refuse_layer(self, request, top);
    if (survey_of(self, top)->has_bare_path)
        wm_warn((wm_location){.file = file->name},
                "paths of zero width on layer %d cover nothing, and are left out", request->layer);
    if (count > (double)request->most_edges)
        return wm_refuse(
            "the cell '%.80s' has %.3g edges on layer %d, more than the %zu that this file may have here; "
            "choose a smaller one with 'cell'%s",
            top->name, count, request->layer, request->most_edges,
            count > WM_MOST_LAYOUT_EDGES ? "" : ", or flatten its arrays");
    WM_RESERVE(self->segments, self->segments->count + (size_t)count);
    return add_cell(self, top, &(transform){.matrix = {{1, 0}, {0, 1}}}, 0);
}

wm_status wm_gds_parse(const wm_input_file *file, const wm_gds_request *request, wm_segments *segments,
                       double *unit) {
    flattener self = {.segments = segments};
    const wm_status status = flatten(&self, file, request);
    *unit = self.library.unit;
    wm_gds_library_free(&self.library);
    return wm_error_place(status, (wm_location){.file = file->name});
}
