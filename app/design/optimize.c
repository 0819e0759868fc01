#include "app/design/optimize.h"

#include "app/design/folder.h"
#include "app/design/search.h"
#include "app/process/signals.h"
#include "app/run/run.h"
#include "engine/util/clock.h"
#include "engine/util/log.h"
#include "engine/util/number_text.h"
#include "io/formats/gds_write.h"
#include "io/report/page/report.h"
#include "io/results/design_file.h"
#include "io/results/optimization.h"
#include "io/results/results_file.h"

#include <math.h>

#define RESULT_NAME "the optimised design"

// With `time.decay` the last run may take so many times `time.end`, lest its score be of fields that still
// ring.
static const double patience = 8;
// The record and the report may take this share of the time.
static const double writing_share = 0.03;

// What the first rank tells the others.
typedef struct order {
    enum { EVALUATE, RUN_RESULT, LEAVE } task;
    wm_softness softness;
    bool is_late;
} order;

// The numbers that an iteration stores.
typedef struct outcome {
    double value, soft_value, seconds, scale, widths[WM_MOST_SOFT_EXTREMES];
} outcome;

typedef struct optimiser {
    const wm_optimize_request *request;
    const wm_objective *objective;
    wm_ranks *ranks;
    size_t count;
    wm_objective draft;
    wm_arena arena;
    wm_run_folder folder;
    wm_optimization record;
    float *gradient;
    bool has_stopped, is_live; // the second once nothing is left to replay
    double longest, next_writing;
} optimiser;

static wm_status pass_order(const optimiser *self, order *next) {
    WM_TRY(wm_ranks_broadcast(self->ranks, next, sizeof *next, 0));
    return next->task == EVALUATE ? wm_ranks_broadcast(self->ranks, self->objective->design->densities,
                                                       self->count * sizeof(double), 0)
                                  : WM_OK;
}

static wm_status carry_out(const optimiser *self, order *next, wm_evaluation *result) {
    if (next->is_late || !self->draft.design)
        return wm_objective_evaluate(self->objective, &next->softness, result);
    memcpy(self->draft.design->densities, self->objective->design->densities, self->count * sizeof(double));
    return wm_objective_evaluate(&self->draft, &next->softness, result);
}

static wm_status write_record(optimiser *self, const char *status, const char *reason) {
    const double began = wm_wall_seconds();
    snprintf(self->record.status, sizeof self->record.status, "%s", status);
    snprintf(self->record.reason, sizeof self->record.reason, "%s", reason);
    WM_TRY(wm_run_folder_check_signature(&self->folder));
    WM_TRY(wm_optimization_write(self->folder.path, &self->record));
    if (!self->objective->description->skips_report && wm_report_optimization(self->folder.path) != WM_OK)
        wm_warn((wm_location){0}, "%s", wm_error_cause());
    self->next_writing = began + (wm_wall_seconds() - began) / writing_share;
    return WM_OK;
}

// FNV-1a, by words.
static uint64_t fingerprint_of(const double *densities, size_t count) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t pixel = 0; pixel < count; pixel++) {
        uint64_t bits;
        memcpy(&bits, &densities[pixel], sizeof bits);
        hash = (hash ^ bits ^ bits >> 32) * 0x100000001b3U;
    }
    return hash;
}

static const char *reason_to_stop(const optimiser *self) {
    const double deadline = self->request->deadline;
    return wm_signals_received()                            ? wm_signal_name(wm_signals_received())
           : wm_run_folder_has(&self->folder, WM_STOP_NAME) ? "found a " WM_STOP_NAME " file"
           : deadline > 0 && wm_wall_seconds() + 1.5 * self->longest > deadline ? "out of wall time"
                                                                                : NULL;
}

static wm_status run_iteration(optimiser *self, order next, wm_evaluation *result, outcome *found) {
    const char *reason = reason_to_stop(self);
    self->has_stopped = reason != NULL;
    if (reason)
        return wm_fail("%s", reason);
    WM_TRY(pass_order(self, &next));
    // Each iteration would warn of the same, with other numbers.
    wm_log_mute(!next.softness.renews || (!next.is_late && self->draft.design));
    const wm_status status = carry_out(self, &next, result);
    wm_log_mute(false);
    WM_TRY(status);
    *found = (outcome){
        result->value, result->soft_value, result->forward_seconds + result->adjoint_seconds, 0, {0}};
    memcpy(found->widths, next.softness.widths, sizeof found->widths);
    self->longest = fmax(self->longest, found->seconds);
    // The scale is kept apart, since a float may not hold it.
    for (size_t pixel = 0; pixel < self->count; pixel++)
        found->scale = fmax(found->scale, fabs(result->gradient[pixel]));
    for (size_t pixel = 0; pixel < self->count; pixel++)
        self->gradient[pixel] = found->scale > 0 ? (float)(result->gradient[pixel] / found->scale) : 0;
    return WM_OK;
}

// Replaces the stage's frame. Gives how grey the design is.
static wm_status keep_frame(optimiser *self, size_t stage, double *grey) {
    const double *densities = self->objective->design->densities;
    WM_RESERVE(&self->record.frames, stage * self->count);
    self->record.frames.count = stage * self->count;
    for (size_t pixel = 0; pixel < self->count; pixel++) {
        self->record.frames.items[(stage - 1) * self->count + pixel] =
            (unsigned char)lround(255 * densities[pixel]);
        *grey += 4 * densities[pixel] * (1 - densities[pixel]) / (double)self->count;
    }
    return WM_OK;
}

static wm_status evaluate(void *context, int stage, bool is_late, wm_softness *softness,
                          wm_evaluation *result) {
    optimiser *self = context;
    wm_probe_table *history = self->record.tables.list.items[0];
    const size_t number = wm_probe_table_rows(history) + 1;
    outcome found = {0};
    const wm_iteration stored = {fingerprint_of(self->objective->design->densities, self->count),
                                 &found.value, self->gradient, sizeof found / sizeof(double), self->count};
    if (self->is_live || !wm_iteration_read(self->folder.path, number, &stored)) {
        if (!self->is_live && number > 1)
            wm_console_line(self->request->console, "Resuming after iteration %zu.", number - 1);
        self->is_live = true;
        WM_TRY(run_iteration(self, (order){EVALUATE, *softness, is_late}, result, &found));
        WM_TRY(wm_iteration_write(self->folder.path, number, &stored));
        wm_console_say(self->request->console, "progress", "%3d%%  iteration %zu  stage %d  objective %.6g",
                       (int)(100 * (int64_t)number / self->objective->goal.iterations), number, stage,
                       found.value);
    }
    // As stored, so that a replay takes the same course.
    for (size_t pixel = 0; pixel < self->count; pixel++)
        result->gradient[pixel] = found.scale * self->gradient[pixel];
    result->value = found.value;
    result->soft_value = found.soft_value;
    memcpy(softness->widths, found.widths, sizeof found.widths);
    double row[WM_HISTORY_COLUMNS] = {(double)number, found.value, stage, 0, found.seconds};
    WM_TRY(keep_frame(self, (size_t)stage, &row[WM_HISTORY_GREY]));
    WM_TRY(wm_probe_table_append(history, row));
    return self->is_live && wm_wall_seconds() >= self->next_writing ? write_record(self, "running", "")
                                                                    : WM_OK;
}

static wm_status write_design(optimiser *self) {
    const wm_fdtd_design *design = self->objective->design;
    WM_TRY(keep_frame(self, self->record.frames.count / self->count, &(double){0}));
    return wm_design_file_write(wm_run_folder_file(&self->folder, WM_DESIGN_NAME).text, &wm_design_format,
                                design, design->densities, self->record.score);
}

static wm_status lead(optimiser *self, order *last) {
    const wm_objective *objective = self->objective;
    bool is_finished = false;
    last->task = LEAVE;
    WM_TRY(
        wm_design_folder_take(&self->folder, objective->description, self->request->overwrite, &is_finished));
    if (is_finished) {
        wm_console_line(self->request->console, "The optimisation in %s has finished already.",
                        self->folder.path);
        return WM_OK;
    }
    WM_TAKE(&self->arena, self->gradient, self->count);
    WM_TRY(wm_optimization_begin(objective->description, wm_dimension_unit(objective->dimension).characters,
                                 &self->record));
    if (self->request->overwrite || !wm_folder_has_optimization(self->folder.path)) {
        WM_TRY(write_record(self, "running", ""));
        WM_TRY(wm_file_remove(wm_run_folder_file(&self->folder, WM_DESIGN_NAME).text));
        WM_TRY(wm_file_remove(wm_run_folder_file(&self->folder, WM_LAYOUT_NAME).text));
        WM_TRY(wm_file_remove(wm_run_folder_file(&self->folder, WM_HISTORY_NAME).text));
    }
    const wm_status status = wm_search_run(&(wm_search){objective->design, &objective->goal, evaluate, self});
    if (self->has_stopped) {
        WM_TRY(write_record(self, "stopped", wm_error_cause()));
        wm_console_line(self->request->console,
                        "Stopped after iteration %zu: %s. Continue with: wavemote resume %s",
                        wm_probe_table_rows(self->record.tables.list.items[0]), self->record.reason,
                        wm_path_quote(self->folder.path).text);
        return WM_OK;
    }
    WM_TRY(status);
    last->task = RUN_RESULT;
    return write_design(self);
}

static wm_status follow(optimiser *self, order *next) {
    wm_evaluation result = {0};
    WM_TAKE(&self->arena, result.gradient, self->count);
    while (true) {
        WM_TRY(pass_order(self, next));
        if (next->task != EVALUATE)
            return WM_OK;
        WM_TRY(carry_out(self, next, &result));
    }
}

// The case as it is, but with the design from the file that was written.
static wm_status read_result(optimiser *self, wm_case **description) {
    const wm_case *own = self->objective->description;
    const char *end = wm_arena_print(
        &self->arena, "time.end=%s s",
        wm_number_format(own->time.end.value * (own->time.decay.given ? patience : 1)).characters);
    WM_TRY_MEMORY(end);
    const char *const settings[] = {end, ("design.file=" RESULT_NAME), "design.value=none",
                                    "design.filter=none", "design.sharpness=none"};
    WM_SCOPED(wm_text_free) wm_text text = {0};
    WM_TRY(wm_ranks_self(self->ranks) == 0
               ? wm_file_read(wm_run_folder_file(&self->folder, WM_DESIGN_NAME).text, &text)
               : WM_OK);
    uint64_t size = text.length;
    char *bytes = NULL;
    WM_TRY(wm_ranks_broadcast(self->ranks, &size, sizeof size, 0));
    WM_TAKE(&self->arena, bytes, size);
    memcpy(bytes, wm_text_string(&text), text.length);
    WM_TRY(wm_ranks_broadcast(self->ranks, bytes, size, 0));
    wm_case_request request;
    WM_TRY(wm_objective_amend(self->objective, settings, WM_COUNT(settings), &self->arena, &request));
    wm_input_file *files = NULL;
    WM_TAKE(&self->arena, files, own->file_count + 1);
    memcpy(files, own->files, own->file_count * sizeof *files);
    files[request.file_count++] = (wm_input_file){RESULT_NAME, bytes, size};
    request.files = files;
    return wm_case_read(&request, description);
}

static wm_status conclude(optimiser *self, const char *final) {
    WM_SCOPED(wm_probe_tables_free) wm_probe_tables probes = {0};
    WM_TRY(wm_results_read_probes(wm_path_print("%s/" WM_RESULTS_NAME, final).text, NULL, &probes));
    WM_TRY(wm_objective_value(self->objective, &probes, &self->record.score));
    WM_TRY(write_design(self));
    if (self->objective->design->extrusion < 3)
        WM_TRY(wm_gds_write_design(wm_run_folder_file(&self->folder, WM_LAYOUT_NAME).text,
                                   self->objective->design));
    WM_TRY(wm_optimization_export(self->folder.path, &self->record));
    WM_TRY(write_record(self, "finished", ""));
    wm_console_line(self->request->console,
                    "Finished: a fresh run of the binary design scores %.6g. The results are in %s",
                    self->record.score, self->folder.path);
    return wm_iterations_remove(self->folder.path);
}

static wm_status run_result(optimiser *self) {
    const wm_path final = wm_run_folder_file(&self->folder, WM_FINAL_NAME);
    WM_SCOPED(wm_case_release) wm_case *description = NULL;
    WM_TRY(wm_ranks_agree(self->ranks, read_result(self, &description)));
    wm_run_outcome run;
    WM_TRY(wm_run(self->objective->partitions,
                  &(wm_run_request){.description = description,
                                    .models = self->objective->models,
                                    .folder = final.text,
                                    .overwrite = true,
                                    .writes_report = true,
                                    .deadline = self->request->deadline,
                                    .console = self->request->console},
                  &run));
    self->has_stopped = run.state == WM_RUN_STOPPED;
    if (wm_ranks_self(self->ranks) > 0)
        return WM_OK;
    if (!self->has_stopped)
        return conclude(self, final.text);
    wm_console_line(self->request->console, "Stopped in the last run: %s. Continue with: wavemote resume %s",
                    run.reason, wm_path_quote(self->folder.path).text);
    return write_record(self, "stopped", run.reason);
}

static wm_status optimise(optimiser *self) {
    order last = {0};
    WM_TRY(wm_objective_open_draft(self->objective, &self->draft));
    if (wm_ranks_self(self->ranks) == 0) {
        WM_TRY(lead(self, &last));
        WM_TRY(pass_order(self, &last));
    } else {
        WM_TRY(follow(self, &last));
    }
    WM_TRY(last.task == RUN_RESULT ? run_result(self) : WM_OK);
    return wm_ranks_broadcast(self->ranks, &self->has_stopped, sizeof self->has_stopped, 0);
}

wm_status wm_optimize(const wm_optimize_request *request, bool *has_stopped) {
    const wm_objective *objective = request->objective;
    optimiser self = {request, objective, objective->partitions->ranks,
                      wm_pixel_count(&objective->design->pixels), .folder = {.path = request->folder}};
    wm_signals_defer(true);
    const wm_status status = wm_ranks_agree(self.ranks, optimise(&self));
    wm_signals_defer(false);
    if (status != WM_OK && self.is_live) {
        char message[WM_MESSAGE_SIZE];
        snprintf(message, sizeof message, "%s", wm_error_message());
        write_record(&self, "failed", wm_error_cause());
        wm_error_adopt(message);
    }
    *has_stopped = self.has_stopped;
    wm_run_folder_unlock(&self.folder);
    wm_optimization_free(&self.record);
    wm_objective_close(&self.draft);
    wm_arena_free(&self.arena);
    return status;
}
