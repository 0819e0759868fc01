#include "engine/sph/case_code.h"

#include "engine/sph/sites.h"

static bool is_always_zero(const wm_expression *expression) {
    return wm_expression_variables(expression) == 0 &&
           wm_expression_value(expression, (double[3]){0}, 0) == 0;
}

wm_status wm_sph_print_assignment(wm_text *code, const char *vector, int axis,
                                  const wm_expression *expression, wm_numbers *constants) {
    wm_text_print(code, " %s[%d] = ", vector, axis);
    WM_TRY(wm_expression_emit(expression, code, constants));
    wm_text_print(code, ";");
    return WM_OK;
}

wm_status wm_sph_write_case(const wm_sph *sph, wm_text *code, wm_numbers *constants) {
    const wm_sph_case *description = sph->description->sph;
    unsigned hydrostatic_axes = 0;
    wm_text_print(code, "#define SET_VARYING_GRAVITY");
    for (int axis = 0; axis < sph->lattice.dimensions; axis++) {
        if (wm_expression_variables(description->gravity[axis]) & WM_USES_SPACE)
            WM_TRY(wm_sph_print_assignment(code, "gravity", axis, description->gravity[axis], constants));
        if (!sph->lattice.periodic[axis] && !is_always_zero(description->gravity[axis]))
            hydrostatic_axes |= 1U << axis;
    }
    wm_text_print(code, "\n#define SET_SLIDING_VELOCITY");
    for (size_t solid = 0; solid < wm_sph_solid_count(sph->description); solid++)
        for (int axis = 0; axis < sph->lattice.dimensions; axis++) {
            const wm_expression *velocity = wm_sph_solid_at(description, solid).velocity[axis];
            if (is_always_zero(velocity))
                continue;
            wm_text_print(code, " if (solid == %zu)", solid);
            WM_TRY(wm_sph_print_assignment(code, "sliding", axis, velocity, constants));
        }
    wm_text_print(
        code, "\n#define HYDROSTATIC_AXES %u\n#define HAS_NO_SLIP %d\n#define HAS_ARTIFICIAL_VISCOSITY %d\n",
        hydrostatic_axes, sph->physics.has_no_slip, description->artificial_viscosity > 0);
    wm_text_print(code, "#define INTEGRATES_DENSITY %d\n", !description->summation_density);
    return wm_text_status(code);
}

void wm_sph_print_traits(const wm_sph *sph, wm_text *code) {
    wm_text_print(code, "#define IS_GAS %d\n", sph->description->sph->scheme == WM_SCHEME_GAS);
}
