// Each vendor's build log leads to the same line of the user's file.
#include "engine/util/build_log.h"
#include "tests/support/suite.h"

#include <string.h>

// The user's third line is the source's ninth, and the engine's second its twelfth.
static void write_source(wm_text *source) {
    wm_text_print(source, "#define A 1\n#line 1 \"kernels/a.cl\"\none\ntwo\n");
    wm_build_log_mark_input(source, "calc1_mine", "my cases/heat: 2.cl");
    wm_text_print(source, "first\nsecond\nthird\n#line 1 \"kernels/b.cl\"\none\ntwo\n");
}

static void errors_in_the_users_file(void) {
    static const char *const logs[] = {
        // PoCL, directly and within a macro.
        "error: calc1_mine:3:5: no such name\n",
        "error: calc1_mine:3:5 <Spelling=kernels/a.cl:2:1>: no such name\n",
        // Clang, as in ROCm and Intel's drivers.
        ("calc1_mine:1:2: warning: unused\ncalc1_mine:3:5: error: no such name\n    third\n    ^\n"
         "1 error generated.\n"),
        "/tmp/comgr-1a2b3c/input/CompileSource:9:5: error: no such name\n    9 | third\n",
        // NVIDIA, which ignores #line.
        "<kernel>:9:5: error: no such name\nthird\n^\n",
        "<kernel>:4:1: note: here\r\n<kernel>:9:5: fatal error: no such name\r\n",
        // AMD's older compilers.
        "\"/tmp/OCL1234T1.cl\", line 9: error: no such name\n  third\n  ^\n\n1 error detected",
        "\"calc1_mine\", line 3: error: no such name\n"};
    wm_text source = {0};
    write_source(&source);
    for (size_t index = 0; index < WM_COUNT(logs); index++) {
        CHECK(wm_build_log_blame_input(wm_text_string(&source), logs[index]) == WM_BAD_INPUT);
        CHECK(strcmp(wm_error_message(), "my cases/heat: 2.cl:3: error: no such name") == 0);
    }
    wm_text_free(&source);
}

static void other_errors_are_not_the_users(void) {
    static const char *const logs[] = {"error: kernels/b.cl:8:1: no such name\n",
                                       "<kernel>:12:1: error: no such name\n",
                                       "<kernel>:4:1: error: no such name\n<kernel>:9:1: note: here\n",
                                       "<kernel>:1:1: error: no such name\n",
                                       "ptxas fatal : Unresolved extern function 'f'\n",
                                       "\n"};
    wm_text source = {0};
    write_source(&source);
    for (size_t index = 0; index < WM_COUNT(logs); index++)
        CHECK(wm_build_log_blame_input(wm_text_string(&source), logs[index]) == WM_OK);
    wm_text_free(&source);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(errors_in_the_users_file), TEST(other_errors_are_not_the_users)};
    return RUN_TESTS(argc, argv, tests);
}
