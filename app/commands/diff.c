#include "app/cli/command.h"
#include "engine/util/scoped.h"
#include "io/files/run_names.h"
#include "io/files/seal.h"
#include "io/hdf5/compare.h"
#include "io/post/source.h"
#include "io/results/checkpoint.h"

static wm_status require_whole(const char *path) {
    WM_SCOPED(wm_input_close) wm_input_hdf5 file = {0};
    if (wm_input_open(path, NULL, &file) != WM_OK || !wm_input_has(&file, WM_JOURNAL_ITEM))
        return WM_OK;
    return wm_refuse("%s is from the middle of a run, and its probes' rows are in a journal; "
                     "'resume' with --steps 0 makes the folder's checkpoint whole",
                     path);
}

static wm_status choose_file(const char *operand, wm_path *path) {
    const bool is_folder = wm_path_is_folder(operand);
    *path = is_folder ? wm_path_print("%s/" WM_CHECKPOINT_NAME, operand) : wm_path_print("%s", operand);
    if (is_folder && !wm_path_exists(path->text))
        return wm_refuse("%s holds no " WM_CHECKPOINT_NAME " to compare", operand);
    WM_TRY(wm_source_check(path->text));
    return wm_seal_is_present(path->text) ? require_whole(path->text) : WM_OK;
}

static wm_status compare_operands(wm_invocation *invocation) {
    const wm_options *options = &invocation->options;
    const bool has_tolerance = options->given & WM_OPTION_TOLERANCE;
    wm_path first, second;
    WM_TRY(choose_file(options->operands.items[0], &first));
    WM_TRY(choose_file(options->operands.items[1], &second));
    wm_comparison comparison = {.tolerance = has_tolerance ? options->tolerance : -1};
    const wm_status status = wm_hdf5_compare(first.text, second.text, &comparison);
    if (comparison.differing > 0) {
        wm_text_print(&invocation->output, "%sdifferent: %zu of %zu datasets and attributes\n",
                      wm_text_string(&comparison.report), comparison.differing, comparison.compared);
        invocation->exit_status = WM_EXIT_DIFFERENT;
    } else {
        wm_text_print(&invocation->output, "%s: %zu datasets and attributes\n",
                      has_tolerance ? "equal within the tolerance" : "identical", comparison.compared);
    }
    wm_text_free(&comparison.report);
    return status;
}

const wm_command wm_diff_command = {
    .name = "diff",
    .operands = "A B",
    .operand_count = 2,
    .options = WM_OPTION_TOLERANCE,
    .summary = "compare the state in two run folders, or two HDF5 files",
    .examples = "  wavemote diff one_rank.out four_ranks.out\n"
                "  wavemote diff cpu.out/results.h5 gpu.out/results.h5 --tolerance 1e-3\n",
    .run = compare_operands,
};
