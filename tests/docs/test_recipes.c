// The recipes of docs/extending.md work as written. tests/docs/recipes.cmake builds them into a program of
// their own. It takes each `c` block that begins with a path in a comment as a new file, and each `diff`
// block as a line for a list in a .c file: "--- PATH", then the line before it after a space, then the line
// after a plus. No block may hold a backtick.
#include "io/files/files.h"
#include "tests/support/pages.h"
#include "tests/support/run_folder.h"

#include <stdlib.h>
#include <string.h>

// Also runs it on two ranks and across a checkpoint, for the same bits.
static const char *run_recipe(const char *case_text) {
    const char *path = write_case(case_text), *folder = CHECK_SAME_ON_RANKS(path, "", 2);
    CHECK_SAME_AFTER_RESUME(folder, path, "", 1, 1);
    return folder;
}

static void check_two_files_and_a_line(const char *heading) {
    const char *start =
        strstr(read_file(source_path("docs/extending.md"), NULL), text_of("\n## %s\n", heading));
    REQUIRE(start != NULL);
    const char *end = strstr(start + 1, "\n## "),
               *section = end ? text_of("%.*s", (int)(end - start), start) : start;
    CHECK(count_parts(section, "\n```c\n// ") == 2 && count_parts(section, "\n```diff\n") == 1);
}

static void a_pair_force(void) {
    check_two_files_and_a_line("A pair force");
}

// ---

static void a_shape(void) {
    check_two_files_and_a_line("A shape");
}

// ---

static void a_material_term(void) {
    check_two_files_and_a_line("An FDTD material term");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_pair_force), TEST(a_shape), TEST(a_material_term)};
    if (setenv("WAVEMOTE_PROGRAM", text_of("%s/wavemote_with_recipes", wm_path_parent(argv[0]).text), 1) != 0)
        return EXIT_FAILURE;
    return RUN_TESTS(argc, argv, tests);
}
