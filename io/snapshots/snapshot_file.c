#include "io/snapshots/snapshot_file.h"

#include <math.h>
#include <string.h>

#define FIELDS_GROUP "VTKHDF/PointData"

static wm_status refuse_damage(const wm_snapshot_file *snapshot, const char *item) {
    return wm_refuse("%s is damaged: '%s' is missing or does not fit the rest", snapshot->input.path.text,
                     item);
}

// Gives false unless the dataset holds numbers in the shape of a field.
static bool measure_field(const wm_snapshot_file *snapshot, wm_stored_field *field, uint64_t size[3]) {
    const int axes = snapshot->is_image ? 3 : 1;
    WM_SCOPED(wm_hdf5_release) const hid_t space = H5Dget_space(field->dataset);
    WM_SCOPED(wm_hdf5_release) const hid_t type = H5Dget_type(field->dataset);
    hsize_t extent[H5S_MAX_RANK] = {0};
    const int rank = H5Sget_simple_extent_dims(space, extent, NULL);
    const H5T_class_t kind = H5Tget_class(type);
    field->is_single = kind == H5T_FLOAT && H5Tget_size(type) == sizeof(float);
    const hsize_t components = rank == axes ? 1 : rank == axes + 1 ? extent[axes] : 0;
    double points = 1;
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = axis < axes ? extent[axes - 1 - axis] : 1;
        points *= (double)size[axis];
    }
    field->components = (int)WM_MIN(components, WM_MAX_STORED_COMPONENTS);
    // A file can claim any size for a dataset that it does not store. No compression exceeds this ratio.
    const bool is_stored = points <= 2000 * (double)H5Dget_storage_size(field->dataset) && points < 0x1p53;
    return (kind == H5T_FLOAT || kind == H5T_INTEGER) && components >= 1 &&
           components <= WM_MAX_STORED_COMPONENTS && is_stored && (points > 0 || !snapshot->is_image);
}

// The first field sets the snapshot's size.
static wm_status open_field(wm_snapshot_file *snapshot, const char *item, bool is_first,
                            wm_stored_field *field) {
    uint64_t size[3];
    char unit[64];
    field->dataset = H5Dopen2(snapshot->input.id, item, H5P_DEFAULT);
    if (field->dataset < 0 || !measure_field(snapshot, field, size))
        return refuse_damage(snapshot, item);
    if (is_first)
        memcpy(snapshot->size, size, sizeof size);
    if (memcmp(snapshot->size, size, sizeof size) != 0)
        return refuse_damage(snapshot, item);
    wm_input_text_attribute(&snapshot->input, item, "units", unit, sizeof unit);
    WM_TRY_MEMORY(field->unit = wm_arena_print(&snapshot->arena, "%s", unit));
    return WM_OK;
}

static wm_status open_fields(wm_snapshot_file *snapshot) {
    wm_texts names;
    WM_TRY(wm_input_members(&snapshot->input, FIELDS_GROUP, &snapshot->arena, &names));
    if (names.count == 0 || names.count > WM_MAX_PROPERTIES)
        return refuse_damage(snapshot, FIELDS_GROUP);
    for (size_t index = 0; index < names.count; index++) {
        wm_stored_field *field = &snapshot->fields[snapshot->field_count++];
        field->name = names.items[index];
        WM_TRY(open_field(snapshot, wm_path_print(FIELDS_GROUP "/%s", field->name).text,
                          snapshot->is_image && index == 0, field));
    }
    return WM_OK;
}

static wm_status place_image(wm_snapshot_file *snapshot, bool has_space) {
    wm_snapshot_space *space = &snapshot->space;
    if (!wm_input_number_attribute(&snapshot->input, "VTKHDF", "Origin", 3, snapshot->origin) ||
        !wm_input_number_attribute(&snapshot->input, "VTKHDF", "Spacing", 3, snapshot->interval))
        return refuse_damage(snapshot, "VTKHDF");
    // A 2-D image holds its plane twice.
    space->dimensions = space->dimensions == 2 && snapshot->size[2] <= 2 ? 2 : 3;
    if (space->dimensions == 2) {
        snapshot->size[2] = 1;
        snapshot->origin[2] = 0;
        snapshot->interval[2] = snapshot->interval[0];
    }
    for (int axis = 0; axis < space->dimensions; axis++) {
        const double interval = snapshot->interval[axis], first = snapshot->origin[axis],
                     last = first + interval * (double)(snapshot->size[axis] - 1);
        if (!(interval > 1e-30 && fabs(first) < 1e30 && fabs(last) < 1e30 && last > first))
            return refuse_damage(snapshot, "Spacing");
        // The points may stop short of the domain's sides, or pass them, by part of a cell.
        const bool fits = has_space && fabs(space->min[axis] - first) < 1.01 * interval &&
                          fabs(space->max[axis] - last) < 1.01 * interval &&
                          space->max[axis] > space->min[axis];
        space->min[axis] = fits ? space->min[axis] : first;
        space->max[axis] = fits ? space->max[axis] : last;
        space->periodic[axis] = space->periodic[axis] && fits;
    }
    return WM_OK;
}

static wm_status open_contents(wm_snapshot_file *snapshot) {
    char type[32];
    if (!wm_input_text_attribute(&snapshot->input, "VTKHDF", "Type", type, sizeof type))
        return refuse_damage(snapshot, "VTKHDF");
    if (!wm_input_number_attribute(&snapshot->input, "/", "time", 1, &snapshot->time) ||
        !wm_input_number_attribute(&snapshot->input, "/", "step", 1, &snapshot->step))
        return refuse_damage(snapshot, "time");
    const bool has_space = wm_snapshot_space_read(&snapshot->input, &snapshot->space);
    snapshot->is_image = strcmp(type, "ImageData") == 0;
    if (!snapshot->is_image) {
        snapshot->positions.name = "Points";
        WM_TRY(open_field(snapshot, "VTKHDF/Points", true, &snapshot->positions));
        if (snapshot->positions.components != 3)
            return refuse_damage(snapshot, "VTKHDF/Points");
    }
    WM_TRY(open_fields(snapshot));
    return snapshot->is_image ? place_image(snapshot, has_space) : WM_OK;
}

wm_status wm_snapshot_file_open(const char *path, wm_snapshot_file *snapshot) {
    *snapshot = (wm_snapshot_file){0};
    WM_TRY(wm_input_open(path, &wm_snapshot_format, &snapshot->input));
    return open_contents(snapshot);
}

wm_status wm_snapshot_file_open_bytes(const char *name, const void *bytes, size_t size,
                                      wm_snapshot_file *snapshot) {
    *snapshot = (wm_snapshot_file){0};
    WM_TRY(wm_input_open_bytes(name, bytes, size, &wm_snapshot_format, &snapshot->input));
    return open_contents(snapshot);
}

void wm_snapshot_file_close(wm_snapshot_file *snapshot) {
    for (int index = 0; index < snapshot->field_count; index++)
        wm_hdf5_release(&snapshot->fields[index].dataset);
    wm_hdf5_release(&snapshot->positions.dataset);
    wm_input_close(&snapshot->input);
    wm_arena_free(&snapshot->arena);
    *snapshot = (wm_snapshot_file){0};
}

wm_status wm_snapshot_file_require_space(const wm_snapshot_file *snapshot) {
    if (snapshot->is_image || snapshot->space.spacing > 0)
        return WM_OK;
    return wm_refuse("%s does not give its particles' domain and spacing", snapshot->input.path.text);
}

wm_status wm_snapshot_file_read(const wm_snapshot_file *snapshot, const wm_stored_field *field,
                                const wm_slab *slab, void *values) {
    const wm_hdf5_shape shape = {.components = field->components, .axes = snapshot->is_image ? 3 : 1};
    hsize_t start[4], stride[4], count[4];
    wm_hdf5_order(&shape, slab->start, 0, start);
    wm_hdf5_order(&shape, slab->stride, 1, stride);
    wm_hdf5_order(&shape, slab->count, (hsize_t)field->components, count);
    WM_SCOPED(wm_hdf5_release) const hid_t space = H5Dget_space(field->dataset);
    WM_SCOPED(wm_hdf5_release)
    const hid_t memory = H5Screate_simple(H5Sget_simple_extent_ndims(space), count, NULL);
    const bool was_read = H5Sselect_hyperslab(space, H5S_SELECT_SET, start, stride, count, NULL) >= 0 &&
                          H5Dread(field->dataset, field->is_single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE,
                                  memory, space, H5P_DEFAULT, values) >= 0;
    return was_read ? WM_OK : wm_hdf5_refuse(field->name, snapshot->input.path.text);
}
