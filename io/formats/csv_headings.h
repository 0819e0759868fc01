// The names and units in a table's header, for the reader itself.
#pragma once

#include "io/formats/csv.h"

// Parts `name (unit)` or `name [unit]`.
wm_status wm_csv_split_heading(wm_arena *arena, const char *text, wm_csv_column *column);
// The column's unit, or else the end of its name if that is a unit of the dimension `needed`, which may be
// NULL.
const char *wm_csv_heading_unit(const wm_csv_column *column, const wm_dimension *needed);
// For a column whose numbers would be taken as SI: refuses a name that seems to say otherwise.
wm_status wm_csv_refuse_hidden_unit(const wm_csv_column *column, wm_dimension needed);
