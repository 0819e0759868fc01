// STEM.hdf.series: ParaView's JSON list of the snapshots STEM_000000.hdf, STEM_000001.hdf, ... and their
// times.
#pragma once

#include "engine/util/list.h"
#include "io/files/growing_file.h"

wm_path wm_series_index_path(const char *folder, const char *stem);
wm_path wm_series_file_path(const char *folder, const char *stem, size_t number);

// Adds the times that the index lacks.
wm_status wm_series_index_update(wm_growing_file *file, const char *folder, const char *stem,
                                 const wm_numbers *times);
// Whether the file lists every snapshot in turn, as we do. A crash may have cut its last line short.
bool wm_series_index_is_ours(const char *path);
