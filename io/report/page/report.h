// report.html: one offline page, made from the files in a folder. Nothing here is collective or needs a
// device. A part that cannot be made is a note in the page and a warning.
#pragma once

#include "engine/case/case.h"

#define WM_FULL_ANIMATION_SECONDS 10.0

// With a NULL case it reads the stored one. The animation may take about `animation_seconds`; 0 leaves it
// out.
wm_status wm_report_run(const char *folder, const wm_case *description, double animation_seconds);
// From sweep.h5. `with_runs` first writes the report of each run that has results.
wm_status wm_report_sweep(const char *folder, bool with_runs);
// From optimization.h5.
wm_status wm_report_optimization(const char *folder);
