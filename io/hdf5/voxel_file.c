#include "io/hdf5/voxel_file.h"

#include "io/hdf5/input_file.h"
#include "io/hdf5/outside_data.h"

#include <math.h>

static const double most_voxels = 0x1p30;
// Gzip packs at most half as many into a byte. A file that claims more was for the most part never written.
static const double most_voxels_in_byte = 2000, most_voxels_in_any_file = 0x1p26;

// Rather than be rounded or clipped, a value that is no 32-bit integer ends the reading.
static H5T_conv_ret_t refuse_conversion(H5T_conv_except_t cause, hid_t from, hid_t to, void *source,
                                        void *target, void *context) {
    (void)cause, (void)from, (void)to, (void)source, (void)target;
    *(bool *)context = true;
    return H5T_CONV_ABORT;
}

// The library gives a fill value for what it cannot find.
static wm_status check_storage(hid_t dataset, const char *name) {
    WM_SCOPED(wm_hdf5_release) const hid_t creation = H5Dget_create_plist(dataset);
    if (H5Pall_filters_avail(creation) <= 0)
        return wm_refuse("'%s' is compressed in a way that this HDF5 library lacks; save it with gzip", name);
    return H5Dget_storage_size(dataset) > 0 ? WM_OK : wm_refuse("no values were written to '%s'", name);
}

static wm_status read_values(hid_t dataset, const char *name, double file_bytes, wm_arena *arena,
                             wm_voxel_array *array) {
    hsize_t extent[H5S_MAX_RANK] = {0};
    WM_SCOPED(wm_hdf5_release) const hid_t space = H5Dget_space(dataset);
    array->rank = H5Sget_simple_extent_dims(space, extent, NULL);
    if (array->rank != 2 && array->rank != 3)
        return wm_refuse("'%s' must be an array with 2 or 3 axes", name);
    double count = 1;
    for (int axis = 0; axis < 3; axis++) {
        array->size[axis] = axis < array->rank ? extent[axis] : 1;
        count *= (double)array->size[axis];
    }
    if (count == 0 || count > most_voxels)
        return wm_refuse("'%s' has %.3g values, and must have from 1 to %.3g", name, count, most_voxels);
    WM_TRY(check_storage(dataset, name));
    if (count > fmax(most_voxels_in_any_file, most_voxels_in_byte * file_bytes))
        return wm_refuse(
            "'%s' has %.3g values, more than %g for each byte of the file; write all of the array, "
            "or crop it",
            name, count, most_voxels_in_byte);
    if (array->takes_fractions) {
        WM_TAKE(arena, array->fractions, count);
        return H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, array->fractions) >= 0
                   ? WM_OK
                   : wm_hdf5_refuse(name, "the file");
    }
    WM_TAKE(arena, array->values, count);
    bool is_inexact = false;
    WM_SCOPED(wm_hdf5_release) const hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
    const bool was_read = H5Pset_type_conv_cb(transfer, refuse_conversion, &is_inexact) >= 0 &&
                          H5Dread(dataset, H5T_NATIVE_INT32, H5S_ALL, H5S_ALL, transfer, array->values) >= 0;
    if (!was_read)
        wm_hdf5_error_set("read whole numbers from", name, "the file");
    if (is_inexact)
        return wm_refuse("'%s' must hold whole numbers, one for each material", name);
    return was_read ? WM_OK : WM_BAD_INPUT;
}

static wm_status choose_dataset(const wm_input_hdf5 *input, wm_arena *arena, const char **name) {
    const char *wanted = *name ? *name : "data";
    bool is_outside = false;
    const hid_t tried = wm_hdf5_open_inside(input->id, wanted, &is_outside);
    wm_hdf5_release(&tried);
    if (is_outside || wm_input_has(input, wanted)) {
        *name = wanted;
        return WM_OK;
    }
    wm_texts members;
    WM_TRY(wm_input_members(input, "/", arena, &members));
    if (!*name && members.count == 1) {
        *name = members.items[0];
        return WM_OK;
    }
    WM_SCOPED(wm_text_free) wm_text list = {0};
    for (size_t index = 0; index < WM_MIN(members.count, 20); index++)
        wm_text_print(&list, "%s%s", index ? ", " : "; set 'dataset' to one of: ", members.items[index]);
    return wm_refuse("the file has no '%s'%s", wanted, wm_text_string(&list));
}

static wm_status read_array(const wm_input_file *file, const char *name, double file_bytes, wm_arena *arena,
                            wm_voxel_array *array) {
    WM_SCOPED(wm_input_close) wm_input_hdf5 input = {0};
    WM_TRY(wm_input_open_bytes(file->name, file->bytes, file->size, NULL, &input));
    WM_TRY(choose_dataset(&input, arena, &name));
    if (!wm_input_number_attribute(&input, "/", "dx_dy_dz", 3, array->spacing))
        array->spacing[0] = array->spacing[1] = array->spacing[2] = 0;
    bool is_outside = false;
    WM_SCOPED(wm_hdf5_release) const hid_t dataset = wm_hdf5_open_inside(input.id, name, &is_outside);
    // A checkpoint stores this file alone.
    if (is_outside)
        return wm_refuse("the values of '%s' are in another file; copy them into this one", name);
    return dataset >= 0 ? read_values(dataset, name, file_bytes, arena, array)
                        : wm_refuse("'%s' is no dataset", name);
}

wm_status wm_voxel_file_read(const wm_input_file *file, const char *dataset, bool is_trusted, wm_arena *arena,
                             wm_voxel_array *array) {
    return wm_error_place(read_array(file, dataset, is_trusted ? INFINITY : (double)file->size, arena, array),
                          (wm_location){.file = file->name});
}
