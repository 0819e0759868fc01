// The names and units in a table's header, for the reader itself.
#pragma once

#include "io/csv/csv.h"

// Parts `name (unit)` or `name [unit]`.
wm_status wm_csv_split_heading(wm_arena *arena, const char *text, wm_csv_column *column);
// `(mm)` and `[mm]` give `mm`, and any other text itself.
const char *wm_csv_unit_in_cell(wm_arena *arena, const char *text);
// In SI, or 0 if it is no unit of that dimension.
double wm_csv_size_of_unit(const char *unit, wm_dimension needed);
// Puts a unit in capitals, such as `MM`, in lower case, if only that makes it one of the dimension `needed`,
// or of any for NULL.
wm_status wm_csv_lower_unit(wm_arena *arena, const wm_dimension *needed, const char **unit);
// The column's unit, or else the end of its name if that is a unit of the dimension `needed`, which may be
// NULL.
const char *wm_csv_heading_unit(const wm_csv_column *column, const wm_dimension *needed);
// For a column whose numbers would be taken as SI: refuses a name that seems to say otherwise.
wm_status wm_csv_refuse_hidden_unit(const wm_csv_column *column, wm_dimension needed);
