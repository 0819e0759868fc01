// What a simulation needs from a model. All calls but `destroy` are collective.
#pragma once

#include "engine/core/integrator.h"
#include "engine/core/probe_table.h"
#include "engine/core/store.h"
#include "engine/parallel/partitions.h"

typedef struct wm_clock {
    int64_t step;
    double time;
    double last_step_size;
    const char *end_reason; // set by a model that is done before `time.end`, as on decay
} wm_clock;

// All of it outlives the model.
typedef struct wm_model_context {
    const wm_case *description;
    const wm_partitions *partitions;
    const wm_scheme *scheme; // a model that holds two others finds the second one's after it
    wm_clock *clock;         // the model advances it; the simulation saves and restores it
    wm_probe_tables *probes; // the model adds its tables in `create`; the simulation saves their rows
} wm_model_context;

// A whole number for summary.json, such as `fluid_particles`.
typedef struct wm_figure {
    const char *name;
    int64_t value;
} wm_figure;

typedef WM_LIST(wm_figure) wm_figures;

// A few numbers in SI that a controller reads or sets between steps, such as the force on a body.
typedef struct wm_control {
    const char *name;
    bool is_written;
    size_t count; // of a write, as given: it may exceed the room
    double values[3];
    const char *unit; // stays NULL if the model has no such control
} wm_control;

typedef struct wm_model_type {
    const char *name;
    // Checks the case and that it fits the devices, with no device work. Sets `*model` before it can fail,
    // so that `destroy` cleans up.
    wm_status (*create)(const wm_model_context *context, void **model);
    void (*destroy)(void *model);
    // For `check`: sizes, what was rounded, memory, time step and schedule.
    wm_status (*describe)(void *model, wm_text *text);

    // One of these two follows `create`. The clock and the probe rows are restored already. A drained model
    // may be restored again from what it has just saved, with some values changed; that sets nothing up anew.
    wm_status (*start)(void *model);
    wm_status (*restore)(void *model, wm_reader *reader);
    // Gives the state that such a restore would, if only the property at `path` has changed: a field of a
    // grid, or a column of the fluid that is no position. It reads nothing else but the ids of the column's
    // rows.
    wm_status (*amend)(void *model, wm_reader *reader, const char *path);

    // Queues one step and its probe samples, and advances the clock.
    wm_status (*step)(void *model);
    // Waits for the devices, moves pending samples into the tables and fails if the run has blown up. It
    // never changes the course of the run. After a failed step it still keeps the samples that it can.
    wm_status (*drain)(void *model);

    // These follow a drain.
    wm_status (*save)(void *model, wm_writer *writer);
    wm_status (*snapshot)(void *model, wm_snapshot_writer *writer);
    // Fills the derived tables and gives closing warnings. May be NULL.
    wm_status (*conclude)(void *model);
    wm_status (*figures)(void *model, wm_figures *figures);
    // May be NULL. A refusal changes nothing.
    wm_status (*control)(void *model, wm_control *control);
} wm_model_type;

// Whether the step that just ended reached or passed a multiple of `every`; always at step 0 or if `every`
// is 0. It depends on the clock alone, so a resumed run has no gap and no repeat.
bool wm_clock_is_due(const wm_clock *clock, double every);
// Whether the clock is at or past `time`, allowing for rounding.
bool wm_clock_has_reached(const wm_clock *clock, double time);
