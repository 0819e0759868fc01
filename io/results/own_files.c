#include "io/results/own_files.h"

#include "io/files/journal.h"
#include "io/files/run_names.h"
#include "io/files/seal.h"
#include "io/formats/series_index.h"
#include "io/formats/touchstone.h"
#include "io/snapshots/snapshot_space.h"

#include <fnmatch.h>
#include <string.h>

enum { MARKED_BYTES = 1 << 16 };

// Whether the mark is in the file's first or last bytes.
static bool has_mark(const char *path, bool at_end, const char *mark) {
    char bytes[MARKED_BYTES];
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return false;
    // This fails for a short file, which is then read from its start.
    if (at_end)
        fseek(stream, -(long)sizeof bytes, SEEK_END);
    const size_t length = fread(bytes, 1, sizeof bytes, stream);
    fclose(stream);
    return memmem(bytes, length, mark, strlen(mark)) != NULL;
}

static bool is_summary(const char *path) {
    return has_mark(path, false, "{\n  \"format_version\": ") &&
           has_mark(path, true, "\n  \"reached_end\": ");
}

static bool is_report(const char *path) {
    return has_mark(path, true, "<footer>Made by Wavemote ");
}

static bool is_index(const char *path) {
    return wm_series_index_length(path) != SIZE_MAX;
}

static bool is_journal(const char *path) {
    return has_mark(path, false, WM_JOURNAL_OPENING);
}

static bool is_snapshot(const char *path) {
    WM_SCOPED(wm_input_close) wm_input_hdf5 file = {0};
    return wm_input_open(path, &wm_snapshot_format, &file) == WM_OK;
}

// The library is not asked, since a damaged file is ours too. These have their root attributes at the start.
static bool is_other_hdf5(const char *path) {
    return wm_seal_is_present(path) ||
           (has_mark(path, false, "\211HDF\r\n") && has_mark(path, false, WM_FORMAT_VERSION_ATTRIBUTE));
}

bool wm_file_is_ours(const char *path) {
    static const struct {
        const char *pattern;
        bool (*is_ours)(const char *path);
    } kinds[] = {{WM_SUMMARY_NAME, is_summary},
                 {WM_REPORT_NAME, is_report},
                 {WM_NETWORK_PATTERN, wm_touchstone_is_ours},
                 {WM_JOURNAL_PATTERN, is_journal},
                 {"*" WM_SERIES_ENDING, is_index},
                 {"*.hdf", is_snapshot},
                 {"*", is_other_hdf5}};
    size_t kind = 0;
    while (fnmatch(kinds[kind].pattern, wm_path_name(path), FNM_EXTMATCH) != 0)
        kind++;
    return wm_path_kind_of(path) == WM_PLAIN_FILE && kinds[kind].is_ours(path);
}

wm_status wm_refuse_foreign(const char *path) {
    const wm_path_kind kind = wm_path_kind_of(path);
    if (kind != WM_PLAIN_FILE)
        return wm_refuse("cannot write %s: it is %s; move it away, or write elsewhere", path,
                         wm_path_kind_name(kind));
    return wm_refuse(
        "cannot write %s: Wavemote did not write the file that is there, or it has been changed since; "
        "move it away, or write elsewhere",
        path);
}

wm_status wm_require_replaceable(const char *path) {
    return wm_path_kind_of(path) == WM_NOTHING || wm_file_is_ours(path) ? WM_OK : wm_refuse_foreign(path);
}

wm_status wm_require_plain_folder(const char *path) {
    const wm_path_kind kind = wm_path_kind_of(path);
    if (kind == WM_NOTHING || kind == WM_FOLDER)
        return WM_OK;
    return wm_refuse("cannot write in %s: it is %s; move it away, or write elsewhere", path,
                     wm_path_kind_name(kind));
}
