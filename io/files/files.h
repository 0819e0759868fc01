// Paths, and files that appear whole or not at all: written under a hidden name, synced, then renamed.
#pragma once

#include "engine/util/numbers.h"
#include "engine/util/scoped.h"
#include "engine/util/text.h"

#include <limits.h>
#include <stdio.h>

// One longer than the system takes, so that a path that was cut short is refused and never misread.
typedef struct wm_path {
    char text[PATH_MAX + 1];
} wm_path;

wm_path wm_path_print(const char *format, ...) WM_PRINTF(1, 2);
const char *wm_path_name(const char *path);
// `ending` is like ".csv", and letter case is ignored. NULL has no ending.
bool wm_path_has_ending(const char *path, const char *ending);
wm_path wm_path_parent(const char *path);
// Random hexadecimal digits that tell this process's files from those of any other, on any host.
enum { WM_TOKEN_LENGTH = 16 };
#define WM_FOUR_DIGITS "[0-9a-f][0-9a-f][0-9a-f][0-9a-f]"
#define WM_TOKEN_PATTERN WM_FOUR_DIGITS WM_FOUR_DIGITS WM_FOUR_DIGITS WM_FOUR_DIGITS
const char *wm_process_token(void);
// The name of a file while this process writes it: ".NAME.TOKEN.partial" beside it.
wm_path wm_path_partial(const char *path);
// These follow links.
bool wm_path_exists(const char *path);
bool wm_path_is_folder(const char *path);
bool wm_same_file(const char *first, const char *second);
// False if either is missing.
bool wm_file_is_older(const char *path, const char *other);

// Those after WM_PLAIN_FILE are never replaced by a file.
typedef enum wm_path_kind { WM_NOTHING, WM_PLAIN_FILE, WM_FOLDER, WM_LINK, WM_SPECIAL_FILE } wm_path_kind;
// What bears the name itself.
wm_path_kind wm_path_kind_of(const char *path);
// "a link" and the like.
const char *wm_path_kind_name(wm_path_kind kind);
bool wm_file_is_empty(const char *path);
// The path as one word for a shell, for a command that a message suggests.
wm_path wm_path_quote(const char *path);

// Records "cannot ACTION PATH: " and the text of errno.
void wm_file_error_set(const char *action, const char *path);
#define wm_fail_file(action, path) (wm_file_error_set((action), (path)), WM_FAILED)

// Makes the folder and those above it.
wm_status wm_folder_make(const char *path);
typedef wm_status wm_name_visitor(void *context, const char *folder, const char *name);
// A missing folder has no names.
wm_status wm_folder_visit(const char *path, wm_name_visitor *visit, void *context);

// A missing file is no error.
wm_status wm_file_remove(const char *path);
// Renames it to PATH.ENDING, with a number if that is taken. A missing file is no error.
wm_status wm_file_set_aside(const char *path, const char *ending);
// Removes what a killed writer left of the files whose names match the shell pattern.
wm_status wm_folder_remove_partials(const char *path, const char *pattern);
wm_status wm_file_sync(const char *path);
// Renames the partial file, which has been synced, to `path`. To make the new name outlast a power cut, sync
// the folder.
wm_status wm_file_publish(const char *path);

// Write errors are found afterwards, so the printer need not look for them. It runs without the baton.
typedef void wm_file_printer(FILE *stream, const void *content);
wm_status wm_file_print(const char *path, wm_file_printer *print, const void *content);
// The same for content that may fail to be made, which leaves the file as it was.
typedef wm_status wm_file_producer(FILE *stream, void *context);
wm_status wm_file_produce(const char *path, wm_file_producer *produce, void *context);
// These append the content to a text, in place of a file.
wm_status wm_print_text(wm_file_printer *print, const void *content, wm_text *text);
wm_status wm_produce_text(wm_file_producer *produce, void *context, wm_text *text);
// For a process about to end on a signal: removes the partial file of the file that it began last.
void wm_file_abandon(void);
// Appends the file's bytes.
wm_status wm_file_read(const char *path, wm_text *text);
