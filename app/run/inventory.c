#include "app/run/inventory.h"

#include "engine/util/scoped.h"
#include "io/csv/probe_csv.h"
#include "io/formats/series_index.h"
#include "io/formats/summary.h"
#include "io/results/own_files.h"
#include "io/results/results_file.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHECKPOINTS "@(" WM_CHECKPOINT_NAME "|" WM_PREVIOUS_CHECKPOINT_NAME ")"

static const struct place {
    const char *subfolder, *pattern;
    wm_run_file_kind kind;
} places[] = {{"", WM_SUMMARY_NAME, WM_SUMMARY_FILE},
              {"", WM_PREVIOUS_CHECKPOINT_NAME, WM_CHECKPOINT_FILE},
              {"", WM_CHECKPOINT_NAME, WM_CHECKPOINT_FILE},
              {"", WM_JOURNAL_PATTERN, WM_JOURNAL_FILE},
              {"", CHECKPOINTS WM_DAMAGED_ENDING "?(.+([0-9]))", WM_DAMAGED_FILE},
              {"", WM_REPORT_NAME, WM_REPORT_FILE},
              {WM_SNAPSHOTS_NAME "/", WM_SNAPSHOT_PATTERN, WM_SNAPSHOT_FILE},
              {WM_PROBES_NAME "/", "@(*.csv|" WM_NETWORK_PATTERN ")", WM_PROBE_FILE},
              {"", WM_RESULTS_NAME, WM_RESULTS_FILE}};

typedef struct survey {
    wm_inventory *inventory;
    const struct place *place;
    bool holds_run;
    const wm_probe_tables *probes; // those whose files may be there; may be NULL
    wm_path results;               // that they were read from, or empty
    bool has_ended_in_order;
    const wm_snapshots *snapshots;
    struct series {
        char stem[WM_STEM_SIZE];
        size_t length;
    } series[WM_MAX_SNAPSHOT_STEMS]; // those met so far
} survey;

// A run writes results.h5 first, and a kill may come before it writes the CSV files.
static wm_csv_likeness likeness_of(const survey *look, const char *path) {
    return !look->results.text[0]                       ? WM_ANY_NUMBERS
           : look->has_ended_in_order                   ? WM_SAME_ROWS
           : wm_file_is_older(path, look->results.text) ? WM_ANY_NUMBERS
                                                        : WM_SAME_FIRST_ROWS;
}

static bool is_probe_file(const survey *look, const char *path) {
    const char *name = wm_path_name(path);
    const wm_probe_table *table =
        look->probes ? wm_probe_tables_find(look->probes, name, (size_t)(strrchr(name, '.') - name)) : NULL;
    if (table && wm_path_has_ending(name, ".csv"))
        return wm_path_kind_of(path) == WM_PLAIN_FILE &&
               wm_probe_csv_holds(path, table, likeness_of(look, path));
    return table && wm_file_is_ours(path);
}

// A snapshot gets its name just before its index lists it, so any later one is the user's copy.
static bool is_snapshot_file(survey *look, const char *folder, const char *path) {
    const char *name = wm_path_name(path), *separator = strrchr(name, '_');
    if (!wm_path_has_ending(name, ".hdf"))
        return wm_file_is_ours(path);
    const wm_path stem = wm_path_print("%.*s", (int)(separator - name), name);
    struct series *series = look->series;
    while (series->stem[0] && strcmp(series->stem, stem.text) != 0)
        series++;
    if (!series->stem[0]) {
        snprintf(series->stem, sizeof series->stem, "%.*s", (int)(separator - name), name);
        series->length = wm_series_index_length(wm_series_index_path(folder, stem.text).text);
    }
    return strtoull(separator + 1, NULL, 10) <= series->length && wm_file_is_ours(path);
}

static wm_status note_file(void *context, const char *folder, const char *name) {
    survey *look = context;
    if (fnmatch(look->place->pattern, name, FNM_EXTMATCH) != 0)
        return WM_OK;
    wm_run_file file = {.kind = look->place->kind,
                        .is_kept = look->snapshots && wm_snapshots_lists(look->snapshots, name)};
    WM_TRY_MEMORY(file.path = wm_arena_print(&look->inventory->arena, "%s%s", folder, name));
    // Nothing touches a snapshot that is kept.
    if (file.is_kept && wm_path_has_ending(name, ".hdf"))
        return WM_OK;
    // A crash can leave one of a run's files empty.
    const bool is_emptied = look->holds_run && !look->place->subfolder[0] && file.kind != WM_REPORT_FILE &&
                            wm_file_is_empty(file.path);
    file.is_ours = is_emptied || (file.kind == WM_PROBE_FILE      ? is_probe_file(look, file.path)
                                  : file.kind == WM_SNAPSHOT_FILE ? is_snapshot_file(look, folder, file.path)
                                                                  : wm_file_is_ours(file.path));
    WM_APPEND(&look->inventory->files, file);
    return WM_OK;
}

wm_status wm_inventory_take(const wm_run_folder *folder, const wm_probe_tables *probes,
                            const wm_snapshots *snapshots, wm_inventory *inventory) {
    *inventory = (wm_inventory){.folder = folder};
    WM_TRY(wm_run_folder_check_links(folder));
    WM_SCOPED(wm_probe_tables_free) wm_probe_tables stored = {0};
    const bool holds_run = wm_run_folder_has_results(folder);
    const bool has_stored =
        holds_run &&
        wm_results_read_probes(wm_run_folder_file(folder, WM_RESULTS_NAME).text, NULL, &stored) == WM_OK;
    const wm_run_state state = wm_run_state_of(folder->path);
    survey look = {.inventory = inventory,
                   .holds_run = holds_run,
                   .probes = has_stored  ? &stored
                             : holds_run ? probes
                                         : NULL,
                   .results = has_stored ? wm_run_folder_file(folder, WM_RESULTS_NAME) : (wm_path){""},
                   .has_ended_in_order = state == WM_RUN_FINISHED || state == WM_RUN_STOPPED,
                   .snapshots = snapshots};
    for (look.place = places; look.place < places + WM_COUNT(places); look.place++)
        WM_TRY(wm_folder_visit(wm_run_folder_file(folder, look.place->subfolder).text, note_file, &look));
    return WM_OK;
}

void wm_inventory_free(wm_inventory *inventory) {
    free(inventory->files.items);
    wm_arena_free(&inventory->arena);
    *inventory = (wm_inventory){0};
}

bool wm_inventory_has_ours(const wm_inventory *inventory, unsigned kinds) {
    for (size_t index = 0; index < inventory->files.count; index++)
        if ((inventory->files.items[index].kind & kinds) && inventory->files.items[index].is_ours)
            return true;
    return false;
}

wm_status wm_inventory_require_ours(const wm_inventory *inventory, unsigned kinds, const char *path) {
    for (size_t index = 0; index < inventory->files.count; index++) {
        const wm_run_file *file = &inventory->files.items[index];
        if ((file->kind & kinds) && !file->is_ours && (!path || strcmp(path, file->path) == 0))
            return wm_refuse_foreign(file->path);
    }
    return WM_OK;
}

wm_path wm_case_input_path(const wm_case *description, size_t index) {
    const char *name = description->files[index].name;
    return index == 0 || name[0] == '/'
               ? wm_path_print("%s", name)
               : wm_path_print("%s/%s", wm_path_parent(description->files[0].name).text, name);
}

wm_status wm_case_spare_input(const wm_case *description, const char *path) {
    for (size_t index = 0; index < description->file_count; index++)
        if (wm_same_file(path, wm_case_input_path(description, index).text))
            return wm_refuse("%s is an input of the case, and would be replaced; name a copy of it, or write "
                             "elsewhere",
                             path);
    return WM_OK;
}

wm_status wm_inventory_spare_input(const wm_inventory *inventory, const wm_case *description) {
    for (size_t index = 0; index < inventory->files.count; index++)
        if (inventory->files.items[index].is_ours)
            WM_TRY(wm_case_spare_input(description, inventory->files.items[index].path));
    return WM_OK;
}

wm_status wm_inventory_remove(const wm_inventory *inventory, unsigned kinds) {
    for (size_t index = 0; index < inventory->files.count; index++) {
        const wm_run_file *file = &inventory->files.items[index];
        if ((file->kind & kinds) && file->is_ours && !file->is_kept)
            WM_TRY(wm_file_remove(file->path));
    }
    rmdir(wm_run_folder_file(inventory->folder, WM_SNAPSHOTS_NAME).text);
    rmdir(wm_run_folder_file(inventory->folder, WM_PROBES_NAME).text);
    return WM_OK;
}
