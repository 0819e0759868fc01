// A journal holds series of doubles that grow, such as probes' rows. It is only appended to, so a mark of
// its length and checksum stays good while it grows on. After its opening line it has records: the length of
// a series' name, the number of new values, the name, and the values. Nothing here is collective.
#pragma once

#include "engine/util/arena.h"
#include "engine/util/list.h"
#include "io/files/files.h"

#define WM_JOURNAL_OPENING "wavemote journal 1\n"

typedef struct wm_journal_mark {
    uint64_t bytes, checksum;
} wm_journal_mark;

typedef struct wm_journal_series {
    const char *name;
    size_t count;      // while writing: how many values the journal has
    wm_numbers values; // after reading
} wm_journal_series;

// Start from `{.path = PATH}`. After a failure it can only be freed.
typedef struct wm_journal {
    wm_path path;
    wm_journal_mark mark;
    wm_arena arena;
    WM_LIST(wm_journal_series) series;
    wm_text pending;
} wm_journal;

// Takes the whole series, and notes what is new.
wm_status wm_journal_add(wm_journal *journal, const char *name, size_t count, const double *values);
// Appends and syncs what has been added, and moves the mark.
wm_status wm_journal_commit(wm_journal *journal);

// Reads the series as they were at the journal's mark. A missing or damaged file is bad input.
wm_status wm_journal_read(wm_journal *journal);
// NULL if there is none of this name.
wm_journal_series *wm_journal_find(const wm_journal *journal, const char *name);
void wm_journal_free(wm_journal *journal);

// The checksum of a sequence of records, with one more.
uint64_t wm_checksum_extend(uint64_t checksum, const void *bytes, size_t size);
