#include "io/formats/summary.h"

#include "engine/util/number_text.h"
#include "io/files/files.h"
#include "io/files/run_names.h"
#include "io/formats/json.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { SUMMARY_VERSION = 1 };

const char *wm_run_state_name(wm_run_state state) {
    static const char *const names[] = {"running", "finished", "stopped", "failed"};
    return names[state];
}

static FILE *after_key(FILE *stream, const char *key) {
    fprintf(stream, ",\n  \"%s\": ", key);
    return stream;
}

static void print_summary(FILE *stream, const void *content) {
    const wm_summary *summary = content;
    const wm_lines warnings = summary->warnings ? *summary->warnings : (wm_lines){0};
    fprintf(stream, "{\n  \"format_version\": %d", SUMMARY_VERSION);
    wm_json_print_string(after_key(stream, "version"), WM_VERSION);
    wm_json_print_string(after_key(stream, "title"), summary->title ? summary->title : "");
    wm_json_print_string(after_key(stream, "status"), wm_run_state_name(summary->state));
    wm_json_print_string(after_key(stream, "reason"), summary->reason ? summary->reason : "");
    fputs(summary->reached_end ? "true" : "false", after_key(stream, "reached_end"));
    fprintf(after_key(stream, "steps"), "%" PRId64, summary->steps);
    wm_json_print_number(after_key(stream, "time"), summary->time);
    fprintf(after_key(stream, "ranks"), "%d", summary->ranks);
    wm_json_print_strings(after_key(stream, "devices"), summary->devices.items, summary->devices.count);
    fprintf(after_key(stream, "setup_seconds"), "%.6f", summary->setup_seconds);
    fprintf(after_key(stream, "step_seconds"), "%.6f", summary->step_seconds);
    fprintf(after_key(stream, "output_seconds"), "%.6f", summary->output_seconds);
    fprintf(after_key(stream, "device_bytes"), "%" PRIu64, summary->device_bytes);
    for (size_t index = 0; index < summary->figures.count; index++) {
        const wm_figure *figure = &summary->figures.items[index];
        fprintf(after_key(stream, figure->name), "%" PRId64, figure->value);
    }
    wm_json_print_strings(after_key(stream, "warnings"), warnings.items, warnings.count);
    fputs("\n}\n", stream);
}

wm_status wm_summary_write(const char *path, const wm_summary *summary) {
    return wm_file_print(path, print_summary, summary);
}

// The caller frees it. NULL if the text is no JSON object, or lacks the key.
static json_t *load_value(const char *text, const char *key) {
    json_t *summary = json_loads(text, 0, NULL), *value = json_incref(json_object_get(summary, key));
    json_decref(summary);
    return value;
}

bool wm_summary_find(const char *text, const char *key, char *value, size_t size) {
    json_t *found = load_value(text, key);
    char *written = json_dumps(found, JSON_ENCODE_ANY);
    const bool is_found = written != NULL;
    const int quote = json_is_string(found);
    if (json_is_real(found))
        snprintf(value, size, "%s", wm_number_format(json_real_value(found)).characters);
    else if (is_found)
        snprintf(value, size, "%.*s", (int)strlen(written) - 2 * quote, written + quote);
    free(written);
    json_decref(found);
    return is_found;
}

void wm_summary_find_lines(const char *text, const char *key, char *lines, size_t size) {
    json_t *found = load_value(text, key);
    snprintf(lines, size, "%s", json_is_string(found) ? json_string_value(found) : "");
    for (size_t index = 0; index < json_array_size(found); index++) {
        const char *line = json_string_value(json_array_get(found, index));
        const size_t used = strlen(lines);
        snprintf(lines + used, size - used, "%s%s", index > 0 ? "\n" : "", line ? line : "");
    }
    json_decref(found);
}

wm_status wm_summary_read(const char *path, const char *key, char *value, size_t size) {
    WM_SCOPED(wm_text_free) wm_text text = {0};
    WM_TRY(wm_file_read(path, &text));
    return wm_summary_find(wm_text_string(&text), key, value, size) ? WM_OK
                                                                    : wm_fail("%s has no '%s'", path, key);
}

bool wm_summary_says(const char *text, const char *key, const char *expected) {
    char value[32];
    return wm_summary_find(text, key, value, sizeof value) && strcmp(value, expected) == 0;
}

bool wm_summary_is_finished(const char *text) {
    return wm_summary_says(text, "status", "finished") && wm_summary_says(text, "reached_end", "true");
}

bool wm_run_is_finished(const char *folder) {
    WM_SCOPED(wm_text_free) wm_text text = {0};
    return wm_file_read(wm_path_print("%s/" WM_SUMMARY_NAME, folder).text, &text) == WM_OK &&
           wm_summary_is_finished(wm_text_string(&text));
}

wm_run_state wm_run_state_of(const char *folder) {
    char name[32];
    if (wm_summary_read(wm_path_print("%s/" WM_SUMMARY_NAME, folder).text, "status", name, sizeof name) !=
        WM_OK)
        return WM_RUN_RUNNING;
    wm_run_state state = WM_RUN_FAILED;
    while (state > WM_RUN_RUNNING && strcmp(name, wm_run_state_name(state)) != 0)
        state--;
    return state;
}
