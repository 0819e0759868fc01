#include "io/case/sweep/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void wm_sweep_plan_free(wm_sweep_plan *plan) {
    wm_case_free(plan->base);
    free(plan->overrides.items);
    free(plan->swept.items);
    free(plan->shape.items);
    *plan = (wm_sweep_plan){0};
}

size_t wm_sweep_plan_stride(const wm_sweep_plan *plan, size_t axis) {
    size_t stride = 1;
    for (size_t later = axis + 1; later < plan->shape.count; later++)
        stride *= (size_t)plan->shape.items[later];
    return stride;
}

const wm_sweep_setting *wm_sweep_plan_setting(const wm_sweep_plan *plan, size_t swept, size_t run) {
    const wm_swept *parameter = &plan->swept.items[swept];
    return &parameter->settings[run / wm_sweep_plan_stride(plan, parameter->axis) % parameter->count];
}

void wm_sweep_plan_name_run(const wm_sweep_plan *plan, size_t run, wm_text *text) {
    wm_text_print(text, "run %zu (", run);
    for (size_t index = 0; index < plan->swept.count; index++)
        wm_text_print(text, "%s%s=%.60s", index > 0 ? ", " : "", plan->swept.items[index].name,
                      wm_sweep_plan_setting(plan, index, run)->text);
    wm_text_print(text, ")");
}

wm_status wm_sweep_plan_blame(const wm_sweep_plan *plan, size_t run, wm_status status) {
    if (status == WM_OK)
        return WM_OK;
    for (size_t index = 0; index < plan->swept.count; index++) {
        char label[256];
        snprintf(label, sizeof label, "--set %s=", plan->swept.items[index].name);
        if (strncmp(wm_error_message(), label, strlen(label)) == 0)
            wm_error_place(status, wm_sweep_plan_setting(plan, index, run)->where);
    }
    WM_SCOPED(wm_text_free) wm_text name = {0};
    wm_sweep_plan_name_run(plan, run, &name);
    wm_error_add_context("%s", wm_text_string(&name));
    return status;
}

wm_status wm_sweep_plan_read_run(const wm_sweep_plan *plan, size_t run, wm_case **description,
                                 wm_case_source *source) {
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    *description = NULL;
    const char **overrides = NULL;
    WM_TAKE(&scratch, overrides, plan->overrides.count + plan->swept.count);
    wm_case_request request = {.path = plan->base->files[0].name,
                               .overrides = overrides,
                               .files = plan->base->files,
                               .file_count = plan->base->file_count,
                               .source = source};
    for (size_t index = 0; index < plan->overrides.count; index++)
        overrides[request.override_count++] = plan->overrides.items[index];
    for (size_t index = 0; index < plan->swept.count; index++)
        WM_TRY_MEMORY(overrides[request.override_count++] =
                          wm_arena_print(&scratch, "%s=%s", plan->swept.items[index].name,
                                         wm_sweep_plan_setting(plan, index, run)->text));
    if (wm_case_read(&request, description) == WM_OK)
        return WM_OK;
    // A swept value may name a file that the base case does not.
    request.file_count = 0;
    return wm_case_read(&request, description);
}
