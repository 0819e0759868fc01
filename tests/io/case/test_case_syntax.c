// Case files as people save them, mistype them and damage them.
#include "tests/support/geometry_files.h"

#include <string.h>

// The small case with more lines, which start on line 9. The text lasts until the next call.
static const char *extended(const char *lines) {
    static wm_text text;
    wm_text_free(&text);
    wm_text_print(&text, "%s%s", plane_case, lines);
    return wm_text_string(&text);
}

static void messages_give_the_line_and_column(void) {
    static const refusal refusals[] = {
        {"  spaceing: 1\n", "case.yaml:9:3: error: unknown key 'spaceing'; did you mean 'spacing'?"},
        {"  spacing: 1\n", "case.yaml:9:3: error: duplicate key 'spacing'; 'spacing' is already on line 6"},
        {"  Spacing: 1\n", "case.yaml:9:3: error: duplicate key 'Spacing'"},
        {"  cfl: 1 + cuont\n",
         "case.yaml:9:8: error: in '1 + cuont': unknown name 'cuont'; did you mean 'count'?"},
        {"  gravity: [atan2(y, x), 0]\n", "case.yaml:9:13: error: unbalanced parentheses in 'atan2(y'"},
        {"  gravity: [0, -9,81]\n",
         "case.yaml:9:12: error: 'gravity' needs 2 values, not 3; write numbers with a decimal point"},
        {"snapshots: {every: 0,5}\n",
         "case.yaml:9:22: error: '5' is not a key; write numbers with a decimal point"},
        {"snapshots: {every:1}\n", "needs a space after the colon"},
        {"\tcfl: 0.1\n", "case.yaml:9:1: error: this line is indented with a tab"},
        {"```\n", "case.yaml:9:1: error: this line is a Markdown code fence"},
        {"title: Test 2: a box\n", "case.yaml:9:14: error: unexpected ':'"},
        {"  cfl: \u201c0.1\u201d\n", "straight quotes"},
        {"  gravity: [0, 0\n", "that starts on line 9"},
        {"  gravity: *down\n", "case.yaml:9:12: error: the alias '*down' has no anchor"},
        {"  gravity: &self [*self]\n", "has no anchor"},
        {"  [a]: 1\n", "a key must be a word"},
        {"title: \"a\\0b\"\n", "NUL"},
        {"title: a\x01\n", "case.yaml:9:9: error: this is not text"},
        {"---\nwavemote: 1\n", "case.yaml:10:1: error: a second YAML document"}};
    for (size_t row = 0; row < WM_COUNT(refusals); row++)
        check_case_refused(extended(refusals[row].input), NULL, refusals[row].message);
}

static void other_files_are_refused(void) {
    check_case_refused("# nothing\n", NULL, "the file is empty");
    check_case_refused("time,height\n0,1\n", NULL, "this is not a case");
    check_case_refused("title: a\n", NULL, "needs the key 'wavemote'");
    check_case_refused("{wavemote: 1, domain: {min: [0, 0], max: [1, 1]}, time: {end: 1}}", NULL,
                       "needs a model");
    static const refusal paths[] = {{"no such file.yaml", "no such file.yaml: error: cannot open"},
                                    {".", "cannot read the file: Is a directory"},
                                    {"/dev/zero", "larger than 8 MiB"}};
    for (size_t row = 0; row < WM_COUNT(paths); row++) {
        wm_case *description = NULL;
        CHECK_FAILS(wm_case_read(&(wm_case_request){.path = paths[row].input}, &description), WM_BAD_INPUT,
                    paths[row].message);
    }
}

static void anchors_and_merges_are_expanded(void) {
    wm_case *description =
        require_case(extended("  bodies:\n"
                              "    first: &pier {circle: {center: [0, 0], radius: 1}, surface: no_slip}\n"
                              "    second: *pier\n"
                              "    third: {<<: *pier, surface: wall}\n"
                              "    <<: [{fourth: *pier}, {fourth: {}, first: {}}]\n"
                              "    fifth: *pier\n"),
                     OVERRIDES("sph.bodies.second.circle.radius=2"));
    const wm_sph_body *bodies = description->sph->bodies;
    REQUIRE(description->sph->body_count == 5);
    CHECK(bodies[0].shape.radius == 1 && bodies[1].shape.radius == 2 && bodies[2].shape.radius == 1);
    CHECK(bodies[1].no_slip && !bodies[2].no_slip && bodies[3].no_slip);
    CHECK(strcmp(bodies[3].name, "fourth") == 0 && strcmp(bodies[4].name, "fifth") == 0);
    wm_case_free(description);
}

static wm_status read_saved_form(const char *text, const char *encoding, wm_case **description) {
    wm_input_file file = encoded_file("case.yaml", text, encoding);
    return wm_case_read(&(wm_case_request){.files = &file, .file_count = 1}, description);
}

static void unicode_gives_the_same_case(void) {
    const char *plain = text_of("%s%s", plane_case,
                                "  Sound_Speed: 5\u00a0\u00b5m/s\t# slow\r\nTITLE:\tCaf\u00e9\n"),
               *pasted = extended("\u00a0 sound_speed:\u00a05 \u00b5m/s\ntitle:\u2009Caf\u200b\u00e9\n"),
               *marked = text_of("\ufeff%s", plain);
    const char *const forms[][2] = {
        {plain, "UTF-8"}, {pasted, "UTF-8"}, {marked, "UTF-8"}, {marked, "UTF-16LE"}, {marked, "UTF-16BE"}};
    for (size_t form = 0; form < WM_COUNT(forms); form++) {
        wm_case *description = NULL;
        REQUIRE_OK(read_saved_form(forms[form][0], forms[form][1], &description));
        CHECK(description->sph->sound_speed.value == 5e-6 && strcmp(description->title, "Caf\u00e9") == 0);
        wm_case_free(description);
    }
}

static void no_encoding_is_guessed(void) {
    const char *const forms[][3] = {{"title: Caf\u00e9\n", "WINDOWS-1252", "case.yaml:9:"},
                                    {"# \u0431\u0430\u043a\n", "WINDOWS-1251", "case.yaml:9:"},
                                    {"", "UTF-16LE", "case.yaml:1:"}};
    for (size_t form = 0; form < WM_COUNT(forms); form++) {
        wm_case *description = NULL;
        CHECK_FAILS(read_saved_form(extended(forms[form][0]), forms[form][1], &description), WM_BAD_INPUT,
                    "save the file as UTF-8");
        CHECK_CONTAINS(wm_error_message(), forms[form][2]);
    }
    check_case_refused(extended("title: 5 \u00b5m\n# caf\xe9\n"), NULL, "case.yaml:10:");
}

static void nesting_and_expansion_are_bounded(void) {
    wm_text lines = {0};
    wm_text_print(&lines, "sweep: ");
    for (int depth = 0; depth < 100000; depth++)
        wm_text_print(&lines, "[");
    check_case_refused(extended(wm_text_string(&lines)), NULL, "nested more than 32 deep");
    wm_text_free(&lines);

    wm_text_print(&lines, "sweep:\n  - &a0 [1, 1]\n");
    for (int level = 0; level < 25; level++)
        wm_text_print(&lines, "  - &a%d [*a%d, *a%d]\n", level + 1, level, level);
    check_case_refused(extended(wm_text_string(&lines)), NULL, "with aliases expanded");
    wm_text_free(&lines);

    wm_text_print(&lines, "parameters={p0: x");
    for (int level = 0; level < 60; level++)
        wm_text_print(&lines, ", p%d: p%d + p%d", level + 1, level, level);
    wm_text_print(&lines, "}");
    check_case_refused(plane_case, OVERRIDES(wm_text_string(&lines)), "more than 10000 operations");
    wm_text_free(&lines);
}

static void damaged_cases_are_read_or_refused_with_a_place(void) {
    static const char *const pieces[] = {"",  "[",   "]",  "{",    "}", ",",    ": ", "\n", " ",
                                         "-", "&a ", "*a", "<<: ", "(", ")",    "^",  "0",  "1e308",
                                         "x", "mm",  "\"", "#",    "~", "\xB5", "[]", "{}", "? "};
    const char *whole = extended("  boundaries: {x: periodic, y: [wall, {no_slip: {velocity: [1, 0]}}]}\n"
                                 "  integrator: {a: [[1]], b: [0.5, 0.5]}\n"
                                 "  bodies: [{b: &a {polygon: [[0, 0], [1, 0], [0, \"max(1, 2)\"]]}}]\n"
                                 "probes: {f: {force_on: b}, p: {point: [0, 0], field: density}}\n"
                                 "snapshots: {every: 1 ms, fields: [pressure]}\n");
    uint64_t seed = 4;
    int accepted = 0;
    for (int trial = 0; trial < 10000; trial++) {
        const size_t cut = random_bits(&seed) % (strlen(whole) - 8);
        const char *piece = pieces[random_bits(&seed) % WM_COUNT(pieces)];
        wm_text text = {0};
        wm_text_print(&text, "%.*s%s%s", (int)cut, whole, piece, whole + cut + random_bits(&seed) % 8);
        wm_case *description = NULL;
        const wm_status status = read_case_text(wm_text_string(&text), NULL, &description);
        accepted += status == WM_OK;
        const char *message = wm_error_message();
        record_check(status == WM_OK || (status == WM_BAD_INPUT && strncmp(message, "case.yaml:", 10) == 0 &&
                                         message[10] != ' '),
                     __FILE__, __LINE__, "%s", message);
        wm_case_free(description);
        wm_text_free(&text);
    }
    CHECK_BETWEEN(accepted, 1, 5000);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(messages_give_the_line_and_column),
                                      TEST(other_files_are_refused),
                                      TEST(anchors_and_merges_are_expanded),
                                      TEST(unicode_gives_the_same_case),
                                      TEST(no_encoding_is_guessed),
                                      TEST(nesting_and_expansion_are_bounded),
                                      TEST(damaged_cases_are_read_or_refused_with_a_place)};
    return RUN_TESTS(argc, argv, tests);
}
