#include "io/hdf5/outside_data.h"

bool wm_hdf5_values_are_outside(hid_t dataset) {
    WM_SCOPED(wm_hdf5_release) const hid_t creation = H5Dget_create_plist(dataset);
    return H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) != 0;
}

static herr_t stop_at_link(const char *file, const char *group, const char *other_file, const char *object,
                           unsigned *flags, hid_t access, void *is_outside) {
    (void)file, (void)group, (void)other_file, (void)object, (void)flags, (void)access;
    *(bool *)is_outside = true;
    return -1;
}

hid_t wm_hdf5_open_inside(hid_t file, const char *name, bool *is_outside) {
    *is_outside = false;
    WM_SCOPED(wm_hdf5_release) const hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    const hid_t dataset = H5Pset_elink_cb(access, stop_at_link, is_outside) >= 0
                              ? H5Dopen2(file, name, access)
                              : H5I_INVALID_HID;
    *is_outside = *is_outside || (dataset >= 0 && wm_hdf5_values_are_outside(dataset));
    return dataset;
}

static herr_t check_link(hid_t root, const char *name, const H5L_info_t *link, void *path) {
    if (link->type == H5L_TYPE_SOFT)
        return 0;
    WM_SCOPED(wm_hdf5_release)
    const hid_t object = link->type == H5L_TYPE_HARD ? H5Oopen(root, name, H5P_DEFAULT) : H5I_INVALID_HID;
    const bool is_outside =
        link->type != H5L_TYPE_HARD ||
        (object >= 0 && H5Iget_type(object) == H5I_DATASET && wm_hdf5_values_are_outside(object));
    if (is_outside)
        wm_error_set((wm_location){0}, "'%s' in %s lies in another file, which Wavemote does not read", name,
                     (const char *)path);
    return is_outside;
}

wm_status wm_hdf5_check_inside(hid_t file, const char *path) {
    const herr_t found = H5Lvisit(file, H5_INDEX_NAME, H5_ITER_NATIVE, check_link, (void *)path);
    return found < 0 ? wm_hdf5_refuse(NULL, path) : found == 0 ? WM_OK : WM_BAD_INPUT;
}
