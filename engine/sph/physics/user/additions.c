#include "engine/sph/physics/user/additions.h"

#include "engine/core/calc_files.h"
#include "engine/sph/physics/heat/heat.h"
#include "engine/sph/physics/user/calcs.h"
#include "engine/sph/setup/listed.h"

#include <float.h>
#include <math.h>
#include <string.h>

wm_status wm_sph_insert_calc(wm_sph_physics *physics, const wm_calc *calc, int place) {
    WM_TRY(wm_sph_add_calc(physics, calc));
    const wm_calc added = physics->calcs[physics->calc_count - 1];
    memmove(&physics->calcs[place + 1], &physics->calcs[place],
            (size_t)(physics->calc_count - 1 - place) * sizeof added);
    physics->calcs[place] = added;
    return WM_OK;
}

bool wm_sph_names_hold(const char *names, const char *name) {
    while (names && *(names += strspn(names, " "))) {
        const size_t length = strcspn(names, " ");
        if (length == strlen(name) && strncmp(names, name, length) == 0)
            return true;
        names += length;
    }
    return false;
}

int wm_sph_place_for_wall_calc(const wm_sph_physics *physics) {
    int place = physics->calc_count;
    while (place > 0 && physics->calcs[place - 1].set != WM_WALL)
        place--;
    return place > 0 ? place : physics->calc_count;
}

wm_status wm_sph_fill_property(const wm_sph *sph, const wm_sph_site *site, char *const rows[WM_ROW_KINDS],
                               const char *name, const double *values, wm_location where) {
    const int index = wm_sph_find_property(&sph->physics, WM_FLUID, name);
    const wm_property *property = &sph->physics.tables[WM_FLUID].properties[index];
    for (int axis = 0; axis < property->components; axis++)
        if (!(fabs(values[axis]) <= (property->type == WM_F32 ? FLT_MAX : DBL_MAX)))
            return wm_refuse_at(where, "the initial '%s' is not finite at x = %g m, y = %g m", name,
                                site->position[0], site->position[1]);
    wm_sph_store_reals(rows[wm_sph_row_kind(property)] + sph->physics.layouts[WM_FLUID].offset[index],
                       property->type, values, (size_t)property->components);
    return WM_OK;
}

wm_status wm_sph_define_constant(const char *name, double value, wm_text *code, wm_numbers *constants) {
    wm_text_print(code, "#define %s constants[%zu]\n", name, constants->count);
    WM_APPEND(constants, value);
    return WM_OK;
}

wm_status wm_sph_additions_plan(const wm_case *description, wm_arena *arena, wm_sph_physics *physics) {
    if (description->sph->heat)
        WM_TRY(wm_sph_heat_plan(description, physics));
    return description->sph->user ? wm_sph_user_plan(description, arena, physics) : WM_OK;
}

wm_status wm_sph_additions_check(const wm_sph *sph) {
    const wm_sph_user *user = sph->physics.user;
    return user ? wm_calcs_check_files(sph->parts->device, &user->context, user->codes) : WM_OK;
}

wm_status wm_sph_additions_write(const wm_sph *sph, wm_text *code, wm_numbers *constants) {
    const wm_sph_user *user = sph->physics.user;
    for (size_t index = 0; user && index < user->context.constants.count; index++)
        WM_APPEND(constants, user->context.constants.items[index]);
    if (user)
        WM_TRY(wm_sph_define_constant("CELL_VOLUME", sph->lattice.volume, code, constants));
    return sph->description->sph->heat ? wm_sph_heat_write(sph, code, constants) : WM_OK;
}

wm_status wm_sph_additions_fill(const wm_sph *sph, const wm_sph_site *site, char *const rows[WM_ROW_KINDS]) {
    const wm_calcs_case *user = sph->description->sph->user;
    for (size_t index = 0; user && index < user->property_count; index++) {
        const wm_property_case *property = &user->properties[index];
        double values[3];
        for (int axis = 0; axis < 3; axis++)
            values[axis] =
                wm_expression_value(property->initial[site->source].along[axis], site->position, 0);
        const double *listed = NULL;
        WM_TRY(wm_sph_listed_value(site, property->name, property->is_vector ? 3 : 1, &listed));
        WM_TRY(
            wm_sph_fill_property(sph, site, rows, property->name, listed ? listed : values, property->where));
    }
    return sph->description->sph->heat ? wm_sph_heat_fill(sph, site, rows) : WM_OK;
}

wm_property_mask wm_sph_additions_shown(const wm_sph *sph) {
    const wm_property_mask declared = wm_property_select(&sph->physics.tables[WM_FLUID], WM_SPH_DECLARED);
    if (!sph->description->sph->heat)
        return declared;
    return declared | wm_property_bit(wm_sph_find_property(&sph->physics, WM_FLUID, "temperature"));
}
