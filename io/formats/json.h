// JSON values, each on one line. One for which there is no memory is `null`.
#pragma once

#include <stdio.h>

// Bytes that are not UTF-8 become U+FFFD.
void wm_json_print_string(FILE *stream, const char *text);
// `null` unless it is finite.
void wm_json_print_number(FILE *stream, double value);
void wm_json_print_strings(FILE *stream, const char *const *texts, size_t count);
