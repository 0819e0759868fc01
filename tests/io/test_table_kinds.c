// A table's kind goes through the files, and no name that a user gives a property changes it.
#include "io/results/results.h"
#include "io/results/results_file.h"
#include "io/results/sweep_file.h"
#include "tests/support/pages.h"
#include "tests/support/program.h"

#include <string.h>

// The columns are in the order in which they are read.
static const struct {
    wm_table_kind kind;
    bool repeated;
    const char *columns[6];
} examples[] = {
    {WM_SERIES_TABLE, false, {"time", "Q"}},
    {WM_SERIES_TABLE, false, {"time", "frequency"}},
    {WM_SERIES_TABLE, false, {"time", "run"}},
    {WM_SERIES_TABLE, false, {"time", "S11_dB"}},
    {WM_SERIES_TABLE, true, {"time", "delay", "Q"}},
    {WM_SPECTRUM_TABLE, false, {"frequency", "directivity", "peak_phi"}},
    {WM_SPECTRUM_TABLE, true, {"time", "wavelength", "flux"}},
    {WM_S_PARAMETERS_TABLE, false, {"frequency", "S11_dB", "S11_real", "S11_imaginary"}},
    {WM_IMPEDANCE_TABLE, false, {"frequency", "Z11_real", "Z11_imaginary"}},
    {WM_IMPEDANCE_TABLE, false, {"frequency", "attenuation", "impedance_real", "impedance_imaginary"}},
    {WM_RESONANCES_TABLE, false, {"frequency", "Q", "amplitude", "error"}},
    {WM_RESONANCES_TABLE, true, {"time", "frequency", "Q", "amplitude", "error"}},
    {WM_FIELD_TABLE, false, {"wavelength", "Ez_real", "Ez_imaginary", "x", "y"}},
    {WM_PATTERN_TABLE, false, {"frequency", "directivity", "phi", "theta"}},
};

static const char *write_example(size_t index) {
    wm_probe_column columns[6];
    size_t count = 0;
    for (; examples[index].columns[count]; count++)
        columns[count] = (wm_probe_column){examples[index].columns[count], "1"};
    wm_probe_tables tables = {0};
    wm_probe_table *table;
    REQUIRE_OK(wm_probe_tables_add(&tables, "P", columns, count, &table));
    table->kind = examples[index].kind;
    table->repeated = examples[index].repeated;
    const char *path = fresh_path("results");
    wm_output_file file;
    REQUIRE_OK(wm_output_file_create(NULL, path, &wm_results_format, &file));
    REQUIRE_OK(wm_output_file_close(&file, wm_results_write_probes(&file, &tables)));
    REQUIRE_OK(wm_file_publish(path));
    wm_probe_tables_free(&tables);
    return path;
}

static void check_example(const char *path, size_t index) {
    wm_probe_tables tables = {0};
    REQUIRE_OK(wm_results_read_probes(path, "P", &tables));
    const wm_probe_table *table = tables.list.items[0];
    CHECK(table->kind == examples[index].kind && table->repeated == examples[index].repeated);
    for (size_t column = 0; column < table->column_count; column++)
        CHECK(strcmp(table->columns[column].name, examples[index].columns[column]) == 0);
    wm_probe_tables_free(&tables);
}

static void kinds_are_stored_and_found_for_old_files(void) {
    for (size_t index = 0; index < WM_COUNT(examples); index++) {
        const char *path = write_example(index);
        check_example(path, index);
        const hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
        REQUIRE(H5Adelete_by_name(file, "probes/P", "kind", H5P_DEFAULT) >= 0);
        REQUIRE(!examples[index].repeated ||
                H5Adelete_by_name(file, "probes/P", "solve_axis", H5P_DEFAULT) >= 0);
        REQUIRE(H5Fclose(file) >= 0);
        check_example(path, index);
    }
}

static void an_unknown_kind_is_refused(void) {
    const char *path = write_example(0);
    const hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    REQUIRE(H5Adelete_by_name(file, "probes/P", "kind", H5P_DEFAULT) >= 0);
    REQUIRE_OK(wm_output_text_attribute(&(wm_output_file){.id = file}, "probes/P", "kind", "histogram"));
    REQUIRE(H5Fclose(file) >= 0);
    CHECK_ERROR(run_program(1, "info %s", path), 2, "is of an unknown kind");
}

static void an_old_sweep_has_its_kinds(void) {
    wm_sweep_table sweep;
    REQUIRE_OK(wm_sweep_file_read(source_path("tests/io/kept/version_1/encoded/sweep.h5"), &sweep));
    CHECK(sweep.probes.list.items[0]->kind == WM_SERIES_TABLE && !sweep.probes.list.items[0]->repeated);
    wm_sweep_table_free(&sweep);
    REQUIRE_OK(wm_sweep_file_read(source_path("tests/io/kept/version_1/sweep/sweep.h5"), &sweep));
    const wm_probe_table *table = sweep.probes.list.items[0];
    CHECK(table->kind == WM_SPECTRUM_TABLE && wm_table_column(table, "wavelength") == 1);
    wm_sweep_table_free(&sweep);
}

static void a_property_of_any_name_is_a_trace(void) {
    static const char *const names[] = {"Q", "phi", "directivity", "frequency", "delay", "S11_dB", "run"};
    const char *properties = "", *probes = "", *folder = fresh_path("sweep");
    for (size_t index = 0; index < WM_COUNT(names); index++) {
        properties = text_of("%s    %s: {initial: level}\n", properties, names[index]);
        probes = text_of("%s  p%zu: {point: [0.1, 0.05], field: %s}\n", probes, index, names[index]);
    }
    const char *path = write_scratch(
        "names.yaml", text_of("wavemote: 1\nparameters: {level: 1}\nsweep: {grid: {level: [1, 2]}}\n"
                              "domain: {min: [0, 0], max: [0.2, 0.2]}\ntime: {end: 5 ms}\n"
                              "sph:\n  spacing: 25 mm\n  gravity: [0, -9.81]\n  properties:\n%s"
                              "  fluids: {pool: {material: water, where: y < 0.1}}\nprobes:\n%s",
                              properties, probes));
    REQUIRE_EXIT(run_program(1, "sweep %s -o %s", path, folder), 0);
    const char *run = text_of("%s/runs/0000", folder);
    REQUIRE_EXIT(run_program(1, "report %s", run), 0);
    for (size_t index = 0; index < WM_COUNT(names); index++) {
        const char *label = text_of("aria-label='%s against time'",
                                    strcmp(names[index], "S11_dB") == 0 ? "S11 dB" : names[index]);
        CHECK_CONTAINS(read_report(run), label);
        CHECK_CONTAINS(read_report(folder), label);
    }
    CHECK(count_parts(REQUIRE_EXIT(run_program(1, "info %s", run), 0).output, "(series)") == WM_COUNT(names));
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(kinds_are_stored_and_found_for_old_files),
                                      TEST(an_unknown_kind_is_refused), TEST(an_old_sweep_has_its_kinds),
                                      TEST(a_property_of_any_name_is_a_trace)};
    return RUN_TESTS(argc, argv, tests);
}
