// The columns of a table of particles that give no quantity, for the reader itself.
#pragma once

#include "io/csv/csv.h"

// Whether a heading is this name or one of its components, such as `spin_x`, `Spin:0` or `spin_Magnitude`.
bool wm_heading_belongs_to(const char *heading, const char *name);
bool wm_csv_is_from_dualsphysics(const wm_csv_table *csv);
// Drops the rows of DualSPHysics' boundaries and floating bodies.
wm_status wm_csv_keep_fluid(wm_csv_table *csv);
// Refuses the first column that has a name or values and was not read, unless it can only be a label or
// follow from the others. `known` are the names to suggest.
wm_status wm_csv_refuse_other_columns(const wm_csv_table *csv, const bool *is_ignored,
                                      const char *const *known, size_t known_count);
