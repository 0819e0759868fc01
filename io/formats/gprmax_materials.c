#include "io/formats/gprmax_materials.h"

#include "engine/util/number_text.h"
#include "engine/util/words.h"
#include "io/files/input_text.h"

#include <math.h>
#include <string.h>

enum { MOST_WORDS = 256 };

typedef struct command {
    const char *words[MOST_WORDS];
    size_t count;
    wm_location where;
} command;

typedef struct material_list {
    wm_arena *arena;
    wm_optics *items;
    size_t count;
} material_list;

static wm_status read_value(const command *line, size_t word, double least, double *value) {
    if (wm_number_parse(line->words[word], 0, value) != strlen(line->words[word]) || *value < least ||
        *value > 1e30)
        return wm_refuse_at(line->where, "expected a number from %g on, not '%.40s'", least,
                            line->words[word]);
    return WM_OK;
}

static wm_status add_material(const command *line, material_list *list) {
    if (line->count != 6)
        return wm_refuse_at(line->where,
                            "'#material' needs a permittivity, a conductivity, a permeability, a "
                            "magnetic loss and a name");
    wm_optics *optics = &list->items[list->count++];
    double magnetic_loss = 0;
    *optics = wm_vacuum_optics;
    WM_TRY_MEMORY(optics->name = wm_arena_print(list->arena, "%s", line->words[5]));
    optics->perfect_conductor = wm_same_word(line->words[2], "inf");
    if (optics->perfect_conductor)
        return WM_OK;
    WM_TRY(read_value(line, 1, 1e-3, &optics->permittivity));
    WM_TRY(read_value(line, 2, 0, &optics->conductivity));
    WM_TRY(read_value(line, 3, 1e-3, &optics->permeability));
    WM_TRY(read_value(line, 4, 0, &magnetic_loss));
    return magnetic_loss == 0 ? WM_OK : wm_refuse_at(line->where, "a magnetic loss is not supported");
}

// The number of poles, a strength and a relaxation time for each, and the names of materials.
static wm_status add_poles(const command *line, material_list *list) {
    double number = 0;
    WM_TRY(line->count > 1 ? read_value(line, 1, 1, &number) : WM_OK);
    if (number != floor(number) || 2 * number + 2 >= (double)line->count)
        return wm_refuse_at(line->where,
                            "expected a number of poles, two values for each, and a material's name");
    const size_t count = (size_t)number;
    wm_pole *poles = NULL;
    WM_TAKE(list->arena, poles, count);
    for (size_t pole = 0; pole < count; pole++) {
        poles[pole].kind = WM_POLE_DEBYE;
        WM_TRY(read_value(line, 2 + 2 * pole, 0, &poles[pole].strength));
        WM_TRY(read_value(line, 3 + 2 * pole, 1e-30, &poles[pole].relaxation_time));
    }
    for (size_t word = 2 + 2 * count; word < line->count; word++) {
        size_t index = 0;
        while (index < list->count && strcmp(list->items[index].name, line->words[word]) != 0)
            index++;
        if (index == list->count)
            return wm_refuse_at(line->where, "no earlier line defines '%.80s'", line->words[word]);
        list->items[index].poles = poles;
        list->items[index].pole_count = count;
    }
    return WM_OK;
}

// As in gprMax, a line that is no command is a comment.
static wm_status read_line(char *text, wm_location where, material_list *list) {
    command line = {.where = where};
    char *rest = NULL;
    for (char *word = strtok_r(text, " \t\r:", &rest); word && line.count < MOST_WORDS;
         word = strtok_r(NULL, " \t\r:", &rest))
        line.words[line.count++] = word;
    if (line.count == 0 || line.words[0][0] != '#' || !wm_is_letter(line.words[0][1]))
        return WM_OK;
    if (wm_same_word(line.words[0], "#material"))
        return add_material(&line, list);
    if (wm_same_word(line.words[0], "#add_dispersion_debye"))
        return add_poles(&line, list);
    return wm_refuse_at(where,
                        "'%.40s' is not supported; define the materials in the case, and list them by value",
                        line.words[0]);
}

wm_status wm_gprmax_materials_parse(const wm_input_file *file, wm_arena *arena, const wm_optics **materials,
                                    size_t *count) {
    WM_SCOPED(wm_text_free) wm_text text = {0};
    WM_TRY(wm_input_decode(file->name, file->bytes, file->size, &text));
    char *rest = wm_text_keep(arena, &text);
    WM_TRY_MEMORY(rest);
    size_t commands = 0;
    for (const char *at = rest; *at; at++)
        commands += *at == '#';
    material_list list = {.arena = arena};
    WM_TAKE(arena, list.items, commands);
    for (wm_location where = {.file = file->name, .line = 1}; rest; where.line++)
        WM_TRY(read_line(strsep(&rest, strchr(rest, '\n') ? "\n" : "\r"), where, &list));
    *materials = list.items;
    *count = list.count;
    return list.count > 0
               ? WM_OK
               : wm_refuse_at((wm_location){.file = file->name}, "the file has no '#material' line");
}
