// Processes that share an empty kernel cache and compile the same programs at once.
#include "engine/device/primitives.h"
#include "tests/support/devices.h"
#include "tests/support/program.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PROCESSES = 6 };

static const char *own_path;

static int clashes_to_come;

// Takes the place of the C library's, so that PoCL meets the failure that another process can cause.
int rename(const char *old, const char *new) { // NOLINT(readability-inconsistent-declaration-parameter-name)
    if (clashes_to_come > 0 && strstr(new, "/program.bc")) {
        clashes_to_come--;
        errno = ENOENT;
        return -1;
    }
    return renameat(AT_FDCWD, old, AT_FDCWD, new);
}

static void compile_and_run(void) {
    wm_device *device = shared_test_device();
    wm_kernel *kernel = build_test_kernel(device,
                                          "#warning this must not reach the terminal\n"
                                          "__kernel void count(__global uint *out) {\n"
                                          "    out[get_global_id(0)] = get_global_id(0);\n"
                                          "}\n",
                                          WM_F32, "count");
    wm_buffer *buffer = create_test_buffer(device, WM_U32, 1024 + 1, NULL);
    uint32_t sum = 0;
    REQUIRE_OK(WM_LAUNCH(kernel, wm_range_of(1024), WM_BUFFER("out", buffer)));
    REQUIRE_OK(wm_scan(buffer, 1024));
    REQUIRE_OK(wm_buffer_read(buffer, 1024, 1, &sum));
    CHECK(sum == 1023 * 1024 / 2);
    wm_buffer_destroy(buffer);
}

static void processes_compile_at_once_in_silence(void) {
    const char *line = text_of("env POCL_CACHE_DIR='%s' CUDA_CACHE_PATH='%s' '%s' compile_and_run",
                               scratch_path("pocl"), scratch_path("cuda"), own_path);
    background_job jobs[PROCESSES];
    program_result results[PROCESSES + 1];
    for (size_t index = 0; index < PROCESSES; index++)
        jobs[index] = start_shell("%s", line);
    for (size_t index = 0; index < PROCESSES; index++)
        results[index] = wait_for_job(&jobs[index]);
    // What they left in the cache must be sound too.
    results[PROCESSES] = run_shell("%s", line);
    for (size_t index = 0; index <= PROCESSES; index++)
        record_check(REQUIRE_EXIT(results[index], 0).errors[0] == '\0', __FILE__, __LINE__, "it printed: %s",
                     results[index].errors);
}

static void a_clash_in_the_cache_is_survived(void) {
    wm_device *device = shared_test_device();
    if (!strstr(wm_device_describe(device)->platform, "Portable")) {
        skip_test("only PoCL has this fault");
        return;
    }
    clashes_to_come = 2;
    // The scratch folder's name makes the source new to the cache.
    build_test_kernel(device,
                      text_of("__constant char new_text[] = \"%s\";\n"
                              "__kernel void first(__global char *out) { *out = new_text[*out]; }\n",
                              scratch_path("")),
                      WM_F32, "first");
    CHECK(clashes_to_come == 0);
}

int main(int argc, char **argv) {
    own_path = argv[0];
    const test_case tests[] = {TEST(compile_and_run), TEST(processes_compile_at_once_in_silence),
                               TEST(a_clash_in_the_cache_is_survived)};
    return RUN_TESTS(argc, argv, tests);
}
