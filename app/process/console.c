#include "app/process/console.h"

#include "engine/util/clock.h"
#include "engine/util/log.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BAR_WIDTH = 16 };

static const double redraw_seconds = 0.25, first_log_seconds = 5, longest_log_seconds = 120;

static void erase_bar(wm_console *console) {
    if (console->shows_bar)
        fputs("\r\033[K", stderr);
    console->shows_bar = false;
}

// A program that starts this one can then tell its messages apart, also from those of MPI and the drivers.
static bool tags_lines(void) {
    const char *value = getenv("WAVEMOTE_TAG_MESSAGES");
    return value && strcmp(value, "1") == 0;
}

void wm_console_say(wm_console *console, const char *kind, const char *format, ...) {
    if (!console || !console->speaks)
        return;
    char message[WM_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    erase_bar(console);
    if (!tags_lines())
        fprintf(stderr, "%s\n", message);
    else
        for (char *rest = message; rest;)
            fprintf(stderr, "@%s %s\n", kind, strsep(&rest, "\n"));
}

static void take_warning(wm_console *console, const char *line, size_t length, bool is_shown) {
    wm_lines *seen = &console->warnings;
    for (size_t index = 0; index < seen->count; index++)
        if (strlen(seen->items[index]) == length && strncmp(seen->items[index], line, length) == 0)
            return;
    if (is_shown)
        wm_console_say(console, "warning", "%.*s", (int)length, line);
    const char *copy = wm_arena_print(&console->arena, "%.*s", (int)length, line);
    const char **grown =
        copy ? wm_list_grow(seen->items, &seen->capacity, seen->count + 1, sizeof copy) : NULL;
    if (grown) {
        seen->items = grown;
        seen->items[seen->count++] = copy;
    }
}

static void show_warning(void *context, const char *line) {
    wm_console *console = context;
    take_warning(console, line, strlen(line), !console->withholds_warnings);
}

void wm_console_recall(wm_console *console, const char *lines) {
    for (const char *end; console && (end = strchr(lines, '\n')); lines = end + 1)
        take_warning(console, lines, (size_t)(end - lines), false);
}

void wm_console_open(bool speaks, wm_console *console) {
    *console = (wm_console){.speaks = speaks, .is_terminal = isatty(STDERR_FILENO) && !tags_lines()};
    console->progress_pause = console->is_terminal || tags_lines() ? redraw_seconds : first_log_seconds;
    wm_console_listen(console);
}

void wm_console_listen(wm_console *console) {
    wm_log_set_sink(show_warning, console);
}

void wm_console_close(wm_console *console) {
    wm_log_set_sink(NULL, NULL);
    erase_bar(console);
    free(console->warnings.items);
    wm_arena_free(&console->arena);
    *console = (wm_console){0};
}

static void print_progress(const wm_progress *progress, char *line, size_t size) {
    const long left = (long)fmin(fmax(progress->seconds_left, 0), 1e9);
    snprintf(line, size, "%3d%%  t = %.4g s  step %" PRId64 "  %.*f steps/s  %ld:%02ld:%02ld left",
             (int)(100 * progress->share_done), progress->time, progress->step,
             progress->steps_per_second < 100 ? 2 : 0, progress->steps_per_second, left / 3600,
             left / 60 % 60, left % 60);
}

void wm_console_progress(wm_console *console, const wm_progress *progress) {
    const double now = wm_wall_seconds();
    if (!console || !console->speaks || now < console->next_progress)
        return;
    const bool is_first = console->next_progress == 0;
    console->next_progress = now + console->progress_pause;
    if (is_first)
        return;
    char line[160], bar[BAR_WIDTH + 1] = "";
    print_progress(progress, line, sizeof line);
    if (!console->is_terminal) {
        if (!tags_lines())
            console->progress_pause = fmin(1.5 * console->progress_pause, longest_log_seconds);
        wm_console_say(console, "progress", "%s", line);
        return;
    }
    for (int cell = 0; cell < BAR_WIDTH; cell++)
        bar[cell] = cell + 1 <= progress->share_done * BAR_WIDTH ? '#' : '-';
    // Wrapping is off while it prints, so that a narrow terminal does not scroll.
    fprintf(stderr, "\r\033[?7l[%s] %s\033[K\033[?7h", bar, line);
    console->shows_bar = true;
}
