// The measured values that a probe is compared with.
#pragma once

#include "io/case/yaml/reader.h"

// A row for each model's table of probe options.
#define WM_COMPARE_KEY                                                                                       \
    { "compare", "a CSV file of measured values, for the report", WM_OPTIONAL }
wm_status wm_read_comparisons(wm_reader *reader, const wm_node *probes, size_t probe_count);
