#include "engine/util/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local wm_warning_sink *current_sink;
static _Thread_local void *sink_context;
static _Thread_local bool is_muted;

void wm_log_set_sink(wm_warning_sink *sink, void *context) {
    current_sink = sink;
    sink_context = context;
}

void wm_log_mute(bool muted) {
    is_muted = muted;
}

void wm_warn(wm_location where, const char *format, ...) {
    if (!current_sink || is_muted)
        return;
    char line[WM_MESSAGE_SIZE];
    wm_location_label(where, "warning", line, sizeof line);
    const size_t used = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + used, sizeof line - used, format, arguments);
    va_end(arguments);
    current_sink(sink_context, line);
}
