// The names in a run's folder.
#pragma once

#define WM_SUMMARY_NAME "summary.json"
#define WM_RESULTS_NAME "results.h5"
#define WM_CHECKPOINT_NAME "checkpoint.h5"
#define WM_PREVIOUS_CHECKPOINT_NAME "checkpoint.previous.h5"
#define WM_PROBES_NAME "probes"
#define WM_SNAPSHOTS_NAME "snapshots"
#define WM_STOP_NAME "STOP"
#define WM_REPORT_NAME "report.html"
