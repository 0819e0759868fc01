// The C++ library prints a double several times sooner than printf and strtod can, which large tables need.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Writes a finite value as wm_number_format does. Gives false if the library cannot.
bool wm_number_digits(double value, char *text, size_t size);

#ifdef __cplusplus
}
#endif
