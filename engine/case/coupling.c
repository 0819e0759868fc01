#include "engine/case/coupling.h"

#include <string.h>

static wm_case case_of(const wm_case *description, const wm_coupled_side *side) {
    wm_case own = *description;
    own.arena = (wm_arena){0};
    own.coupling = NULL;
    own.is_coupled_part = true;
    memcpy(own.domain_min, side->domain_min, sizeof own.domain_min);
    memcpy(own.domain_max, side->domain_max, sizeof own.domain_max);
    own.domain_where = side->domain_where;
    own.time = side->time;
    own.snapshots = side->snapshots;
    return own;
}

wm_case wm_case_of_liquid(const wm_case *description) {
    if (!description->coupling)
        return *description;
    wm_case own = case_of(description, &description->coupling->liquid);
    own.fdtd = NULL;
    return own;
}

wm_case wm_case_of_fields(const wm_case *description) {
    if (!description->coupling)
        return *description;
    wm_case own = case_of(description, &description->coupling->fields);
    own.sph = NULL;
    return own;
}
