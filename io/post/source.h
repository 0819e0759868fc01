// What a command is pointed at: a run's folder, a series' index or one HDF5 file.
#pragma once

#include "engine/util/arena.h"
#include "engine/util/list.h"
#include "io/files/files.h"

typedef struct wm_sequence_entry {
    const char *path;
    size_t number; // in its run
    double time;
} wm_sequence_entry;

// Snapshots in the order of time. `{0}` is empty.
typedef struct wm_sequence {
    wm_arena arena;
    WM_LIST(wm_sequence_entry) entries;
} wm_sequence;

// A folder without snapshots gives none, and one with both kinds gives its particles. Snapshots that have
// been deleted are left out. Free the sequence after a failure too.
wm_status wm_sequence_open(const char *source, wm_sequence *sequence);
void wm_sequence_free(wm_sequence *sequence);
// Keeps those from the one nearest to `from` to the one nearest to `to`.
void wm_sequence_keep(wm_sequence *sequence, double from, double to);
// Keeps at most this many, evenly spread, with the last among them.
void wm_sequence_thin(wm_sequence *sequence, size_t most);

// Refuses what does not exist, and a checkpoint whose checksum is wrong.
wm_status wm_source_check(const char *source);
// A folder's results.h5; any other source itself.
wm_path wm_source_results(const char *source);
// The file that holds the case of a folder or of a snapshot within one. Gives false if there is none.
bool wm_source_find_case(const char *source, wm_path *path);
// The index of the fields' snapshots in a folder that holds those of particles too. Gives false for any other
// source.
bool wm_source_find_second_series(const char *source, wm_path *path);
