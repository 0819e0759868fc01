#include "app/library/properties.h"

#include "engine/case/coupling.h"
#include "engine/case/optics.h"
#include "engine/util/scoped.h"
#include "io/files/files.h"

#include <math.h>
#include <string.h>

// In SI, a stored value is `origin + unit * value`, by component for a position.
typedef struct scale {
    double origin[3], unit[3];
    const char *unit_name;
    size_t axes; // that have a scale of their own
} scale;

static bool is_position(const wm_memory_item *item) {
    return strcmp(item->property.unit, "fixed point") == 0 && strcmp(item->property.name, "position") == 0;
}

static bool is_field(const wm_memory_item *item) {
    const char *name = item->property.name;
    return strcmp(item->property.unit, "field_unit") == 0 && strlen(name) == 2 && strchr("EH", name[0]) &&
           strchr("xyz", name[1]);
}

// The rest is the models' own business, such as the memory of absorbing layers.
static bool is_shown(const wm_memory_item *item) {
    const bool is_of_particles =
        strncmp(item->path, "sph/", strlen("sph/")) == 0 && strcmp(item->property.unit, "fixed point") != 0;
    return item->is_property && (is_position(item) || is_field(item) || is_of_particles);
}

static wm_status find_property(const wm_memory_store *store, const char *name, wm_memory_item **item) {
    *item = wm_memory_store_find(store, name);
    if (*item && is_shown(*item))
        return WM_OK;
    WM_SCOPED(wm_text_free) wm_text known = {0};
    for (size_t index = 0; index < store->list.count; index++)
        if (is_shown(&store->list.items[index]))
            wm_text_print(&known, "%s%s", known.length > 0 ? ", " : "", store->list.items[index].path);
    return wm_refuse("there is no property '%s'; choose from: %s", name, wm_text_string(&known));
}

static wm_status copy_numbers(const wm_memory_store *store, const char *path, double numbers[3]) {
    const wm_memory_item *item = wm_memory_store_find(store, path);
    if (!item || item->property.type != WM_F64 || item->size[0] > 3)
        return wm_fail("the state has no '%s'", path);
    memcpy(numbers, item->bytes, item->size[0] * sizeof *numbers);
    return WM_OK;
}

static wm_status find_scale(const wm_memory_store *store, const wm_memory_item *item, scale *found) {
    *found = (scale){.unit = {1}, .unit_name = item->property.unit, .axes = 1};
    if (is_position(item)) {
        found->unit_name = "m";
        found->axes = (size_t)item->property.components;
        WM_TRY(copy_numbers(store, "sph/position_origin", found->origin));
        return copy_numbers(store, "sph/position_unit", found->unit);
    }
    if (is_field(item)) {
        const bool is_electric = item->property.name[0] == 'E';
        WM_TRY(copy_numbers(store, "fdtd/field_unit", found->unit));
        found->unit[0] /= is_electric ? 1 : WM_VACUUM_IMPEDANCE;
        found->unit_name = is_electric ? "V/m" : "A/m";
    }
    return WM_OK;
}

static int axis_of(const scale *by, size_t index) {
    return by->axes > 1 ? (int)(index % by->axes) : 0;
}

static inline double stored_value(const wm_memory_item *item, size_t index) {
    const void *values = item->bytes;
    switch (item->property.type) {
    case WM_F32:
        return ((const float *)values)[index];
    case WM_F64:
        return ((const double *)values)[index];
    case WM_U64:
        return (double)((const uint64_t *)values)[index];
    case WM_I64:
        return (double)((const int64_t *)values)[index];
    case WM_U32:
        return ((const uint32_t *)values)[index];
    case WM_I32:
        return ((const int32_t *)values)[index];
    case WM_U16:
        return ((const uint16_t *)values)[index];
    default:
        return ((const uint8_t *)values)[index];
    }
}

static inline double value_in_si(const wm_memory_item *item, const scale *by, size_t index) {
    const int axis = axis_of(by, index);
    return by->origin[axis] + by->unit[axis] * stored_value(item, index);
}

wm_status wm_properties_read(const wm_memory_store *store, const char *name, wm_arena *arena,
                             wavemote_array *array) {
    wm_memory_item *item;
    scale by;
    WM_TRY(find_property(store, name, &item));
    WM_TRY(find_scale(store, item, &by));
    *array = (wavemote_array){.count = wm_memory_item_count(item),
                              .size = {item->size[0], item->size[1], item->size[2]},
                              .components = item->property.components};
    WM_TRY_MEMORY(array->unit = wm_arena_print(arena, "%s", by.unit_name));
    WM_TAKE(arena, array->values, array->count);
    for (size_t index = 0; index < array->count; index++)
        array->values[index] = value_in_si(item, &by, index);
    return WM_OK;
}

static wm_status require_writable(const wm_memory_item *item) {
    if (strcmp(item->path, "sph/fluid/pressure") == 0)
        return wm_refuse("'%s' follows from the density; write 'sph/fluid/density'", item->path);
    const bool is_real = item->property.type == WM_F32 || item->property.type == WM_F64;
    if (is_position(item) ? strcmp(item->path, "sph/fluid/position") != 0 : !is_real)
        return wm_refuse("'%s' can only be read", item->path);
    return WM_OK;
}

// A value that comes back as it was read keeps its bits, which the conversion might not.
static inline bool changes(const wm_memory_item *item, const scale *by, size_t index, double value) {
    return value != value_in_si(item, by, index);
}

static wm_status check_values(const wm_memory_item *item, const scale *by, const wm_case *description,
                              const double *values, size_t count) {
    const wm_coupled_side *own = description->coupling ? &description->coupling->liquid : NULL;
    const double *min = own ? own->domain_min : description->domain_min,
                 *max = own ? own->domain_max : description->domain_max;
    const bool is_bounded = is_position(item), is_positive = strcmp(item->property.name, "density") == 0;
    for (size_t index = 0; index < count; index++) {
        const int axis = axis_of(by, index);
        const double value = values[index], stored = value / by->unit[axis];
        if (!changes(item, by, index, value))
            continue;
        if (!isfinite(item->property.type == WM_F32 ? (float)stored : stored))
            return wm_refuse("value %zu of '%s' is %g, which is out of range", index, item->path, value);
        if (is_bounded && (value < min[axis] || value > max[axis]))
            return wm_refuse("value %zu of '%s' is outside the domain: %c = %g m", index, item->path,
                             "xyz"[axis], value);
        if (is_positive && value <= 0)
            return wm_refuse("value %zu of '%s' must be positive, not %g", index, item->path, value);
    }
    return WM_OK;
}

static void store_value(wm_memory_item *item, const scale *by, size_t index, double value) {
    const int axis = axis_of(by, index);
    const double stored = (value - by->origin[axis]) / by->unit[axis];
    void *values = item->bytes;
    // The high end of a periodic axis wraps to the low one.
    if (item->property.type == WM_U32)
        ((uint32_t *)values)[index] = (uint32_t)fmod(fmax(round(stored), 0), 0x1p32);
    else if (item->property.type == WM_U64)
        ((uint64_t *)values)[index] = (uint64_t)fmod(fmax(round(stored), 0), 0x1p64);
    else if (item->property.type == WM_F32)
        ((float *)values)[index] = (float)stored;
    else
        ((double *)values)[index] = stored;
}

wm_status wm_properties_write(wm_memory_store *store, const wm_case *description, const char *name,
                              const double *values, size_t count) {
    wm_memory_item *item;
    scale by;
    WM_TRY(find_property(store, name, &item));
    WM_TRY(require_writable(item));
    WM_TRY(find_scale(store, item, &by));
    if (count != wm_memory_item_count(item) || (!values && count > 0))
        return wm_refuse("'%s' needs %zu values, not %zu", name, wm_memory_item_count(item),
                         values ? count : 0);
    WM_TRY(check_values(item, &by, description, values, count));
    // Neighbours are found from a particle's anchor, so that has to move with it.
    wm_memory_item *anchor = is_position(item) ? wm_memory_store_find(store, "sph/fluid/anchor") : NULL;
    const size_t bytes = wm_type_size(item->property.type);
    for (size_t index = 0; index < count; index++) {
        if (!changes(item, &by, index, values[index]))
            continue;
        store_value(item, &by, index, values[index]);
        if (anchor)
            memcpy(anchor->bytes + index * bytes, item->bytes + index * bytes, bytes);
    }
    return WM_OK;
}
