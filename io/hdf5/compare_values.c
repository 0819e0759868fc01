#include "io/hdf5/compare_values.h"

#include "engine/util/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct side {
    wm_stored_item item;
    hid_t type, space;
    int rank;
    hsize_t size[H5S_MAX_RANK];
    char *values;
} side;

typedef struct pair {
    const char *label;
    side sides[2];
    bool is_attribute, is_real, is_variable_text;
    hid_t type; // in memory
    size_t element_bytes;
    uint64_t count, differing;
    uint64_t worst; // the place of the largest difference; the first, if they are not real numbers
    int64_t worst_integers[2];
    double worst_values[2], largest_difference, largest_magnitude;
} pair;

static wm_status open_side(const pair *both, side *one) {
    WM_SCOPED(wm_hdf5_release)
    const hid_t stored = both->is_attribute ? H5Aget_type(one->item.id) : H5Dget_type(one->item.id);
    one->type = H5Tget_native_type(stored, H5T_DIR_ASCEND);
    one->space = both->is_attribute ? H5Aget_space(one->item.id) : H5Dget_space(one->item.id);
    one->rank = H5Sget_simple_extent_dims(one->space, one->size, NULL);
    return one->type >= 0 && one->rank >= 0 ? WM_OK : wm_hdf5_refuse(both->label, one->item.path);
}

static double real_at(const pair *both, int which, size_t index) {
    const void *values = both->sides[which].values;
    return both->element_bytes == sizeof(float) ? ((const float *)values)[index]
                                                : ((const double *)values)[index];
}

static bool is_same(const pair *both, size_t index) {
    const void *first = both->sides[0].values + index * both->element_bytes;
    const void *second = both->sides[1].values + index * both->element_bytes;
    if (!both->is_variable_text)
        return memcmp(first, second, both->element_bytes) == 0;
    const char *a = *(const char *const *)first, *b = *(const char *const *)second;
    return strcmp(a ? a : "", b ? b : "") == 0;
}

static void compare_element(pair *both, uint64_t first, size_t index) {
    const double a = both->is_real ? real_at(both, 0, index) : 0,
                 b = both->is_real ? real_at(both, 1, index) : 0;
    if (isfinite(a) && isfinite(b))
        both->largest_magnitude = WM_MAX(both->largest_magnitude, WM_MAX(fabs(a), fabs(b)));
    if (is_same(both, index))
        return;
    double difference = a == b || (isnan(a) && isnan(b)) ? 0 : fabs(a - b);
    difference = isnan(difference) ? INFINITY : difference;
    if (both->differing++ == 0 || difference > both->largest_difference) {
        both->worst = first + index;
        both->worst_values[0] = a;
        both->worst_values[1] = b;
        both->largest_difference = difference;
        for (int which = 0; which < 2; which++)
            memcpy(&both->worst_integers[which], both->sides[which].values + index * both->element_bytes,
                   WM_MIN(both->element_bytes, sizeof(int64_t)));
    }
}

static wm_status compare_piece(pair *both, uint64_t first, const hsize_t *start, const hsize_t *size,
                               size_t count, bool needs_magnitude) {
    WM_SCOPED(wm_hdf5_release) const hid_t memory = H5Screate_simple(both->sides[0].rank, size, NULL);
    for (side *one = both->sides; one < both->sides + 2; one++) {
        memset(one->values, 0, count * both->element_bytes);
        const bool selected =
            one->rank == 0 || H5Sselect_hyperslab(one->space, H5S_SELECT_SET, start, NULL, size, NULL) >= 0;
        if (!selected || (both->is_attribute ? H5Aread(one->item.id, both->type, one->values)
                                             : H5Dread(one->item.id, both->type, memory, one->space,
                                                       H5P_DEFAULT, one->values)) < 0)
            return wm_hdf5_refuse(both->label, one->item.path);
    }
    if (needs_magnitude ||
        memcmp(both->sides[0].values, both->sides[1].values, count * both->element_bytes) != 0)
        for (size_t index = 0; index < count; index++)
            compare_element(both, first, index);
    for (int which = 0; both->is_variable_text && which < 2; which++)
        for (size_t index = 0; index < count; index++)
            H5free_memory(((char **)both->sides[which].values)[index]);
    return WM_OK;
}

static void place_of(const side *one, uint64_t index, hsize_t *place) {
    for (int axis = one->rank - 1; axis >= 0; index /= one->size[axis--])
        place[axis] = index % one->size[axis];
}

// Each piece is a box that is also one stretch of the values in storage order.
static wm_status compare_pieces(pair *both, bool needs_magnitude) {
    const side *shape = &both->sides[0];
    const size_t most = both->is_attribute ? both->count : WM_MAX(WM_PIECE_BYTES / both->element_bytes, 1);
    for (int which = 0; which < 2; which++)
        WM_TRY_MEMORY(both->sides[which].values = calloc(WM_MIN(most, both->count), both->element_bytes));
    for (uint64_t first = 0, count; first < both->count; first += count) {
        hsize_t start[H5S_MAX_RANK], size[H5S_MAX_RANK];
        place_of(shape, first, start);
        count = 1;
        bool whole = true;
        for (int axis = shape->rank - 1; axis >= 0; axis--) {
            size[axis] = whole ? WM_MIN(shape->size[axis] - start[axis], most / count) : 1;
            whole = whole && size[axis] == shape->size[axis];
            count *= size[axis];
        }
        WM_TRY(compare_piece(both, first, start, size, count, needs_magnitude));
    }
    return WM_OK;
}

static void print_list(wm_text *text, const hsize_t *values, int count) {
    wm_text_print(text, "[");
    for (int index = 0; index < count; index++)
        wm_text_print(text, "%s%" PRIu64, index > 0 ? ", " : "", (uint64_t)values[index]);
    wm_text_print(text, "]");
}

static int64_t worst_integer(const pair *both, int which) {
    int64_t value = both->worst_integers[which];
    H5Tconvert(both->type, H5T_NATIVE_INT64, 1, &value, NULL, H5P_DEFAULT);
    return value;
}

static void report_values(const pair *both, wm_text *report) {
    hsize_t place[H5S_MAX_RANK];
    place_of(&both->sides[0], both->worst, place);
    wm_text_print(report, "%s: %" PRIu64 " of %" PRIu64 " values differ, %s at ", both->label,
                  both->differing, both->count, both->is_real ? "most" : "first");
    print_list(report, place, both->sides[0].rank);
    const int digits = both->element_bytes == sizeof(float) ? 9 : 17;
    if (both->is_real)
        wm_text_print(report, ": %.*g and %.*g, apart by %.3g", digits, both->worst_values[0], digits,
                      both->worst_values[1], both->largest_difference);
    else if (H5Tget_class(both->type) == H5T_INTEGER && both->element_bytes <= sizeof(int64_t))
        wm_text_print(report, ": %" PRId64 " and %" PRId64, worst_integer(both, 0), worst_integer(both, 1));
    wm_text_print(report, "\n");
}

// With a tolerance, floats of two widths can be compared, and fixed-point numbers count as real.
static bool choose_type(pair *both, bool has_tolerance) {
    const hid_t first = both->sides[0].type, second = both->sides[1].type;
    const bool same = H5Tequal(first, second) > 0;
    const bool are_floats = H5Tget_class(first) == H5T_FLOAT && H5Tget_class(second) == H5T_FLOAT;
    both->is_real = are_floats || (has_tolerance && same && both->sides[0].item.is_fixed_point);
    both->is_variable_text = H5Tis_variable_str(first) > 0;
    both->type =
        both->is_real && !(same && H5Tequal(first, H5T_NATIVE_FLOAT) > 0) ? H5T_NATIVE_DOUBLE : first;
    both->element_bytes = H5Tget_size(both->type);
    return same || (both->is_real && has_tolerance);
}

static void close_pair(pair *both) {
    for (side *one = both->sides; one < both->sides + 2; one++) {
        wm_hdf5_release(&one->type);
        wm_hdf5_release(&one->space);
        free(one->values);
    }
}

wm_status wm_compare_values(const char *label, const wm_stored_item items[2], wm_comparison *comparison) {
    WM_SCOPED(close_pair) pair both = {.label = label, .sides = {{.item = items[0]}, {.item = items[1]}}};
    both.is_attribute = H5Iget_type(items[0].id) == H5I_ATTR;
    WM_TRY(open_side(&both, &both.sides[0]));
    WM_TRY(open_side(&both, &both.sides[1]));
    const side *first = &both.sides[0], *second = &both.sides[1];
    const bool has_tolerance = comparison->tolerance >= 0;
    wm_text *report = &comparison->report;
    both.count = (uint64_t)H5Sget_simple_extent_npoints(first->space);
    if (first->rank != second->rank || memcmp(first->size, second->size, sizeof first->size) != 0 ||
        both.count != (uint64_t)H5Sget_simple_extent_npoints(second->space)) {
        wm_text_print(report, "%s: the shapes differ, ", both.label);
        print_list(report, first->size, first->rank);
        wm_text_print(report, " and ");
        print_list(report, second->size, second->rank);
        wm_text_print(report, "\n");
    } else if (!choose_type(&both, has_tolerance)) {
        wm_text_print(report, "%s: the types differ\n", both.label);
    } else if (!both.is_variable_text &&
               (H5Tdetect_class(both.type, H5T_VLEN) > 0 || both.element_bytes == 0)) {
        return wm_refuse("cannot compare '%s' in %s: its values vary in length", both.label,
                         first->item.path);
    } else {
        const bool is_tolerant = both.is_real && has_tolerance;
        WM_TRY(both.count > 0 ? compare_pieces(&both, is_tolerant) : WM_OK);
        if (both.differing == 0 ||
            (is_tolerant && both.largest_difference <= comparison->tolerance * both.largest_magnitude))
            return WM_OK;
        report_values(&both, report);
    }
    comparison->differing++;
    return WM_OK;
}
