#include "io/formats/files.h"

#include "engine/base/words.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

wm_path wm_path_print(const char *format, ...) {
    wm_path path;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

const char *wm_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool wm_path_has_ending(const char *path, const char *ending) {
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && wm_same_word(dot, ending);
}

wm_path wm_path_parent(const char *path) {
    const int length = (int)(wm_path_name(path) - path);
    return length == 0 ? wm_path_print(".") : wm_path_print("%.*s", WM_MAX(length - 1, 1), path);
}

wm_path wm_path_partial(const char *path) {
    const char *name = wm_path_name(path);
    return wm_path_print("%.*s.%s.partial", (int)(name - path), path, name);
}

bool wm_path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool wm_path_is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

void wm_file_error_set(const char *action, const char *path) {
    wm_error_set((wm_location){0}, "cannot %s %s: %s", action, path, strerror(errno));
}

wm_status wm_folder_make(const char *path) {
    wm_path part = wm_path_print("%s", path);
    const size_t length = strlen(part.text);
    for (size_t end = 1; end <= length; end++) {
        if (end < length && path[end] != '/')
            continue;
        part.text[end] = '\0';
        if (!wm_path_is_folder(part.text) && mkdir(part.text, 0777) != 0 && errno != EEXIST)
            return wm_fail_file("make the folder", path);
        part.text[end] = path[end];
    }
    errno = ENOTDIR;
    return wm_path_is_folder(path) ? WM_OK : wm_fail_file("make the folder", path);
}

wm_status wm_folder_visit(const char *path, wm_name_visitor *visit, void *context) {
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT ? WM_OK : wm_fail_file("list", path);
    wm_status status = WM_OK;
    for (const struct dirent *entry; status == WM_OK && (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            status = visit(context, path, entry->d_name);
    closedir(folder);
    return status;
}

wm_status wm_file_remove(const char *path) {
    return unlink(path) == 0 || errno == ENOENT ? WM_OK : wm_fail_file("remove", path);
}

static wm_status remove_partial(void *context, const char *folder, const char *name) {
    // While several ranks have a file open, Open MPI keeps two more beside it for each of them.
    static const char *const endings[] = {"", ".data.[0-9]*", ".metadata.[0-9]*"};
    const wm_path *partial = context;
    for (size_t index = 0; index < WM_COUNT(endings); index++)
        if (fnmatch(wm_path_print("%s%s", partial->text, endings[index]).text, name, 0) == 0)
            return wm_file_remove(wm_path_print("%s/%s", folder, name).text);
    return WM_OK;
}

wm_status wm_folder_remove_partials(const char *path, const char *pattern) {
    wm_path partial = wm_path_partial(pattern);
    return wm_folder_visit(path, remove_partial, &partial);
}

wm_status wm_file_sync(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return wm_fail_file("open", path);
    // Some file systems cannot sync a folder.
    const wm_status status = fsync(descriptor) == 0 || errno == EINVAL ? WM_OK : wm_fail_file("write", path);
    close(descriptor);
    return status;
}

wm_status wm_file_publish(const char *path) {
    const wm_path partial = wm_path_partial(path);
    if (rename(partial.text, path) == 0)
        return WM_OK;
    wm_file_error_set("write", path);
    unlink(partial.text);
    return WM_FAILED;
}

wm_status wm_file_produce(const char *path, wm_file_producer *produce, void *context) {
    const wm_path partial = wm_path_partial(path);
    unlink(partial.text);
    FILE *stream = fopen(partial.text, "wxe");
    if (!stream)
        return wm_fail_file("write", path);
    wm_status status = produce(stream, context);
    if (ferror(stream) || (status == WM_OK && (fflush(stream) != 0 || fsync(fileno(stream)) != 0)))
        status = wm_fail_file("write", path);
    if (fclose(stream) != 0 && status == WM_OK)
        status = wm_fail_file("write", path);
    if (status == WM_OK)
        return wm_file_publish(path);
    unlink(partial.text);
    return status;
}

typedef struct printing {
    wm_file_printer *print;
    const void *content;
} printing;

static wm_status print_content(FILE *stream, void *context) {
    const printing *job = context;
    job->print(stream, job->content);
    return WM_OK;
}

wm_status wm_file_print(const char *path, wm_file_printer *print, const void *content) {
    return wm_file_produce(path, print_content, &(printing){print, content});
}

wm_status wm_file_read(const char *path, wm_text *text) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return wm_fail_file("read", path);
    char piece[BUFSIZ];
    for (size_t length; (length = fread(piece, 1, sizeof piece, stream)) > 0;)
        wm_text_append(text, piece, length);
    const wm_status status = ferror(stream) ? wm_fail_file("read", path) : wm_text_status(text);
    fclose(stream);
    return status;
}
