// The groups, attributes and datasets of an output file.
#include "io/hdf5/output_file.h"

#include <string.h>

// A generous bound on what HDF5 adds for an object with its groups.
enum { OBJECT_BYTES = 4096 };

wm_status wm_output_group(wm_output_file *file, const char *name) {
    WM_TRY(wm_output_make_room(file, OBJECT_BYTES, 0));
    const hid_t group = H5Gcreate2(file->id, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    if (group < 0)
        return wm_hdf5_fail("create", name, file->path.text);
    wm_hdf5_release(&group);
    return WM_OK;
}

static wm_status put_attribute(wm_output_file *file, const char *object, const char *name, hid_t type,
                               hsize_t count, const void *values) {
    WM_TRY(wm_output_make_room(file, OBJECT_BYTES / 8 + H5Tget_size(type) * count, 0));
    WM_SCOPED(wm_hdf5_release)
    const hid_t space = count == 0 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &count, NULL);
    const hid_t attribute =
        H5Acreate_by_name(file->id, object, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    const bool written = attribute >= 0 && H5Awrite(attribute, type, values) >= 0;
    const wm_status status = written ? WM_OK : wm_hdf5_fail("write", name, file->path.text);
    wm_hdf5_release(&attribute);
    return status;
}

wm_status wm_output_attribute(wm_output_file *file, const char *object, const char *name, wm_type type,
                              size_t count, const void *values) {
    return put_attribute(file, object, name, wm_hdf5_type(type), count, values);
}

wm_status wm_output_text_attribute(wm_output_file *file, const char *object, const char *name,
                                   const char *text) {
    // ParaView takes only ASCII.
    H5T_cset_t characters = H5T_CSET_ASCII;
    for (const char *at = text; *at; at++)
        if ((unsigned char)*at >= 0x80)
            characters = H5T_CSET_UTF8;
    WM_SCOPED(wm_hdf5_release) const hid_t type = wm_hdf5_string_type(strlen(text), characters);
    return put_attribute(file, object, name, type, 0, text);
}

// Contiguous, allocated at once and never filled: what nobody writes is a hole, which reads as 0.
static wm_status create_dataset(wm_output_file *file, const char *name, hid_t type, int rank,
                                const hsize_t *size, hid_t *dataset) {
    uint64_t bytes = H5Tget_size(type);
    for (int axis = 0; axis < rank; axis++)
        bytes *= size[axis];
    WM_TRY(wm_output_make_room(file, OBJECT_BYTES, bytes));
    WM_SCOPED(wm_hdf5_release) const hid_t space = H5Screate_simple(rank, size, NULL);
    WM_SCOPED(wm_hdf5_release) const hid_t link = H5Pcreate(H5P_LINK_CREATE);
    WM_SCOPED(wm_hdf5_release) const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    if (H5Pset_create_intermediate_group(link, 1) >= 0 && H5Pset_obj_track_times(creation, false) >= 0 &&
        H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY) >= 0 &&
        H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER) >= 0)
        *dataset = H5Dcreate2(file->id, name, type, space, link, creation, H5P_DEFAULT);
    return *dataset >= 0 ? WM_OK : wm_hdf5_fail("create", name, file->path.text);
}

wm_status wm_output_dataset_create(wm_output_file *file, const char *name, const wm_hdf5_shape *shape,
                                   const char *unit, wm_output_dataset *dataset) {
    *dataset = (wm_output_dataset){.file = file, .id = H5I_INVALID_HID, .shape = *shape, .name = name};
    hsize_t size[4];
    const int rank = wm_hdf5_order(shape, shape->size, (hsize_t)shape->components, size);
    WM_TRY(create_dataset(file, name, wm_hdf5_type(shape->type), rank, size, &dataset->id));
    return unit ? wm_output_text_attribute(file, name, "units", unit) : WM_OK;
}

void wm_output_dataset_close(wm_output_dataset *dataset) {
    wm_hdf5_release(&dataset->id);
    *dataset = (wm_output_dataset){0};
}

static wm_status defer(const wm_output_dataset *dataset, const wm_region *region, const char *values) {
    const haddr_t base = H5Dget_offset(dataset->id);
    if (base == HADDR_UNDEF)
        return wm_hdf5_fail("locate", dataset->name, dataset->file->path.text);
    const uint64_t *size = dataset->shape.size;
    const size_t element = wm_hdf5_element_bytes(&dataset->shape), line = region->size[0] * element;
    for (uint64_t z = region->start[2]; z < region->start[2] + region->size[2]; z++) {
        for (uint64_t y = region->start[1]; y < region->start[1] + region->size[1]; y++, values += line) {
            const uint64_t offset = base + ((z * size[1] + y) * size[0] + region->start[0]) * element;
            WM_TRY(wm_deferred_write_add(dataset->file->deferred, offset, values, line));
        }
    }
    return WM_OK;
}

wm_status wm_output_dataset_write(const wm_output_dataset *dataset, const wm_region *region,
                                  const void *values) {
    const wm_output_file *file = dataset->file;
    const size_t bytes = wm_region_volume(region) * wm_hdf5_element_bytes(&dataset->shape);
    const size_t index_bytes = region->size[1] * region->size[2] * sizeof(wm_extent);
    if (bytes > 0 && file->deferred &&
        wm_deferred_write_bytes(file->deferred) + bytes + index_bytes <= file->deferred_limit)
        return defer(dataset, region, values);
    return wm_hdf5_transfer(dataset->id, &dataset->shape, region, true, (void *)values, dataset->name,
                            file->path.text);
}

wm_status wm_output_values(wm_output_file *file, const char *name, wm_type type, size_t count,
                           const void *values, const char *unit) {
    const wm_hdf5_shape shape = {type, 1, 1, {count, 1, 1}};
    const size_t element = wm_type_size(type), most = WM_PIECE_BYTES / element;
    wm_output_dataset dataset;
    wm_status status = wm_output_dataset_create(file, name, &shape, unit, &dataset);
    for (size_t first = 0; status == WM_OK && wm_output_is_first(file) && first < count; first += most) {
        const wm_region piece = wm_region_of_rows(first, WM_MIN(most, count - first));
        status = wm_output_dataset_write(&dataset, &piece, (const char *)values + first * element);
    }
    wm_output_dataset_close(&dataset);
    return status;
}

wm_status wm_output_block(wm_output_file *file, const char *name, wm_type type, int rank, const hsize_t *size,
                          const void *values) {
    WM_SCOPED(wm_hdf5_release) hid_t dataset = H5I_INVALID_HID;
    WM_TRY(create_dataset(file, name, wm_hdf5_type(type), rank, size, &dataset));
    return !wm_output_is_first(file) ||
                   H5Dwrite(dataset, wm_hdf5_type(type), H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0
               ? WM_OK
               : wm_hdf5_fail("write", name, file->path.text);
}

// One string if `count` is NULL.
static wm_status put_strings(wm_output_file *file, const char *name, const char *characters, size_t width,
                             const hsize_t *count) {
    WM_SCOPED(wm_hdf5_release) const hid_t type = wm_hdf5_string_type(width, H5T_CSET_UTF8);
    hid_t dataset = H5I_INVALID_HID;
    wm_status status = create_dataset(file, name, type, count ? 1 : 0, count, &dataset);
    if (status == WM_OK && wm_output_is_first(file) && width > 0 && (!count || *count > 0) &&
        H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, characters) < 0)
        status = wm_hdf5_fail("write", name, file->path.text);
    wm_hdf5_release(&dataset);
    return status;
}

wm_status wm_output_text(wm_output_file *file, const char *name, const char *text, size_t length) {
    return put_strings(file, name, text, length, NULL);
}

wm_status wm_output_texts(wm_output_file *file, const char *name, const char *const *texts, size_t count) {
    size_t width = 1;
    for (size_t index = 0; index < count; index++)
        width = WM_MAX(width, strlen(texts[index]));
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    char *padded = wm_arena_take(&scratch, count + 1, width);
    WM_TRY_MEMORY(padded);
    for (size_t index = 0; index < count; index++)
        strncpy(padded + index * width, texts[index], width);
    const hsize_t size = count;
    return put_strings(file, name, padded, width, &size);
}
