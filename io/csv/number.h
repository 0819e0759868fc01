// The numbers and units in a table's cells.
#pragma once

#include "engine/expression/parse.h"

enum { WM_CSV_NUMBER_SIZE = 128 };

typedef struct wm_csv_number {
    char digits[WM_CSV_NUMBER_SIZE]; // with a decimal point and no marks between thousands
    char unit[WM_CSV_NUMBER_SIZE];   // what follows the number
    char mark;                       // the decimal mark as written, or 0
    bool is_ambiguous;               // the mark could as well part thousands, as in 1,234
} wm_csv_number;

// False unless the text is a number, followed by nothing but one word.
bool wm_csv_number_scan(const char *text, wm_csv_number *number);
// Whether it is a number, with a known unit or none.
bool wm_csv_is_number(const char *text);
// The length of the spreadsheet's error value, such as `#DIV/0!`, that starts here; or 0.
size_t wm_csv_error_length(const char *text);
// Whether it is one of the ways to say that a value is missing. An empty cell is not among them.
bool wm_csv_is_missing(const char *text);
// Whether it is a unit, `%`, or a way to say that there is none, such as `-`.
bool wm_csv_is_unit(const char *text);
// The number with this unit, as a case file would have it.
wm_status wm_csv_quantity_text(wm_arena *arena, const char *digits, const char *unit, const char **text);
// Its value in SI and its dimension. A failure has a cause and no location.
wm_status wm_csv_quantity(const char *digits, const char *unit, double *value, wm_dimension *dimension);
