// Standard error: warnings, notes and progress. Only the first rank speaks.
#pragma once

#include "engine/util/arena.h"
#include "io/formats/summary.h"

typedef struct wm_console {
    bool speaks, is_terminal;
    bool shows_bar;
    bool withholds_warnings;              // they are kept but not shown
    double next_progress, progress_pause; // wall seconds
    wm_lines warnings;                    // each distinct one so far
    wm_arena arena;
} wm_console;

// From here on it receives the engine's warnings, so it must not move.
void wm_console_open(bool speaks, wm_console *console);
// Makes it the receiver of the warnings again.
void wm_console_listen(wm_console *console);
void wm_console_close(wm_console *console);

// These take a NULL console. `kind` is "note", "warning", "error" or "progress".
void wm_console_say(wm_console *console, const char *kind, const char *format, ...) WM_PRINTF(3, 4);
#define wm_console_line(console, ...) wm_console_say(console, "note", __VA_ARGS__)
// Keeps an earlier process's warnings, each ended by a newline, without showing them again.
void wm_console_recall(wm_console *console, const char *lines);

typedef struct wm_progress {
    int64_t step;
    double time;
    double share_done;
    double steps_per_second, seconds_left;
} wm_progress;

// Redraws the bar on a terminal, and now and then adds a line to a log.
void wm_console_progress(wm_console *console, const wm_progress *progress);
