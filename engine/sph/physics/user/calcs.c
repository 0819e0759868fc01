#include "engine/sph/physics/user/calcs.h"

#include <stdlib.h>
#include <string.h>

static wm_status add_name(wm_arena *arena, const char **names, const char *name) {
    WM_TRY_MEMORY(*names = wm_arena_print(arena, "%s %s", *names ? *names : "", name));
    return WM_OK;
}

// Volumes, and so W and F, follow from the densities.
static wm_status list_names(const wm_sph_physics *physics, const wm_calc_code *code, wm_calc *calc) {
    const wm_calc_context *context = &physics->user->context;
    calc->reads = "position density";
    calc->neighbour_reads[WM_FLUID] = code->has_block[WM_WITH_FLUID] ? "position density" : NULL;
    calc->neighbour_reads[WM_WALL] = code->has_block[WM_WITH_WALLS] ? "position" : NULL;
    for (int index = 0; index < context->quantity_count; index++) {
        const wm_quantity *quantity = &context->quantities[index];
        if (strcmp(quantity->name, "dt") == 0 && code->read[index] && code->action != WM_SETS_AFTER_STEP)
            return wm_refuse_at(code->calc->where, "calc '%s' reads 'dt', which only 'after_step' knows",
                                calc->name);
        if (quantity->property < 0)
            continue;
        const char *name = physics->tables[WM_FLUID].properties[quantity->property].name;
        const bool is_own = strncmp(quantity->name, "b.", 2) != 0;
        if (is_own && code->read[index])
            WM_TRY(add_name(context->arena, &calc->reads, name));
        for (int set = 0; !is_own && set < WM_SPH_SETS; set++)
            if (code->read[index] >> (WM_WITH_FLUID + set) & 1)
                WM_TRY(add_name(context->arena, &calc->neighbour_reads[set], name));
        if (code->written[index])
            WM_TRY(add_name(context->arena, &calc->writes,
                            wm_sph_user_target(physics, quantity, code->action)->name));
    }
    return WM_OK;
}

// Takes the text, and frees it.
static wm_status attach_text(wm_arena *arena, const char *identifier, wm_status written, wm_text *text,
                             wm_calc *calc) {
    const wm_status status = written == WM_OK ? wm_text_status(text) : written;
    const char *kept = wm_arena_print(arena, "%s", wm_text_string(text));
    wm_text_free(text);
    WM_TRY(status);
    WM_TRY_MEMORY(kept);
    wm_sph_written_calc *details = NULL;
    WM_TAKE(arena, details, 1);
    *details = (wm_sph_written_calc){identifier, kept};
    calc->details = details;
    return WM_OK;
}

static wm_status add_wall_values(const wm_case *description, wm_sph_physics *physics) {
    wm_calc_context *context = &physics->user->context;
    wm_calc calc = {.name = "wall_values", .set = WM_WALL, .reads = "position solid"};
    for (size_t index = 0; index < context->user->property_count; index++)
        if (context->user->properties[index].walls)
            WM_TRY(add_name(context->arena, &calc.writes, context->user->properties[index].name));
    if (!calc.writes || !physics->has_walls)
        return WM_OK;
    wm_text text = {0};
    WM_TRY(attach_text(context->arena, calc.name, wm_sph_user_write_walls(description, context, &text), &text,
                       &calc));
    return wm_sph_insert_calc(physics, &calc, wm_sph_place_for_wall_calc(physics));
}

// Just after the equation of state, pointwise calcs share its kernel and come before the walls.
static int place_after_pressure(const wm_sph_physics *physics) {
    int place = 0;
    while (physics->calcs[place].kind == WM_POINTWISE && physics->calcs[place].set == WM_FLUID)
        place++;
    for (int index = 0; index < physics->calc_count; index++) {
        const wm_calc *calc = &physics->calcs[index];
        if (calc->set == WM_FLUID && !calc->integrating && wm_sph_names_hold(calc->writes, "pressure"))
            return index + 1;
    }
    return place;
}

// `early` is the place for the next calc that does not integrate, or -1 once one has needed its neighbours.
static wm_status add_calc(wm_sph_physics *physics, const wm_calc_code *code, int *early) {
    wm_calc calc = {.name = code->calc->name,
                    .kind = code->sum_count > 0 ? WM_PAIRWISE : WM_POINTWISE,
                    .integrating = code->action == WM_ADDS_RATES,
                    .follows_advance = code->action == WM_SETS_AFTER_STEP};
    if (calc.follows_advance && calc.kind == WM_PAIRWISE)
        return wm_refuse_at(code->calc->where,
                            "'after_step' has no sums; let another calc 'set' a property to the sum that "
                            "calc '%s' needs",
                            calc.name);
    WM_TRY(list_names(physics, code, &calc));
    wm_text text = {0};
    WM_TRY(attach_text(physics->user->context.arena, code->identifier,
                       wm_sph_user_write_calc(physics, code, &text), &text, &calc));
    if (!calc.integrating && calc.kind == WM_PAIRWISE)
        *early = -1;
    if (!calc.integrating && *early < 0 && wm_sph_names_hold(calc.writes, "pressure"))
        return wm_refuse_at(
            code->calc->where,
            "calc '%s' sets 'pressure', so it must come before any 'set' with a sum, and have "
            "none itself",
            calc.name);
    const int place = calc.integrating || *early < 0 ? physics->calc_count : (*early)++;
    return wm_error_place(wm_sph_insert_calc(physics, &calc, place), code->calc->where);
}

static wm_status plan(const wm_case *description, wm_sph_physics *physics) {
    wm_sph_user *user = physics->user;
    const size_t count = user->context.user->calc_count;
    WM_TRY(wm_sph_user_declare(description, physics, &user->context));
    WM_TRY(wm_calcs_translate(&user->context, &user->codes));
    WM_TRY(add_wall_values(description, physics));
    int early = place_after_pressure(physics);
    for (size_t index = 0; index < count; index++)
        WM_TRY(add_calc(physics, &user->codes[index], &early));
    return WM_OK;
}

wm_status wm_sph_user_plan(const wm_case *description, wm_arena *arena, wm_sph_physics *physics) {
    WM_TAKE(arena, physics->user, 1);
    physics->user->context = (wm_calc_context){.arena = arena,
                                               .user = description->sph->user,
                                               .precision = description->precision,
                                               .axes = description->dimensions,
                                               .has_pairs = true};
    return wm_calcs_finish(&physics->user->context, plan(description, physics));
}
