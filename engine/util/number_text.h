// Numbers to and from text, with a decimal point whatever the locale.
#pragma once

#include <stddef.h>

typedef struct wm_number_text {
    char characters[32];
} wm_number_text;

// The fewest of 15, 16 or 17 digits that read back as the same value; or "nan", "inf", "-inf".
wm_number_text wm_number_format(double value);
// "512 B", "3.2 MiB" and the like.
wm_number_text wm_bytes_format(double bytes);

// Reads [sign] digits [. digits] [e [sign] digits], times 10^power_of_ten with a single rounding.
// Gives the number of characters read, which is 0 if no number starts here. Overflow gives an infinity.
size_t wm_number_parse(const char *text, int power_of_ten, double *value);
