#include "io/files/files.h"

#include "engine/util/baton.h"
#include "engine/util/words.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static char token[WM_TOKEN_LENGTH + 1];
static pthread_mutex_t partial_lock = PTHREAD_MUTEX_INITIALIZER;
static wm_path latest_partial;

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

static void draw_token(void) {
    uint64_t bits;
    if (getrandom(&bits, sizeof bits, 0) != sizeof bits)
        bits = (uint64_t)time(NULL) << 32 | (uint64_t)getpid();
    snprintf(token, sizeof token, "%016" PRIx64, bits);
}

const char *wm_process_token(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, draw_token);
    return token;
}

wm_path wm_path_partial(const char *path) {
    const char *name = wm_path_name(path);
    return wm_path_print("%.*s.%s.%s.partial", (int)(name - path), path, name, wm_process_token());
}

bool wm_path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool wm_path_is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool wm_same_file(const char *first, const char *second) {
    struct stat one, other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

bool wm_file_is_older(const char *path, const char *other) {
    struct stat own, others;
    return stat(path, &own) == 0 && stat(other, &others) == 0 &&
           (own.st_mtim.tv_sec != others.st_mtim.tv_sec ? own.st_mtim.tv_sec < others.st_mtim.tv_sec
                                                        : own.st_mtim.tv_nsec < others.st_mtim.tv_nsec);
}

wm_path_kind wm_path_kind_of(const char *path) {
    struct stat facts;
    return lstat(path, &facts) != 0 ? WM_NOTHING
           : S_ISREG(facts.st_mode) ? WM_PLAIN_FILE
           : S_ISDIR(facts.st_mode) ? WM_FOLDER
           : S_ISLNK(facts.st_mode) ? WM_LINK
                                    : WM_SPECIAL_FILE;
}

const char *wm_path_kind_name(wm_path_kind kind) {
    static const char *const names[] = {"missing", "a file", "a folder", "a link", "a pipe or a device"};
    return names[kind];
}

bool wm_file_is_empty(const char *path) {
    struct stat facts;
    return lstat(path, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_size == 0;
}

wm_path wm_path_quote(const char *path) {
    // A leading dash would make it an option.
    const char *start = path[0] == '-' ? "./" : "";
    if (fnmatch("+([-+,./:=@_0-9A-Za-z])", path, FNM_EXTMATCH) == 0)
        return wm_path_print("%s%s", start, path);
    WM_SCOPED(wm_text_free) wm_text word = {0};
    for (; *path; path++)
        wm_text_print(&word, *path == '\'' ? "'\\%c'" : "%c", *path);
    return wm_path_print("'%s%s'", start, wm_text_string(&word));
}

void wm_file_error_set(const char *action, const char *path) {
    wm_error_set((wm_location){0}, "cannot %s %s: %s", action, path, strerror(errno));
}

wm_status wm_folder_make(const char *path) {
    WM_WITHOUT_BATON;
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
    WM_WITHOUT_BATON;
    return unlink(path) == 0 || errno == ENOENT ? WM_OK : wm_fail_file("remove", path);
}

wm_status wm_file_set_aside(const char *path, const char *ending) {
    wm_path aside = wm_path_print("%s%s", path, ending);
    for (int number = 2; wm_path_kind_of(aside.text) != WM_NOTHING; number++)
        aside = wm_path_print("%s%s.%d", path, ending, number);
    return rename(path, aside.text) == 0 || errno == ENOENT ? WM_OK : wm_fail_file("write", aside.text);
}

static wm_status remove_partial(void *pattern, const char *folder, const char *name) {
    const wm_path path = wm_path_print("%s/%s", folder, name);
    return fnmatch(pattern, name, FNM_EXTMATCH) == 0 && wm_path_kind_of(path.text) == WM_PLAIN_FILE
               ? wm_file_remove(path.text)
               : WM_OK;
}

wm_status wm_folder_remove_partials(const char *path, const char *pattern) {
    // Format 1 had no token. While several ranks have a file open, Open MPI keeps two more for each.
    wm_path partial =
        wm_path_print(".%s?(.%s).partial?(.@(data|metadata).[0-9]*)", pattern, WM_TOKEN_PATTERN);
    return wm_folder_visit(path, remove_partial, partial.text);
}

wm_status wm_file_sync(const char *path) {
    WM_WITHOUT_BATON;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return wm_fail_file("open", path);
    // Some file systems cannot sync a folder.
    const wm_status status = fsync(descriptor) == 0 || errno == EINVAL ? WM_OK : wm_fail_file("write", path);
    close(descriptor);
    return status;
}

wm_status wm_file_publish(const char *path) {
    WM_WITHOUT_BATON;
    const wm_path partial = wm_path_partial(path);
    if (rename(partial.text, path) == 0)
        return WM_OK;
    wm_file_error_set("write", path);
    unlink(partial.text);
    return WM_FAILED;
}

wm_status wm_file_produce(const char *path, wm_file_producer *produce, void *context) {
    pthread_mutex_lock(&partial_lock);
    const wm_path partial = latest_partial = wm_path_partial(path);
    pthread_mutex_unlock(&partial_lock);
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

void wm_file_abandon(void) {
    pthread_mutex_lock(&partial_lock);
    if (wm_path_has_ending(latest_partial.text, ".partial"))
        unlink(latest_partial.text);
    pthread_mutex_unlock(&partial_lock);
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
    WM_WITHOUT_BATON;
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

wm_status wm_produce_text(wm_file_producer *produce, void *context, wm_text *text) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    WM_TRY_MEMORY(stream);
    wm_status status = produce(stream, context);
    const bool is_whole = !ferror(stream);
    if ((fclose(stream) != 0 || !is_whole) && status == WM_OK)
        status = wm_fail("out of host memory");
    if (status == WM_OK)
        wm_text_append(text, bytes, size);
    free(bytes);
    return status == WM_OK ? wm_text_status(text) : status;
}

wm_status wm_print_text(wm_file_printer *print, const void *content, wm_text *text) {
    return wm_produce_text(print_content, &(printing){print, content}, text);
}
