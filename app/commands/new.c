// Writes a case to start from: an example, with comments that explain its sections, and beside it the tables
// that it names. It never replaces a file.
#include "app/cli/command.h"
#include "engine/util/embedded.h"
#include "engine/util/scoped.h"
#include "io/files/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define USUAL_EXAMPLE "dam_break_2d"

static const wm_option from_option = {
    0, "--from", NULL, "EXAMPLE", "the example to start from; the one called NAME, or else " USUAL_EXAMPLE};

static const char opening[] =
    "# A Wavemote case. Commands to try on this file:\n"
    "#   wavemote check FILE    validates it, and prints sizes, memory and the time step\n"
    "#   wavemote run FILE      runs it; --set NAME=VALUE changes a parameter\n"
    "#   wavemote sweep FILE    runs it for each value in the `sweep` section\n"
    "# Every number may be an expression with units, such as `2 * (20 mm + 1 cm)`. A bare number is SI.\n"
    "# An expression with a comma needs quotes inside [ ] or { }.\n\n";

static const struct {
    const char *start; // of the line that it goes above
    const char *comment;
} explanations[] = {
    {"parameters:", "Named values, in any order. --set and sweeps change them."},
    {"domain:",
     "The box that is simulated: [x, y] in 2-D, [x, y, z] in 3-D. Walls and absorbing layers lie outside."},
    {"time:", "The simulated time at which the run ends."},
    {"materials:", "Your own materials. Built in: vacuum, pec, water, air, gold, silver, silicon, silica."},
    {"sph:", "The particle model. Halving `spacing` costs 8 times as much in 2-D, and 16 times in 3-D."},
    {"fdtd:",
     "The electromagnetic model. Give `spacing` 20 or more cells per wavelength in the densest material."},
    {"  boundaries:", "One word for all sides, or for each axis one word or [low, high]."},
    {"  fluids:", "Where the fluid starts. Each has a material and a shape, such as box, circle or where."},
    {"  bodies:",
     "Solid shapes, such as box, circle, sphere, cylinder or polygon. Later ones replace earlier ones."},
    {"  sources:", "What excites the fields, and with which pulse."},
    {"probes:", "Measurements. Each becomes probes/NAME.csv and a plot in report.html."},
    {"snapshots:", "The whole state at intervals, for ParaView and for animations."},
    {"sweep:",
     "`wavemote sweep` runs all these combinations and tabulates `collect`. `run` ignores this section."},
};

static const char sweep_hint[] =
    "\n# For `wavemote sweep`, list the values to try and what to take from each run:\n"
    "# sweep:\n"
    "#   grid:\n"
    "#     PARAMETER: {from: 1, to: 2, count: 5}\n"
    "#   collect:\n"
    "#     peak: max(PROBE.COLUMN)\n";

static wm_path stem_of(const char *path) {
    const char *name = wm_path_name(path);
    const size_t ending = wm_path_has_ending(name, ".yaml")  ? strlen(".yaml")
                          : wm_path_has_ending(name, ".yml") ? strlen(".yml")
                                                             : 0;
    return wm_path_print("%.*s", (int)(strlen(name) - ending), name);
}

static const wm_embedded_file *find_example(const char *name) {
    for (const wm_embedded_file *file = wm_embedded_cases; file->path; file++)
        if (wm_path_has_ending(file->path, ".yaml") &&
            strcmp(stem_of(file->path).text, stem_of(name).text) == 0)
            return file;
    return NULL;
}

static wm_status refuse_example(const char *name) {
    WM_SCOPED(wm_text_free) wm_text known = {0};
    for (const wm_embedded_file *file = wm_embedded_cases; file->path; file++)
        if (wm_path_has_ending(file->path, ".yaml"))
            wm_text_print(&known, "%s%s", known.length > 0 ? ", " : "", stem_of(file->path).text);
    return wm_refuse("there is no example '%s'; choose from: %s", name, wm_text_string(&known));
}

static void explain(const char *example, wm_text *text) {
    wm_text_print(text, "%s", opening);
    for (const char *line = example; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        for (size_t index = 0; index < WM_COUNT(explanations); index++)
            if (strncmp(line, explanations[index].start, strlen(explanations[index].start)) == 0)
                wm_text_print(text, "%.*s# %s\n", (int)strspn(line, " "), line, explanations[index].comment);
        wm_text_print(text, "%.*s\n", (int)strcspn(line, "\n"), line);
    }
    wm_text_print(text, "%s", strstr(example, "\nsweep:") ? "" : sweep_hint);
}

static wm_status write_new_file(const char *path, const char *bytes, size_t size) {
    WM_TRY(wm_folder_make(wm_path_parent(path).text));
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return errno == EEXIST
                   ? wm_refuse("%s exists already, and 'new' replaces no file; choose another name", path)
                   : wm_fail_file("write", path);
    wm_status status = wm_write_at(descriptor, bytes, size, 0) ? WM_OK : wm_fail_file("write", path);
    if (close(descriptor) != 0 && status == WM_OK)
        status = wm_fail_file("write", path);
    if (status != WM_OK)
        unlink(path);
    return status;
}

// The case would read any file that bears the name.
static wm_status require_same_file(const char *path, const wm_embedded_file *file) {
    WM_SCOPED(wm_text_free) wm_text text = {0};
    if (wm_path_kind_of(path) != WM_SPECIAL_FILE && wm_file_read(path, &text) == WM_OK &&
        text.length == file->size && memcmp(text.characters, file->text, file->size) == 0)
        return WM_OK;
    return wm_refuse("the example needs its own %s, and 'new' replaces no file; choose another folder", path);
}

static wm_status place_named_files(const char *example, const char *folder, bool only_check) {
    for (const wm_embedded_file *file = wm_embedded_cases; file->path; file++) {
        const wm_path path = wm_path_print("%s/%s", folder, file->path);
        if (wm_path_has_ending(file->path, ".yaml") || !strstr(example, file->path))
            continue;
        if (wm_path_kind_of(path.text) != WM_NOTHING)
            WM_TRY(require_same_file(path.text, file));
        else if (!only_check)
            WM_TRY(write_new_file(path.text, file->text, file->size));
    }
    return WM_OK;
}

static wm_status write_starter(wm_invocation *invocation) {
    const char *name = invocation->options.operands.items[0];
    const char *example = wm_options_find(&invocation->options, &from_option, 0);
    const wm_path stem = stem_of(name);
    if (!stem.text[0] || strcmp(stem.text, ".") == 0 || strcmp(stem.text, "..") == 0)
        return wm_refuse("'%s' is not a name for a case; try 'wavemote new tank'", name);
    const wm_path path =
        wm_path_print("%s%s", name, strcmp(stem.text, wm_path_name(name)) == 0 ? ".yaml" : "");
    example = example ? example : find_example(name) ? name : USUAL_EXAMPLE;
    const wm_embedded_file *file = find_example(example);
    if (!file)
        return refuse_example(example);
    WM_TRY(place_named_files(file->text, wm_path_parent(path.text).text, true));
    WM_SCOPED(wm_text_free) wm_text text = {0};
    explain(file->text, &text);
    WM_TRY(wm_text_status(&text));
    WM_TRY(write_new_file(path.text, text.characters, text.length));
    WM_TRY(place_named_files(file->text, wm_path_parent(path.text).text, false));
    wm_text_print(&invocation->output, "Wrote %s. Run it with: wavemote run %s\n", path.text,
                  wm_path_quote(path.text).text);
    return WM_OK;
}

const wm_command wm_new_command = {
    .name = "new",
    .operands = "NAME",
    .operand_count = 1,
    .own_options = (const wm_option *const[]){&from_option, NULL},
    .summary = "write NAME.yaml, a commented case to start from",
    .examples = "  wavemote new tank\n"
                "  wavemote new filter --from gold_grating\n",
    .run = write_starter,
};
