// Fluid that is poured, or that starts from the particles of a file.
#include "engine/sph/setup/flood_fill.h"
#include "engine/sph/setup/sites.h"
#include "io/files/files.h"
#include "tests/support/geometry_files.h"
#include "tests/support/particles.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A tank of 0.6 by 0.4 m inside, parted by a wall that rises 0.2 m from its floor.
static const char tank_case[] = "wavemote: 1\n"
                                "domain: {min: [0, 0], max: [1, 0.6]}\n"
                                "time: {end: 4 ms}\n"
                                "report: none\n"
                                "snapshots: {every: 4 ms}\n"
                                "sph:\n"
                                "  spacing: 20 mm\n"
                                "  gravity: [0, -10]\n"
                                "  boundaries: {x: wall, y: [wall, open]}\n"
                                "  bodies:\n"
                                "    tank: {box: {min: [0.2, 0.1], max: [0.8, 0.6]}, hollow: {thickness: "
                                "0.06, side: outside}, where: y < 0.5}\n"
                                "    wall: {box: {min: [0.4, 0.1], max: [0.5, 0.3]}}\n"
                                "    raft: {box: {min: [0.6, 0.2], max: [0.7, 0.24]}}\n"
                                "  fluids:\n"
                                "    pond: {material: water, pour: {from: [0.3, 0.15], level: 0.28}}\n";

typedef struct tally {
    int count;
    double worst_pressure; // against a surface at y = 0.4
    wm_sph_site last;
} tally;

static wm_status count_site(void *context, const wm_sph_site *site) {
    tally *sum = context;
    if (site->is_fluid) {
        sum->count++;
        sum->worst_pressure =
            fmax(sum->worst_pressure, fabs(site->pressure - 1e4 * (0.4 - site->position[1])));
        sum->last = *site;
    }
    return WM_OK;
}

static tally fluid_of(wm_case *description) {
    wm_sph_lattice lattice;
    tally sum = {0};
    REQUIRE_OK(wm_sph_lattice_plan(description, false, 1, &lattice));
    wm_sph_fit fit;
    REQUIRE_OK(wm_sph_fit_make(description, &lattice, &fit));
    REQUIRE_OK(wm_sph_visit_sites(&fit, 0, 1, count_site, &sum, NULL));
    wm_sph_fit_free(&fit);
    wm_case_free(description);
    return sum;
}

// A raft and a stone, which the fluid is poured or drawn around.
static void pressure_goes_on_under_a_body(void) {
    static const char *const fluids[] = {
        "pour: {from: [0.05, 0.05], level: 0.4}",
        "where: y < 0.4 and not (0.2 < x < 0.5 and y > 0.3) and not (0.6 < x < 0.9 and 0.1 < y < 0.2)"};
    for (size_t index = 0; index < WM_COUNT(fluids); index++) {
        const char *text =
            text_of("wavemote: 1\ndomain: {min: [0, 0], max: [1, 0.6]}\ntime: {end: 4 ms}\n"
                    "sph:\n  spacing: 20 mm\n  gravity: [0, -10]\n  boundaries: {x: wall, y: [wall, open]}\n"
                    "  bodies:\n    raft: {box: {min: [0.2, 0.3], max: [0.5, 0.5]}}\n    stone: {box: {min: "
                    "[0.6, 0.1], max: [0.9, 0.2]}}\n"
                    "  fluids:\n    sea: {material: water, %s}\n",
                    fluids[index]);
        CHECK_BETWEEN(fluid_of(require_case(text, NULL)).worst_pressure, 0, 1);
    }
    // Beside a sheet that leans over it.
    const char *leaning =
        "wavemote: 1\ndomain: {min: [0, 0], max: [1, 0.6]}\ntime: {end: 4 ms}\n"
        "sph:\n  spacing: 20 mm\n  gravity: [0, -10]\n  boundaries: {x: wall, y: [wall, open]}\n"
        "  bodies: {dam: {box: {center: [0.71, 0], size: [0, 1.2]}, rotate: 14 deg}}\n"
        "  fluids:\n    sea: {material: water, where: y < 0.4 and x < 0.71 - y * tan(14 deg)}\n";
    CHECK_BETWEEN(fluid_of(require_case(leaning, NULL)).worst_pressure, 0, 200);
}

static void fluid_fills_what_it_reaches(void) {
    CHECK(fluid_of(require_case(tank_case, NULL)).count == 10 * 9);
    const tally over = fluid_of(require_case(tank_case, OVERRIDES("sph.fluids.pond.pour.level=0.4")));
    CHECK(over.count == 30 * 15 - 5 * 10 - 5 * 2);
    CHECK_NEAR(over.worst_pressure, 0, 1e-9);
    CHECK(fluid_of(require_case(tank_case, OVERRIDES("sph.fluids.pond.where=x < 0.36"))).count == 8 * 9);
    // Beside the tank, and across the period but not under it.
    CHECK(fluid_of(require_case(tank_case, OVERRIDES("sph.fluids.pond.pour.from=[0.05, 0.1]",
                                                     "sph.boundaries.x=periodic",
                                                     "sph.bodies.raft.box={min: [0.4, 0], max: [0.5, 0.1]}")))
              .count == 14 * 12 + 45 * 2);
    CHECK(fluid_of(require_case(
                       tank_case,
                       OVERRIDES("sph.gravity=[10, 0]", "sph.boundaries.y=wall",
                                 "sph.fluids.pond={material: water, pour: {from: [0.9, 0.3], level: 0.88}}")))
              .count == 6 * 30);
}

static void leaks_and_bad_seeds_are_refused(void) {
    static const refusal refusals[] = {
        {"sph.fluids.pond.pour.level=0.55", "fluid 'pond' leaks out of 'tank' near (0.13, 0.51)"},
        {"sph.bodies.tank.where=abs(x - 0.25) > 0.01 or y > 0.2", "leaks out of 'tank' near (0.25, 0.03)"},
        {"sph.fluids.pond.pour.from=[0.45, 0.2]", "lies in the body 'wall'"},
        {"sph.fluids.pond.pour.from=[0.3, 0.3]", "must lie under its level"},
        {"sph.fluids.pond.where=x > 0.5", "outside its own shape"},
        {"sph.fluids.pond.particles=a.csv", "give 'pour' or 'particles', not both"}};
    check_overrides_refused(tank_case, refusals, WM_COUNT(refusals));
    check_case_refused(tank_case,
                       OVERRIDES("sph.fluids.pond.pour.from=[0.05, 0.1]", "sph.boundaries.x=[wall, open]"),
                       "leaks through the open side '+x'");
}

// 850 million sites, between a wall and a beach that only its condition describes.
static void a_fine_pour_takes_whole_rows(void) {
    wm_case *description = require_case(
        plane_case, OVERRIDES("sph.spacing=0.02 mm", "sph.bodies={beach: {where: y < x - 0.6}}",
                              "sph.fluids={pond: {material: water, pour: {from: [0.1, 0.1], level: 0.42}}}"));
    const char *note = strstr(description->notes, "poured: ");
    REQUIRE(note);
    CHECK_NEAR(strtod(note + strlen("poured: "), NULL), 0.42 - 0.4 * 0.4 / 2, 2e-5);

    wm_sph_flood_request pour = {.name = "pond", .seed = {0.1, 0.1}, .level = 0.42, .work = 10000};
    wm_shape confines = description->sph->fluids[0].shape;
    CHECK_FAILS(wm_sph_flood_fill(description, &pour, &description->arena, &confines), WM_BAD_INPUT,
                "'pond' is too fine to pour");
    wm_case_free(description);
}

static const char listed[] = "sph.fluids.pond={material: water, particles: a.csv}";

static void tables_give_particles_their_state(void) {
    const wm_input_file table = text_file("a.csv", "name;X (mm);Y (mm);vx [cm/s];vy;rho\n"
                                                   "in the wall;450;200;0;0;1000\n"
                                                   "free;301,5;250;20;-1,5;1002\n");
    const tally sum = fluid_of(require_case_with(tank_case, listed, table));
    CHECK(sum.count == 1 && sum.last.position[0] == 0.3015 && sum.last.position[1] == 0.25);
    CHECK(sum.last.velocity[0] == 0.2 && sum.last.velocity[1] == -1.5 && sum.last.density == 1002);
    const tally given = fluid_of(require_case_with(
        tank_case, "sph.fluids.pond={material: water, particles: a.csv, velocity: [0, 0], pressure: 50}",
        table));
    CHECK(given.last.velocity[0] == 0 && given.last.pressure == 50 && given.last.density == 0);

    static const refusal tables[] = {
        {"x,z\n0.3,0.2\n", "needs one column 'y'"},
        {"x,y,velocity_x\n0.3,0.2,1\n", "needs one column 'velocity_y'"},
        {"x,y\n0.3,0.2\n300,200\n", "a.csv:3: error: particle 2 is at x = 300 m, outside the domain"},
        {"x,y,z\n0.3,0.2,0.1\n", "leaves the plane z = 0"},
        {"x,y,pressure\n0.3,0.2,nan\n", "a.csv:2:9: error: this row has no finite value"},
        {"x,y,density\n0.3,0.2,0\n", "a density of 0"},
        {"0.3,0.2,1,1\n", "needs a first line that names its columns"},
        {"\211HDF\r\n\032\nand no more", "a.csv"}};
    for (size_t index = 0; index < WM_COUNT(tables); index++)
        check_refused_with(tank_case, listed, text_file("a.csv", tables[index].input), tables[index].message);
}

static void runs_agree_on_ranks_resume_and_go_on_from_a_snapshot(void) {
    wm_facets facets = {0};
    add_ball(&facets, (double[]){0.3, 0.2, 0}, 0.05, 3);
    const char *const paths[] = {
        save_file(binary_stl("a.stl", &facets)),
        write_scratch("a.csv", "x,y,u,v,density\n0.6,0.45,0.1,-1,1001\n0.621,0.452,0,-1,1000\n0.61,0.47,0,-1,"
                               "1000\n0.33,0.29,0,0,1000\n")};
    free(facets.items);
    const char *path = write_case(text_of("%s    drop: {material: water, particles: a.csv}\n", tank_case));
    const char *options = "--set 'sph.bodies.raft={stl: a.stl}' --set sph.sound_speed=20";
    const char *whole = CHECK_SAME_ON_RANKS(path, options, 3),
               *broken = run_case(2, path, text_of("%s --steps 6", options));
    const particle_snapshot start = read_particles(whole, 0), end = read_last_particles(whole);
    CHECK_NEAR(start.pressure[start.count - 4], 1000 * 400 * (pow(1.001, 7) - 1) / 7, 0.01);
    CHECK_NEAR(start.position[3 * (start.count - 3)], 0.621, 1e-7);

    const char *later = text_of(
        "--set 'sph.fluids={all: {material: water, particles: %s/snapshots/particles_000001.hdf}}'", whole);
    const particle_snapshot again = read_particles(run_case(1, path, text_of("%s %s", options, later)), 0);
    REQUIRE(again.count == end.count);
    double largest = 0;
    for (size_t index = 0; index < 3 * end.count; index++)
        largest = fmax(largest, fabs(again.position[index] - end.position[index]) +
                                    fabs(again.velocity[index] - end.velocity[index]) +
                                    fabs(again.pressure[index / 3] - end.pressure[index / 3]));
    CHECK_BETWEEN(largest, 0, 1e-7);
    CHECK_ERROR(run_program(1, "check %s %s --set sph.spacing=10mm", path, later), 2,
                "have a spacing of 0.02 m");

    CHECK(unlink(paths[0]) == 0 && unlink(paths[1]) == 0);
    REQUIRE_EXIT(run_program(1, "resume %s", broken), 0);
    CHECK_SAME_RUNS(whole, broken);
}

static const char warm_case[] =
    "wavemote: 1\ndomain: {min: [0, 0], max: [0.2, 0.2]}\ntime: {end: 1 ms}\nreport: none\n"
    "snapshots: {every: 1 ms, fields: [velocity, pressure, density, temperature, temperature_rise, heating, "
    "dye, spin]}\n"
    "sph:\n  spacing: 20 mm\n  sound_speed: 20\n  heat: {temperature: 290 K}\n"
    "  properties: {dye: {unit: m, initial: 1 m}, spin: {vector: true}}\n"
    "  fluids: {drop: {material: water, particles: warm.csv}}\n";

static void check_warm_start(const char *path, const char *particles, const char *exported) {
    static const struct {
        const char *name;
        double values[2];
    } columns[] = {{"x", {0.05, 0.15}},     {"velocity_y", {-1, 2}}, {"temperature", {300, 350.5}},
                   {"dye", {0.002, 0.003}}, {"spin_x", {4, 5}},      {"spin_y", {6, 7}}};
    const char *folder =
        run_case(1, path, text_of("--steps 0 --set sph.fluids.drop.particles=%s", particles));
    REQUIRE_EXIT(run_program(1, "export %s --time 0 -o %s", folder, exported), 0);
    for (size_t index = 0; index < WM_COUNT(columns); index++) {
        const probe_column found = read_csv_column(exported, columns[index].name);
        REQUIRE(found.count == 2);
        for (int row = 0; row < 2; row++)
            CHECK_NEAR(found.values[row] / columns[index].values[row], 1, 1e-6);
    }
    if (wm_path_has_ending(particles, "warm.csv"))
        check_warm_start(path, text_of("%s/snapshots/particles_000000.hdf", folder),
                         scratch_path("third.csv"));
}

static void temperatures_and_properties_come_from_tables_snapshots_and_exports(void) {
    const char *path = write_case(warm_case), *exported = scratch_path("exported.csv");
    write_scratch(
        "warm.csv",
        "x,y,u,v,Temperature (K),dye_mm,spin:0,spin:1\n0.05,0.1,0,-1,300,2,4,6\n0.15,0.1,0,2,350.5,3,5,7\n");
    check_warm_start(path, "warm.csv", exported);
    check_warm_start(path, exported, scratch_path("second.csv"));
}

int main(int argc, char **argv) {
    static const test_case tests[] = {
        TEST(fluid_fills_what_it_reaches),
        TEST(pressure_goes_on_under_a_body),
        TEST(leaks_and_bad_seeds_are_refused),
        TEST(a_fine_pour_takes_whole_rows),
        TEST(tables_give_particles_their_state),
        TEST(temperatures_and_properties_come_from_tables_snapshots_and_exports),
        TEST(runs_agree_on_ranks_resume_and_go_on_from_a_snapshot)};
    return RUN_TESTS(argc, argv, tests);
}
