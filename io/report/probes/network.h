// The figures of scattering and impedance matrices.
#pragma once

#include "io/report/probes/probes.h"

// The report's curves have been made.
wm_status wm_report_network(wm_probe_report *report);
