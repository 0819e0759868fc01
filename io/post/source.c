#include "io/post/source.h"

#include "engine/util/number_text.h"
#include "io/files/run_names.h"
#include "io/files/seal.h"
#include "io/snapshots/snapshot_file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static wm_status add_entry(wm_sequence *sequence, const char *path, size_t number, double time) {
    const char *kept = wm_arena_print(&sequence->arena, "%s", path);
    WM_TRY_MEMORY(kept);
    WM_APPEND(&sequence->entries, (wm_sequence_entry){kept, number, time});
    return WM_OK;
}

// Only the times are read. The names follow from the index's own, so none can lead out of its folder.
static wm_status open_index(const char *path, wm_sequence *sequence) {
    WM_SCOPED(wm_text_free) wm_text index = {0};
    WM_TRY(wm_file_read(path, &index));
    const char *text = wm_text_string(&index);
    static const char key[] = "\"time\": ";
    if (!strstr(text, "\"files\"") || !strstr(text, "]"))
        return wm_refuse("%s is damaged: it has no whole list of files", path);
    for (size_t number = 0; (text = strstr(text, key)); number++) {
        double time;
        text += strlen(key);
        if (wm_number_parse(text, 0, &time) == 0)
            return wm_refuse("%s is damaged: snapshot %zu has no time", path, number);
        const wm_path file =
            wm_path_print("%.*s_%06zu.hdf", (int)(strlen(path) - strlen(WM_SERIES_ENDING)), path, number);
        if (wm_path_exists(file.text))
            WM_TRY(add_entry(sequence, file.text, number, time));
    }
    return WM_OK;
}

static wm_status open_lone_snapshot(const char *path, wm_sequence *sequence) {
    WM_SCOPED(wm_snapshot_file_close) wm_snapshot_file snapshot = {0};
    WM_TRY(wm_snapshot_file_open(path, &snapshot));
    return add_entry(sequence, path, 0, snapshot.time);
}

wm_status wm_sequence_open(const char *source, wm_sequence *sequence) {
    static const char *const places[] = {
        "snapshots/particles", "snapshots/fields", "snapshots/solid_particles",
        "particles",           "fields",           "solid_particles"};
    *sequence = (wm_sequence){0};
    WM_TRY(wm_source_check(source));
    if (!wm_path_is_folder(source))
        return wm_path_has_ending(source, ".series") ? open_index(source, sequence)
                                                     : open_lone_snapshot(source, sequence);
    for (size_t index = 0; index < WM_COUNT(places) && sequence->entries.count == 0; index++) {
        const wm_path path = wm_path_print("%s/%s" WM_SERIES_ENDING, source, places[index]);
        if (wm_path_exists(path.text))
            WM_TRY(open_index(path.text, sequence));
    }
    return WM_OK;
}

void wm_sequence_free(wm_sequence *sequence) {
    free(sequence->entries.items);
    wm_arena_free(&sequence->arena);
    *sequence = (wm_sequence){0};
}

static size_t find_nearest(const wm_sequence *sequence, double time) {
    size_t index = 0;
    while (index + 1 < sequence->entries.count &&
           (sequence->entries.items[index].time + sequence->entries.items[index + 1].time) / 2 < time)
        index++;
    return index;
}

void wm_sequence_keep(wm_sequence *sequence, double from, double to) {
    if (sequence->entries.count == 0)
        return;
    const size_t first = find_nearest(sequence, from), last = WM_MAX(find_nearest(sequence, to), first);
    sequence->entries.count = last - first + 1;
    memmove(sequence->entries.items, sequence->entries.items + first,
            sequence->entries.count * sizeof(wm_sequence_entry));
}

void wm_sequence_thin(wm_sequence *sequence, size_t most) {
    const size_t count = sequence->entries.count;
    if (count <= most)
        return;
    const size_t stride = most > 1 ? wm_divide_up(count - 1, most - 1) : count;
    sequence->entries.count = 0;
    for (size_t index = (count - 1) % stride; index < count; index += stride)
        sequence->entries.items[sequence->entries.count++] = sequence->entries.items[index];
}

wm_status wm_source_check(const char *source) {
    struct stat facts;
    if (stat(source, &facts) != 0 || !(S_ISDIR(facts.st_mode) || S_ISREG(facts.st_mode)))
        return wm_refuse("there is no file or folder %s", source);
    char damage[256] = "";
    if (S_ISREG(facts.st_mode) && wm_seal_is_present(source))
        WM_TRY(wm_seal_check(NULL, source, damage, sizeof damage));
    return damage[0] ? wm_refuse("%s %s", source, damage) : WM_OK;
}

wm_path wm_source_results(const char *source) {
    return wm_path_print("%s%s", source, wm_path_is_folder(source) ? "/" WM_RESULTS_NAME : "");
}

bool wm_source_find_case(const char *source, wm_path *path) {
    char folder[PATH_MAX];
    if (!realpath(wm_path_is_folder(source) ? source : wm_path_parent(source).text, folder))
        return false;
    const bool is_inner = strcmp(wm_path_name(folder), "snapshots") == 0;
    if (!is_inner && !wm_path_is_folder(source))
        return false;
    *path = wm_source_results(is_inner ? wm_path_parent(folder).text : source);
    return wm_path_exists(path->text);
}

bool wm_source_find_second_series(const char *source, wm_path *path) {
    const bool is_run = wm_path_is_folder(wm_path_print("%s/snapshots", source).text);
    const wm_path folder = wm_path_print("%s%s", source, is_run ? "/snapshots" : "");
    *path = wm_path_print("%s/fields" WM_SERIES_ENDING, folder.text);
    return wm_path_exists(path->text) &&
           wm_path_exists(wm_path_print("%s/particles" WM_SERIES_ENDING, folder.text).text);
}
