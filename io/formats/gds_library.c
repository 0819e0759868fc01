#include "io/formats/gds_library.h"

#include "engine/geometry/outlines/stroke.h"
#include "engine/geometry/space/placement.h"

#include <stdlib.h>

// A record is its length in two bytes, its kind, the type of its values, and those, all big-endian.
enum {
    HEADER = 0x00,
    UNITS = 0x03,
    END_LIBRARY = 0x04,
    CELL_NAME = 0x06,
    END_CELL = 0x07,
    BOUNDARY = 0x08,
    PATH = 0x09,
    REFERENCE = 0x0A,
    ARRAY = 0x0B,
    TEXT = 0x0C,
    LAYER = 0x0D,
    DATATYPE = 0x0E,
    WIDTH = 0x0F,
    POINTS = 0x10,
    END_ELEMENT = 0x11,
    REFERENCE_NAME = 0x12,
    COLUMNS_AND_ROWS = 0x13,
    NODE = 0x15,
    TRANSFORM = 0x1A,
    MAGNIFICATION = 0x1B,
    ANGLE = 0x1C,
    PATH_TYPE = 0x21,
    BOX = 0x2D,
    BOX_TYPE = 0x2E,
    START_EXTENSION = 0x30,
    END_EXTENSION = 0x31,
    KIND_COUNT
};

enum { MIRRORED = 0x8000, ABSOLUTE = 0x0006 };
enum { ROUND_ENDS = 1, SQUARE_ENDS = 2, GIVEN_ENDS = 4 };

static const unsigned char least_bytes[KIND_COUNT] = {
    [UNITS] = 16,           [LAYER] = 2,     [DATATYPE] = 2,        [WIDTH] = 4,
    [COLUMNS_AND_ROWS] = 4, [TRANSFORM] = 2, [MAGNIFICATION] = 8,   [ANGLE] = 8,
    [PATH_TYPE] = 2,        [BOX_TYPE] = 2,  [START_EXTENSION] = 4, [END_EXTENSION] = 4};

typedef struct parser {
    const wm_gds_request *request;
    wm_gds_library *library;
    bool is_in_cell;
    // The element so far: its kind, or 0, and the values of its records, or NULL.
    int element;
    const unsigned char *values[KIND_COUNT];
    size_t name_length;
    wm_numbers coordinates;
} parser;

static uint32_t big_endian(const unsigned char *bytes, int count) {
    uint32_t value = 0;
    for (int index = 0; bytes && index < count; index++)
        value = value << 8 | bytes[index];
    return value;
}

static double integer_at(const unsigned char *bytes) {
    const uint32_t bits = big_endian(bytes, 4);
    return bits > INT32_MAX ? bits - 0x1p32 : bits;
}

// A sign, a power of 16 in excess of 64, and a fraction of 56 bits.
static double real_at(const unsigned char *bytes) {
    const double fraction = big_endian(bytes + 1, 3) * 0x1p32 + big_endian(bytes + 4, 4);
    return ldexp(bytes[0] & 0x80 ? -fraction : fraction, 4 * ((bytes[0] & 0x7F) - 64) - 56);
}

static wm_status keep_name(wm_gds_library *library, const unsigned char *bytes, size_t length,
                           const char **name) {
    WM_TRY_MEMORY(*name = wm_arena_print(&library->arena, "%.*s", (int)length, (const char *)bytes));
    return WM_OK;
}

static wm_status add_reference(parser *self) {
    const unsigned char *const *values = self->values;
    const size_t points = self->element == ARRAY ? 3 : 1;
    if (!values[REFERENCE_NAME] || self->coordinates.count != 2 * points)
        return wm_refuse("a reference lacks its cell's name or its place");
    const uint32_t flags = big_endian(values[TRANSFORM], 2);
    if (flags & ABSOLUTE)
        return wm_refuse("a reference has an absolute angle or magnification, which is not supported");
    const double scale = values[MAGNIFICATION] ? real_at(values[MAGNIFICATION]) : 1;
    const double degrees = values[ANGLE] ? fmod(real_at(values[ANGLE]), 360) : 0;
    wm_placement turn = WM_IN_PLACE;
    wm_placement_turn(&turn, (double[]){0, 0, 1}, degrees / 180 * WM_PI, (double[3]){0});
    wm_gds_reference reference = {.copies = {1, 1}, .is_magnified = scale != 1};
    const double *coordinates = self->coordinates.items;
    for (int row = 0; row < 2; row++) {
        reference.matrix[row][0] = scale * turn.rotation[row][0];
        reference.matrix[row][1] = scale * turn.rotation[row][1] * (flags & MIRRORED ? -1 : 1);
        reference.origin[row] = coordinates[row];
    }
    for (int side = 0; self->element == ARRAY && side < 2; side++) {
        const int copies = reference.copies[side] =
            values[COLUMNS_AND_ROWS] ? (int)big_endian(values[COLUMNS_AND_ROWS] + 2 * side, 2) : 0;
        if (copies == 0)
            return wm_refuse("an array has no columns or no rows");
        for (int row = 0; row < 2; row++)
            reference.steps[side][row] = (coordinates[2 + 2 * side + row] - coordinates[row]) / copies;
    }
    WM_TRY(keep_name(self->library, values[REFERENCE_NAME], self->name_length, &reference.name));
    WM_APPEND(&self->library->references, reference);
    return WM_OK;
}

static wm_status add_path(parser *self) {
    const double width = integer_at(self->values[WIDTH]);
    const uint32_t type = big_endian(self->values[PATH_TYPE], 2);
    wm_stroke stroke = {.half_width = fabs(width) / 2, .has_round_ends = type == ROUND_ENDS};
    for (int end = 0; end < 2; end++)
        stroke.extensions[end] = type == SQUARE_ENDS  ? stroke.half_width
                                 : type == GIVEN_ENDS ? integer_at(self->values[START_EXTENSION + end])
                                                      : 0;
    wm_gds_cell *cell = &self->library->cells.items[self->library->cells.count - 1];
    cell->has_fixed_width |= width < 0;
    cell->has_bare_path |= width == 0;
    return wm_stroke_outline(&stroke, (double(*)[2])self->coordinates.items, self->coordinates.count / 2,
                             &self->library->segments);
}

static wm_status add_boundary(parser *self) {
    const double(*points)[2] = (const double(*)[2])self->coordinates.items;
    size_t count = self->coordinates.count / 2;
    if (count < 3)
        return WM_OK;
    count -= points[0][0] == points[count - 1][0] && points[0][1] == points[count - 1][1];
    double area = 0;
    for (size_t index = 2; index < count; index++)
        area += (points[index - 1][0] - points[0][0]) * (points[index][1] - points[0][1]) -
                (points[index - 1][1] - points[0][1]) * (points[index][0] - points[0][0]);
    wm_segments *segments = &self->library->segments;
    WM_TRY(wm_segments_add_loop(segments, points, count));
    for (size_t index = segments->count - count; area < 0 && index < segments->count; index++)
        wm_segment_reverse(&segments->items[index]);
    return WM_OK;
}

static void note_layer(wm_gds_library *library, uint32_t key) {
    for (size_t index = 0; index < library->layer_count; index++)
        if (library->layers[index] == key)
            return;
    if (library->layer_count < WM_COUNT(library->layers))
        library->layers[library->layer_count++] = key;
}

static wm_status add_element(parser *self) {
    if (self->element == REFERENCE || self->element == ARRAY)
        return add_reference(self);
    if (self->element != BOUNDARY && self->element != PATH && self->element != BOX)
        return WM_OK;
    const uint32_t layer = big_endian(self->values[LAYER], 2),
                   datatype = big_endian(self->values[self->element == BOX ? BOX_TYPE : DATATYPE], 2);
    note_layer(self->library, layer << 16 | datatype);
    if ((int)layer != self->request->layer ||
        (self->request->datatype != WM_ANY_DATATYPE && (int)datatype != self->request->datatype))
        return WM_OK;
    return self->element == PATH ? add_path(self) : add_boundary(self);
}

static wm_status start_element(parser *self, int kind) {
    if (!self->is_in_cell || self->element)
        return wm_refuse("the file is damaged: an element begins outside a cell or inside another element");
    self->element = kind;
    self->coordinates.count = 0;
    for (int index = 0; index < KIND_COUNT; index++)
        self->values[index] = NULL;
    return WM_OK;
}

static wm_status take_record(parser *self, int kind, const unsigned char *values, size_t length) {
    wm_gds_library *library = self->library;
    if (kind >= KIND_COUNT)
        return WM_OK;
    if (length < least_bytes[kind] || (kind == POINTS && length % 8 != 0))
        return wm_refuse("the file is damaged: a record of kind %d has %zu bytes", kind, length);
    self->values[kind] = values;
    switch (kind) {
    case UNITS:
        library->unit = real_at(values + 8);
        return WM_OK;
    case CELL_NAME:
        self->is_in_cell = true;
        WM_APPEND(&library->cells, (wm_gds_cell){.first_segment = library->segments.count,
                                                 .end_segment = library->segments.count,
                                                 .first_reference = library->references.count,
                                                 .end_reference = library->references.count});
        return keep_name(library, values, length, &library->cells.items[library->cells.count - 1].name);
    case END_CELL:
        self->is_in_cell = false;
        return self->element ? wm_refuse("the file is damaged: a cell ends inside an element") : WM_OK;
    case BOUNDARY:
    case PATH:
    case REFERENCE:
    case ARRAY:
    case TEXT:
    case NODE:
    case BOX:
        return start_element(self, kind);
    case REFERENCE_NAME:
        self->name_length = length;
        return WM_OK;
    case POINTS:
        for (size_t place = 0; place < length; place += 4)
            WM_APPEND(&self->coordinates, integer_at(values + place));
        return WM_OK;
    case END_ELEMENT:
        if (!self->element)
            return wm_refuse("the file is damaged: an element ends that has not begun");
        WM_TRY(add_element(self));
        library->cells.items[library->cells.count - 1].end_segment = library->segments.count;
        library->cells.items[library->cells.count - 1].end_reference = library->references.count;
        self->element = 0;
        return WM_OK;
    default:
        return WM_OK;
    }
}

static wm_status read_records(parser *self, const unsigned char *bytes, size_t size) {
    if (size < 4 || big_endian(bytes, 2) != 6 || bytes[2] != HEADER)
        return wm_refuse(size == 0 ? "the file is empty"
                                   : "this is no GDSII file; unpack or convert it first");
    for (size_t place = 0, length = 0;; place += length) {
        length = size - place >= 4 ? big_endian(bytes + place, 2) : SIZE_MAX;
        if (length > size - place)
            return wm_refuse("the file is cut short: it ends at byte %zu, before the end of its library",
                             size);
        if (length < 4)
            return wm_refuse("the file is damaged: the record at byte %zu has no length", place);
        if (bytes[place + 2] == END_LIBRARY)
            break;
        WM_TRY_CONTEXT(take_record(self, bytes[place + 2], bytes + place + 4, length - 4), "at byte %zu",
                       place);
    }
    const double unit = self->library->unit;
    return unit > 1e-18 && unit < 1e3 ? WM_OK : wm_refuse("the file is damaged: its unit is %g m", unit);
}

wm_status wm_gds_library_read(const wm_input_file *file, const wm_gds_request *request,
                              wm_gds_library *library) {
    *library = (wm_gds_library){0};
    parser self = {.request = request, .library = library};
    const wm_status status = read_records(&self, (const unsigned char *)file->bytes, file->size);
    free(self.coordinates.items);
    return status;
}

void wm_gds_library_free(wm_gds_library *library) {
    wm_arena_free(&library->arena);
    free(library->cells.items);
    free(library->references.items);
    free(library->segments.items);
    *library = (wm_gds_library){0};
}
