#include "engine/sph/step/case_code.h"

#include "engine/sph/physics/bodies/damping.h"
#include "engine/sph/setup/sites.h"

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

static wm_status write_open_sides(const wm_sph *sph, wm_text *code, wm_numbers *constants) {
    const wm_sph_case *description = sph->description->sph;
    const int dimensions = sph->lattice.dimensions;
    wm_text_print(code, "#define INLETS %u\n#define SET_INLET_VELOCITY",
                  wm_sph_sides_of_kind(description, WM_SIDE_INLET));
    for (int side = 0; side < 2 * dimensions; side++) {
        const wm_sph_side *inlet = &description->sides[side / 2][side % 2];
        for (int axis = 0; inlet->kind == WM_SIDE_INLET && axis < dimensions; axis++) {
            wm_text_print(code, " if (inlet == %d)", side + 1);
            WM_TRY(wm_sph_print_assignment(code, "inflow", axis,
                                           description->fluids[inlet->fluid].velocity[axis], constants));
        }
    }
    wm_text_print(code, "\n#define SET_OUTLET_PRESSURE");
    unsigned given = 0;
    for (int side = 0; side < 2 * dimensions; side++) {
        const wm_expression *pressure = description->sides[side / 2][side % 2].pressure;
        if (!pressure)
            continue;
        given |= 1U << side;
        wm_text_print(code, " if (outlet == %d)", side + 1);
        WM_TRY(wm_sph_print_assignment(code, "pressure", 0, pressure, constants));
    }
    wm_text_print(code, "\n#define OUTLETS %u\n#define OUTLET_PRESSURES %u\n",
                  wm_sph_sides_of_kind(description, WM_SIDE_OUTLET), given);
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
    WM_TRY(write_open_sides(sph, code, constants));
    wm_text_print(code, "#define HAS_MOTION %d\n", sph->physics.has_motion);
    WM_TRY(wm_sph_damping_write(sph, code, constants));
    return wm_text_status(code);
}

void wm_sph_print_traits(const wm_sph *sph, wm_text *code) {
    const wm_sph_scheme scheme = sph->description->sph->scheme;
    const wm_sph_extras *extras = &sph->physics.extras;
    wm_text_print(code, "#define IS_GAS %d\n#define IS_EDAC %d\n#define MIXES_DENSITIES %d\n",
                  scheme == WM_SCHEME_GAS, scheme == WM_SCHEME_EDAC, extras->rest_density != 0);
    wm_text_print(code, "#define VARIES_VISCOSITY %d\n#define HAS_INLETS %d\n", extras->viscosity != 0,
                  extras->inlet != 0);
}
