// Numbers as text that reads back to the same bits.
#pragma once

#include <stdio.h>

// Prints the fewest of 15, 16 or 17 digits that do so; otherwise "nan", "inf" or "-inf".
void wm_print_number(FILE *stream, double value);
