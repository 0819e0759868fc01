// `repeat`: an entry that stands for many copies, each with its own values of some variables.
#pragma once

#include "io/case/yaml/reader.h"

#define WM_REPEAT_KEY                                                                                        \
    { "repeat", "makes copies: counts such as {i: 4, j: 3}, or {file}; and perhaps `with`", WM_OPTIONAL }

// As wm_read_named, but an entry with `repeat` gives one for each copy, named as in `post_2_0`.
wm_status wm_read_copies(wm_reader *reader, const wm_node *node, const wm_node **entries, size_t *count);

// Until wm_copy_leave, expressions see the entry's variables if it is a copy.
void wm_copy_enter(wm_reader *reader, const wm_node *entry);
// Passes the status on, and names the copy in the message of a failure.
wm_status wm_copy_leave(wm_reader *reader, wm_status status);
// What follows the entry's own name, such as "_2_0"; empty outside a copy.
const char *wm_copy_suffix(const wm_reader *reader);

// For the readers of numbers and files. Parses an expression that may also use the mask of `variables`.
wm_status wm_copy_parse(const wm_reader *reader, const char *text, unsigned variables, wm_term *term);
// Refuses a file that the copies would read too often.
wm_status wm_copy_allow_file(const wm_reader *reader, const wm_node *node, size_t bytes);
