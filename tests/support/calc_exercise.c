#include "engine/formula/translate.h"
#include "engine/util/numbers.h"
#include "engine/util/words.h"
#include "tests/support/exercises.h"

#include <string.h>

static const wm_quantity quantities[] = {{"velocity", .is_vector = true, .actions = 7},
                                         {"separation", .is_vector = true},
                                         {"slope", .is_vector = true},
                                         {"temperature", .actions = 7},
                                         {"dye", .actions = 7},
                                         {"wrong", .actions = 7},
                                         {"checks", .actions = 7},
                                         {"b.dye", .actions = 0},
                                         {"b.volume", .actions = 0}};

static const char *const scalars[] = {"W",   "F",        "r",        "h",          "spacing",
                                      "one", "lifetime", "stirring", "diffusivity"};

// What a file declares is renamed, so none of these can stand in its code, whatever the file says.
static const char *check_code(const char *code) {
    static const char *const forbidden[] = {"asm",    "__asm__", "goto",    "volatile",
                                            "printf", "_Pragma", "__global"};
    const char *start = strstr(code, "// from ");
    int depth = 0;
    for (const char *at = strchr(start, '\n'); strncmp(at, "\n#line 1 \"generated\"", 20) != 0; at++) {
        depth += (strchr("{[(", *at) != NULL) - (strchr("}])", *at) != NULL);
        if (depth < 0 || (unsigned char)*at > '~' || strchr("#\\\"'", *at) ||
            (*at == '/' && strchr("/*", at[1])) || (*at == '?' && at[1] == '?'))
            return "the code holds a mark that the grammar does not write";
        size_t length = 0;
        while (wm_is_letter(at[length]) || wm_is_digit(at[length]))
            length++;
        for (size_t index = 0; index < WM_COUNT(forbidden); index++)
            if (length == strlen(forbidden[index]) && strncmp(at, forbidden[index], length) == 0)
                return "the code holds a forbidden word";
        at += WM_MAX(length, 1) - 1;
    }
    return depth == 0 ? NULL : "the code leaves a bracket open";
}

const char *exercise_calc(const char *bytes, size_t size) {
    wm_arena arena = {0};
    const wm_calc_case calc = {"mine", .file_path = "mine.cl",
                               .file_text = wm_arena_print(&arena, "%.*s", (int)size, bytes)};
    const wm_calcs_case user = {.calcs = &calc, .calc_count = 1};
    wm_calc_context context = {&arena, &user, WM_F32, .axes = 3, .has_pairs = true};
    for (size_t index = 0; index < WM_COUNT(quantities) + WM_COUNT(scalars); index++) {
        wm_quantity *quantity = &context.quantities[context.quantity_count++];
        *quantity = index < WM_COUNT(quantities)
                        ? quantities[index]
                        : (wm_quantity){.name = scalars[index - WM_COUNT(quantities)]};
        quantity->blocks = (1 << WM_CALC_BLOCKS) - 1;
        quantity->property = (int)index;
    }
    wm_calc_code *code = NULL;
    const wm_status status = wm_calcs_finish(&context, wm_calcs_translate(&context, &code));
    accepted_inputs += status == WM_OK;
    const char *fault = status == WM_OK          ? check_code(code->text)
                        : status == WM_BAD_INPUT ? NULL
                                                 : wm_error_message();
    wm_arena_free(&arena);
    return fault;
}
