// The names in the folder of a run, a sweep or an optimisation.
#pragma once

#define WM_SUMMARY_NAME "summary.json"
#define WM_RESULTS_NAME "results.h5"
#define WM_CHECKPOINT_NAME "checkpoint.h5"
#define WM_PREVIOUS_CHECKPOINT_NAME "checkpoint.previous.h5"
#define WM_PROBES_NAME "probes"
#define WM_SNAPSHOTS_NAME "snapshots"
#define WM_STOP_NAME "STOP"
#define WM_REPORT_NAME "report.html"
#define WM_DAMAGED_ENDING ".damaged"
#define WM_SERIES_ENDING ".hdf.series"
#define WM_JOURNAL_ENDING ".journal"

// Patterns for fnmatch with FNM_EXTMATCH.
#define WM_STEM_PATTERN "@(particles|solid_particles|fields|bodies|body_particles|lines)"
#define WM_SNAPSHOT_PATTERN WM_STEM_PATTERN "@(_[0-9][0-9][0-9][0-9][0-9]+([0-9]).hdf|" WM_SERIES_ENDING ")"
#define WM_NETWORK_PATTERN "*.s+([0-9])p"
#define WM_JOURNAL_PATTERN "checkpoint.+([0-9a-f])" WM_JOURNAL_ENDING

#define WM_SWEEP_FILE_NAME "sweep.h5"
#define WM_SWEEP_CSV_NAME "sweep.csv"
#define WM_CONVERGENCE_CSV_NAME "convergence.csv"
#define WM_RUNS_NAME "runs"
// A format that takes the sweep's folder and the run's number.
#define WM_SWEPT_RUN_PATH "%s/" WM_RUNS_NAME "/%04zu"

#define WM_OPTIMIZATION_NAME "optimization.h5"
#define WM_HISTORY_NAME "history.csv"
#define WM_ITERATIONS_NAME "iterations"
#define WM_DESIGN_NAME "design.h5"
#define WM_LAYOUT_NAME "design.gds"
#define WM_FINAL_NAME "final"
