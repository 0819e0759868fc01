// Warnings. The engine never prints: it hands each line to the sink that the application set for the thread,
// if any.
#pragma once

#include "engine/util/status.h"

#include <stdbool.h>

typedef void wm_warning_sink(void *context, const char *line);

void wm_log_set_sink(wm_warning_sink *sink, void *context);
// While they are muted, warnings are dropped: for work that repeats what has been warned of.
void wm_log_mute(bool muted);
// Sends "case.yaml:12:5: warning: TEXT". Call it on every rank or on rank 0, whose lines alone are shown.
void wm_warn(wm_location where, const char *format, ...) WM_PRINTF(2, 3);
