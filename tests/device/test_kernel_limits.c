// What OpenCL guarantees of every device is enforced, and the models keep within what a device reports.
#include "tests/support/devices.h"
#include "tests/support/run_folder.h"

#include <string.h>

static const char source[] =
    "typedef struct { long words[127]; } large;\n"
    "kernel void fits(large values, global long *out) { *out = values.words[126]; }\n"
    "kernel void padded(uchar first, large values, global long *out) { *out = values.words[first]; }\n"
    "kernel void looks_up(constant uint *table, global uint *out) { *out = table[*out]; }\n"
    "kernel void copies(global const uint *restrict from, global const uint *other, global uint *to) {\n"
    "    *to = *from + *other;\n"
    "}\n"
    "#define C(name) constant uint *name\n"
    "kernel void nine_tables(C(a), C(b), C(c), C(d), C(e), C(f), C(g), C(h), C(i)) {}\n"
    "kernel void hoards(global uint *out) {\n"
    "    local uint words[8193];\n"
    "    words[get_local_id(0)] = *out;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    *out = words[*out];\n"
    "}\n"
    "kernel void counts(global uint *out) { atomic_inc(out); }\n";

static const wm_range nothing = {0};

static wm_kernel *kernel_named(const char *name) {
    return build_test_kernel(shared_test_device(), source, WM_F32, name);
}

static wm_status create(const char *name) {
    wm_text text = {0};
    wm_program *program = NULL;
    wm_kernel *kernel = NULL;
    wm_text_print(&text, "%s", source);
    REQUIRE_OK(wm_program_build(shared_test_device(), "test", &text, WM_F32, &program));
    wm_text_free(&text);
    return wm_program_kernel(program, name, &kernel);
}

static void arguments_are_measured(void) {
    static const int64_t words[127];
    const wm_argument values = WM_VALUE("values", words, sizeof words), out = WM_BUFFER("out", NULL);
    REQUIRE_OK(WM_LAUNCH(kernel_named("fits"), nothing, values, out));
    CHECK_FAILS(WM_LAUNCH(kernel_named("padded"), nothing, WM_UNSIGNED("first", 0), values, out), WM_FAILED,
                "kernel 'padded': its arguments take 1032 bytes");
    wm_buffer *table = create_test_buffer(shared_test_device(), WM_U32, 16384, NULL);
    REQUIRE_OK(WM_LAUNCH(kernel_named("looks_up"), nothing, WM_BUFFER("table", table), out));
    REQUIRE_OK(wm_buffer_reserve(table, 16385, 0));
    CHECK_FAILS(WM_LAUNCH(kernel_named("looks_up"), nothing, WM_BUFFER("table", table), out), WM_FAILED,
                "guarantees only 65536");
    wm_buffer_destroy(table);
}

static void pocl_catches_the_rest(void) {
    if (!strstr(wm_device_describe(shared_test_device())->platform, "Portable")) {
        skip_test("needs PoCL");
        return;
    }
    CHECK_FAILS(create("nine_tables"), WM_FAILED, "9 __constant parameters");
    CHECK_FAILS(create("hoards"), WM_FAILED, "32772 bytes of local memory");
    wm_buffer *one = create_test_buffer(shared_test_device(), WM_U32, 1, NULL);
    const wm_argument from = WM_BUFFER("from", one), other = WM_BUFFER("other", one);
    REQUIRE_OK(WM_LAUNCH(kernel_named("copies"), nothing, from, other, WM_BUFFER("to", NULL)));
    CHECK_FAILS(WM_LAUNCH(kernel_named("copies"), nothing, from, other, WM_BUFFER("to", one)), WM_FAILED,
                "parameter 'from' is restrict, but 'to' was given");
    wm_buffer_destroy(one);
}

static void a_group_too_large_is_halved(void) {
    const size_t largest = wm_device_describe(shared_test_device())->largest_group;
    uint32_t count = 0;
    wm_buffer *out = create_test_buffer(shared_test_device(), WM_U32, 1, &count);
    const wm_range range = {.items = {2 * largest, 4, 2}, .group = {2 * largest, 4, 2}};
    REQUIRE_OK(WM_LAUNCH(kernel_named("counts"), range, WM_BUFFER("out", out)));
    REQUIRE_OK(wm_buffer_read(out, 0, 1, &count));
    CHECK(count == 16 * largest);
    wm_buffer_destroy(out);
}

// The longest tableau: 16 steps of Euler's method in one. The drop falls outside the zones.
static const char *write_falling_drop(int zones) {
    enum { STAGES = 16 };
    wm_text text = {0};
    wm_text_print(&text, "wavemote: 1\nprecision: double\ndomain: {min: [0, 0], max: [1, 1]}\n"
                         "time: {end: 10 ms, step: 10 ms}\nprobes: {extent: {extent: all}}\n"
                         "sph:\n  spacing: 0.1\n  sound_speed: 30\n  gravity: [0, -8]\n  boundaries: open\n"
                         "  fluids: {drop: {material: water, box: {min: [0.1, 0.5], max: [0.2, 0.6]}}}\n"
                         "  integrator: {a: [");
    for (int row = 0; row <= STAGES; row++) {
        wm_text_print(&text, row == STAGES ? "], b: [" : row > 0 ? ", [" : "[");
        for (int column = 0; column < row; column++)
            wm_text_print(&text, "%s1/%d", column > 0 ? ", " : "", STAGES);
        wm_text_print(&text, "]");
    }
    wm_text_print(&text, "}\n  damping_zones:\n");
    for (int zone = 0; zone < zones; zone++)
        wm_text_print(&text, "    beach%d: {box: {min: [0.7, 0], max: [1, 1]}}\n", zone);
    const char *path = write_case(wm_text_string(&text));
    wm_text_free(&text);
    return path;
}

static void a_case_of_many_numbers_runs(void) {
    const probe_column top = read_probe(run_case(1, write_falling_drop(1100), ""), "extent", "max_y");
    // After n steps of h, Euler's method has fallen g h^2 n (n - 1) / 2.
    CHECK_NEAR(top.values[0] - top.values[top.count - 1], 8 * 0.01 * 0.01 * 15 / 32, 2e-9);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(arguments_are_measured), TEST(pocl_catches_the_rest),
                               TEST(a_group_too_large_is_halved), TEST(a_case_of_many_numbers_runs)};
    return RUN_TESTS(argc, argv, tests);
}
