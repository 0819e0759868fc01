// The options of all commands. Each command names those that it takes.
#pragma once

#include "io/formats/summary.h"

enum {
    WM_OPTION_OUTPUT = 1 << 0,
    WM_OPTION_SET = 1 << 1,
    WM_OPTION_STEPS = 1 << 2,
    WM_OPTION_END = 1 << 3,
    WM_OPTION_DEVICE = 1 << 4,
    WM_OPTION_WALL_TIME = 1 << 5,
    WM_OPTION_PROFILE = 1 << 6,
    WM_OPTION_RESUME = 1 << 7,
    WM_OPTION_OVERWRITE = 1 << 8,
    WM_OPTION_TOLERANCE = 1 << 9,
};

// One without a flag belongs to the commands that list it, and they read its text with wm_options_find.
typedef struct wm_option {
    unsigned flag;
    const char *name, *short_name;
    const char *value; // NULL for a switch
    const char *help;
} wm_option;

typedef struct wm_given_option {
    const wm_option *option;
    const char *value; // empty for a switch
} wm_given_option;

// The texts are those of `argv`.
typedef struct wm_options {
    unsigned given;
    bool help;
    wm_lines operands;
    const char *output;
    wm_lines overrides;
    int64_t steps;
    const char *end;
    wm_lines devices;
    double wall_time; // seconds
    double tolerance;
    WM_LIST(wm_given_option) own;
} wm_options;

// Takes the words after the command's name. Free the options after a failure too.
// `own` is NULL, or options without a flag and then a NULL. One whose value ends in "..." may be repeated.
wm_status wm_options_parse(const char *command, unsigned accepted, const wm_option *const *own, int count,
                           char **words, wm_options *options);
// The text that such an option was given, counting its repeats from 0, or NULL.
const char *wm_options_find(const wm_options *options, const wm_option *option, size_t repeat);
void wm_options_free(wm_options *options);
// Those that a command takes, in the order of its help, and then NULL.
const wm_option *wm_options_at(unsigned accepted, const wm_option *const *own, size_t index);

// Takes "4h", "230min", "90s", "2d" or "[D-]HH:MM:SS".
wm_status wm_parse_wall_time(const char *text, double *seconds);
