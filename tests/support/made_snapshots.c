#include "tests/support/made_snapshots.h"

#include "io/hdf5/library.h"

#include <stdlib.h>
#include <string.h>

static void put_attribute(hid_t object, const char *name, hid_t type, hsize_t count, const void *values) {
    const hid_t space = H5Screate_simple(1, &count, NULL);
    const hid_t attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    REQUIRE(H5Awrite(attribute, type, values) >= 0);
    H5Aclose(attribute);
    H5Sclose(space);
}

static void put_text(hid_t object, const char *name, const char *text) {
    const hid_t type = wm_hdf5_string_type(strlen(text), H5T_CSET_ASCII);
    put_attribute(object, name, type, 1, text);
    H5Tclose(type);
}

static void put_number(hid_t object, const char *name, double value) {
    put_attribute(object, name, H5T_NATIVE_DOUBLE, 1, &value);
}

static void put_dataset(const made_snapshot *plan, hid_t group, const char *name, const char *unit, int rank,
                        const hsize_t *size, const double *values) {
    const hid_t space = H5Screate_simple(rank, size, NULL);
    const hid_t dataset = H5Dcreate2(group, name, plan->is_single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE,
                                     space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    REQUIRE(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    put_text(dataset, "units", unit);
    H5Dclose(dataset);
    H5Sclose(space);
}

static void put_values(const made_snapshot *plan, hid_t top, hid_t fields) {
    const hsize_t side = (hsize_t)plan->across + plan->is_image;
    const hsize_t size[3] = {plan->dimensions == 3 ? side
                             : plan->is_image      ? 2
                                                   : 1,
                             side, side},
                  count = size[0] * side * side;
    double *values = calloc(count, sizeof *values),
           *points = calloc(plan->is_image ? 1 : count, 3 * sizeof *points);
    uint64_t seed = 1;
    for (hsize_t index = 0; values && points && index < count; index++) {
        double *point = points + (plan->is_image ? 0 : 3 * index);
        hsize_t rest = index;
        for (int axis = 0; axis < plan->dimensions; axis++, rest /= side)
            point[axis] = ((double)(rest % side) +
                           (plan->is_image ? 0 : 0.5 + plan->jitter * (2 * random_unit(&seed) - 1))) /
                          plan->across;
        values[index] = plan->field(point);
    }
    if (plan->is_image) {
        put_dataset(plan, fields, "Ez", "V/m", 3, size, values);
    } else {
        put_dataset(plan, fields, "pressure", "Pa", 1, &count, values);
        put_dataset(plan, top, "Points", "m", 2, (hsize_t[]){count, 3}, points);
    }
    free(values);
    free(points);
}

const char *make_snapshot(made_snapshot plan) {
    const char *path = text_of("%s.hdf", fresh_path("snapshot"));
    const double spacing = 1.0 / plan.across, zeros[3] = {0};
    const hid_t file = H5Fcreate(path, H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t top = H5Gcreate2(file, "VTKHDF", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t fields = H5Gcreate2(top, "PointData", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    put_text(file, WM_FORMAT_ATTRIBUTE, "snapshot");
    put_number(file, WM_FORMAT_VERSION_ATTRIBUTE, 1);
    put_number(file, "time", 0.25);
    put_number(file, "step", 7);
    put_number(file, "dimensions", plan.dimensions);
    put_number(file, "spacing", spacing);
    put_number(file, "smoothing_length", 1.5 * spacing);
    put_attribute(file, "domain_min", H5T_NATIVE_DOUBLE, 3, zeros);
    put_attribute(file, "domain_max", H5T_NATIVE_DOUBLE, 3, (double[]){1, 1, plan.dimensions == 3});
    put_attribute(file, "periodic", H5T_NATIVE_INT, 3, (int[]){plan.periodic_x, 0, 0});
    put_text(top, "Type", plan.is_image ? "ImageData" : "UnstructuredGrid");
    put_attribute(top, "Origin", H5T_NATIVE_DOUBLE, 3, zeros);
    put_attribute(top, "Spacing", H5T_NATIVE_DOUBLE, 3, (double[]){spacing, spacing, spacing});
    put_values(&plan, top, fields);
    H5Gclose(fields);
    H5Gclose(top);
    REQUIRE(H5Fclose(file) >= 0);
    return path;
}
