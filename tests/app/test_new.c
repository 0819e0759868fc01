#include "engine/util/embedded.h"
#include "io/case/read_case.h"
#include "io/files/files.h"
#include "tests/support/program.h"

#include <string.h>

static void every_example_gives_a_valid_starter(void) {
    size_t count = 0;
    for (const wm_embedded_file *file = wm_embedded_cases; file->path; file++) {
        if (!strstr(file->path, ".yaml"))
            continue;
        const char *name = text_of("%s/mine", fresh_path("project")), *path = text_of("%s.yaml", name);
        REQUIRE_EXIT(run_program(1, "new %s --from %s", name, file->path), 0);
        CHECK_CONTAINS(read_file(path, NULL), "# The box that is simulated");
        wm_case *description = NULL;
        REQUIRE_OK(wm_case_read(&(wm_case_request){.path = path}, &description));
        wm_case_free(description);
        count++;
    }
    CHECK(count >= 5);
}

static void the_name_may_choose_the_example(void) {
    REQUIRE_EXIT(run_program(1, "new %s", scratch_path("ring.yaml")), 0);
    CHECK_CONTAINS(read_file(scratch_path("ring.yaml"), NULL), "\nfdtd:");
    REQUIRE_EXIT(run_program(1, "new %s", scratch_path("tank")), 0);
    CHECK_CONTAINS(read_file(scratch_path("tank.yaml"), NULL), "\nsph:");
    CHECK_ERROR(run_program(1, "new %s --from rings", scratch_path("other")), 2, "choose from: ");
}

static void no_file_is_replaced(void) {
    const char *path = write_scratch("kept.yaml", "mine");
    CHECK_ERROR(run_program(1, "new %s", scratch_path("kept")), 2, "exists already");
    CHECK(strcmp(read_file(path, NULL), "mine") == 0);
    write_scratch("drop.csv", "mine");
    CHECK_ERROR(run_program(1, "new %s", scratch_path("basin")), 2, "the example needs its own");
    CHECK(!wm_path_exists(scratch_path("basin.yaml")));
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(every_example_gives_a_valid_starter),
                                      TEST(the_name_may_choose_the_example), TEST(no_file_is_replaced)};
    return RUN_TESTS(argc, argv, tests);
}
