#include "io/hdf5/library.h"

#include "engine/util/arena.h"

#include <stdio.h>
#include <string.h>

enum { CAUSE_SIZE = 1024 };

void wm_hdf5_prepare(void) {
    // The library's shutdown crashes on a file whose closing has failed.
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

static herr_t keep_innermost(unsigned depth, const H5E_error2_t *error, void *cause) {
    static const char label[] = "error message = '";
    if (depth > 0 || !error->desc)
        return 0;
    const char *system_text = strstr(error->desc, label);
    const char *text = system_text ? system_text + strlen(label) : error->desc;
    snprintf(cause, CAUSE_SIZE, "%.*s", (int)strcspn(text, system_text ? "'" : "\n"), text);
    return 0;
}

void wm_hdf5_error_set(const char *action, const char *item, const char *path) {
    char cause[CAUSE_SIZE] = "HDF5 gives no cause";
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, cause);
    if (item)
        wm_error_set((wm_location){0}, "cannot %s '%s' in %s: %s", action, item, path, cause);
    else
        wm_error_set((wm_location){0}, "cannot %s %s: %s", action, path, cause);
}

void wm_hdf5_release(const hid_t *id) {
    if (*id > 0)
        H5Idec_ref(*id);
}

hid_t wm_hdf5_type(wm_type type) {
    const hid_t types[] = {H5T_NATIVE_UINT8,  H5T_NATIVE_UINT8,  H5T_NATIVE_UINT16,
                           H5T_NATIVE_INT32,  H5T_NATIVE_UINT32, H5T_NATIVE_INT64,
                           H5T_NATIVE_UINT64, H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
    return types[type];
}

hid_t wm_hdf5_string_type(size_t length, H5T_cset_t characters) {
    const hid_t type = H5Tcopy(H5T_C_S1);
    if (type >= 0 && H5Tset_size(type, WM_MAX(length, 1)) >= 0 && H5Tset_strpad(type, H5T_STR_NULLPAD) >= 0 &&
        H5Tset_cset(type, characters) >= 0)
        return type;
    wm_hdf5_release(&type);
    return H5I_INVALID_HID;
}

wm_hdf5_shape wm_hdf5_column_shape(const wm_property *column, uint64_t rows) {
    return (wm_hdf5_shape){column->type, column->components, 1, {rows, 1, 1}};
}

wm_hdf5_shape wm_hdf5_array_shape(const wm_array *array) {
    const uint64_t *size = array->size;
    return (wm_hdf5_shape){array->property.type, array->property.components, 3, {size[0], size[1], size[2]}};
}

size_t wm_hdf5_element_bytes(const wm_hdf5_shape *shape) {
    return wm_type_size(shape->type) * (size_t)shape->components;
}

int wm_hdf5_order(const wm_hdf5_shape *shape, const uint64_t values[3], hsize_t last, hsize_t ordered[4]) {
    const int axes = shape->axes == 1 ? 1 : 3;
    for (int axis = 0; axis < axes; axis++)
        ordered[axis] = values[axes - 1 - axis];
    ordered[axes] = last;
    return axes + (shape->components != 1);
}

wm_status wm_hdf5_transfer(hid_t dataset, const wm_hdf5_shape *shape, const wm_region *region, bool writing,
                           void *values, const char *item, const char *path) {
    if (wm_region_volume(region) == 0)
        return WM_OK;
    hsize_t start[4], count[4];
    wm_hdf5_order(shape, region->start, 0, start);
    const int rank = wm_hdf5_order(shape, region->size, (hsize_t)shape->components, count);
    const hid_t type = wm_hdf5_type(shape->type);
    WM_SCOPED(wm_hdf5_release) const hid_t memory = H5Screate_simple(rank, count, NULL);
    WM_SCOPED(wm_hdf5_release) const hid_t space = H5Dget_space(dataset);
    const bool moved = H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL) >= 0 &&
                       (writing ? H5Dwrite(dataset, type, memory, space, H5P_DEFAULT, values)
                                : H5Dread(dataset, type, memory, space, H5P_DEFAULT, values)) >= 0;
    return moved ? WM_OK : wm_hdf5_fail(writing ? "write" : "read", item, path);
}

static wm_status visit_block(const wm_block *block, size_t element_bytes, wm_piece_visitor *visit,
                             void *context) {
    const wm_region *whole = &block->region;
    uint64_t room = WM_MAX(WM_PIECE_BYTES / element_bytes, 1), stride[3], pieces[3];
    for (int axis = 0; axis < 3; axis++) {
        stride[axis] = WM_MIN(whole->size[axis], room);
        pieces[axis] = wm_divide_up(whole->size[axis], stride[axis]);
        room /= stride[axis];
    }
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    void *buffer = wm_arena_take(&scratch, stride[0] * stride[1] * stride[2], element_bytes);
    WM_TRY_MEMORY(buffer);
    for (uint64_t index = 0; index < pieces[0] * pieces[1] * pieces[2]; index++) {
        wm_region piece;
        uint64_t rest = index;
        for (int axis = 0; axis < 3; rest /= pieces[axis++]) {
            const uint64_t skipped = rest % pieces[axis] * stride[axis];
            piece.start[axis] = whole->start[axis] + skipped;
            piece.size[axis] = WM_MIN(stride[axis], whole->size[axis] - skipped);
        }
        WM_TRY(visit(context, block, &piece, buffer));
    }
    return WM_OK;
}

wm_status wm_array_visit_pieces(const wm_array *array, wm_piece_visitor *visit, void *context) {
    for (size_t index = 0; index < array->block_count; index++) {
        const wm_block *block = &array->blocks[index];
        if (wm_region_volume(&block->region) == 0)
            continue;
        for (int axis = 0; axis < 3; axis++)
            if (block->region.start[axis] + block->region.size[axis] > array->size[axis])
                return wm_fail("a block of '%s' lies outside its array", array->property.name);
        WM_TRY(visit_block(block, wm_property_bytes(&array->property), visit, context));
    }
    return WM_OK;
}
