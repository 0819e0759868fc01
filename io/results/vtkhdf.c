#include "io/results/vtkhdf.h"

#include "io/hdf5/writer.h"

enum { VTK_VERTEX = 1 };

static wm_status write_header(wm_output_file *file, const char *type) {
    const int64_t version[] = {1, 0};
    WM_TRY(wm_output_group(file, "VTKHDF"));
    WM_TRY(wm_output_group(file, "VTKHDF/PointData"));
    WM_TRY(wm_output_attribute(file, "VTKHDF", "Version", WM_I64, 2, version));
    return wm_output_text_attribute(file, "VTKHDF", "Type", type);
}

// Writes this rank's share of a dataset that counts from 0 or, if it is one of bytes, gives the cells' type.
static wm_status fill_cell_array(const wm_output_dataset *dataset) {
    const uint64_t total = dataset->shape.size[0], most = WM_MIN(total, WM_PIECE_BYTES / sizeof(int64_t));
    const uint64_t self = wm_ranks_self(dataset->file->ranks), ranks = wm_ranks_count(dataset->file->ranks);
    const uint64_t end = total * (self + 1) / ranks;
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    void *values = wm_arena_take(&scratch, most, sizeof(int64_t));
    WM_TRY_MEMORY(values);
    for (uint64_t first = total * self / ranks; first < end; first += most) {
        const wm_region piece = wm_region_of_rows(first, WM_MIN(most, end - first));
        for (uint64_t row = 0; row < piece.size[0]; row++) {
            if (dataset->shape.type == WM_U8)
                ((uint8_t *)values)[row] = VTK_VERTEX;
            else if (dataset->shape.type == WM_I32)
                ((int32_t *)values)[row] = (int32_t)(first + row);
            else
                ((int64_t *)values)[row] = (int64_t)(first + row);
        }
        WM_TRY(wm_output_dataset_write(dataset, &piece, values));
    }
    return WM_OK;
}

static wm_status write_cell_array(wm_output_file *file, const char *name, wm_type type, uint64_t count) {
    const wm_hdf5_shape shape = {type, 1, 1, {count, 1, 1}};
    wm_output_dataset dataset;
    wm_status status = wm_output_dataset_create(file, name, &shape, NULL, &dataset);
    if (status == WM_OK)
        status = fill_cell_array(&dataset);
    wm_output_dataset_close(&dataset);
    return status;
}

wm_status wm_vtkhdf_particles(wm_output_file *file, const wm_rows *rows) {
    if (rows->column_count < 2 || rows->columns[1].components != 3)
        return wm_fail("a snapshot's second column is not a position with three components");
    uint64_t total = 0;
    WM_TRY(write_header(file, "UnstructuredGrid"));
    WM_TRY(wm_output_rows(file, "VTKHDF/PointData", "VTKHDF/Points", rows, &total));

    const int64_t points = (int64_t)total;
    // ParaView wants the offsets and the connectivity in one type.
    const wm_type index_type = points <= INT32_MAX ? WM_I32 : WM_I64;
    WM_TRY(wm_output_values(file, "VTKHDF/NumberOfPoints", WM_I64, 1, &points, NULL));
    WM_TRY(wm_output_values(file, "VTKHDF/NumberOfCells", WM_I64, 1, &points, NULL));
    WM_TRY(wm_output_values(file, "VTKHDF/NumberOfConnectivityIds", WM_I64, 1, &points, NULL));
    WM_TRY(write_cell_array(file, "VTKHDF/Offsets", index_type, total + 1));
    WM_TRY(write_cell_array(file, "VTKHDF/Types", WM_U8, total));
    return write_cell_array(file, "VTKHDF/Connectivity", index_type, total);
}

wm_status wm_vtkhdf_image(wm_output_file *file, const double origin[3], const double spacing[3],
                          const wm_array *fields, size_t field_count) {
    if (field_count == 0)
        return wm_fail("a snapshot has no fields");
    const double direction[] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    int64_t extent[6] = {0};
    double steps[3];
    for (int axis = 0; axis < 3; axis++) {
        extent[2 * axis + 1] = WM_MAX((int64_t)fields[0].size[axis] - 1, 1);
        steps[axis] = spacing[axis] > 0 ? spacing[axis] : spacing[0];
    }
    WM_TRY(write_header(file, "ImageData"));
    WM_TRY(wm_output_attribute(file, "VTKHDF", "WholeExtent", WM_I64, 6, extent));
    WM_TRY(wm_output_attribute(file, "VTKHDF", "Origin", WM_F64, 3, origin));
    WM_TRY(wm_output_attribute(file, "VTKHDF", "Spacing", WM_F64, 3, steps));
    WM_TRY(wm_output_attribute(file, "VTKHDF", "Direction", WM_F64, 9, direction));
    for (size_t index = 0; index < field_count; index++) {
        const wm_path name = wm_path_print("VTKHDF/PointData/%s", fields[index].property.name);
        WM_TRY(wm_output_array(file, name.text, &fields[index], true));
    }
    return WM_OK;
}
