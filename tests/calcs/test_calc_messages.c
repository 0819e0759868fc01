// What is wrong with a case's own physics, or its heat, is named before any device work.
#include "engine/sph/user/calcs.h"
#include "tests/support/case_reading.h"
#include "tests/support/program.h"

#include <string.h>

static const char tank[] = "wavemote: 1\nparameters: {tau: 2 s}\ndomain: {min: [0, 0], max: [1, 1]}\n"
                           "time: {end: 1}\nsph:\n  spacing: 0.1\n  gravity: [0, -9.81]\n"
                           "  boundaries: {x: wall, y: [wall, open]}\n"
                           "  fluids: {pool: {material: water, where: y < 0.5}}\n"
                           "  properties: {T: {unit: K}, g: {unit: K/m, vector: true}, dye: {walls: 1}}\n";

// Gives the schedule and the calcs' code, or else the message.
static const char *plan(const char *override, const char *more) {
    wm_case *description = NULL;
    wm_arena arena = {0};
    wm_text text = {0};
    wm_sph_physics *physics = scratch_memory(1, sizeof *physics);
    const wm_case_request request = {.path = write_scratch("tank.yaml", tank),
                                     .overrides = OVERRIDES(override, more),
                                     .override_count = more ? 2 : 1};
    wm_status status = wm_case_read(&request, &description);
    if (status == WM_OK)
        status = wm_sph_physics_plan(description, true, &arena, physics);
    CHECK(status != WM_FAILED);
    if (status == WM_OK) {
        wm_schedule_describe(&physics->schedule, &text);
        for (size_t index = 0; index < description->sph->user->calc_count; index++)
            wm_text_print(&text, "%s", physics->user->codes[index].text);
    }
    const char *result = text_of("%s", status == WM_OK ? wm_text_string(&text) : wm_error_message());
    wm_text_free(&text);
    wm_arena_free(&arena);
    wm_case_free(description);
    return result;
}

static void bad_formulas(void) {
    static const refusal refusals[] = {
        {"{rates: {T: T}}", "the rate of 'T' must be a quantity in s^-1*K, but this is"},
        {"{rates: {T: sum(F * (b.T - T)) / tau}}", "the rate of 'T' must be"},
        {"{rates: {dy: 1}}", "unknown property 'dy'; did you mean 'dye'?"},
        {"{rates: {dye: sum(b.dy)}}", "unknown name 'b.dy'; did you mean 'b.dye'?"},
        {"{rates: {dye: b.dye}}", "'b.dye' belongs to a pair, so it needs sum()"},
        {"{rates: {dye: sum(sum(1))}}", "a sum cannot lie within a sum"},
        {"{rates: {T: wall_sum(b.T) / tau}}", "walls have no 'T'"},
        {"{rates: {dye: velocity}}", "'velocity' is a vector; take a component"},
        {"{rates: {dye: velocity_z}}", "unknown name 'velocity_z'"},
        {"{rates: {velocity: -9.81}}", "needs a formula of vectors, or a list of 2"},
        {"{rates: {velocity: [1, 2, 3]}}", "for a vector a list of 2"},
        {"{rates: {dye: [1, 2]}}", "'dye' is a scalar"},
        {"{rates: {dye: length(dye)}}", "take vectors, but 'dye' is none"},
        {"{rates: {dye: dot(g)}}", "'dot' takes 2 arguments"},
        {"{rates: {pressure: 1}}", "'rates' cannot change 'pressure'; it can change: velocity, density, T"},
        {"{rates: {dye: dt / tau^2}}", "only 'after_step' knows"},
        {"{rates: {dye: 1e-60 * dye}}", "needs 'precision: double'"},
        {"{rates: {dye: dye + 1 / 0}}", "not finite"},
        {"{rates: {dye: }}", "'dye' has no formula"},
        {"{rates: dye}", "must be a map from properties to formulas"},
        {"{set: {dye: dye + 1}}", "reads 'dye', which it sets"},
        {"{set: {T: 1}, rates: {dye: 1}}", "cannot have both"},
        {"{set: {pressure: sum(1)}}", "must come before any 'set' with a sum"},
        {"{after_step: {dye: sum(b.dye)}}", "'after_step' has no sums"},
        {"{rates: {dye: 1}, largest_step: h}", "'largest_step' must be a time"},
        {"{set: {dye: T / 1 K}}, later: {set: {T: 1}}", "reads 'T' before calc 'later' sets it"},
        {"{set: {T: 1}}, later: {rates: {T: 1}}", "calc 'later' cannot change 'T'"}};
    for (size_t index = 0; index < WM_COUNT(refusals); index++)
        CHECK_CONTAINS(plan(text_of("sph.calcs={mine: %s}", refusals[index].input), NULL),
                       refusals[index].message);
}

static void bad_declarations(void) {
    static const refusal refusals[] = {
        {"sph.properties.tau={}", "which is a parameter"},
        {"sph.properties.Density={}", "particles already have a property 'density'"},
        {"sph.properties.W={}", "already has a meaning in calcs"},
        {"sph.properties.g_x={}", "already has a meaning in calcs"},
        {"sph.properties.T.unit=kelvin", "'kelvin' is not a unit"},
        {"sph.properties.T.initial=1 m", "'initial' must be a quantity in K"},
        {"sph.properties.T.initial={pol: 1}", "unknown fluid 'pol'; did you mean 'pool'?"},
        {"sph.properties.g.initial=1", "'g' is a vector, so its value is a list of 2"},
        {"sph.properties.T.walls={max_y: 1}", "the side 'max_y' is not a wall"},
        {"sph.heat={temperature: 300 K, walls: {floor: 1}}", "unknown wall 'floor'"},
        {"sph.heat={temperature: 300 K, walls: {min_x: {heat_flux: 1 W}}}", "'heat_flux' must be"},
        {"sph.heat={temperature: {}}", "no value for the fluid 'pool'"},
        {"probes={warmth: {heat: all}}", "needs the key 'heat'"}};
    for (size_t index = 0; index < WM_COUNT(refusals); index++)
        CHECK_CONTAINS(plan(refusals[index].input, NULL), refusals[index].message);
    CHECK_CONTAINS(plan("sph.heat={temperature: 300}", "materials={water: {density: 1000}}"),
                   "the material 'water' has no 'specific_heat'");
}

static const char *file_calc(const char *text) {
    return text_of("sph.calcs={mine: {file: \"%s\"}}", write_scratch("mine.cl", text));
}

static void bad_files(void) {
    static const refusal refusals[] = {
        {"\nwith_fluids { }", "mine.cl:2: error: unknown block 'with_fluids'; did you mean 'with_fluid'?"},
        {"rates {\r\n/* } */\r\n rate.T = b.T; }", "mine.cl:3: error: 'b.T' belongs to a pair"},
        {"rates {\r rate.T = a.Tt; }", "mine.cl:2: error: unknown name 'a.Tt'"},
        {"with_fluid { sum.n += 1; }\nrates { rate.T = sum.m; }",
         "mine.cl:2: error: neither 'with_fluid' nor"},
        {"with_fluid { rate.T += 1; }", "'rate.T' belongs in the block 'rates'"},
        {"rates { rate->T = 1; }", "write 'rate.', not 'rate->'"},
        {"rates { rate.T = 1; }\nset { }", "mine.cl:2: error: a file has only one block"},
        {"\nrates {\n rate.T = 1;", "mine.cl:2: error: this '{' has no '}'"},
        {"rates { rate.T = 1; }\n}", "mine.cl:2: error: this '}' has no '{'"},
        {"/* rates { }", "this comment never ends"},
        {"#include \"other.cl\"", "cannot use '#include'"},
        {"", "the file changes no property"}};
    for (size_t index = 0; index < WM_COUNT(refusals); index++)
        CHECK_CONTAINS(plan(file_calc(refusals[index].input), NULL), refusals[index].message);
}

static void a_compile_error_names_the_file_and_line(void) {
    const char *path = write_case(tank), *calc = file_calc("// One\nwith_fluid { sum.n += 0.5; }\n\nrates {\n"
                                                           "    rate.T = sum.n / tau * missing;\n}\n");
    const program_result result =
        run_program(2, "run '%s' -o '%s' --set '%s'", path, fresh_path("bad"), calc);
    CHECK_ERROR(result, 2, "mine.cl:5: error: ");
    CHECK_CONTAINS(result.errors, "'missing'");
}

static void calcs_share_the_built_in_kernels(void) {
    const char *schedule =
        plan("sph.calcs={a: {set: {g: [pressure / 1 Pa, 0]}}, b: {after_step: {dye: 2 * dye}}, "
             "c: {rates: {T: 1 K/s * (sum(b.g_x / 1 K/m) + wall_sum(b.dye))}}}",
             NULL);
    CHECK_CONTAINS(schedule, "kernel on wall: wall_state, wall_values\n");
    CHECK_CONTAINS(schedule, "laminar_viscosity, c, gravity; advance position, velocity, density, T; then "
                             "stop_at_sides, tait_pressure, a, b\n");
    CHECK(strstr(strstr(schedule, "kernel on fluid") + 1, "kernel on fluid") == NULL);
}

static void a_parameter_does_not_change_the_code(void) {
    const char *const calcs[] = {"sph.calcs={mine: {rates: {T: -T / tau}}}",
                                 file_calc("rates { rate.T = -a.T / tau; }")};
    for (size_t index = 0; index < WM_COUNT(calcs); index++) {
        CHECK_CONTAINS(plan(calcs[index], NULL), "constants[0]");
        CHECK(strcmp(plan(calcs[index], NULL), plan(calcs[index], "tau=3 s")) == 0);
    }
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(bad_formulas),
                                      TEST(bad_declarations),
                                      TEST(bad_files),
                                      TEST(a_compile_error_names_the_file_and_line),
                                      TEST(calcs_share_the_built_in_kernels),
                                      TEST(a_parameter_does_not_change_the_code)};
    return RUN_TESTS(argc, argv, tests);
}
