// Programs, the binding of arguments by name, and the exact sums that kernels make.
#include "engine/util/exact_sum.h"
#include "tests/support/devices.h"
#include "tests/support/scratch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char source[] =
    "typedef struct { int offset; float scale; } settings;\n"
    "typedef float opaque;\n"
    "__kernel void all_kinds(__global real *out, __constant real *table, __global const settings *stored,\n"
    "                        settings given, __global const opaque *maybe, uchar small, int negative,\n"
    "                        ulong large, real factor, float4 vector) {\n"
    "    if (get_global_id(0) > 0) return;\n"
    "    out[0] = table[1] * factor; out[1] = stored->offset * given.scale; out[2] = maybe ? maybe[0] : -1;\n"
    "    out[3] = small + negative; out[4] = large >> 40; out[5] = vector.w;\n"
    "}\n"
    "__kernel void add(__global uint *out, uint count, uchar amount) {\n"
    "    const size_t index = get_global_id(0) + count * get_global_id(1);\n"
    "    if (get_global_id(0) < count) out[index] += amount;\n"
    "}\n"
    "__kernel void arithmetic(__global real *values) {\n"
    "    if (get_global_id(0) > 0) return;\n"
    "    values[0] = values[0] * values[0] - values[1];\n"
    "    values[2] = values[2] * values[3];\n"
    "}\n";

static wm_kernel *kernel_named(const char *name) {
    return build_test_kernel(shared_test_device(), source, WM_F32, name);
}

// PoCL aborts if this happens at once; see wm_device_take_turn.
static void three_queues_run_one_kernel_on_growing_ranges(void) {
    static const char slow[] = "__kernel void count_up(volatile __global uint *count, uint turns) {\n"
                               "    if (get_global_id(0) == 0) while (turns--) ++*count;\n"
                               "}\n";
    enum { QUEUES = 3, TURNS = 50000000 };
    wm_device *devices[] = {open_test_device(), open_test_device(), open_test_device()};
    wm_buffer *counts[QUEUES];
    wm_kernel *kernels[QUEUES];
    for (int side = 0; side < QUEUES; side++) {
        counts[side] = create_test_buffer(devices[side], WM_U32, 1, &(uint32_t){0});
        kernels[side] = build_test_kernel(devices[side], slow, WM_F32, "count_up");
    }
    for (int side = 0; side < QUEUES; side++) {
        REQUIRE_OK(WM_LAUNCH(kernels[side], wm_range_of(1024 * (size_t)(side + 1)),
                             WM_BUFFER("count", counts[side]), WM_UNSIGNED("turns", TURNS)));
        REQUIRE_OK(wm_device_flush(devices[side]));
    }
    for (int side = 0; side < QUEUES; side++) {
        uint32_t count = 0;
        REQUIRE_OK(wm_buffer_read(counts[side], 0, 1, &count));
        CHECK(count == TURNS);
        wm_buffer_destroy(counts[side]);
        wm_device_close(devices[side]);
    }
}

static void every_kind_of_argument_arrives(void) {
    wm_device *device = shared_test_device();
    const struct {
        int32_t offset;
        float scale;
    } settings = {3, 0.5F};
    const float table[] = {7, 2}, vector[] = {1, 2, 3, 4};
    wm_buffer *out = create_test_buffer(device, WM_F32, 6, NULL);
    wm_buffer *constants = create_test_buffer(device, WM_F32, 2, table);
    wm_buffer *stored = create_test_buffer(device, WM_BYTES, sizeof settings, &settings);
    for (int round = 0; round < 3; round++) {
        float results[6];
        REQUIRE_OK(WM_LAUNCH(kernel_named("all_kinds"), wm_range_of(1),
                             WM_VALUE("vector", vector, sizeof vector), WM_REAL("factor", round),
                             WM_UNSIGNED("large", (uint64_t)5 << 40), WM_SIGNED("negative", -300),
                             WM_SIGNED("small", 255), WM_BUFFER("out", out), WM_BUFFER("table", constants),
                             WM_BUFFER("stored", stored), WM_VALUE("given", &settings, sizeof settings),
                             WM_BUFFER("maybe", round == 1 ? constants : NULL),
                             (wm_argument){.name = "absent", .optional = true}));
        REQUIRE_OK(wm_buffer_read(out, 0, 6, results));
        const double expected[] = {2 * round, 1.5, round == 1 ? 7 : -1, -45, 5, 4};
        for (size_t index = 0; index < WM_COUNT(expected); index++)
            CHECK_NEAR(results[index], expected[index], 0);
    }
    wm_buffer_destroy(out);
    wm_buffer_destroy(constants);
    wm_buffer_destroy(stored);
}

static wm_status add(wm_range range, wm_argument out, wm_argument amount) {
    return WM_LAUNCH(kernel_named("add"), range, out, WM_UNSIGNED("count", range.items[0]), amount);
}

static uint32_t element(const wm_buffer *buffer, size_t index) {
    uint32_t value = 0;
    REQUIRE_OK(wm_buffer_read(buffer, index, 1, &value));
    return value;
}

// The allocator tends to give a new buffer the address, and the driver the handle, of the one just freed.
static void a_regrown_or_replaced_buffer_is_bound_again(void) {
    for (int round = 0; round < 4; round++) {
        wm_buffer *out = create_test_buffer(shared_test_device(), WM_U32, 1, &(uint32_t){10});
        REQUIRE_OK(add(wm_range_of(1), WM_BUFFER("out", out), WM_UNSIGNED("amount", 1)));
        REQUIRE_OK(wm_buffer_reserve(out, round < 2 ? 1000 : 1, 1));
        REQUIRE_OK(add(wm_range_of(1), WM_BUFFER("out", out), WM_UNSIGNED("amount", 1)));
        CHECK(element(out, 0) == 12);
        wm_buffer_destroy(out);
    }
}

static void ranges_are_covered_and_profiled(void) {
    wm_buffer *out = create_test_buffer(shared_test_device(), WM_U32, 901, NULL);
    REQUIRE_OK(wm_device_start_profile(shared_test_device()));
    REQUIRE_OK(wm_buffer_zero(out, 0, 901));
    REQUIRE_OK(add(wm_range_of(0), WM_BUFFER("out", out), WM_UNSIGNED("amount", 1)));
    for (int launch = 0; launch < 2500; launch++)
        REQUIRE_OK(
            add((wm_range){.items = {300, 3}}, WM_BUFFER("out", out), WM_UNSIGNED("amount", launch % 2)));
    CHECK(element(out, 0) == 1250 && element(out, 899) == 1250 && element(out, 900) == 0);
    wm_text report = {0};
    REQUIRE_OK(wm_device_report_profile(shared_test_device(), &report));
    const char *row = strstr(wm_text_string(&report), "\nadd ");
    CHECK(row && strtol(row + strlen("\nadd "), NULL, 10) == 2500);
    wm_text_free(&report);
    wm_buffer_destroy(out);
}

static void wrong_arguments_are_named(void) {
    wm_device *other_device = open_test_device();
    wm_buffer *integers = create_test_buffer(shared_test_device(), WM_U32, 1, NULL);
    wm_buffer *doubles = create_test_buffer(shared_test_device(), WM_F64, 4, NULL);
    wm_buffer *foreign = create_test_buffer(other_device, WM_U32, 1, NULL);
    const wm_argument out = WM_BUFFER("out", integers), amount = WM_UNSIGNED("amount", 1);
    const struct {
        wm_argument first, second;
        const char *message;
    } mistakes[] = {
        {out, WM_UNSIGNED("amuont", 1), "kernel 'add': there is no parameter 'amuont'"},
        {out, out, "'out' is given twice"},
        {out, {.name = "absent", .optional = true}, "'amount' is not given"},
        {out, WM_UNSIGNED("amount", 256), "cannot hold 256"},
        {out, WM_SIGNED("amount", -1), "cannot hold -1"},
        {out, WM_REAL("amount", 1), "was given a real number"},
        {out, WM_BUFFER("amount", integers), "was given a buffer"},
        {out, WM_VALUE("amount", &amount, 4), "was given 4 bytes"},
        {WM_UNSIGNED("out", 0), amount, "was given an integer"},
        {WM_BUFFER("out", doubles), amount, "holds double"},
        {WM_BUFFER("out", foreign), amount, "of another device"},
    };
    for (size_t index = 0; index < WM_COUNT(mistakes); index++)
        CHECK_FAILS(add(wm_range_of(1), mistakes[index].first, mistakes[index].second), WM_FAILED,
                    mistakes[index].message);
    CHECK_FAILS(WM_LAUNCH(kernel_named("arithmetic"), wm_range_of(1), WM_BUFFER("values", doubles)),
                WM_FAILED, "holds double");
    wm_buffer_destroy(integers);
    wm_buffer_destroy(doubles);
    wm_buffer_destroy(foreign);
    wm_device_close(other_device);
}

static void contraction_is_off_and_denormals_are_flushed(void) {
    float values[] = {1 + 0x1p-13F, 1 + 0x1p-12F, 0x1p-100F, 0x1p-40F};
    wm_buffer *buffer = create_test_buffer(shared_test_device(), WM_F32, 4, values);
    REQUIRE_OK(WM_LAUNCH(kernel_named("arithmetic"), wm_range_of(1), WM_BUFFER("values", buffer)));
    REQUIRE_OK(wm_buffer_read(buffer, 0, 4, values));
    CHECK(values[0] == 0); // a fused operation would leave 2^-26
    // Flushing is a hint, which matters for speed only on a CPU. NVIDIA ignores it.
    if (wm_device_describe(shared_test_device())->is_gpu)
        skip_test("a GPU need not flush denormals");
    else
        CHECK(values[2] == 0);
    wm_buffer_destroy(buffer);
}

static void programs_are_shared_dumped_and_explained(void) {
    CHECK(kernel_named("add") == kernel_named("add"));
    wm_text text = {0};
    wm_program *program = NULL;
    wm_kernel *kernel = NULL;
    CHECK_FAILS(wm_source_append(&text, "missing.cl"), WM_FAILED, "no kernel file 'missing.cl'");
    REQUIRE_OK(wm_source_append(&text, "primitives/copy.cl"));
    setenv("WAVEMOTE_DUMP_KERNELS", scratch_path("dump"), 1);
    REQUIRE_OK(wm_program_build(shared_test_device(), "a/copy", &text, WM_F32, &program));
    unsetenv("WAVEMOTE_DUMP_KERNELS");
    const name_list dumped = list_folder(scratch_path("dump"));
    REQUIRE(dumped.count == 2);
    CHECK_CONTAINS(read_file(text_of("%s/%s", scratch_path("dump"), dumped.names[1]), NULL), "void copy(");
    CHECK_FAILS(wm_program_kernel(program, "cpy", &kernel), WM_FAILED, "has no kernel 'cpy'");
    wm_text_print(&text, "#line 40 \"mine.cl\"\n\nint wrong(void) { return undeclared; }\n");
    CHECK_FAILS(wm_program_build(shared_test_device(), "broken", &text, WM_F32, &program), WM_FAILED,
                "undeclared");
    // NVIDIA ignores #line, but quotes the line.
    CHECK_CONTAINS(wm_error_message(),
                   wm_device_describe(shared_test_device())->is_gpu ? "return undeclared;" : "mine.cl:41");
    wm_text_free(&text);
}

static wm_kernel *build_summation(wm_type precision) {
    wm_text text = {0};
    REQUIRE_OK(wm_source_append(&text, "primitives/exact_sum.cl"));
    wm_text_print(&text,
                  "__kernel void total(__global const real *terms, __global ulong *words) {\n"
                  "    exact_sum sum; exact_sum_clear(&sum);\n"
                  "    for (uint k = 0; k < 4; k++) exact_sum_add(&sum, terms[4 * get_global_id(0) + k]);\n"
                  "    exact_sum_commit(words, &sum);\n"
                  "}\n");
    wm_kernel *kernel = build_test_kernel(shared_test_device(), wm_text_string(&text), precision, "total");
    wm_text_free(&text);
    return kernel;
}

// The terms span each type's range and beyond the sum's, infinities and NaN included.
static void exact_sums_have_the_words_of_the_host(void) {
    enum { TERMS = 1 << 15 };
    static float singles[TERMS];
    static double doubles[TERMS];
    uint64_t seed = 3;
    for (wm_type precision = WM_F32; precision <= WM_F64; precision++) {
        wm_exact_sum expected = {0}, sum = {0};
        for (size_t index = 0; index < TERMS; index++) {
            const double term = ldexp(random_unit(&seed) - 0.5, (int)(random_bits(&seed) % 420) - 240);
            doubles[index] = index == 0 ? (double)NAN : index == 1 ? 0 : term;
            singles[index] = (float)doubles[index];
            wm_exact_sum_add(&expected, precision == WM_F32 ? (double)singles[index] : doubles[index]);
        }
        wm_buffer *terms = create_test_buffer(shared_test_device(), precision, TERMS,
                                              precision == WM_F32 ? (const void *)singles : doubles);
        wm_buffer *words = create_test_buffer(shared_test_device(), WM_U64, WM_EXACT_SUM_WORDS, sum.words);
        REQUIRE_OK(WM_LAUNCH(build_summation(precision), wm_range_of(TERMS / 4), WM_BUFFER("terms", terms),
                             WM_BUFFER("words", words)));
        REQUIRE_OK(wm_buffer_read(words, 0, WM_EXACT_SUM_WORDS, sum.words));
        CHECK(memcmp(&sum, &expected, sizeof sum) == 0);
        wm_buffer_destroy(terms);
        wm_buffer_destroy(words);
    }
}

int main(int argc, char **argv) {
    setenv("POCL_MAX_PTHREAD_COUNT", "3", 1); // so that three queues can run at once on any host
    const test_case tests[] = {TEST(every_kind_of_argument_arrives),
                               TEST(a_regrown_or_replaced_buffer_is_bound_again),
                               TEST(ranges_are_covered_and_profiled),
                               TEST(three_queues_run_one_kernel_on_growing_ranges),
                               TEST(wrong_arguments_are_named),
                               TEST(contraction_is_off_and_denormals_are_flushed),
                               TEST(programs_are_shared_dumped_and_explained),
                               TEST(exact_sums_have_the_words_of_the_host)};
    return RUN_TESTS(argc, argv, tests);
}
