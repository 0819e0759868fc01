// The figures of scattering and impedance matrices.
#pragma once

#include "io/report/probes/probes.h"

// Whether the table has a complex column in ohm, or one such as S11.
bool wm_table_is_network(const wm_probe_table *table);
// The report's curves have been made.
wm_status wm_report_network(wm_probe_report *report);
