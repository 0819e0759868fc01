// Each built-in calc compiles against particles that have only the fields that it declares, with those that
// it does not write as constants.
#include "app/process/models.h"
#include "engine/sph/particles/programs.h"
#include "engine/sph/step/step.h"
#include "engine/util/embedded.h"
#include "io/case/read_case.h"
#include "tests/support/partitions.h"
#include "tests/support/scratch.h"

#include <string.h>

static wm_partitions partitions;

static wm_property_mask mask_of(const wm_property_table *table, const char *names) {
    wm_property_mask mask = 0;
    const char *list = text_of(" %s ", names ? names : "");
    for (int index = 0; index < table->count; index++) {
        const char *name = table->properties[index].name;
        if (strstr(list, text_of(" %s ", name)) || strstr(list, text_of(" %s? ", name)))
            mask |= wm_property_bit(index);
    }
    return mask;
}

// Prints a struct of these fields, and lets it stand for the type `replaced`.
static void replace_type(wm_text *code, const char *replaced, const wm_calc *calc,
                         const wm_property_table *table, wm_property_mask readable, wm_property_mask writable,
                         int lanes) {
    wm_text_print(code, "typedef struct { char none;");
    for (int index = 0; index < table->count; index++)
        if (wm_property_in(readable | writable, index)) {
            wm_text_print(code, "%s", wm_property_in(writable, index) ? "" : " const");
            wm_sph_print_field(code, &table->properties[index], lanes);
        }
    wm_text_print(code, " } %s_of_%s;\n#undef %s\n#define %s %s_of_%s\n", replaced, calc->name, replaced,
                  replaced, replaced, calc->name);
}

static void print_narrowed_calc(const wm_sph *sph, const wm_calc *calc, wm_text *code) {
    wm_property_table own = sph->tables[calc->set];
    const wm_property_mask halo = wm_property_select(&own, WM_PROPERTY_HALO),
                           reads = mask_of(&own, calc->reads),
                           published = mask_of(&own, calc->integrating ? calc->leaves : calc->writes);
    replace_type(code, "own_lanes", calc, &own, 0, reads & halo, sph->subdomains->tuning.lanes);
    replace_type(code, "own_halo", calc, &own, reads & halo, published & halo, 1);
    replace_type(code, "own_local", calc, &own, reads & ~halo, published & ~halo, 1);
    own.properties[WM_SPH_POSITION].type = sph->description->precision;
    replace_type(code, "own_rates", calc, &own, 0, calc->integrating ? mask_of(&own, calc->writes) : 0, 1);
    wm_text_print(code, "#undef particle\n#define particle particle_of_%s\n", calc->name);
    wm_text_print(code, "typedef struct { own_halo halo; own_local locals; own_rates rate; } particle;\n");
    wm_text_print(code, "#undef weight\n#undef gradient_factor\n");
    WM_FOR_SETS (set, sph) {
        const wm_property_table *source = &sph->tables[set];
        // A calc's file has the pairs with a set even where that is empty.
        if (sph->sets[set].is_empty)
            continue;
        const wm_property_mask read = mask_of(source, calc->neighbour_reads[set]);
        replace_type(code, text_of("%s_halo", source->name), calc, source, read, 0, 1);
        // These hold the source's volume.
        if (read && mask_of(source, "density") & ~read)
            wm_text_print(code, "#define weight needs_density\n#define gradient_factor needs_density\n");
    }
    REQUIRE_OK(wm_sph_append_calc(code, calc->name));
}

static wm_text checked_calcs;

static wm_status compile_pass(const wm_sph *sph, const wm_pass *pass) {
    const wm_sph_particles own = {.sph = sph, .set = &sph->sets[pass->set], .sub = sph->subdomains};
    wm_text code = {0};
    REQUIRE_OK(wm_sph_begin_pass_program(&own, pass, &code));
    // So that a calc cannot hand its particles to a function that sees all of their fields.
    wm_text_print(&code, "#pragma clang diagnostic error \"-Wincompatible-pointer-types\"\n__kernel void "
                         "nothing(uint unused) {}\n");
    for (int index = 0; index < pass->calc_count; index++)
        // The declarations of a case's own calcs are made from their code.
        if (!pass->calcs[index]->details) {
            print_narrowed_calc(sph, pass->calcs[index], &code);
            wm_text_print(&checked_calcs, "/%s.cl ", pass->calcs[index]->name);
        }
    wm_program *program = NULL;
    const wm_status status =
        wm_program_build(own.sub->device, "declarations", &code, sph->description->precision, &program);
    wm_text_free(&code);
    return status;
}

// Compiles all calcs of one of the tiny cases. With `wrong`, it compiles only that, in place of its namesake.
static wm_status compile_case(const char *name, const char *override, const wm_calc *wrong) {
    wm_case *description = NULL;
    wm_simulation simulation = {0};
    const wm_case_request request = {.path = source_path(text_of("tests/kernels/cases/%s.yaml", name)),
                                     .overrides = &override,
                                     .override_count = override != NULL};
    REQUIRE_OK(wm_case_read(&request, &description));
    REQUIRE_OK(wm_models_create(wm_models, description, &partitions, &simulation));
    const wm_sph *sph = simulation.model;
    wm_status status =
        wrong ? compile_pass(sph, &(wm_pass){.set = wrong->set, .calcs = {wrong}, .calc_count = 1}) : WM_OK;
    const wm_schedule *const schedules[] = {&sph->schedules[0], &sph->schedules[1], &sph->on_demand};
    for (size_t index = 0; !wrong && index < WM_COUNT(schedules); index++)
        for (int pass = 0; status == WM_OK && pass < schedules[index]->pass_count; pass++)
            status = compile_pass(sph, &schedules[index]->passes[pass]);
    wm_simulation_destroy(&simulation);
    wm_case_free(description);
    return status;
}

static void every_calc_keeps_to_its_declarations(void) {
    static const char *const cases[][2] = {{"sph_tank"},
                                           {"bodies", "sph.turbulence=true"},
                                           {"gas"},
                                           {"sheets"},
                                           {"edac", "sph.boundaries=wall"},
                                           {"open_flow"},
                                           {"back_pressure"},
                                           {"pastes"},
                                           {"openings"},
                                           {"own_calcs", "sph.density=summation"}};
    for (size_t index = 0; index < WM_COUNT(cases); index++)
        REQUIRE_OK(compile_case(cases[index][0], cases[index][1], NULL));
    for (const wm_embedded_file *file = wm_embedded_kernels; file->path; file++)
        if (strstr(file->text, "\nAPPLY(") || strstr(file->text, "\nFINISH("))
            CHECK_CONTAINS(wm_text_string(&checked_calcs), strrchr(file->path, '/'));
    wm_text_free(&checked_calcs);
}

static void an_undeclared_read_is_caught(void) {
    const wm_calc of_a_neighbour = {
        .name = "continuity",
        .kind = WM_PAIRWISE,
        .reads = "position velocity density rest_density?",
        .neighbour_reads = {"position velocity density rest_density?", "position"},
        .writes = "density",
        .integrating = true};
    CHECK_FAILS(compile_case("bodies", NULL, &of_a_neighbour), WM_FAILED, "no member named 'motion'");
    const wm_calc of_its_own = {.name = "tait_pressure", .writes = "pressure"};
    CHECK_FAILS(compile_case("sph_tank", NULL, &of_its_own), WM_FAILED, "no member named 'density'");
}

static void an_undeclared_write_is_caught(void) {
    const wm_calc of_a_rate = {.name = "shifting",
                               .kind = WM_PAIRWISE,
                               .reads = "position density",
                               .neighbour_reads = {"position density", "position"},
                               .writes = "position",
                               .integrating = true};
    CHECK_FAILS(compile_case("sph_tank", NULL, &of_a_rate), WM_FAILED,
                "no member named 'density' in 'own_rates");
    const wm_calc of_a_value = {.name = "tait_pressure", .reads = "density pressure"};
    CHECK_FAILS(compile_case("sph_tank", NULL, &of_a_value), WM_FAILED, "cannot assign");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(an_undeclared_read_is_caught), TEST(an_undeclared_write_is_caught),
                                      TEST(every_calc_keeps_to_its_declarations)};
    return run_tests_on(&partitions, argc, argv, tests, WM_COUNT(tests));
}
