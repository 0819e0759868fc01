#include "engine/util/build_log.h"

#include "engine/util/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_SIZE = 1024 };

static const char directive[] = "\n#line 1 \"", path_mark[] = "\" // from ";

typedef struct log_entry {
    const char *file, *message;
    long line;
} log_entry;

void wm_build_log_mark_input(wm_text *source, const char *label, const char *path) {
    wm_text_print(source, "%s%s%s", directive, label, path_mark);
    // As in a URL, so that no name can end the comment or join the next line to it.
    for (; *path; path++)
        wm_text_print(source, wm_is_letter(*path) || wm_is_digit(*path) || *path == '.' ? "%c" : "%%%02X",
                      (unsigned char)*path);
    wm_text_print(source, "\n");
}

static void read_path(const char *at, char path[LINE_SIZE]) {
    size_t length = 0;
    for (; *at != '\n' && length + 1 < LINE_SIZE; at += *at == '%' ? 3 : 1)
        path[length++] = (char)(*at == '%' ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
    path[length] = '\0';
}

// Finds `FILE:LINE:COLUMN`, as clang writes, or `"FILE", line LINE`, as AMD's older compilers do. Ends the
// file's name within `text`, and gives what follows the line's number.
static char *find_place(char *text, log_entry *entry) {
    for (char *at = text; *at; at++) {
        const size_t length = *at == ':' ? 1 : strncmp(at, "\", line ", 8) == 0 ? 8 : 0;
        char *rest = NULL;
        if (length == 0 || !wm_is_digit(at[length]))
            continue;
        entry->line = strtol(at + length, &rest, 10);
        if (*rest != ':')
            continue;
        *at = '\0';
        while (at > text && at[-1] != ' ' && at[-1] != '"')
            at--;
        entry->file = at;
        return rest;
    }
    return NULL;
}

// PoCL puts "error: " before the place, and the others after it.
static bool parse_entry(char *text, log_entry *entry) {
    const bool leads = strncmp(text, "error: ", 7) == 0;
    const char *rest = find_place(text, entry);
    const char *separator = leads ? ": " : "error: ", *found = rest ? strstr(rest, separator) : NULL;
    entry->message = found ? found + strlen(separator) : NULL;
    return found != NULL;
}

// Gives the name in the directive that governs the entry's line, and makes that line count from there.
static const char *find_directive(const char *source, log_entry *entry) {
    const size_t length = strlen(entry->file), lead = strlen(directive);
    const char *governing = NULL;
    long line = 1, first_line = 1;
    for (const char *at = strchr(source, '\n'); at; at = strchr(at + 1, '\n')) {
        line++;
        if (strncmp(at, directive, lead) != 0)
            continue;
        if (strncmp(at + lead, entry->file, length) == 0 && at[lead + length] == '"')
            return at + lead;
        if (line < entry->line) {
            governing = at + lead;
            first_line = line + 1;
        }
    }
    entry->line -= first_line - 1;
    return governing;
}

wm_status wm_build_log_blame_input(const char *source, const char *log) {
    while (*(log += strspn(log, "\r\n"))) {
        char text[LINE_SIZE], path[LINE_SIZE];
        const size_t length = strcspn(log, "\r\n");
        snprintf(text, sizeof text, "%.*s", (int)length, log);
        log += length;
        log_entry entry = {0};
        const char *name = parse_entry(text, &entry) ? find_directive(source, &entry) : NULL;
        const char *mark = name ? strchr(name, '"') : NULL;
        if (!mark || strncmp(mark, path_mark, strlen(path_mark)) != 0)
            continue;
        read_path(mark + strlen(path_mark), path);
        return wm_refuse_at(((wm_location){path, (int)entry.line, 0}), "%s", entry.message);
    }
    return WM_OK;
}
