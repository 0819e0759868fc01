// Writes a run's checkpoints. Were each to hold all the probes' rows so far, their cost would grow with the
// square of the run's length. So once the rows count beside the state, interim checkpoints keep them in a
// journal. Two journals take turns, so that no damaged file spoils both the checkpoint and the previous one.
#include "app/run/driver.h"

#include "io/results/own_files.h"

#include <fnmatch.h>
#include <string.h>

enum { STATE_PER_SERIES = 8 };

// The first rank's warnings stand for all, as in the summary.
static wm_status share_warnings(wm_driver *run) {
    const wm_lines *warnings = run->is_first ? run->summary.warnings : NULL;
    wm_text *lines = &run->saved_warnings;
    wm_text_free(lines);
    for (size_t index = 0; warnings && index < warnings->count; index++)
        wm_text_print(lines, "%s\n", warnings->items[index]);
    uint64_t length = lines->length;
    WM_TRY(wm_ranks_broadcast(run->ranks, &length, sizeof length, 0));
    wm_text_print(lines, "%*s", (int)(length - lines->length), "");
    WM_TRY(wm_text_status(lines));
    return wm_ranks_broadcast(run->ranks, lines->characters, length, 0);
}

static wm_journal *choose_journal(wm_driver *run, bool is_interim) {
    const wm_checkpoint_sizes *sizes = &run->checkpoint_sizes;
    if (!is_interim ||
        sizes->series_bytes <= WM_MAX(WM_SMALL_SERIES_BYTES, sizes->other_bytes / STATE_PER_SERIES))
        return NULL;
    for (size_t index = 0; index < WM_COUNT(run->journals) && !run->journals[index].path.text[0]; index++)
        run->journals[index].path = wm_run_folder_file(
            &run->folder,
            wm_path_print("checkpoint.%s%zu" WM_JOURNAL_ENDING, wm_process_token(), index).text);
    return &run->journals[strcmp(run->checkpoint_journal.text, run->journals[0].path.text) == 0];
}

static wm_status remove_unused_journal(void *context, const char *folder, const char *name) {
    const wm_path *in_use = context, path = wm_path_print("%s/%s", folder, name);
    const bool is_unused = fnmatch(WM_JOURNAL_PATTERN, name, FNM_EXTMATCH) == 0 &&
                           strcmp(name, wm_path_name(in_use[0].text)) != 0 &&
                           strcmp(name, wm_path_name(in_use[1].text)) != 0;
    return is_unused && wm_file_is_ours(path.text) ? wm_file_remove(path.text) : WM_OK;
}

// `in_use` has the journals of the new checkpoint and of the sound one before it.
static wm_status publish(const wm_driver *run, bool keep_current, wm_path in_use[2]) {
    WM_TRY(wm_run_folder_publish_checkpoint(&run->folder, keep_current));
    return wm_folder_visit(run->folder.path, remove_unused_journal, in_use);
}

wm_status wm_driver_write_checkpoint(wm_driver *run, bool is_interim) {
    const wm_checkpoint_parts parts = wm_driver_checkpoint_parts(run);
    wm_journal *journal = choose_journal(run, is_interim);
    WM_TRY(wm_ranks_agree(run->ranks, wm_run_folder_check_signature(&run->folder)));
    WM_TRY(wm_snapshots_flush(&run->snapshots));
    WM_TRY(wm_driver_sync_folder(run, WM_SNAPSHOTS_NAME));
    WM_TRY(share_warnings(run));
    WM_TRY(wm_checkpoint_write(wm_run_folder_file(&run->folder, WM_CHECKPOINT_NAME).text, &parts, journal,
                               &run->checkpoint_sizes));
    const bool keep_current = run->checkpoint_step >= 0;
    wm_path in_use[] = {journal ? journal->path : (wm_path){""}, run->checkpoint_journal};
    run->checkpoint_step = run->simulation.clock.step;
    run->checkpoint_journal = in_use[0];
    return wm_ranks_agree(run->ranks, run->is_first ? publish(run, keep_current, in_use) : WM_OK);
}
