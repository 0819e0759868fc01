#include "engine/expression/parse.h"
#include "engine/util/number_text.h"
#include "tests/support/case_reading.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static wm_arena arena;

static wm_status find_name(void *context, const char *name, wm_term *term) {
    if (strcmp(name, "gap") == 0)
        return wm_term_constant(&arena, 0.5, WM_LENGTH, term);
    if (strcmp(name, "n") == 0 || strcmp(name, "load.force_x") == 0 || strcmp(name, "exp") == 0)
        return wm_term_constant(&arena, *(double *)context, WM_PURE_NUMBER, term);
    return WM_OK;
}

static wm_status call_function(void *context, const char *name, const char *arguments, wm_term *term) {
    (void)context;
    return strcmp(name, "letters") == 0
               ? wm_term_constant(&arena, (double)strlen(arguments), WM_PURE_NUMBER, term)
               : WM_OK;
}

static double parameter = 3;
static const char *const names[] = {"gap"};
static const wm_scope scope = {&arena, 3, &parameter, find_name, call_function, names, 1};

static wm_term parse(const char *text) {
    wm_term term = {0};
    REQUIRE_OK(wm_expression_parse(&scope, text, &term));
    return term;
}

typedef struct example {
    const char *text;
    double value;
} example;

// At x = 2, y = 3, z = 5 and t = 7.
static void check_values(const example *examples, size_t count, double tolerance) {
    for (const example *row = examples; row < examples + count; row++)
        check_near(wm_expression_value(parse(row->text).expression, (double[]){2, 3, 5}, 7), row->value,
                   tolerance * fabs(row->value), row->text, __FILE__, __LINE__);
}

static void operators_bind_as_in_mathematics(void) {
    static const example examples[] = {
        {"1 + 2 * 3", 7},       {"-x^2", -4},         {"(-x)^2", 4},       {"2^3^2", 512},
        {"x^2^3", 256},         {"x^-1", 0.5},        {"x**3", 8},         {"x^2 * y", 12},
        {"4^2.5", 32},          {"x^20", 1048576},    {"8 / 4 / 2", 1},    {"8 - 4 - 2", 2},
        {"1/2", 0.5},           {"2 * -y", -6},       {"- - +z", 5},       {"x + 1 < y + 1", 1},
        {"1 or 1 and 0", 1},    {"0 AND 1 Or 1", 1},  {"not x > 3", 1},    {"not 0 and 0", 0},
        {"1 < x < 3", 1},       {"1 < z < 3", 0},     {"x<=2 && y>=3", 1}, {"x == 2 || y != 3", 1},
        {"if(t > 6, x, y)", 2}, {"if(0, 1/0, y)", 3}, {" 1 +\n\t2 ", 3}};
    check_values(examples, WM_COUNT(examples), 0);
}

static void functions_and_constants_have_their_known_values(void) {
    static const example examples[] = {{"sin(pi / 6)", 0.5},
                                       {"cos(60 deg)", 0.5},
                                       {"TAN(pi / 4)", 1},
                                       {"asin(0.5)", WM_PI / 6},
                                       {"acos(0.5)", WM_PI / 3},
                                       {"atan(1)", WM_PI / 4},
                                       {"atan2(1, -1)", 0.75 * WM_PI},
                                       {"sinh(ln(x))", 0.75},
                                       {"cosh(log(x))", 1.25},
                                       {"tanh(log(x))", 0.6},
                                       {"exp(asinh(0.75))", 2},
                                       {"exp(acosh(1.25))", 2},
                                       {"exp(atanh(0.6))", 2},
                                       {"log10(1000)", 3},
                                       {"log2(8)", 3},
                                       {"sqrt(16)", 4},
                                       {"cbrt(-27)", -3},
                                       {"hypot(x, y, 6)", 7},
                                       {"min(z, x, y, t)", 2},
                                       {"max(x, z, y)", 5},
                                       {"abs(-x)", 2},
                                       {"sign(-x)", -1},
                                       {"floor(-1.5)", -2},
                                       {"ceil(-1.5)", -1},
                                       {"round(2.5)", 3},
                                       {"mod(-1, y)", 2},
                                       {"pow(x, y)", 8},
                                       {"erf(1)", 0.8427007929497149},
                                       {"erfc(1)", 0.15729920705028513},
                                       {"c0", 299792458},
                                       {"eps0 * mu0 * c0^2", 1}};
    check_values(examples, WM_COUNT(examples), 1e-14);
    check_values((example[]){{"eps0", 8.8541878128e-12}}, 1, 1e-10);
}

static void units_give_the_same_bits_as_si(void) {
    static const example examples[] = {{"25 mm", 0.025},
                                       {"2.45GHz", 2.45e9},
                                       {"1550 nm", 1.55e-6},
                                       {"0.15 ns", 0.15e-9},
                                       {"9.81 m/s^2", 9.81},
                                       {"1 g/cm^3", 1000},
                                       {"3 mm^2", 3e-6},
                                       {"2 kPa", 2000},
                                       {"1 mPa*s", 1e-3},
                                       {"10 min", 600},
                                       {"2 h", 7200},
                                       {"5 ms^-1", 5000},
                                       {"1 cSt", 1e-6},
                                       {"1 bar", 1e5},
                                       {"1 L", 1e-3},
                                       {"500 fs", 5e-13},
                                       {"1e3 um", 1e-3},
                                       {"6 m/n", 2},
                                       {"6 m*n", 18},
                                       {"6 m*min(1, 2)", 6},
                                       {"1 / 2 s", 0.5},
                                       {"-3 m^2", -3},
                                       {"\u22125 \u00b5m", -5e-6},
                                       {"5\u00a0\u03bcm", 5e-6},
                                       {"9.81 m/s\u00b2", 9.81},
                                       {"2²³", 8388608},
                                       {"2⁻¹⁰", 1.0 / 1024},
                                       {"3 m·s⁻¹", 3},
                                       {"2 \u00d7 3 k\u03a9", 6000}};
    check_values(examples, WM_COUNT(examples), 0);
    static const example rounded[] = {{"180\u00b0", WM_PI}, {"1 eV", 2.417989242e14}, {"1 in", 0.0254},
                                      {"36 km/h", 10},      {"1 ft", 0.3048},         {"1000 mil", 0.0254}};
    check_values(rounded, WM_COUNT(rounded), 1e-10);
}

static void dimensions_follow_the_operations(void) {
    const struct {
        const char *text;
        wm_dimension dimension;
        bool fits;
    } rows[] = {{"gap / 2", WM_LENGTH, true},
                {"gap / 2", WM_TIME, false},
                {"gap + 1", WM_TIME, false},
                {"gap^2 / 1e-6 m^2/s", WM_TIME, true},
                {"sqrt(9.81 m/s^2 * gap)", WM_VELOCITY, true},
                {"(8 m^3)^(1/3)", WM_LENGTH, true},
                {"1 N / 1 m^2", WM_PRESSURE, true},
                {"1 A/V/m", WM_CONDUCTIVITY, true},
                {"1 S/m * 1 ohm * 1 m^2", WM_LENGTH, true},
                {"eps0 * 1 GHz", WM_CONDUCTIVITY, true},
                {"sqrt(1 H * 1 F)", WM_TIME, true},
                {"1 J / 1 W", WM_TIME, true},
                {"1 V / 1 T / 1 m", WM_VELOCITY, true},
                {"1 C / 1 A", WM_TIME, true},
                {"c0 / 1550 nm", WM_FREQUENCY, true},
                {"c0 / 1.55e-6", WM_FREQUENCY, true},
                {"1 rad/s", WM_FREQUENCY, false},
                {"2 rad/s * y", WM_VELOCITY, true},
                {"9810 * (1 - y)", WM_PRESSURE, true},
                {"sin(x / gap)", WM_VELOCITY, true},
                {"sin(2 * pi * x) * 1 m/s", WM_VELOCITY, true},
                {"gap - 0.1 * x^2", WM_LENGTH, true},
                {"1 m/s * (1 - y) / gap", WM_VELOCITY, true},
                {"if(t < 1 s, 0, 2 Pa)", WM_LENGTH, false},
                {"30", WM_ANGLE, false},
                {"30 deg", WM_ANGLE, true},
                {"atan2(gap, 1 m)", WM_ANGLE, true},
                {"30 deg", WM_PURE_NUMBER, false},
                {"30 deg", WM_LENGTH, false}};
    for (size_t row = 0; row < WM_COUNT(rows); row++) {
        const wm_term term = parse(rows[row].text);
        record_check(wm_term_fits(&term, rows[row].dimension) == rows[row].fits, __FILE__, __LINE__, "%s",
                     rows[row].text);
    }
}

static void mistakes_are_named(void) {
    static const refusal refusals[] = {{"1 m + 1 s", "'+' cannot combine a length (m) with a time (s)"},
                                       {"t > 1 mm", "'>' cannot combine a time (s) with a length (m)"},
                                       {"max(1 kg*m, 1 Pa)", "a quantity in kg*m with a pressure"},
                                       {"if(x > 0, 1 m, 1 s)", "'if' cannot combine"},
                                       {"sin(gap)", "'sin' needs a pure number, not a length"},
                                       {"2^gap", "'^' needs a pure number"},
                                       {"gap^x", "the power of a length (m) must be a constant"},
                                       {"2 mm^n", "the power of a unit"},
                                       {"2 gap", "unknown unit 'gap'"},
                                       {"2x", "a product needs '*'"},
                                       {"2 ghz", "did you mean 'GHz'?"},
                                       {"2 MM", "letter case matters"},
                                       {"2 Mm", "write 'mm' for a thousandth"},
                                       {"9.81 m / s^2", "has no space in it"},
                                       {"gpa + 1", "unknown name 'gpa'; did you mean 'gap'?"},
                                       {"sqr(2)", "unknown function 'sqr'; did you mean 'sqrt'?"},
                                       {"sin(1, 2)", "'sin' takes 1 argument"},
                                       {"if(1, 2, 3, 4, 5)", "'if' takes 3 arguments"},
                                       {"min(1)", "'min' takes 2 or more arguments"},
                                       {"(1 + 2", "a ')' is missing"},
                                       {"1 + 2)", "a ')' has no '('"},
                                       {"1 +", "a value is missing"},
                                       {"1,5", "decimal point"},
                                       {"1 000", "an operator such as '*' is missing before '000'"},
                                       {"2 (x + 1)", "an operator such as '*' is missing"},
                                       {"x = 1", "'=='"},
                                       {"1.2.3", "unexpected '.3'"},
                                       {"1e999", "too large"}};
    for (size_t row = 0; row < WM_COUNT(refusals); row++) {
        wm_term term = {0};
        CHECK_FAILS(wm_expression_parse(&scope, refusals[row].input, &term), WM_BAD_INPUT,
                    refusals[row].message);
    }
}

static void a_scope_adds_names_and_functions(void) {
    static const example examples[] = {
        {"2 * load.force_x", 6}, {"letters(a, (b)) + 1", 7}, {"exp * exp(0)", 3}};
    check_values(examples, WM_COUNT(examples), 0);
    CHECK(wm_expression_variables(parse("n * pi").expression) == 0);
    CHECK(wm_expression_variables(parse("z").expression) == WM_USES_SPACE);
    CHECK(wm_expression_variables(parse("x * t").expression) == (WM_USES_SPACE | WM_USES_TIME));
    CHECK(wm_expression_variables(NULL) == 0 && wm_expression_value(NULL, NULL, 1) == 0);
}

static void check_repetition_refused(const char *before, const char *after, int count, const char *message) {
    wm_text text = {0};
    for (int index = 0; index <= 2 * count; index++)
        wm_text_print(&text, "%s", index < count ? before : index == count ? "x" : after);
    wm_term term = {0};
    CHECK_FAILS(wm_expression_parse(&scope, wm_text_string(&text), &term), WM_BAD_INPUT, message);
    wm_text_free(&text);
}

static void depth_and_size_are_bounded(void) {
    check_repetition_refused("(", ")", 5000, "nested more than 200");
    check_repetition_refused("-", "", 5000, "nested more than 200");
    check_repetition_refused("x^", "", 5000, "nested more than 200");
    check_repetition_refused("x+", "", 5000, "nested more than 200");
    check_repetition_refused("(", ")^2", 40, "more than 10000 operations");
    check_repetition_refused("1+", "", 50000, "longer than");
}

static void code_does_not_change_with_a_parameter(void) {
    wm_text code[2] = {{0}};
    wm_numbers constants[2] = {{0}};
    for (int run = 0; run < 2; run++) {
        parameter = 2 + run;
        const wm_term term = parse("if(n > 2, x^n, (t - n)^2) * (n - 2)");
        REQUIRE_OK(wm_expression_emit(term.expression, &code[run], &constants[run]));
        CHECK(constants[run].count == 4 && constants[run].items[1] == parameter);
        free(constants[run].items);
    }
    CHECK(strcmp(wm_text_string(&code[0]), wm_text_string(&code[1])) == 0);
    wm_text_free(&code[0]);
    wm_text_free(&code[1]);
}

// Writes a random expression with only the parentheses that its place needs, and gives its value.
// Binding: 0 sum, 1 product, 2 sign, 3 atom.
static double write_random(uint64_t *seed, int depth, int binding, wm_text *text) {
    const int choice = depth == 0 ? 7 + (int)(random_bits(seed) % 2) : (int)(random_bits(seed) % 9);
    static const int bindings[] = {0, 0, 1, 1, 2, 2, 3, 3, 3};
    const bool wrapped = bindings[choice] < binding;
    wm_text_print(text, "%s%s", wrapped ? "(" : "", random_bits(seed) % 2 ? " " : "");
    double value = 0;
    if (choice < 4) {
        const double left = write_random(seed, depth - 1, bindings[choice], text);
        wm_text_print(text, "%c", "+-*/"[choice]);
        const double right = write_random(seed, depth - 1, bindings[choice] + 1, text);
        value = (double[]){left + right, left - right, left * right, left / right}[choice];
    } else if (choice == 4) {
        wm_text_print(text, "-");
        value = -write_random(seed, depth - 1, 2, text);
    } else if (choice == 5) {
        value = pow(write_random(seed, depth - 1, 3, text), 3);
        wm_text_print(text, "^3");
    } else if (choice == 6) {
        wm_text_print(text, "if(");
        const double first = write_random(seed, depth - 1, 0, text);
        wm_text_print(text, "< 1, t,");
        const double second = write_random(seed, depth - 1, 0, text);
        wm_text_print(text, ")");
        value = first < 1 ? 7 : second;
    } else {
        value = choice == 7 ? 2 : 10 * random_unit(seed);
        wm_text_print(text, "%s", choice == 7 ? "x" : wm_number_format(value).characters);
    }
    wm_text_print(text, "%s", wrapped ? ")" : "");
    return value;
}

static void random_expressions_keep_their_values(void) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 5000; trial++) {
        wm_text text = {0};
        const double expected = write_random(&seed, 6, 0, &text);
        const double value =
            wm_expression_value(parse(wm_text_string(&text)).expression, (double[]){2, 3, 5}, 7);
        record_check(value == expected || (isnan(value) && isnan(expected)), __FILE__, __LINE__,
                     "%s is %g, not %g", wm_text_string(&text), value, expected);
        wm_text_free(&text);
        wm_arena_free(&arena);
    }
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(operators_bind_as_in_mathematics),
                                      TEST(functions_and_constants_have_their_known_values),
                                      TEST(units_give_the_same_bits_as_si),
                                      TEST(dimensions_follow_the_operations),
                                      TEST(mistakes_are_named),
                                      TEST(a_scope_adds_names_and_functions),
                                      TEST(depth_and_size_are_bounded),
                                      TEST(code_does_not_change_with_a_parameter),
                                      TEST(random_expressions_keep_their_values)};
    const int status = RUN_TESTS(argc, argv, tests);
    wm_arena_free(&arena);
    return status;
}
