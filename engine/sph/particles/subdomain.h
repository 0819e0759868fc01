// The buffers of one partition.
#pragma once

#include "engine/sph/particles/state.h"

// Creates its buffers, empty, and builds its programs.
wm_status wm_sph_part_open(wm_sph *sph, wm_sph_part *part);
void wm_sph_part_close(wm_sph_part *part);
// An empty buffer that the part owns.
wm_status wm_sph_part_buffer(wm_sph_part *part, const char *name, wm_type type, wm_buffer **buffer);
// Makes room for `count` rows, keeping those that the set has.
wm_status wm_sph_reserve_rows(const wm_sph *sph, wm_sph_part *part, int set, size_t count);
// Adds `count` rows from the host to the end of the set.
wm_status wm_sph_append_rows(const wm_sph *sph, wm_sph_part *part, int set, char *const rows[WM_ROW_KINDS],
                             size_t count);
// Makes the spare rows of one kind the set's rows.
void wm_sph_swap_rows(wm_sph_set *set, int row_kind);
