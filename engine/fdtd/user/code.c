// The kernels that run a case's own calcs at each kind of site; see kernels/fdtd/user/user.cl.
#include "engine/core/calc_files.h"
#include "engine/fdtd/user/state.h"

#include <stdio.h>
#include <string.h>

static void print_head(const wm_fdtd_user *user, const wm_fdtd_user_site *site, wm_text *source) {
    wm_text_print(
        source,
        "kernel void %s(user_range range, global const axis_entry *table, CONSTANTS_SPACE real *constants, "
        "real time, real time_step, uint has_stepped, real electric_unit, real magnetic_unit, "
        "global uint *fault, global real *new_field",
        site->name);
    WM_FOR_COMPONENTS (component, user->read_components)
        wm_text_print(source, ", global const real *%s", wm_component_name(component));
    for (const wm_fdtd_user_array *array = user->arrays; array < user->arrays + user->array_count; array++)
        if (site->properties >> array->property & 1)
            wm_text_print(source, ", global real *%s", array->parameter);
    wm_text_print(
        source,
        ") {\n    FIND_SITE(at);\n    const axis_entry entries[3] = {ENTRY(0), ENTRY(1), ENTRY(2)};\n"
        "    const real place[3] = {entries[0].position[%u], entries[1].position[%u], "
        "entries[2].position[%u]};\n    real E[3] = {0}, H[3] = {0};\n",
        site->between & 1, site->between >> 1 & 1, site->between >> 2);
}

static void print_loads(const wm_fdtd_user *user, const wm_fdtd_user_site *site, wm_text *source) {
    for (int component = 0; component < (site->between ? WM_HX : WM_COMPONENTS); component++)
        if (wm_fdtd_holds(user->read_components, component))
            wm_text_print(
                source,
                "    %c[%d] = %s_unit * interpolate(%s + at, %u, %u, entries, range.row, range.plane);\n",
                component < WM_HX ? 'E' : 'H', component % 3, component < WM_HX ? "electric" : "magnetic",
                wm_component_name(component), wm_fdtd_between_axes(&user->plan->grid, component),
                site->between);
    for (const wm_fdtd_user_array *array = user->arrays; array < user->arrays + user->array_count; array++)
        if (site->properties >> array->property & 1) {
            if (array->axis == 0)
                wm_text_print(source, "    real value%d[3];\n", array->property);
            wm_text_print(source, "    value%d[%d] = %s[at];\n", array->property, array->axis,
                          array->parameter);
        }
}

// Stores each result, or with `fetches` starts it from the present value.
static void print_targets(const wm_fdtd_user *user, const wm_calc_code *code, bool fetches, wm_text *source) {
    const int number = (int)(code - user->codes) + 1;
    for (int index = 0; index < user->context.quantity_count; index++)
        for (int axis = 0; axis < 3; axis++) {
            const bool is_field = index == WM_QUANTITY_E;
            if (!(code->written[index] >> axis & 1) ||
                (is_field && !wm_fdtd_holds(user->read_components, axis)))
                continue;
            const wm_member_name member = wm_calc_member(&user->context, index, axis);
            const char *array = user->context.quantities[index].code;
            char value[32];
            snprintf(value, sizeof value, "%.*s[%d]", (int)strcspn(array, "["), array, axis);
            if (fetches)
                wm_text_print(source, "    out.%s = %s;\n", member.characters, value);
            else if (code->action == WM_ADDS_RATES)
                wm_text_print(source, "    %s = checked(fma(time_step, out.%s, %s), %d, fault);\n", value,
                              member.characters, value, number);
            else
                wm_text_print(source,
                              is_field ? "    %s = checked(out.%s, %d, fault);\n" : "    %s = out.%s;\n",
                              value, member.characters, number);
        }
}

static void print_calc(const wm_fdtd_user *user, const wm_calc_code *code, wm_text *source) {
    const char *name = code->identifier;
    wm_text_print(
        source,
        "  %s{\n    %s_inputs in = {place[0], place[1], place[2], time};\n    %s_results out = {0};\n",
        code->action == WM_SETS ? "" : "if (has_stepped) ", name, name);
    wm_calc_print_inputs(&user->context, code, WM_AT_POINT, source);
    if (code->action == WM_SETS_AFTER_STEP)
        print_targets(user, code, true, source);
    wm_calc_print_call(&user->context, code, "true", "fault", source);
    print_targets(user, code, false, source);
    wm_text_print(source, "  }\n");
}

static void print_kernel(const wm_fdtd_user *user, const wm_fdtd_user_site *site, wm_text *source) {
    print_head(user, site, source);
    print_loads(user, site, source);
    bool is_written[WM_MAX_QUANTITIES] = {false};
    for (size_t index = 0; index < user->context.user->calc_count; index++) {
        if (!(site->calcs >> index & 1))
            continue;
        print_calc(user, &user->codes[index], source);
        for (int quantity = 0; quantity < user->context.quantity_count; quantity++)
            is_written[quantity] |= user->codes[index].written[quantity] != 0;
    }
    for (const wm_fdtd_user_array *array = user->arrays; array < user->arrays + user->array_count; array++)
        if (is_written[WM_FIRST_PROPERTY + array->property])
            wm_text_print(source, "    %s[at] = value%d[%d];\n", array->parameter, array->property,
                          array->axis);
    // A field that no calc has changed keeps its bits.
    if (site->component >= 0)
        wm_text_print(source,
                      "    const real old = %s[at], now = E[%d];\n"
                      "    new_field[at] = now == electric_unit * old ? old : now / electric_unit;\n",
                      wm_component_name(site->component), site->component);
    wm_text_print(source, "}\n");
}

wm_status wm_fdtd_user_write(const wm_fdtd_user *user, wm_text *source) {
    wm_source_place_constants(source, user->context.constants.count, user->plan->grid.precision);
    WM_TRY(wm_source_append(source, "fdtd/user/user.cl"));
    for (size_t index = 0; index < user->context.user->calc_count; index++)
        WM_TRY(wm_calc_append_code(source, &user->codes[index]));
    for (int site = 0; site < user->site_count; site++)
        print_kernel(user, &user->sites[site], source);
    return wm_text_status(source);
}
