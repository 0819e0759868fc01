// Past each stated limit the refusal is clear, and comes within a cap on memory and processor time.
#include "io/case/sweep/plan.h"
#include "io/csv/csv.h"
#include "tests/support/geometry_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_SECONDS = 20, MOST_MEGABYTES = 1024 };

// A file of `start`, then `count` times `repeated` with its number in place of each '@', then `end`.
typedef struct excess {
    const char *start, *repeated;
    int count;
    const char *end, *message;
} excess;

static const char *write_excess(const char *first, const excess *file) {
    const char *path = fresh_path("large");
    FILE *stream = fopen(path, "w");
    REQUIRE(stream);
    fprintf(stream, "%s%s", first, file->start);
    for (int index = 0; index < file->count; index++)
        for (const char *at = file->repeated; *at; at++)
            *at == '@' ? fprintf(stream, "%d", index) : fputc_unlocked(*at, stream);
    fputs(file->end, stream);
    REQUIRE(fclose(stream) == 0);
    return path;
}

// These run in a child, which frees nothing.
static wm_status read_sweep(const char *path) {
    static wm_sweep_plan plan;
    return wm_sweep_plan_read(&(wm_case_request){.path = path}, &plan);
}

static wm_status read_table(const char *path) {
    static wm_arena arena;
    wm_csv_table table;
    wm_csv_source source = {.name = path};
    source.bytes = read_file(path, &source.size);
    return wm_csv_parse(&arena, &source, &table);
}

static void check_refused(wm_status (*read)(const char *path), const char *path, const char *message) {
#ifdef __SANITIZE_ADDRESS__
    skip_test("the sanitizer needs more memory and time than the limits allow");
#endif
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
#ifndef __SANITIZE_ADDRESS__
        const rlim_t bytes = (rlim_t)MOST_MEGABYTES << 20;
        setrlimit(RLIMIT_DATA, &(struct rlimit){bytes, bytes});
        setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_SECONDS, MOST_SECONDS});
#endif
        const bool is_refused = read(path) == WM_BAD_INPUT && strstr(wm_error_message(), message);
        if (!is_refused)
            fprintf(stderr, "%.300s\n", wm_error_message());
        _exit(!is_refused);
    }
    int status = -1;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child);
    record_check(status == 0, __FILE__, __LINE__, "no refusal with '%s'; status %d", message, status);
}

static void cases_past_a_limit(void) {
    static const excess files[] = {
        {"", "# a line of a comment, and another after it, and so on\n", 200000, "", "larger than 8 MiB"},
        {"sweep: ", "{a: ", 1000000, "", "nested more than 32 deep"},
        {"sweep: [", "1, ", 600000, "]", "more than 500000 values"},
        {"sweep:\n- &a [", "1, ", 1000,
         "]\n- &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a]\n"
         "- &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b]\n- [*c, *c, *c, *c, *c]",
         "with aliases expanded"},
        {"sweep:\n", "- &a@ 1\n", 2000, "", "more than 1000 anchors"},
        {"  cfl: ", "(", 10000, "1", "200"},
        {"  cfl: 1", " + 1", 1000000, "", "20000 characters"},
        {"probes:\n", "  p@: {point: [0, 0], field: pressure}\n", 20000, "", "more than 10000 probes"},
        {"sweep:\n  grid:\n", "    p@: [1, 2]\n", 100, "", "more than 100000 runs"},
        {"sweep:\n  zip:\n", "    p@: {from: 1, to: 2, count: 100000}\n", 1000, "", "values in all"},
    };
    for (const excess *file = files; file < files + WM_COUNT(files); file++)
        check_refused(read_sweep, write_excess(plane_case, file), file->message);
    write_scratch("glass.csv", "wavelength (nm),n,k\n400,1.5,0\n800,1.5,0\n");
    const excess tables = {"materials:\n", "  m@: {index_table: glass.csv}\n", 9000, "",
                           "more than 200 poles"};
    check_refused(read_sweep, write_excess(plane_case, &tables), tables.message);
    check_refused(read_sweep, "/dev/zero", "larger than 8 MiB");
    const char *mesh = write_scratch("vast.stl", "");
    REQUIRE(truncate(mesh, (off_t)3 << 30) == 0);
    check_refused(read_sweep,
                  write_case(text_of("%s  bodies: {hull: {stl: {file: vast.stl}}}\n", plane_case)),
                  "larger than 2047 MiB");
}

// They face in and out by turns, so each may be a cavity of any other.
static void meshes_past_a_limit(void) {
    wm_facets facets = {0};
    for (int part = 0; part < 6000; part++) {
        const double low = part / 12002.0, high = 1 - low;
        add_cuboid(&facets, (double[]){low, low, low}, (double[]){high, high, high});
        for (size_t index = facets.count - 12; part % 2 && index < facets.count; index++)
            flip_facet(&facets.items[index]);
    }
    save_file(binary_stl("onion.stl", &facets));
    const char *path = write_case(text_of("%s  bodies: {it: {stl: onion.stl}}\n", plane_case));
    check_refused(read_sweep, path, "too many of the mesh's 6000 parts lie in each other");
    free(facets.items);
}

static void tables_past_a_limit(void) {
    check_refused(read_table, write_excess("", &(excess){"a", ",", 1000000, "\n1", ""}),
                  "more than 20000 cells");
    check_refused(read_table, write_excess("", &(excess){"a,b\n", "1,,,,,,,,,\n", 600000, "", ""}),
                  "more than 5000000 cells");
    // Short rows are filled up to the header's width.
    const char *header = read_file(write_excess("", &(excess){"", "c@,", 10000, "\n", ""}), NULL);
    check_refused(read_table, write_excess(header, &(excess){"", "1,2\n", 100000, "", ""}),
                  "more than 5000000 cells");
}

static void lists_that_may_hold_decimal_commas(void) {
    static const struct {
        const char *list;
        bool is_clear;
    } lists[] = {{"[1,2,3]", true},     {"[10, 20, 30]", true},     {"[1.5,2.5 mm]", true},
                 {"[1 mm,2 mm]", true}, {"[1,1e3]", true},          {"[1,5, 2,5]", false},
                 {"[1,5 mm]", false},   {"[0,5 mm,1,5 mm]", false}, {"[0,05]", false}};
    for (size_t index = 0; index < WM_COUNT(lists); index++) {
        const char *text = text_of("%ssweep: {grid: {dp: %s}}\n", plane_case, lists[index].list);
        wm_sweep_plan plan;
        const wm_status status = wm_sweep_plan_read(&(wm_case_request){.path = write_case(text)}, &plan);
        record_check(lists[index].is_clear
                         ? status == WM_OK
                         : status == WM_BAD_INPUT && strstr(wm_error_message(), "one number or two"),
                     __FILE__, __LINE__, "%s", lists[index].list);
        wm_sweep_plan_free(&plan);
    }
    check_refused(read_sweep,
                  write_case("wavemote: 1\ndomain: {min: [-0,5 m, 0], max: [1,5 m, 1 m]}\ntime: {end: 1}\n"),
                  "'-0,5 m' may be one number or two");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(cases_past_a_limit), TEST(meshes_past_a_limit),
                                      TEST(tables_past_a_limit), TEST(lists_that_may_hold_decimal_commas)};
    return RUN_TESTS(argc, argv, tests);
}
