// Probes of a coupled case that gain several rows with each solve of the fields.
#pragma once

#include "io/report/probes/probes.h"

// Draws the solves side by side, where each is a curve. `rest` becomes an ordinary table for the caller to
// draw, in the report's arena: the last solve, or the one row of each. The table must have a row.
wm_status wm_report_history(wm_probe_report *report, wm_probe_table *rest);
