// Writing the cells of a CSV file.
#pragma once

#include <stdio.h>

// With enough digits to read back to the same bits.
void wm_csv_print_number(FILE *stream, double value);
// Quoted where it has to be, and never such that a spreadsheet takes it for a formula.
void wm_csv_print_text(FILE *stream, const char *text);
