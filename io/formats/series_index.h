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
// How many snapshots it lists. SIZE_MAX unless it lists every one in turn, as we do; a crash may have cut its
// last line short.
size_t wm_series_index_length(const char *path);
