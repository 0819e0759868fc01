#include "app/design/objective.h"
#include "app/post/job.h"
#include "engine/util/log.h"
#include "engine/util/scoped.h"
#include "io/case/read_case.h"

static wm_status describe_case(wm_invocation *invocation, const wm_case *description,
                               const wm_partitions *partitions, wm_simulation *simulation) {
    wm_text *text = &invocation->output;
    WM_TRY(wm_models_create(invocation->models, description, partitions, simulation));
    const bool has_title = description->title && description->title[0];
    wm_text_print(text, "%s\n%s in %d-D, %s precision, until t = %g s\n",
                  has_title ? description->title : description->files[0].name, simulation->type->name,
                  description->dimensions, description->precision == WM_F64 ? "double" : "single",
                  description->time.end.value);
    wm_text_print(text, "%d partition%s on %s\n\n", partitions->count, partitions->count == 1 ? "" : "s",
                  wm_device_describe(partitions->devices[0])->name);
    if (description->notes)
        wm_text_print(text, "%s\n", description->notes);
    return simulation->type->describe(simulation->model, text);
}

// The case has given its warnings already.
static wm_status check_goal(const wm_invocation *invocation, const wm_partitions *partitions) {
    WM_SCOPED(wm_objective_close) wm_objective objective = {0};
    WM_SCOPED(wm_objective_close) wm_objective draft = {0};
    wm_log_mute(true);
    const wm_status status =
        wm_objective_open(partitions, invocation->models, wm_invocation_case(invocation), &objective);
    wm_log_mute(false);
    WM_TRY(status);
    return wm_ranks_agree(invocation->ranks, wm_objective_open_draft(&objective, &draft));
}

static wm_status check_case(wm_invocation *invocation) {
    wm_ranks *ranks = invocation->ranks;
    WM_SCOPED(wm_case_release) wm_case *description = NULL;
    WM_SCOPED(wm_partitions_close) wm_partitions partitions = {0};
    WM_SCOPED(wm_simulation_destroy) wm_simulation simulation = {0};
    wm_case_source source;
    wm_case_request request = wm_invocation_case(invocation);
    request.source = &source;
    WM_TRY(wm_ranks_agree(ranks, wm_case_read(&request, &description)));
    // The picture comes first, since it may show why the model refuses the case.
    WM_TRY(
        wm_ranks_agree(ranks, wm_ranks_self(ranks) == 0 ? wm_job_preview(invocation, description) : WM_OK));
    WM_TRY(wm_invocation_open_devices(invocation, &partitions));
    WM_TRY(wm_ranks_agree(ranks, describe_case(invocation, description, &partitions, &simulation)));
    return wm_node_find(&source.root, "optimize") ? check_goal(invocation, &partitions) : WM_OK;
}

const wm_command wm_check_command = {
    .name = "check",
    .operands = "CASE",
    .operand_count = 1,
    .options = WM_OPTION_SET | WM_OPTION_DEVICE,
    .own_options = (const wm_option *const[]){&wm_preview_option, &wm_slice_option, &wm_view_option,
                                              &wm_box_option, &wm_width_option, NULL},
    .is_parallel = true,
    .summary = "validate a case; print its sizes, memory, time step and schedule",
    .examples = "  wavemote check cases/dam_break_3d.yaml --set dp=10mm\n"
                "  wavemote check cases/ring.yaml --preview ring.png\n",
    .run = check_case,
};
