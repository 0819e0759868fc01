#include "app/run/driver.h"

#include "engine/base/log.h"
#include "io/formats/seal.h"
#include "io/hdf5/results.h"

enum { DAMAGE_SIZE = 256 };

// What the first rank finds in the folder.
typedef struct survey {
    bool has_results, has_results_file, has_checkpoint[2];
    bool is_finished;
} survey;

static wm_status survey_folder(wm_driver *run, survey *found) {
    wm_run_folder *folder = &run->folder;
    if (!wm_path_is_folder(folder->path))
        return run->request->description ? wm_run_folder_check_parent(folder)
                                         : wm_refuse("there is no folder %s to resume", folder->path);
    WM_TRY(wm_run_folder_lock(folder));
    found->has_results = wm_run_folder_has_results(folder);
    found->has_results_file = wm_run_folder_has(folder, WM_RESULTS_NAME);
    for (size_t index = 0; index < WM_COUNT(wm_checkpoint_names); index++)
        found->has_checkpoint[index] = wm_run_folder_has(folder, wm_checkpoint_names[index]);
    found->is_finished = wm_run_is_finished(folder->path);
    return WM_OK;
}

static wm_status open_checkpoint(wm_driver *run, const survey *found) {
    char damage[2][DAMAGE_SIZE] = {"is missing", "is missing"};
    const wm_path paths[] = {wm_run_folder_file(&run->folder, wm_checkpoint_names[0]),
                             wm_run_folder_file(&run->folder, wm_checkpoint_names[1])};
    for (size_t index = 0; index < WM_COUNT(paths); index++) {
        if (found->has_checkpoint[index])
            WM_TRY(wm_seal_check(run->ranks, paths[index].text, damage[index], DAMAGE_SIZE));
        if (damage[index][0])
            continue;
        if (index > 0)
            wm_warn((wm_location){0}, "%s %s; resuming from %s", paths[0].text, damage[0], paths[1].text);
        run->is_resumed = true;
        run->checkpoint_step = index == 0 ? 0 : -1;
        WM_TRY(wm_input_open(paths[index].text, &wm_checkpoint_format, &run->source));
        return wm_stored_case_read(&run->source, &run->arena, &run->stored);
    }
    if (!run->request->outlives_damage || !run->request->description)
        return wm_refuse("cannot resume: %s %s, and %s %s; 'run --overwrite' starts again", paths[0].text,
                         damage[0], wm_checkpoint_names[1], damage[1]);
    wm_warn((wm_location){0},
            "%s %s, and %s %s; the run starts from the beginning, and the damaged files get the "
            "ending " WM_DAMAGED_ENDING,
            paths[0].text, damage[0], wm_checkpoint_names[1], damage[1]);
    run->has_damaged_checkpoints = true;
    return WM_OK;
}

static wm_status read_case_of_results(wm_driver *run) {
    wm_input_hdf5 results;
    wm_status status =
        wm_input_open(wm_run_folder_file(&run->folder, WM_RESULTS_NAME).text, &wm_results_format, &results);
    if (status == WM_OK)
        status = wm_stored_case_read(&results, &run->arena, &run->stored);
    wm_input_close(&results);
    return status;
}

static wm_status refuse_change(const wm_driver *run, const char *what) {
    return wm_refuse(
        "the case has changed since the run in %s began (%s); 'wavemote resume %s' continues that "
        "run, and --overwrite replaces it",
        run->folder.path, what, run->folder.path);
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

static wm_status read_stored_case(wm_driver *run) {
    WM_TRY(wm_stored_case_describe(&run->stored, &run->own_description));
    run->description = run->own_description;
    return WM_OK;
}

static wm_status store_given_case(wm_driver *run) {
    run->stored = wm_stored_case_of(run->request->description);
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
    if (request->description && run->has_damaged_checkpoints)
        return store_given_case(run);
    if (request->description)
        WM_TRY(require_same_case(run, request->description));
    if (run->was_finished)
        return WM_OK;
    if (!has_checkpoint)
        wm_warn((wm_location){0}, "%s has no checkpoint, so the run starts from the beginning",
                run->folder.path);
    if (request->end)
        run->stored.end = request->end;
    return request->description && !run->stored.end && !run->stored.is_version_1 ? WM_OK
                                                                                 : read_stored_case(run);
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
    if (found.has_results && !request->overwrite)
        return wm_refuse(
            "%s already holds results; --resume continues that run, --overwrite replaces it, and "
            "-o chooses another folder",
            run->folder.path);
    return store_given_case(run);
}
