#include "engine/device/property.h"

#include <string.h>

wm_status wm_property_add(wm_property_table *table, wm_property property) {
    if (wm_property_find(table, property.name, strlen(property.name)) >= 0)
        return wm_fail("'%s' already has a property '%s'", table->name, property.name);
    if (table->count == WM_MAX_PROPERTIES)
        return wm_fail("'%s' has more than %d properties", table->name, WM_MAX_PROPERTIES);
    table->properties[table->count++] = property;
    return WM_OK;
}

int wm_property_find(const wm_property_table *table, const char *name, size_t length) {
    for (int index = 0; index < table->count; index++) {
        const char *candidate = table->properties[index].name;
        if (strlen(candidate) == length && memcmp(candidate, name, length) == 0)
            return index;
    }
    return -1;
}

wm_property_mask wm_property_select(const wm_property_table *table, unsigned flags) {
    wm_property_mask mask = 0;
    for (int index = 0; index < table->count; index++)
        if ((table->properties[index].flags & flags) == flags)
            mask |= wm_property_bit(index);
    return mask;
}
