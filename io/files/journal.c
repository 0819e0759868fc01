#include "io/files/journal.h"

#include "engine/util/baton.h"
#include "io/files/descriptors.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct record_head {
    uint64_t name_length, count;
} record_head;

uint64_t wm_checksum_extend(uint64_t checksum, const void *bytes, size_t size) {
    // An odd factor loses no bits, and makes the order count.
    return checksum * 0x9E3779B97F4A7C15U + wm_hash_bytes(bytes, size);
}

static wm_journal_series *find_series(const wm_journal *journal, const char *name, size_t length) {
    for (size_t index = 0; index < journal->series.count; index++) {
        wm_journal_series *series = &journal->series.items[index];
        if (strlen(series->name) == length && memcmp(series->name, name, length) == 0)
            return series;
    }
    return NULL;
}

wm_journal_series *wm_journal_find(const wm_journal *journal, const char *name) {
    return find_series(journal, name, strlen(name));
}

static wm_status take_series(wm_journal *journal, const char *name, size_t length,
                             wm_journal_series **series) {
    if ((*series = find_series(journal, name, length)))
        return WM_OK;
    const char *kept = wm_arena_print(&journal->arena, "%.*s", (int)length, name);
    WM_TRY_MEMORY(kept);
    WM_APPEND(&journal->series, (wm_journal_series){.name = kept});
    *series = &journal->series.items[journal->series.count - 1];
    return WM_OK;
}

wm_status wm_journal_add(wm_journal *journal, const char *name, size_t count, const double *values) {
    wm_journal_series *series;
    WM_TRY(take_series(journal, name, strlen(name), &series));
    if (count < series->count)
        return wm_fail("the series '%s' has shrunk", name);
    if (count == series->count)
        return WM_OK;
    wm_text *pending = &journal->pending;
    if (journal->mark.bytes + pending->length == 0)
        wm_text_print(pending, WM_JOURNAL_OPENING);
    const size_t start = pending->length;
    const record_head head = {strlen(name), count - series->count};
    wm_text_append(pending, (const char *)&head, sizeof head);
    wm_text_append(pending, name, head.name_length);
    wm_text_append(pending, (const char *)(values + series->count), head.count * sizeof *values);
    WM_TRY(wm_text_status(pending));
    journal->mark.checksum =
        wm_checksum_extend(journal->mark.checksum, pending->characters + start, pending->length - start);
    series->count = count;
    return WM_OK;
}

wm_status wm_journal_commit(wm_journal *journal) {
    WM_WITHOUT_BATON;
    const char *path = journal->path.text;
    const bool is_new = journal->mark.bytes == 0;
    const int descriptor =
        open(path, O_WRONLY | O_NOFOLLOW | O_CLOEXEC | (is_new ? O_CREAT | O_EXCL : 0), 0666);
    if (descriptor < 0)
        return wm_fail_file("write", path);
    const bool written =
        wm_write_at(descriptor, journal->pending.characters, journal->pending.length, journal->mark.bytes) &&
        fsync(descriptor) == 0;
    const wm_status status = written ? WM_OK : wm_fail_file("write", path);
    close(descriptor);
    if (is_new && !written)
        unlink(path);
    WM_TRY(status);
    journal->mark.bytes += journal->pending.length;
    wm_text_free(&journal->pending);
    return is_new ? wm_file_sync(wm_path_parent(path).text) : WM_OK;
}

static wm_status refuse_damage(const wm_journal *journal) {
    return wm_refuse("%s is damaged or cut short", journal->path.text);
}

wm_status wm_journal_read(wm_journal *journal) {
    if (wm_path_kind_of(journal->path.text) != WM_PLAIN_FILE)
        return wm_refuse("%s is missing", journal->path.text);
    WM_SCOPED(wm_text_free) wm_text file = {0};
    WM_TRY(wm_file_read(journal->path.text, &file));
    if (file.length < journal->mark.bytes || journal->mark.bytes < strlen(WM_JOURNAL_OPENING))
        return refuse_damage(journal);
    const char *at = file.characters + strlen(WM_JOURNAL_OPENING),
               *end = file.characters + journal->mark.bytes;
    uint64_t checksum = 0;
    for (record_head head; (size_t)(end - at) >= sizeof head;) {
        memcpy(&head, at, sizeof head);
        const char *name = at + sizeof head;
        const size_t left = (size_t)(end - name);
        if (head.name_length > WM_MIN(left, PATH_MAX) ||
            head.count > (left - head.name_length) / sizeof(double))
            return refuse_damage(journal);
        wm_journal_series *series;
        WM_TRY(take_series(journal, name, head.name_length, &series));
        wm_numbers *values = &series->values;
        WM_RESERVE(values, values->count + head.count + 1);
        memcpy(values->items + values->count, name + head.name_length, head.count * sizeof(double));
        values->count += head.count;
        const size_t bytes = sizeof head + head.name_length + head.count * sizeof(double);
        checksum = wm_checksum_extend(checksum, at, bytes);
        at += bytes;
    }
    return at == end && checksum == journal->mark.checksum ? WM_OK : refuse_damage(journal);
}

void wm_journal_free(wm_journal *journal) {
    for (size_t index = 0; index < journal->series.count; index++)
        free(journal->series.items[index].values.items);
    free(journal->series.items);
    wm_arena_free(&journal->arena);
    wm_text_free(&journal->pending);
    *journal = (wm_journal){0};
}
