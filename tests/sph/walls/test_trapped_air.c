// Air that cannot escape or enter, against hydrostatics and Boyle's law.
#include "engine/sph/physics/air/regions.h"
#include "tests/support/wall_cases.h"

#include <stdlib.h>

static void an_upturned_glass_stays_full(void) {
    const char *folder = run_wall_case("upturned_glass", "");
    CHECK_NEAR(reported("pressure", mean_after(folder, "in_glass", "pressure", 0.5)), -1030 * 9.81 * 0.1, 20);
    CHECK_NEAR(mean_after(folder, "in_basin", "surface_height", 0.5), 0.1, 0.002);
}

// The liquid starts without pressure, so the air over it starts at that of the atmosphere, and expands by 1%.
static void a_glass_with_air_in_it_holds_its_column(void) {
    const char *folder = run_wall_case(
        "upturned_glass",
        "--set time.end=2s --set 'sph.fluids.basin={material: milk, where: y < level or inside and y < 0.2 "
        "m}' "
        "--set 'probes.in_glass.point=[0, 0.17 m]' --set 'probes.column={surface_height: [0]}'");
    CHECK_NEAR(reported("pressure", mean_after(folder, "in_glass", "pressure", 1)), -1030 * 9.81 * 0.07, 50);
    CHECK_NEAR(reported("column", mean_after(folder, "column", "surface_height", 1)), 0.1995, 0.003);
}

// Over the first 0.7 s the head is about 0.13 m. The mouth of a thin tube loses the flow's dynamic pressure
// once more.
static void a_siphon_runs(void) {
    const char *folder = run_wall_case("siphon", "--set time.end=0.8s");
    const double head = last_value(folder, "level", "surface_height") - 0.18;
    CHECK_NEAR(reported("speed", mean_after(folder, "crest", "velocity_x", 0.7) / sqrt(9.81 * head)), 1,
               0.15);
    CHECK_BETWEEN(reported("suction", mean_after(folder, "suction", "pressure", 0.7)), -3000, -9810 * 0.13);
}

static void a_bell_has_the_lift_of_its_air(void) {
    const char *folder = run_wall_case("diving_bell", "");
    CHECK_NEAR(reported("lift", mean_after(folder, "lift", "force_y", 1) / (9810 * 0.22 * 0.11)), 1, 0.05);
    CHECK(isnan(last_value(folder, "in_pocket", "density")) && summary_number(folder, "air_pockets") == 1);
}

// In a liquid this heavy, the air at the mouth has 1 + 0.19 * 20 / 10.33 atmospheres less its own rise.
static void a_deep_bell_follows_boyle(void) {
    const char *folder = run_wall_case(
        "diving_bell", "--set time.end=2.5s --set 'materials={heavy: {density: 20000}}' "
                       "--set 'sph.fluids.tank={material: heavy, where: y < level and not pocket}' "
                       "--set 'probes.inner={surface_height: [0]}' --set 'probes.mouth={point: [0, 0.1 m], "
                       "field: pressure}'");
    double rise = 0;
    for (int round = 0; round < 50; round++)
        rise = 0.08 * (1 - 101325 / (101325 + 20000 * 9.81 * (0.2 - rise - rise * 0.16 / 0.44)));
    const double lift = 20000 * 9.81 * (0.22 * 0.11 - 0.16 * rise);
    CHECK_NEAR(reported("lift", mean_after(folder, "lift", "force_y", 1.5) / lift), 1, 0.05);
}

static void a_lowered_bell_takes_its_air_along(void) {
    const double walls = 0.166 * 0.103 - 0.016, air = 0.016 * 101325 / (101325 + 9810 * 0.23);
    const double lift =
        mean_after(run_wall_case("lowered_bell", "--set time.end=3s"), "lift", "force_y", 1.5);
    CHECK_NEAR(reported("lift", lift / (9810 * (walls + air))), 1, 0.1);
}

// A thin free bell lifts off the floor with its air, in a turbulent liquid.
static void sheets_air_and_seepage_keep_their_bits(void) {
    const char *path = source_path("tests/kernels/cases/sheets.yaml"),
               *options = "--set dp=20mm --set time.end=0.25s --set 'sph.bodies.bell.free.velocity=[0.9, 0]'";
    const char *folder = CHECK_SAME_ON_RANKS(path, options, 3);
    CHECK(summary_number(folder, "rebuilds") > 16 && summary_number(folder, "air_pockets") == 1);
    CHECK_SAME_AFTER_RESUME(folder, path, options, 2, 1);
}

// The sizes of regions in a random slab, against a flood fill cell by cell.
enum { NX = 70, NY = 9, NZ = 5 };

// NOLINTNEXTLINE(misc-no-recursion): each call fills a cell.
static int flood(bool (*is_empty)[NY][NX], int x, int y, int z) {
    x = (x + NX) % NX;
    z = (z + NZ) % NZ;
    if (y < 0 || y >= NY || !is_empty[z][y][x])
        return 0;
    is_empty[z][y][x] = false;
    int count = 1;
    for (int side = 0; side < 6; side++)
        count += flood(is_empty, x + (side == 0) - (side == 1), y + (side == 2) - (side == 3),
                       z + (side == 4) - (side == 5));
    return count;
}

static void regions_match_a_flood_fill(void) {
    const wm_sph_lattice lattice = {.dimensions = 3, .periodic = {true, false, true}, .sites = {NX, NY, NZ}};
    uint64_t state = 17;
    for (int trial = 0; trial < 20; trial++) {
        uint64_t liquid[NZ][NY][2] = {0}, walls[NZ * NY * 2] = {0};
        bool is_empty[NZ][NY][NX];
        for (int cell = 0; cell < NX * NY * NZ; cell++) {
            const int x = cell % NX, y = cell / NX % NY, z = cell / NX / NY;
            state = state * 6364136223846793005U + 1442695040888963407U;
            is_empty[z][y][x] = (int)(state >> 40) % 100 < 15 + trial;
            liquid[z][y][x / 64] |= (uint64_t)!is_empty[z][y][x] << x % 64;
        }
        wm_air_runs runs = {0};
        wm_air_regions regions = {0};
        REQUIRE_OK(wm_air_find_regions(&lattice, (wm_air_marks){liquid[0][0], walls, 0}, &runs, &regions));
        size_t found = 0;
        for (int cell = 0; cell < NX * NY * NZ; cell++) {
            const int count = flood(is_empty, cell % NX, cell / NX % NY, cell / NX / NY);
            if (count > 0)
                CHECK(found < regions.count && regions.items[found++].cells == count);
        }
        CHECK(found == regions.count);
        free(runs.items);
        free(regions.items);
    }
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(regions_match_a_flood_fill),
                                      LONG_TEST(an_upturned_glass_stays_full),
                                      LONG_TEST(a_glass_with_air_in_it_holds_its_column),
                                      LONG_TEST(a_siphon_runs),
                                      TEST(a_bell_has_the_lift_of_its_air),
                                      LONG_TEST(a_deep_bell_follows_boyle),
                                      LONG_TEST(a_lowered_bell_takes_its_air_along),
                                      TEST(sheets_air_and_seepage_keep_their_bits)};
    return RUN_TESTS(argc, argv, tests);
}
