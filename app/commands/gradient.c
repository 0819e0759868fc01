#include "app/cli/command.h"
#include "app/design/objective.h"
#include "engine/util/number_text.h"
#include "io/results/design_file.h"

static wm_path choose_path(const wm_invocation *invocation) {
    const wm_path folder = wm_invocation_folder(invocation);
    return invocation->options.output
               ? folder
               : wm_path_print("%.*s.gradient.h5", (int)(strlen(folder.text) - strlen(".out")), folder.text);
}

static wm_status write_gradient(const wm_objective *objective, const wm_evaluation *result,
                                const char *path) {
    const wm_fdtd_design *design = objective->design;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_shaper shaper;
    WM_TRY(wm_shaper_open(&design->pixels, design->filter, &arena, &shaper));
    shaper.sharpness = design->sharpness;
    wm_shaper_apply(&shaper, design->values);
    wm_shaper_pull_back(&shaper, 0, NULL, result->gradient);
    return wm_design_file_write(path, &wm_gradient_format, design, result->gradient, result->value);
}

static wm_status take_gradient(wm_invocation *invocation) {
    const wm_path path = choose_path(invocation);
    const bool is_first = wm_ranks_self(invocation->ranks) == 0;
    WM_SCOPED(wm_partitions_close) wm_partitions partitions = {0};
    WM_SCOPED(wm_objective_close) wm_objective objective = {0};
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    WM_TRY(wm_invocation_open_devices(invocation, &partitions));
    WM_TRY(wm_objective_open(&partitions, invocation->models, wm_invocation_case(invocation), &objective));
    WM_TRY(wm_ranks_agree(invocation->ranks,
                          is_first ? wm_design_file_require_place(path.text, &wm_gradient_format) : WM_OK));
    wm_evaluation result = {0};
    WM_TAKE(&arena, result.gradient, wm_pixel_count(&objective.design->pixels));
    WM_TRY(wm_objective_evaluate(&objective, NULL, &result));
    WM_TRY(is_first ? write_gradient(&objective, &result, path.text) : WM_OK);
    wm_text_print(&invocation->output, "%s\n", wm_number_format(result.value).characters);
    wm_console_line(&invocation->console,
                    "The forward run took %" PRId64 " steps in %.3g s, and the adjoint run %" PRId64
                    " in %.3g s. The gradient is in %s",
                    result.forward_steps, result.forward_seconds, result.adjoint_steps,
                    result.adjoint_seconds, path.text);
    return WM_OK;
}

const wm_command wm_gradient_command = {
    .name = "gradient",
    .operands = "CASE",
    .operand_count = 1,
    .options = WM_OPTION_OUTPUT | WM_OPTION_SET | WM_OPTION_DEVICE,
    .is_parallel = true,
    .summary = "print a case's objective, and write its derivative by each pixel of the design",
    .examples = "  wavemote gradient cases/mode_converter.yaml --set design.value=0.4 "
                "-o slopes.h5\n",
    .run = take_gradient,
};
