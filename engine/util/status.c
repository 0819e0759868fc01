#include "engine/util/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char marker[] = "error: ";

static _Thread_local char line[WM_MESSAGE_SIZE];
static _Thread_local size_t cause_offset;

static void append(char *text, const char *tail) {
    const size_t used = strlen(text);
    const size_t length = strnlen(tail, WM_MESSAGE_SIZE - 1 - used);
    memcpy(text + used, tail, length);
    text[used + length] = '\0';
}

void wm_location_label(wm_location where, const char *severity, char *label, size_t size) {
    if (where.file && where.line > 0 && where.column > 0)
        snprintf(label, size, "%s:%d:%d: %s: ", where.file, where.line, where.column, severity);
    else if (where.file && where.line > 0)
        snprintf(label, size, "%s:%d: %s: ", where.file, where.line, severity);
    else if (where.file)
        snprintf(label, size, "%s: %s: ", where.file, severity);
    else
        snprintf(label, size, "%s: ", severity);
}

void wm_error_set(wm_location where, const char *format, ...) {
    // Formatted aside first, because an argument may be the previous message.
    char cause[WM_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    wm_location_label(where, "error", line, sizeof line);
    cause_offset = strlen(line);
    append(line, cause);
}

void wm_error_add_context(const char *format, ...) {
    char cause[WM_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    append(cause, ": ");
    append(cause, line + cause_offset);
    line[cause_offset] = '\0';
    append(line, cause);
}

const char *wm_error_message(void) {
    return line;
}

const char *wm_error_cause(void) {
    return line + cause_offset;
}

void wm_error_adopt(const char *message) {
    if (message != line) {
        line[0] = '\0';
        append(line, message);
    }
    const char *found = strstr(line, marker);
    cause_offset = found ? (size_t)(found - line) + strlen(marker) : 0;
}
