// The code between a pass and the functions of a case's own calc; see kernels/sph/physics/user/pairs.cl.
#include "engine/sph/physics/user/calcs.h"

#include "engine/core/calc_files.h"

#include <string.h>

static void print_inputs(const wm_calc_context *context, const wm_calc_code *code, wm_calc_block block,
                         wm_text *text) {
    wm_text_print(text,
                  "    %s_inputs in = {OWN_PLACE(0), OWN_PLACE(1), %s, %s};\n    %s_results out = {0};\n",
                  code->identifier, context->axes == 3 ? "OWN_PLACE(2)" : "0",
                  block == WM_AT_POINT ? "CALC_TIME" : "k->time", code->identifier);
    wm_calc_print_inputs(context, code, block, text);
    for (int slot = 0; slot < code->sum_count; slot++)
        wm_text_print(text, "    out.%s = sum[%d];\n", code->sums[slot], slot);
}

// A wall that has no value for a property holds NaN there, and takes no part.
static void print_condition(const wm_sph *sph, const wm_calc_code *code, wm_text *text) {
    const wm_calc_context *context = &wm_sph_user_of(sph)->context;
    for (int index = 0; index < context->quantity_count; index++) {
        const wm_quantity *quantity = &context->quantities[index];
        if (code->read[index] >> WM_WITH_WALLS & 1 && strncmp(quantity->name, "b.", 2) == 0 &&
            quantity->property >= 0 &&
            sph->tables[WM_FLUID].properties[quantity->property].flags & WM_SPH_DECLARED)
            wm_text_print(text, " && !isnan(%.*s%s)", (int)strcspn(quantity->code, "["), quantity->code,
                          quantity->is_vector ? "[0]" : "");
    }
}

static void print_pair(const wm_sph *sph, const wm_calc_code *code, wm_calc_block block, wm_text *text) {
    const char *name = code->identifier, *source = wm_calc_block_names[block];
    wm_text_print(text,
                  "SPH_INLINE void %s_one_%s(const own_halo *own, const %s_halo *b, const lone_pair *q, "
                  "real *sum, const sph_constants *k, CONSTANTS_SPACE real *constants) {\n"
                  "    const real source_volume = %s, per_volume = 1 / source_volume;\n",
                  name, source, source, block == WM_WITH_FLUID ? "VOLUME_OF(b)" : "CELL_VOLUME * q->share");
    print_inputs(&wm_sph_user_of(sph)->context, code, block, text);
    wm_text_print(text, "    %s_%s(&in, &out, constants);\n", name, source);
    for (int slot = 0; slot < code->sum_count; slot++)
        wm_text_print(text, "    sum[%d] = out.%s;\n", slot, code->sums[slot]);
    wm_text_print(text, "}\nUSER_PAIR(%s, %s, true", name, source);
    if (block == WM_WITH_WALLS)
        print_condition(sph, code, text);
    wm_text_print(text, ")\n");
}

// Stores each result in the fields or the rates, or with `fetches` starts it from the fields.
static void print_targets(const wm_sph *sph, const wm_calc_code *code, bool fetches, wm_text *text) {
    const wm_calc_context *context = &wm_sph_user_of(sph)->context;
    for (int index = 0; index < context->quantity_count; index++)
        for (int axis = 0; code->written[index] >> axis; axis++) {
            if (!(code->written[index] >> axis & 1))
                continue;
            const wm_property *target = wm_sph_user_target(sph, &context->quantities[index], code->action);
            const wm_member_name member = wm_calc_member(context, index, axis);
            const bool is_rate = code->action == WM_ADDS_RATES;
            if (fetches)
                wm_text_print(text, "    out.%s =", member.characters);
            wm_text_print(text, "    a->%s.%s%s", is_rate ? "rate" : "halo", wm_sph_field_prefix(target),
                          target->name);
            if (target->components > 1)
                wm_text_print(text, "[%d]", axis);
            if (!fetches)
                wm_text_print(text, is_rate ? " += checked_rate(out.%s, a->rate.position, k)" : " = out.%s",
                              member.characters);
            wm_text_print(text, ";\n");
        }
}

wm_status wm_sph_user_write_calc(const wm_sph *sph, const wm_calc_code *code, wm_text *text) {
    const char *name = code->identifier;
    const bool is_pairwise = code->sum_count > 0, is_after_step = code->action == WM_SETS_AFTER_STEP;
    WM_TRY(wm_calc_append_code(text, code));
    if (is_pairwise)
        wm_text_print(text, "enum { %s_sums = %d };\n", name, code->sum_count);
    for (int block = WM_WITH_FLUID; is_pairwise && block < WM_CALC_BLOCKS; block++)
        if (code->has_block[block])
            print_pair(sph, code, (wm_calc_block)block, text);
    wm_text_print(text, "%s(%s) {\n", is_pairwise ? "FINISH" : "APPLY", name);
    if (is_after_step)
        wm_text_print(text, "    if (k->finished_step == 0 || INLET_OF(a))\n        return;\n");
    wm_text_print(text, "    const own_halo *own = &a->halo;\n    CONSTANTS_SPACE real *constants = "
                        "around->constants;\n    real gravity[DIMENSIONS];\n    gravity_at(a->halo.position, "
                        "around, gravity);\n");
    print_inputs(&wm_sph_user_of(sph)->context, code, WM_AT_POINT, text);
    if (is_after_step)
        print_targets(sph, code, true, text);
    // As for checked_rate, the steps of length 0 at the start are spared.
    wm_calc_print_call(&wm_sph_user_of(sph)->context, code, "k->elapsed > 0",
                       "&around->reduced->feature_fault", text);
    print_targets(sph, code, false, text);
    wm_text_print(text, "}\n");
    return WM_OK;
}

wm_status wm_sph_user_write_walls(const wm_case *description, wm_calc_context *context, wm_text *text) {
    wm_text_print(text, "APPLY(wall_values) {\n    EXPRESSION_NAMES(a->halo.position, around);\n");
    for (size_t index = 0; index < context->user->property_count; index++) {
        const wm_property_case *property = &context->user->properties[index];
        for (int axis = 0; property->walls && axis < (property->is_vector ? context->axes : 1); axis++) {
            wm_text_print(text, property->is_vector ? "    a->halo.%s%s[%d] =" : "    a->halo.%s%s =",
                          WM_SPH_DECLARED_PREFIX, property->name, axis);
            for (size_t solid = 0; solid < wm_sph_solid_count(description); solid++)
                if (property->walls[solid].along[0]) {
                    wm_text_print(text, " a->locals.solid == %zu ? ", solid);
                    WM_TRY(wm_expression_emit(property->walls[solid].along[axis], text, &context->constants));
                    wm_text_print(text, " :");
                }
            wm_text_print(text, " (real)NAN;\n");
        }
    }
    wm_text_print(text, "}\n");
    return WM_OK;
}
