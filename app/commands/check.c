#include "app/post/job.h"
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

static wm_status check_case(wm_invocation *invocation) {
    wm_ranks *ranks = invocation->ranks;
    WM_SCOPED(wm_case_release) wm_case *description = NULL;
    WM_SCOPED(wm_partitions_close) wm_partitions partitions = {0};
    WM_SCOPED(wm_simulation_destroy) wm_simulation simulation = {0};
    WM_TRY(wm_invocation_read_case(invocation, &description));
    // The picture comes first, since it may show why the model refuses the case.
    WM_TRY(
        wm_ranks_agree(ranks, wm_ranks_self(ranks) == 0 ? wm_job_preview(invocation, description) : WM_OK));
    WM_TRY(wm_invocation_open_devices(invocation, &partitions));
    return wm_ranks_agree(ranks, describe_case(invocation, description, &partitions, &simulation));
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
