// `info` and `export`, and what all post-processing commands do with bad input and failing output.
#include "io/post/describe.h"
#include "io/render/render.h"
#include "tests/support/made_snapshots.h"
#include "tests/support/small_runs.h"

#include <hdf5.h>
#include <math.h>
#include <string.h>

static const char *const commands[] = {
    "info",          "export --where 'x > 0'",  "export --dataset VTKHDF/Points",
    "sample --grid", "spectrum --probe bottom", "render -o out.gif"};

static void info_needs_no_device(void) {
    const char *line =
        text_of("OCL_ICD_VENDORS=%s %s info %s", scratch_path("none"), program_line(1), tank_run());
    const char *text = REQUIRE_EXIT(run_shell("%s", line), 0).output;
    CHECK_CONTAINS(text, "probe bottom");
    CHECK_CONTAINS(text, "4 snapshots");
    CHECK_CONTAINS(text, "175 particles in 2-D");
    CHECK_CONTAINS(REQUIRE_EXIT(run_shell("%s/checkpoint.h5", line), 0).output, "case/text");
    CHECK_CONTAINS(REQUIRE_EXIT(run_shell("%s/results.h5", line), 0).output, "pressure");
    CHECK_CONTAINS(REQUIRE_EXIT(run_shell("%s/snapshots/particles.hdf.series", line), 0).output,
                   "velocity_y");
}

static void export_gives_the_stored_values(void) {
    const char *csv = output_of(
        ".csv", "export %s --time 0 --where 'x < 10 cm' --field pressure --field velocity", tank_run());
    const probe_column height = read_csv_column(csv, "y"), pressure = read_csv_column(csv, "pressure");
    REQUIRE(height.count == 50 && read_csv_column(csv, "velocity_y").count == 50);
    for (size_t row = 0; row < height.count; row++)
        CHECK_NEAR(pressure.values[row], 9810 * (0.2 - height.values[row]), 20);
    CHECK(read_csv_column(output_of(".csv", "export %s --time 10ms:20ms", tank_run()), "id").count == 350);

    const char *probe = read_file(text_of("%s/probes/bottom.csv", tank_run()), NULL);
    CHECK(strcmp(run_program(1, "export %s --probe bottom", tank_run()).output, probe) == 0);
    CHECK(strcmp(run_program(1, "export %s/results.h5 --probe bottom.pressure", tank_run()).output, probe) ==
          0);
}

static double code(const double point[3]) {
    return round(20 * point[0]) + 100 * round(20 * point[1]) + 10000 * round(20 * point[2]);
}

static void an_image_keeps_its_order(void) {
    const char *image = make_snapshot((made_snapshot){true, 3, 20, .field = code});
    const probe_column values =
        read_csv_column(output_of(".csv",
                                  "export %s --field 'Ez / (1 V/m) - 20 * (x + 100 * y + 10000 * z) / (1 m)' "
                                  "--field rest=Ez-2e5*z*1V/m^2",
                                  image),
                        "rest");
    const char *dump = output_of(".csv", "export %s --dataset VTKHDF/PointData/Ez", image);
    const probe_column stored = read_csv_column(dump, "value"), planes = read_csv_column(dump, "index_0");
    REQUIRE(values.count == 9261 && stored.count == 9261);
    double worst = 0;
    for (size_t row = 0; row < values.count; row++) {
        const size_t within_plane = row % 21 + 100 * (row / 21 % 21);
        worst = fmax(worst, fabs(values.values[row] - (double)within_plane) +
                                fabs(stored.values[row] - 10000 * planes.values[row] - (double)within_plane));
    }
    CHECK_NEAR(worst, 0, 1e-9);
}

static void names_stay_text(void) {
    const char *options = "--field '-pressure' --field 'max(x, y)' --field '+x'";
    CHECK_CONTAINS(run_program(1, "export %s %s", tank_run(), options).output,
                   "time,x,y,\"'-pressure\",\"max(x, y)\",\"'+x\"\n");
    size_t size;
    const char *vtk = read_file(output_of(".vtk", "export %s %s", tank_run(), options), &size);
    CHECK(memmem(vtk, size, "\nmax%28x%2C%20y%29 1 175 ", 25) != NULL);

    // An index that names a file elsewhere is not followed there.
    const char *outside = make_snapshot((made_snapshot){true, 2, 4, .field = code});
    const char *index = write_scratch("fields.hdf.series",
                                      text_of("{\"files\": [{\"name\": \"%s\", \"time\": 0}]}", outside));
    CHECK_ERROR(run_program(1, "export %s", index), 2, "has no snapshots");
}

static void mistakes_are_named(void) {
    static const char *const mistakes[][2] = {
        {"export --field presure", "did you mean 'pressure'"},
        {"export --where 'pressure > 1 m'", "cannot combine"},
        {"export --where x", "needs a condition"},
        {"export --time 20", "lies outside the snapshots"},
        {"export --time 2m", "is not a time"},
        {"export -o out.txt", "must end in .csv or .vtk"},
        {"export -o nowhere/out.csv", "there is no folder"},
        {"export --probe bottom --where 'x > 0'", "does not go with"},
        {"export --dataset case/text", "no dataset of numbers"},
        {"sample", "say where to sample"},
        {"sample --point 1,2,3", "needs 2 values"},
        {"sample --point 1,1/0", "in --point"},
        {"sample --grid --line 0,0:1,1", "does not go with"},
        {"sample --grid --count 0", "whole numbers of 1 or more"},
        {"sample --grid --count 1e9", "give a smaller --count"},
        {"sample --grid --degree 3", "0 or 1 for particles"},
        {"sample --plane z=0", "has no 'z'"},
        {"sample --points missing.csv", "missing.csv: error: cannot open"},
        {"render", "needs -o"},
        {"render -o out.png --slice y", "this is 2-D"},
        {"render -o out.png --box 1,1:0,0", "no usable length"},
        {"render -o out.png --field pressure --range 1m:2m", "is not a pressure"},
        {"render -o out.png --colours jet", "ocean, ember"},
        {"render -o out.png --width 1 --width 2", "given twice"},
    };
    const char *folder = fresh_path("empty");
    for (size_t index = 0; index < WM_COUNT(mistakes); index++)
        CHECK_ERROR(run_shell("mkdir -p %s && cd %s && %s %s %s", folder, folder, program_line(1),
                              mistakes[index][0], tank_run()),
                    2, mistakes[index][1]);
    CHECK(list_folder(folder).count == 0);
}

static void foreign_files_are_refused(void) {
    size_t size;
    const char *bytes = read_file(text_of("%s/snapshots/particles_000001.hdf", tank_run()), &size);
    const char *sources[] = {scratch_path("short.hdf"),
                             scratch_path("foreign.hdf"),
                             write_scratch("empty.hdf", ""),
                             tank_case(),
                             scratch_path("missing"),
                             source_path("cases"),
                             "/dev/null",
                             write_scratch("cut.hdf.series", "{\"files\": [")};
    write_bytes(sources[0], bytes, size / 2);
    H5Fclose(H5Fcreate(sources[1], H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT));
    for (size_t source = 0; source < WM_COUNT(sources); source++)
        for (size_t command = 0; command < WM_COUNT(commands); command++)
            CHECK_ERROR(run_shell("cd %s && %s %s %s", scratch_path(""), program_line(1), commands[command],
                                  sources[source]),
                        2, "error: ");
}

static wm_status draw(const char *path) {
    wm_sequence frames;
    wm_renderer *renderer = NULL;
    wm_canvas *canvas;
    const wm_render_request request = {.frames = &frames, .view.width = 320};
    wm_status status = wm_sequence_open(path, &frames);
    if (status == WM_OK)
        status = wm_renderer_open(&request, &renderer);
    if (status == WM_OK)
        status = wm_renderer_draw(renderer, 0, &canvas);
    wm_renderer_close(renderer);
    wm_sequence_free(&frames);
    return status;
}

// A changed value cannot be told from a true one, but changed structure must be refused.
static void damage_never_crashes(void) {
    const char *originals[] = {text_of("%s/snapshots/particles_000001.hdf", tank_run()),
                               text_of("%s/snapshots/fields_000001.hdf", box_run()),
                               text_of("%s/results.h5", tank_run())};
    const char *path = scratch_path("damaged.hdf");
    uint64_t seed = 5;
    for (size_t original = 0; original < WM_COUNT(originals); original++) {
        size_t size;
        char *bytes = read_file(originals[original], &size);
        int refusals = 0;
        for (int trial = 0; trial < 400; trial++) {
            char *victim = bytes + random_bits(&seed) % WM_MIN(size, 8000);
            const char kept = *victim;
            *victim = (char)(kept ^ (trial % 2 ? 0xFF : 0x40));
            write_bytes(path, bytes, size);
            *victim = kept;
            wm_text text = {0};
            const wm_status status = wm_describe(path, &text);
            CHECK(status != WM_FAILED && (trial % 4 != 0 || draw(path) != WM_FAILED));
            refusals += status == WM_BAD_INPUT;
            wm_text_free(&text);
        }
        CHECK(refusals > 20);
    }
}

static void a_file_is_whole_or_untouched(void) {
    static const char *const outputs[][2] = {
        {"export", "csv"}, {"export", "vtk"}, {"sample --grid", "csv"}, {"render", "png"}, {"render", "gif"}};
    for (size_t index = 0; index < WM_COUNT(outputs); index++) {
        const char *folder = fresh_path("outputs"), *path = text_of("%s/old.%s", folder, outputs[index][1]);
        const char *command = text_of("%s %s %s -o %s", program_line(1), outputs[index][0], tank_run(), path);
        REQUIRE_EXIT(run_shell("mkdir %s && %s && cp %s %s.copy", folder, command, path, folder), 0);
        const size_t count = list_folder(folder).count;
        CHECK_ERROR(run_shell("ulimit -f 2 && %s", command), 1, "cannot write");
        CHECK(list_folder(folder).count == count && run_shell("cmp %s %s.copy", path, folder).status == 0);
    }
}

static void an_old_map_is_drawn_but_not_its_coordinates(void) {
    const char *folder = source_path("tests/io/kept/version_1/spectra");
    REQUIRE_EXIT(run_program(1, "render '%s' --probe map -o %s.png", folder, fresh_path("map")), 0);
    CHECK_ERROR(run_program(1, "render '%s' --probe map.x -o %s.png", folder, fresh_path("map")), 2,
                "has no numbers to draw");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(info_needs_no_device),
                                      TEST(an_old_map_is_drawn_but_not_its_coordinates),
                                      TEST(export_gives_the_stored_values),
                                      TEST(an_image_keeps_its_order),
                                      TEST(names_stay_text),
                                      TEST(mistakes_are_named),
                                      TEST(foreign_files_are_refused),
                                      TEST(damage_never_crashes),
                                      TEST(a_file_is_whole_or_untouched)};
    return RUN_TESTS(argc, argv, tests);
}
