#include "engine/case/calcs.h"

#include "engine/util/words.h"

#include <stdio.h>

const wm_property_case *wm_calcs_find_property(const wm_calcs_case *user, const char *name, int *axis) {
    for (size_t index = 0; user && index < user->property_count; index++) {
        const wm_property_case *property = &user->properties[index];
        *axis = -1;
        if (wm_same_word(name, property->name))
            return property;
        for (*axis = 0; property->is_vector && *axis < 3; ++*axis) {
            char component[80];
            snprintf(component, sizeof component, "%s_%c", property->name, "xyz"[*axis]);
            if (wm_same_word(name, component))
                return property;
        }
    }
    return NULL;
}

bool wm_calcs_declare(const wm_calcs_case *user, const char *name) {
    int axis = 0;
    return wm_calcs_find_property(user, name, &axis) != NULL;
}
