// The emitted OpenCL C against the host's evaluator, for every operation.
#include "engine/expression/tree.h"
#include "engine/util/words.h"
#include "tests/support/devices.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { POINTS = 64, MOST_EXPRESSIONS = 96 };

typedef struct trial {
    wm_arena arena;
    const char *texts[MOST_EXPRESSIONS];
    const wm_expression *expressions[MOST_EXPRESSIONS];
    size_t count;
    wm_text source;
    wm_numbers constants;
} trial;

static void add_expression(trial *self, const char *text) {
    REQUIRE(text && self->count < MOST_EXPRESSIONS);
    wm_term term = {0};
    if (text[0])
        REQUIRE_OK(wm_expression_parse(&(wm_scope){.arena = &self->arena}, text, &term));
    wm_text_print(&self->source, "values[%zu + i] = ", self->count * POINTS);
    REQUIRE_OK(wm_expression_emit(term.expression, &self->source, &self->constants));
    wm_text_print(&self->source, ";\n");
    self->texts[self->count] = text;
    self->expressions[self->count++] = term.expression;
}

static void write_kernel(trial *self) {
    wm_text_print(&self->source,
                  "__kernel void evaluate(__global const real *points, __global const real *constants,\n"
                  "                       __global real *values) {\n"
                  "const size_t i = get_global_id(0);\n"
                  "const real x = points[4 * i], y = points[4 * i + 1];\n"
                  "const real z = points[4 * i + 2], t = points[4 * i + 3];\n");
    static const char *const arguments[] = {"", "x", "x, y - 0.5", "z < 0.5, x, y"};
    for (const wm_operation *operation = wm_operations; operation->name; operation++) {
        const char *name = operation->name;
        const bool is_infix = !wm_is_letter(name[0]) || strcmp(name, "and") == 0 || strcmp(name, "or") == 0;
        if (!is_infix)
            add_expression(self,
                           wm_arena_print(&self->arena, "%s(%s)", name, arguments[operation->operand_count]));
        else if (operation->operand_count == 2)
            add_expression(self, wm_arena_print(&self->arena, "floor(3 * x) %s floor(3 * y)", name));
    }
    static const char *const others[] = {
        "",
        "1.5",
        "-(x - 0.25)^2",
        "(x - 2)^3",
        "acosh(1 + t)",
        "sign(floor(3 * z) - 1)",
        "not floor(2 * x)",
        "(x < y) / (1 + (z < t))",
        "floor(7 * x / x) + ceil(5 * y / y) + (3 * z / z == 3)",
        "mod(11 * t, t)",
        "0.25 < x - 0.125 < 0.5 + t",
        "1e-3 * (t / 0.15 - 4) * exp(-(t / 0.15 - 4)^2) + mod((x + 1)^2 + 3, 0.75)"};
    for (size_t index = 0; index < WM_COUNT(others); index++)
        add_expression(self, others[index]);
    wm_text_print(&self->source, "}\n");
}

static wm_buffer *upload(wm_type precision, const double *values, size_t count) {
    wm_buffer *buffer = create_test_buffer(shared_test_device(), precision, count, NULL);
    for (size_t index = 0; index < count; index++) {
        const float narrow = (float)values[index];
        REQUIRE_OK(
            wm_buffer_write(buffer, index, 1, precision == WM_F32 ? (const void *)&narrow : &values[index]));
    }
    return buffer;
}

static void compare_with_host(wm_type precision, double tolerance) {
    trial self = {0};
    write_kernel(&self);
    // Exact in both precisions, so that a comparison or a rounding falls the same way.
    double points[4 * POINTS];
    uint64_t seed = 3;
    for (size_t index = 0; index < WM_COUNT(points); index++)
        points[index] = (double)(2 * (random_bits(&seed) % 64) + 1) / 128;

    wm_kernel *kernel =
        build_test_kernel(shared_test_device(), wm_text_string(&self.source), precision, "evaluate");
    wm_buffer *buffers[] = {upload(precision, points, WM_COUNT(points)),
                            upload(precision, self.constants.items, self.constants.count),
                            create_test_buffer(shared_test_device(), precision, self.count * POINTS, NULL)};
    REQUIRE_OK(WM_LAUNCH(kernel, ((wm_range){{POINTS}, {16}}), WM_BUFFER("points", buffers[0]),
                         WM_BUFFER("constants", buffers[1]), WM_BUFFER("values", buffers[2])));
    static union {
        float narrow[MOST_EXPRESSIONS * POINTS];
        double wide[MOST_EXPRESSIONS * POINTS];
    } values;
    REQUIRE_OK(wm_buffer_read(buffers[2], 0, self.count * POINTS, &values));
    for (size_t index = 0; index < self.count * POINTS; index++) {
        const double *point = &points[4 * (index % POINTS)];
        const double expected = wm_expression_value(self.expressions[index / POINTS], point, point[3]);
        const double value = precision == WM_F32 ? values.narrow[index] : values.wide[index];
        if (value != expected && !(isnan(value) && isnan(expected)))
            check_near(value, expected, tolerance * fmax(1, fabs(expected)), self.texts[index / POINTS],
                       __FILE__, __LINE__);
    }
    for (size_t index = 0; index < WM_COUNT(buffers); index++)
        wm_buffer_destroy(buffers[index]);
    free(self.constants.items);
    wm_text_free(&self.source);
    wm_arena_free(&self.arena);
}

static void single_precision_agrees(void) {
    compare_with_host(WM_F32, 4e-6);
}

static void double_precision_agrees(void) {
    if (wm_device_describe(shared_test_device())->has_double)
        compare_with_host(WM_F64, 1e-14);
    else
        skip_test("the device has no double precision");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(single_precision_agrees), TEST(double_precision_agrees)};
    return RUN_TESTS(argc, argv, tests);
}
