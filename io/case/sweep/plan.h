// The `sweep` section: which runs there are, and the case of each.
#pragma once

#include "engine/util/list.h"
#include "io/case/read_case.h"

enum { WM_MAX_SWEEP_RUNS = 100000 };

// One value of a swept parameter, as `--set` takes it.
typedef struct wm_sweep_setting {
    const char *text;
    wm_location where;
    const char *plain; // without YAML's quotes; NULL unless it is a scalar of the case file
} wm_sweep_setting;

typedef struct wm_swept {
    const char *name;   // a parameter or a dotted path
    const char *method; // the key of the section that it stands in
    wm_location where;
    size_t axis;
    bool is_logarithmic;
    wm_sweep_setting *settings; // one for each step along its axis
    size_t count;
} wm_swept;

typedef struct wm_sweep_plan {
    wm_case *base; // the case with no swept value; its arena owns the rest
    wm_case_source source;
    WM_LIST(const char *) overrides; // those that every run gets
    WM_LIST(wm_swept) swept;
    WM_LIST(int64_t) shape; // the runs are this array's elements, the last axis varying fastest
    size_t run_count;
    bool converges;
    size_t convergence; // then the first swept parameter of the convergence axis
    const wm_node *collect;
    size_t collect_count;
} wm_sweep_plan;

// Free the plan after a failure too.
wm_status wm_sweep_plan_read(const wm_case_request *request, wm_sweep_plan *plan);
void wm_sweep_plan_free(wm_sweep_plan *plan);

// How far apart in number two runs are that differ by one step along this axis.
size_t wm_sweep_plan_stride(const wm_sweep_plan *plan, size_t axis);
const wm_sweep_setting *wm_sweep_plan_setting(const wm_sweep_plan *plan, size_t swept, size_t run);
// Appends "run 3 (width=150 nm, thickness=40 nm)".
void wm_sweep_plan_name_run(const wm_sweep_plan *plan, size_t run, wm_text *text);
// Says in the last failure which run it is about, and leads from an override to its line. Passes the status
// on.
wm_status wm_sweep_plan_blame(const wm_sweep_plan *plan, size_t run, wm_status status);

// The case as `run --set` would read it, from the text that the plan was read from.
wm_status wm_sweep_plan_read_run(const wm_sweep_plan *plan, size_t run, wm_case **description,
                                 wm_case_source *source);
