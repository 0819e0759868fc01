#include "tests/support/geometry_files.h"

#include "engine/geometry/space/vector.h"

#include <hdf5.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static wm_status append_facet(wm_facets *facets, wm_facet facet) {
    WM_APPEND(facets, facet);
    return WM_OK;
}

void add_facet(wm_facets *facets, wm_facet facet) {
    if (append_facet(facets, facet) != WM_OK)
        abandon_test(__FILE__, __LINE__, "add_facet", wm_error_message());
}

void flip_facet(wm_facet *facet) {
    const wm_facet old = *facet;
    memcpy(facet->corners[0], old.corners[1], sizeof old.corners[1]);
    memcpy(facet->corners[1], old.corners[0], sizeof old.corners[0]);
}

// The surface of the cube from -1 to 1, with the faces in the order -x, +x, -y and so on.
static void add_unit_cube(wm_facets *facets, int divisions) {
    static const int corners[2][3][2] = {{{0, 0}, {1, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 1}}};
    for (int face = 0; face < 6; face++)
        for (int piece = 0; piece < 2 * divisions * divisions; piece++) {
            const int axis = face / 2, square[2] = {piece / 2 % divisions, piece / 2 / divisions};
            wm_facet facet;
            for (int corner = 0; corner < 3; corner++) {
                facet.corners[corner][axis] = face % 2 ? 1 : -1;
                for (int side = 0; side < 2; side++)
                    facet.corners[corner][(axis + 1 + side) % 3] =
                        2.0 * (square[side] + corners[piece % 2][corner][side]) / divisions - 1;
            }
            if (face % 2 == 0)
                flip_facet(&facet);
            add_facet(facets, facet);
        }
}

void add_cuboid(wm_facets *facets, const double min[3], const double max[3]) {
    const size_t first = facets->count;
    add_unit_cube(facets, 1);
    for (size_t index = 9 * first; index < 9 * facets->count; index++) {
        double *value = &facets->items[index / 9].corners[index / 3 % 3][index % 3];
        *value = (*value > 0 ? max : min)[index % 3];
    }
}

void add_ball(wm_facets *facets, const double centre[3], double radius, int divisions) {
    const size_t first = facets->count;
    add_unit_cube(facets, divisions);
    for (size_t index = 3 * first; index < 3 * facets->count; index++) {
        double *corner = facets->items[index / 3].corners[index % 3];
        const double length = sqrt(wm_dot(corner, corner));
        for (int axis = 0; axis < 3; axis++)
            corner[axis] = centre[axis] + radius * corner[axis] / length;
    }
}

static wm_input_file kept_file(const char *name, wm_text *text) {
    char *bytes = scratch_memory(text->length + 1, 1);
    const wm_input_file file = {name, memcpy(bytes, wm_text_string(text), text->length), text->length};
    wm_text_free(text);
    return file;
}

static void put_bytes(wm_text *text, uint64_t value, int count, bool is_big_endian) {
    for (int index = 0; index < count; index++)
        wm_text_append(text, &(char){(char)(value >> 8 * (is_big_endian ? count - 1 - index : index))}, 1);
}

wm_input_file binary_stl(const char *name, const wm_facets *facets) {
    wm_text text = {0};
    wm_text_print(&text, "%-80s", "solid as some programs begin a binary file");
    put_bytes(&text, facets->count, 4, false);
    for (size_t index = 0; index < facets->count; index++) {
        wm_text_append(&text, (char[12]){0}, 12);
        for (int place = 0; place < 9; place++) {
            const float value = (float)facets->items[index].corners[place / 3][place % 3];
            uint32_t bits;
            memcpy(&bits, &value, sizeof bits);
            put_bytes(&text, bits, 4, false);
        }
        put_bytes(&text, 0, 2, false);
    }
    return kept_file(name, &text);
}

wm_input_file ascii_stl(const char *name, const wm_facets *facets) {
    wm_text text = {0};
    wm_text_print(&text, "solid a part\n");
    for (size_t index = 0; index < facets->count; index++) {
        wm_text_print(&text, "facet normal 0 0 0\n outer loop\n");
        for (int corner = 0; corner < 3; corner++) {
            const double *point = facets->items[index].corners[corner];
            wm_text_print(&text, "  vertex %.8e %.8e %.8e\n", point[0], point[1], point[2]);
        }
        wm_text_print(&text, " endloop\nendfacet\n");
    }
    wm_text_print(&text, "endsolid a part\n");
    return kept_file(name, &text);
}

wm_input_file encoded_file(const char *name, const char *text, const char *encoding) {
    size_t left = strlen(text), room = 2 * left + 2;
    char *bytes = scratch_memory(room + 1, 1), *end = bytes, *input = (char *)text;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    REQUIRE((intptr_t)converter != -1 && iconv(converter, &input, &left, &end, &room) == 0);
    iconv_close(converter);
    return (wm_input_file){name, bytes, (size_t)(end - bytes)};
}

wm_input_file text_file(const char *name, const char *text) {
    return (wm_input_file){name, text, strlen(text)};
}

// `kind` holds the type of the values too.
static void put_record(wm_text *text, unsigned kind, int width, int count, const int64_t *values) {
    put_bytes(text, 4 + (uint64_t)(width * count), 2, true);
    put_bytes(text, kind, 2, true);
    for (int index = 0; index < count; index++)
        put_bytes(text, (uint64_t)values[index], width, true);
}

#define PUT(kind, width, ...)                                                                                \
    put_record(text, kind, width, (int)WM_COUNT(((int64_t[]){__VA_ARGS__})), (int64_t[]){__VA_ARGS__})
#define MARK(kind) put_record(text, kind, 0, 0, NULL)

// Names have an even length.
static void put_name(wm_text *text, unsigned kind, const char *name) {
    put_bytes(text, 4 + strlen(name), 2, true);
    put_bytes(text, kind, 2, true);
    wm_text_print(text, "%s", name);
}

static void begin_cell(wm_text *text, const char *name) {
    PUT(0x0502, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    put_name(text, 0x0606, name);
}

static void begin_element(wm_text *text, unsigned kind, int layer, int datatype) {
    MARK(kind);
    PUT(0x0D02, 2, layer);
    PUT(kind == 0x2D00 ? 0x2E02 : 0x0E02, 2, datatype);
}

static void put_paths(wm_text *text) {
    static const int types[] = {0, 1, 2, 4};
    for (int index = 0; index < 4; index++) {
        begin_element(text, 0x0900, 2, types[index]);
        PUT(0x2102, 2, types[index]);
        PUT(0x0F03, 4, 100);
        PUT(0x3003, 4, 30);
        PUT(0x3103, 4, 80);
        PUT(0x1003, 4, 0, 0, 1000, 0, 1000, 0, 1000, 500, 1300, 900);
        MARK(0x1100);
    }
}

static void begin_library(wm_text *text) {
    PUT(0x0002, 2, 600);
    put_name(text, 0x0206, "LIBRARY1");
    PUT(0x0305, 8, 0x3E4189374BC6A7F0, 0x3944B82FA09B5A54);
}

wm_input_file drawn_layout(const char *name, const layout_shape *shapes, size_t count, int copies,
                           int pitch) {
    wm_text bytes = {0}, *text = &bytes;
    begin_library(text);
    begin_cell(text, "chip");
    MARK(0x0B00);
    put_name(text, 0x1206, "unit");
    PUT(0x1302, 2, copies, copies);
    PUT(0x1003, 4, 0, 0, copies * pitch, 0, 0, copies * pitch);
    MARK(0x1100);
    MARK(0x0700);
    begin_cell(text, "unit");
    for (const layout_shape *shape = shapes; shape < shapes + count; shape++) {
        begin_element(text, shape->is_path ? 0x0900 : 0x0800, 1, 0);
        PUT(0x0F03, 4, shape->width);
        put_record(text, 0x1003, 4, 2 * shape->count, shape->coordinates);
        MARK(0x1100);
    }
    MARK(0x0700);
    MARK(0x0400);
    return kept_file(name, text);
}

wm_input_file sample_layout(const char *name) {
    wm_text bytes = {0}, *text = &bytes;
    begin_library(text);
    begin_cell(text, "chip");
    MARK(0x0A00);
    put_name(text, 0x1206, "corner");
    PUT(0x1A01, 2, 0x8000);
    PUT(0x1B05, 8, 0x4120000000000000);
    PUT(0x1C05, 8, 0x425A000000000000);
    PUT(0x1003, 4, 1000, -500);
    MARK(0x1100);
    MARK(0x0B00);
    put_name(text, 0x1206, "square");
    PUT(0x1302, 2, 3, 2);
    PUT(0x1003, 4, 0, 1000, 600, 1000, 0, 1600);
    MARK(0x1100);
    begin_element(text, 0x0800, 1, 0);
    PUT(0x1003, 4, 1100, -500, 1100, -400, 1800, -400, 1800, -500, 1100, -500);
    MARK(0x1100);
    put_paths(text);
    MARK(0x0700);
    begin_cell(text, "corner");
    begin_element(text, 0x0800, 1, 0);
    PUT(0x1003, 4, 0, 0, 400, 0, 400, 100, 100, 100, 100, 200, 0, 200, 0, 0);
    MARK(0x1100);
    MARK(0x0700);
    begin_cell(text, "square");
    begin_element(text, 0x2D00, 1, 7);
    PUT(0x1003, 4, 0, 0, 100, 0, 100, 100, 0, 100, 0, 0);
    MARK(0x1100);
    MARK(0x0700);
    MARK(0x0400);
    return kept_file(name, text);
}

wm_input_file voxel_file(const char *name, const size_t size[3], const double *values, double spacing) {
    const char *path = fresh_path("voxels");
    bool is_whole = true;
    for (size_t index = 0; index < size[0] * size[1] * size[2]; index++)
        is_whole &= values[index] == floor(values[index]);
    const hid_t file = H5Fcreate(path, H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t space = H5Screate_simple(3, (hsize_t[]){size[0], size[1], size[2]}, NULL),
                triple = H5Screate_simple(1, (hsize_t[]){3}, NULL);
    const hid_t data = H5Dcreate2(file, "data", is_whole ? H5T_STD_I16LE : H5T_IEEE_F32LE, space, H5P_DEFAULT,
                                  H5P_DEFAULT, H5P_DEFAULT);
    const hid_t attribute = H5Acreate2(file, spacing > 0 ? "dx_dy_dz" : "other", H5T_IEEE_F64LE, triple,
                                       H5P_DEFAULT, H5P_DEFAULT);
    REQUIRE(H5Dwrite(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    REQUIRE(H5Awrite(attribute, H5T_NATIVE_DOUBLE, (double[]){spacing, spacing, spacing}) >= 0);
    REQUIRE(H5Aclose(attribute) >= 0 && H5Dclose(data) >= 0 && H5Sclose(triple) >= 0 &&
            H5Sclose(space) >= 0 && H5Fclose(file) >= 0);
    wm_input_file made = {.name = name};
    made.bytes = read_file(path, &made.size);
    return made;
}

wm_input_file mutated_file(wm_input_file file, uint64_t *seed) {
    static const char telling[] = "\0\1\x7F\x80\xFF\n -e9.";
    const size_t size = random_unit(seed) < 0.15 ? 1 + random_bits(seed) % file.size : file.size;
    char *bytes = memcpy(scratch_memory(size + 1, 1), file.bytes, size);
    for (uint64_t changes = 1 + random_bits(seed) % 3; changes > 0; changes--) {
        const uint64_t choice = random_bits(seed);
        bytes[random_bits(seed) % size] = (char)(choice % 3 == 0 ? telling[choice / 3 % (sizeof telling - 1)]
                                                 : choice % 3 == 1 ? bytes[choice / 3 % size]
                                                                   : (char)(choice >> 8));
    }
    return (wm_input_file){file.name, bytes, size};
}

const char *save_file(wm_input_file file) {
    write_bytes(scratch_path(file.name), file.bytes, file.size);
    return scratch_path(file.name);
}

wm_status read_case_with(const char *text, const char *override, wm_input_file file, wm_case **description) {
    const wm_input_file files[] = {text_file("case.yaml", text), file};
    return wm_case_read(&(wm_case_request){.path = "case.yaml",
                                           .overrides = &override,
                                           .override_count = override != NULL,
                                           .files = files,
                                           .file_count = 2},
                        description);
}

wm_case *require_case_with(const char *text, const char *override, wm_input_file file) {
    wm_case *description = NULL;
    REQUIRE_OK(read_case_with(text, override, file, &description));
    return description;
}

void check_refused_with(const char *text, const char *override, wm_input_file file, const char *message) {
    wm_case *description = NULL;
    wm_error_adopt("");
    CHECK_FAILS(read_case_with(text, override, file, &description), WM_BAD_INPUT, message);
    wm_case_free(description);
}

double filled_volume(const wm_shape *shape, int across) {
    double step = INFINITY, point[3] = {0};
    int sites[3] = {1, 1, 1};
    for (int axis = 0; axis < 3 && axis < shape->dimensions; axis++)
        step = fmin(step, (shape->max[axis] - shape->min[axis]) / across);
    for (int axis = 0; axis < 3 && axis < shape->dimensions; axis++)
        sites[axis] = (int)ceil((shape->max[axis] - shape->min[axis]) / step);
    size_t count = 0;
    for (int z = 0; z < sites[2]; z++)
        for (int y = 0; y < sites[1]; y++)
            for (int x = 0; x < sites[0]; x++) {
                point[0] = shape->min[0] + (x + 0.5) * step;
                point[1] = shape->min[1] + (y + 0.5) * step;
                point[2] = shape->dimensions == 3 ? shape->min[2] + (z + 0.5) * step : 0;
                count += wm_shape_contains(shape, point);
            }
    return (double)count * pow(step, shape->dimensions);
}
