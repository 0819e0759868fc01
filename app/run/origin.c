#include "app/run/driver.h"

#include "engine/util/log.h"
#include "engine/util/scoped.h"
#include "io/results/results.h"
#include "io/results/results_file.h"

#include <string.h>

// What the first rank finds in the folder.
typedef struct survey {
    bool has_results, has_results_file, has_checkpoint[2];
    bool is_finished;
    bool died_early; // before its first checkpoint, so starting again loses nothing
    bool has_failed;
} survey;

static bool has_output_of_steps(const wm_run_folder *folder) {
    WM_SCOPED(wm_probe_tables_free) wm_probe_tables probes = {0};
    bool has_output =
        wm_run_folder_has(folder, WM_SNAPSHOTS_NAME) ||
        wm_results_read_probes(wm_run_folder_file(folder, WM_RESULTS_NAME).text, NULL, &probes) != WM_OK;
    for (size_t index = 0; index < probes.list.count; index++) {
        const wm_probe_table *table = probes.list.items[index];
        has_output |=
            table->values.count > 0 && table->values.items[table->values.count - table->column_count] != 0;
    }
    return has_output;
}

// While a run goes on, its summary counts steps only with a checkpoint.
static bool died_early(const wm_run_folder *folder, wm_run_state state) {
    char steps[32];
    if (wm_summary_read(wm_run_folder_file(folder, WM_SUMMARY_NAME).text, "steps", steps, sizeof steps) !=
        WM_OK)
        return !has_output_of_steps(folder);
    return state == WM_RUN_FAILED || (state == WM_RUN_RUNNING && strcmp(steps, "0") == 0);
}

static wm_status survey_folder(wm_driver *run, survey *found) {
    wm_run_folder *folder = &run->folder;
    if (!wm_path_is_folder(folder->path))
        return run->request->description ? wm_run_folder_check_parent(folder)
                                         : wm_refuse("there is no folder %s to resume", folder->path);
    WM_TRY(wm_run_folder_lock(folder));
    WM_TRY(wm_run_folder_check_links(folder));
    found->has_results_file = wm_run_folder_has(folder, WM_RESULTS_NAME);
    for (size_t index = 0; index < WM_COUNT(wm_checkpoint_names); index++)
        found->has_checkpoint[index] = wm_run_folder_has(folder, wm_checkpoint_names[index]);
    const bool has_checkpoint = found->has_checkpoint[0] || found->has_checkpoint[1];
    const wm_run_state state = wm_run_state_of(folder->path);
    found->has_results = wm_run_folder_has_results(folder) || (run->request->resume && has_checkpoint);
    found->is_finished = wm_run_is_finished(folder->path);
    found->has_failed = state == WM_RUN_FAILED;
    found->died_early =
        found->has_results && !has_checkpoint && run->request->resume && died_early(folder, state);
    return WM_OK;
}

static wm_status open_checkpoint(wm_driver *run, const survey *found) {
    char damage[2][WM_DAMAGE_SIZE] = {"is missing", "is missing"};
    const wm_path paths[] = {wm_run_folder_file(&run->folder, wm_checkpoint_names[0]),
                             wm_run_folder_file(&run->folder, wm_checkpoint_names[1])};
    for (size_t index = 0; index < WM_COUNT(paths); index++) {
        if (found->has_checkpoint[index])
            WM_TRY(wm_checkpoint_open(run->ranks, paths[index].text, &run->source, damage[index]));
        if (damage[index][0]) {
            wm_checkpoint_close(&run->source);
            continue;
        }
        if (index > 0)
            wm_warn((wm_location){0}, "%s %s; resuming from %s", paths[0].text, damage[0], paths[1].text);
        run->is_resumed = true;
        run->checkpoint_step = index == 0 ? 0 : -1;
        return wm_stored_case_read(&run->source.file, &run->arena, &run->stored);
    }
    if (!run->request->outlives_damage || !run->request->description)
        return wm_refuse("cannot resume: %s %s, and %s %s; 'run --overwrite' starts again", paths[0].text,
                         damage[0], wm_checkpoint_names[1], damage[1]);
    wm_warn((wm_location){0},
            "%s %s, and %s %s; the run starts from the beginning, and the damaged files get the "
            "ending " WM_DAMAGED_ENDING,
            paths[0].text, damage[0], wm_checkpoint_names[1], damage[1]);
    run->has_damaged_checkpoints = run->starts_again = true;
    return WM_OK;
}

static wm_status read_case_of_results(wm_driver *run) {
    WM_SCOPED(wm_input_close) wm_input_hdf5 results = {0};
    WM_TRY(
        wm_input_open(wm_run_folder_file(&run->folder, WM_RESULTS_NAME).text, &wm_results_format, &results));
    return wm_stored_case_read(&results, &run->arena, &run->stored);
}

static wm_status refuse_change(const wm_driver *run, const char *what) {
    return wm_refuse(
        "the case has changed since the run in %s began (%s); --overwrite replaces that run, and "
        "this continues it: wavemote resume %s",
        run->folder.path, what, wm_path_quote(run->folder.path).text);
}

static wm_status require_same_case(const wm_driver *run, const wm_case *description) {
    const char *changed = NULL;
    WM_TRY(wm_stored_case_find_changed_file(&run->stored, description, &changed));
    if (changed)
        return refuse_change(run, wm_path_print("%s differs", changed).text);
    return wm_stored_case_has_overrides_of(&run->stored, description)
               ? WM_OK
               : refuse_change(run, "the --set options differ");
}

static wm_status start_again(wm_driver *run, const survey *found) {
    // Without checkpoints, what a run has kept on failing is all that it will ever leave.
    const bool loses_nothing =
        found->died_early && (run->description->checkpoint.enabled || !found->has_failed);
    if (!loses_nothing && !run->request->outlives_damage)
        return wm_refuse("the run in %s cannot be continued: it has no " WM_CHECKPOINT_NAME
                         "; 'run --overwrite' starts it again, and replaces its results",
                         run->folder.path);
    wm_warn((wm_location){0}, "%s has no checkpoint, so the run starts from the beginning", run->folder.path);
    run->starts_again = true;
    return WM_OK;
}

static wm_status find_earlier_run(wm_driver *run, const survey *found) {
    const wm_run_request *request = run->request;
    const bool has_checkpoint = found->has_checkpoint[0] || found->has_checkpoint[1];
    run->was_finished = found->is_finished && found->has_results_file && !request->end;
    if (has_checkpoint && !run->was_finished)
        WM_TRY(open_checkpoint(run, found));
    else if (!found->has_results_file)
        return wm_refuse("%s holds no run to resume: it has no " WM_CHECKPOINT_NAME, run->folder.path);
    else if (found->is_finished && request->end)
        return wm_refuse("the run in %s cannot be extended: it has no " WM_CHECKPOINT_NAME, run->folder.path);
    else
        WM_TRY(read_case_of_results(run));
    if (request->description && run->has_damaged_checkpoints) {
        run->stored = wm_stored_case_of(request->description);
        return WM_OK;
    }
    if (request->description)
        WM_TRY(require_same_case(run, request->description));
    if (run->was_finished)
        return WM_OK;
    if (request->end)
        run->stored.end = request->end;
    if (!request->description || run->stored.end || run->stored.predates_version_3) {
        WM_TRY(wm_stored_case_describe(&run->stored, &run->own_description));
        run->description = run->own_description;
    }
    return has_checkpoint ? WM_OK : start_again(run, found);
}

wm_status wm_driver_refuse_results(const wm_driver *run) {
    return wm_refuse("%s already holds results; --resume continues that run, --overwrite replaces it, and "
                     "-o chooses another folder",
                     run->folder.path);
}

wm_status wm_driver_find_origin(wm_driver *run) {
    const wm_run_request *request = run->request;
    const wm_case *given = request->description;
    survey found = {0};
    WM_TRY(run->is_first ? survey_folder(run, &found) : WM_OK);
    WM_TRY(wm_ranks_broadcast(run->ranks, &found, sizeof found, 0));
    run->description = given;
    if (!given || (request->resume && found.has_results))
        return find_earlier_run(run, &found);
    run->stored = wm_stored_case_of(given);
    return found.has_results && !request->overwrite ? wm_driver_refuse_results(run) : WM_OK;
}
