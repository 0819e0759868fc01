#include "tests/support/manual.h"

#include "tests/support/program.h"

void check_manual(const char *modules, const char *part) {
    static const char *const python = "/usr/bin/python3";
    if (run_shell("%s -c 'import %s'", python, modules).status != 0) {
        skip_test(text_of("%s lacks one of %s", python, modules));
        return;
    }
    const char *folder = fresh_path("manual");
    REQUIRE_EXIT(run_shell("mkdir %s && cd %s && ln -s '%s' cases && %s '%s' '%s' %s %s", folder, folder,
                           source_path("cases"), python, source_path("tests/io/post/run_manual.py"),
                           source_path("docs/post-processing.md"), program_line(1), part),
                 0);
}
