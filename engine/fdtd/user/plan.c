#include "engine/core/calc_files.h"
#include "engine/fdtd/user/state.h"
#include "engine/util/number_text.h"
#include "engine/util/words.h"

#include <stdio.h>

enum { AT_POINT = 1 << WM_AT_POINT };

static wm_status declare_arrays(wm_fdtd_user *user, int index) {
    const wm_property_case *property = &user->context.user->properties[index];
    wm_arena *arena = user->context.arena;
    for (int axis = 0; axis < (property->is_vector ? 3 : 1); axis++) {
        if (user->array_count == WM_FDTD_USER_ARRAYS)
            return wm_refuse_at(property->where, "the properties of a grid may have at most %d components",
                                WM_FDTD_USER_ARRAYS);
        wm_fdtd_user_array *array = &user->arrays[user->array_count++];
        *array = (wm_fdtd_user_array){
            wm_arena_print(arena, property->is_vector ? "%s_%c" : "%s", property->name, "xyz"[axis]),
            wm_arena_print(arena, "array%d_%d", index, axis), .property = index, .axis = axis};
        WM_TRY_MEMORY(array->name);
        WM_TRY_MEMORY(array->parameter);
    }
    return WM_OK;
}

static wm_status declare(wm_fdtd_user *user) {
    const wm_dimension electric = {.kilogram = 1, .metre = 1, .second = -3, .ampere = -1};
    const wm_quantity built_in[WM_FIRST_PROPERTY] = {
        {"E", electric, true, AT_POINT, 1 << WM_ADDS_RATES | 1 << WM_SETS_AFTER_STEP, -1, "E[$]"},
        {"H", {.metre = -1, .ampere = 1}, true, AT_POINT, 0, -1, "H[$]"},
        {"position", WM_LENGTH, true, AT_POINT, 0, -1, "place[$]"},
        {"dt", WM_TIME, false, AT_POINT, 0, -1, "time_step"}};
    wm_calc_context *context = &user->context;
    for (int index = 0; index < WM_FIRST_PROPERTY; index++)
        WM_TRY(wm_calc_offer(context, built_in[index], user->plan->fdtd->where));
    for (int index = 0; index < (int)context->user->property_count; index++) {
        const wm_property_case *property = &context->user->properties[index];
        // Probes and snapshots take the names of fields in any letter case.
        for (int component = 0; component < WM_COMPONENTS; component++)
            if (wm_same_word(property->name, wm_component_name(component)) ||
                wm_same_word(property->name, component < WM_HX ? "E" : "H"))
                return wm_refuse_at(property->where, "a property cannot be named '%s', like a field",
                                    property->name);
        const char *code = wm_arena_print(context->arena, "value%d[$]", index);
        WM_TRY_MEMORY(code);
        WM_TRY(wm_calc_offer(context,
                             (wm_quantity){property->name, property->dimension, property->is_vector, AT_POINT,
                                           (1 << WM_CALC_ACTIONS) - 1, index, code},
                             property->where));
        WM_TRY(declare_arrays(user, index));
    }
    return WM_OK;
}

static uint64_t properties_in(const wm_calc_context *context, const unsigned char *uses) {
    uint64_t properties = 0;
    for (int index = WM_FIRST_PROPERTY; index < context->quantity_count; index++)
        properties |= (uint64_t)(uses[index] != 0) << (index - WM_FIRST_PROPERTY);
    return properties;
}

// Gives the site the calcs and properties that E depends on.
static wm_status trace_dependence(const wm_fdtd_user *user, wm_fdtd_user_site *site) {
    const size_t count = user->context.user->calc_count;
    for (size_t round = 0; round < count; round++)
        for (const wm_calc_code *code = user->codes; code < user->codes + count; code++) {
            const uint64_t written = properties_in(&user->context, code->written);
            if (!code->written[WM_QUANTITY_E] && !(written & site->properties))
                continue;
            if (code->read[WM_QUANTITY_H])
                return wm_refuse_at(code->calc->where,
                                    "calc '%s' reads H, but E depends on it; that is possible only where "
                                    "calcs change Ez of a 2-D run alone",
                                    code->calc->name);
            site->calcs |= (uint64_t)1 << (code - user->codes);
            site->properties |= written | properties_in(&user->context, code->read);
        }
    return WM_OK;
}

static wm_status find_changed_components(wm_fdtd_user *user, unsigned *changed) {
    const wm_fdtd_plan *plan = user->plan;
    const unsigned held = plan->grid.components, electric = WM_FDTD_ELECTRIC_MASK;
    for (const wm_calc_code *code = user->codes; code < user->codes + user->context.user->calc_count;
         code++) {
        const unsigned written = code->written[WM_QUANTITY_E];
        if (written && !(written & held))
            return wm_refuse_at(code->calc->where,
                                "calc '%s' changes no field of this run: a 2-D run holds only what its "
                                "sources excite",
                                code->calc->name);
        if (written && plan->scene_count > 1 + plan->fdtd->has_reference)
            return wm_refuse_at(code->calc->where, "calc '%s' changes E, so the case can drive only one port",
                                code->calc->name);
        *changed |= written & held;
        user->read_components |= held & ((written || code->read[WM_QUANTITY_E] ? electric : 0) |
                                         (code->read[WM_QUANTITY_H] ? ~electric : 0));
    }
    return WM_OK;
}

static wm_status plan_sites(wm_fdtd_user *user) {
    unsigned changed = 0;
    WM_TRY(find_changed_components(user, &changed));
    user->sites[user->site_count++] = (wm_fdtd_user_site){"nodes", 0, -1, UINT64_MAX, UINT64_MAX};
    WM_FOR_COMPONENTS (component, changed) {
        const unsigned between = wm_fdtd_between_axes(&user->plan->grid, component);
        wm_fdtd_user_site *site = &user->sites[between ? user->site_count++ : 0];
        site->component = component;
        site->between = between;
        if (between) {
            snprintf(site->name, sizeof site->name, "at_%s", wm_component_name(component));
            WM_TRY(trace_dependence(user, site));
        }
    }
    return WM_OK;
}

static wm_status plan_arrays(wm_fdtd_user *user) {
    const wm_fdtd_plan *plan = user->plan;
    int arrays = 0;
    for (const wm_fdtd_user_site *site = user->sites; site < user->sites + user->site_count; site++) {
        arrays += site->component >= 0;
        for (wm_fdtd_user_array *array = user->arrays; array < user->arrays + user->array_count; array++) {
            if (!(site->properties >> array->property & 1))
                continue;
            wm_fdtd_node_array *values = &array->values[site - user->sites];
            *values =
                (wm_fdtd_node_array){array->name, user->context.user->properties[array->property].unit, NULL};
            WM_TAKE(user->context.arena, values->buffers, plan->context.partitions->local_count);
            arrays++;
        }
    }
    for (int local = 0; local < plan->context.partitions->local_count; local++) {
        const wm_fdtd_share *share = &plan->shares[local];
        const double each = (double)(share->layout.cell_values * wm_type_size(plan->grid.precision));
        user->bytes = WM_MAX(user->bytes, arrays * each);
        WM_TRY(wm_partitions_require_memory(
            plan->context.partitions, local, share->bytes + arrays * each, each, plan->fdtd->spacing.where,
            "declare fewer properties, or use a larger 'spacing' or more devices"));
    }
    return WM_OK;
}

static wm_status plan_user(wm_fdtd_user *user) {
    const wm_fdtd_case *fdtd = user->plan->fdtd;
    const wm_calcs_case *declared = fdtd->user;
    if (fdtd->bloch.given || wm_fdtd_has_mirrors(fdtd))
        return wm_refuse_at(declared->calc_count > 0 ? declared->calcs->where : declared->properties->where,
                            "a case's own properties and calcs need real fields on the whole grid, so it "
                            "cannot have %s",
                            fdtd->bloch.given ? "Bloch sides" : "mirrors");
    WM_TRY(declare(user));
    WM_TRY(wm_calcs_translate(&user->context, &user->codes));
    WM_TRY(plan_sites(user));
    WM_TRY(plan_arrays(user));
    WM_TRY(wm_calcs_check_files(user->plan->context.partitions->devices[0], &user->context, user->codes));
    return wm_fdtd_user_probes_plan(user);
}

wm_status wm_fdtd_user_plan(wm_fdtd_plan *plan, wm_fdtd_solver *solver, wm_fdtd_user **user) {
    if (!plan->fdtd->user)
        return WM_OK;
    WM_TAKE(&plan->arena, *user, 1);
    (*user)->plan = plan;
    (*user)->solver = solver;
    solver->watched = true;
    (*user)->context = (wm_calc_context){
        .arena = &plan->arena, .user = plan->fdtd->user, .precision = plan->grid.precision, .axes = 3};
    return wm_calcs_finish(&(*user)->context, plan_user(*user));
}

void wm_fdtd_user_describe(const wm_fdtd_user *user, wm_text *text) {
    if (!user)
        return;
    wm_text_print(text, "the case's own calcs, after each step, with %s more on a device:\n",
                  wm_bytes_format(user->bytes).characters);
    for (const wm_fdtd_user_site *site = user->sites; site < user->sites + user->site_count; site++) {
        const char *separator = "";
        wm_text_print(text, "  kernel on the %s%s:", site->between ? "sites of " : "nodes",
                      site->between ? wm_component_name(site->component) : "");
        for (size_t index = 0; index < user->context.user->calc_count; index++)
            if (site->calcs >> index & 1) {
                wm_text_print(text, "%s %s", separator, user->codes[index].calc->name);
                separator = ",";
            }
        wm_text_print(text, "\n");
    }
}
