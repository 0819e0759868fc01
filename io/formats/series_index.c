#include "io/formats/series_index.h"

#include "engine/util/number_text.h"
#include "io/files/run_names.h"

#include <string.h>

static const char heading[] = "{\n  \"file-series-version\": \"1.0\",\n  \"files\": [",
                  closing[] = "\n  ]\n}\n";

typedef struct series {
    const char *stem;
    const wm_numbers *times;
} series;

wm_path wm_series_index_path(const char *folder, const char *stem) {
    return wm_path_print("%s/%s" WM_SERIES_ENDING, folder, stem);
}

wm_path wm_series_file_path(const char *folder, const char *stem, size_t number) {
    return wm_path_print("%s/%s_%06zu.hdf", folder, stem, number);
}

// All of an entry that comes before its time. Stems are plain words.
static wm_path entry_start(const char *stem, size_t number) {
    return wm_path_print("%s\n    {\"name\": \"%s\", \"time\": ", number > 0 ? "," : "",
                         wm_path_name(wm_series_file_path("", stem, number).text));
}

static void print_entries(FILE *stream, const void *content, size_t first) {
    const series *list = content;
    fputs(first == 0 ? heading : "", stream);
    for (size_t number = first; number < list->times->count; number++)
        fprintf(stream, "%s%s}", entry_start(list->stem, number).text,
                wm_number_format(list->times->items[number]).characters);
}

wm_status wm_series_index_update(wm_growing_file *file, const char *folder, const char *stem,
                                 const wm_numbers *times) {
    const wm_path path = wm_series_index_path(folder, stem);
    // A run that this one took over from may have written it once more.
    if (wm_growing_file_has_changed(file, path.text) && wm_series_index_length(path.text) != SIZE_MAX)
        wm_growing_file_adopt(file, path.text);
    return wm_growing_file_update(
        file, path.text, &(wm_growing_text){print_entries, &(series){stem, times}, times->count, closing});
}

static size_t count_entries(const char *text, const char *stem) {
    if (strncmp(text, heading, strlen(heading)) != 0)
        return SIZE_MAX;
    size_t number = 0;
    for (text += strlen(heading); strcmp(text, closing) != 0 && strchr(text, '}');
         text = strchr(text, '}') + 1) {
        const wm_path start = entry_start(stem, number++);
        if (strncmp(text, start.text, strlen(start.text)) != 0)
            return SIZE_MAX;
    }
    // The one whose line was cut short counts.
    return number + (strcmp(text, closing) != 0);
}

size_t wm_series_index_length(const char *path) {
    const char *name = wm_path_name(path);
    const wm_path stem = wm_path_print("%.*s", (int)strcspn(name, "."), name);
    WM_SCOPED(wm_text_free) wm_text text = {0};
    return wm_path_kind_of(path) == WM_PLAIN_FILE && wm_file_read(path, &text) == WM_OK
               ? count_entries(wm_text_string(&text), stem.text)
               : SIZE_MAX;
}
